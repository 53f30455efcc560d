import { cutShort } from "./scanner.js";

const QUOTE = 0x22;
const BACKSLASH = 0x5c;
const CLOSING_BRACKET = 0x5d;

/** A snapshot's strings, left as bytes: most are the task's data, and are never decoded. */
export class StringTable {
  /** Where each string's opening quote is, then where its closing quote is. */
  private bounds = new Uint32Array(1 << 16);
  private readonly decoded = new Map<number, string>();
  readonly count: number;

  /** `bytes` begins just inside the JSON array. */
  constructor(private readonly bytes: Buffer) {
    const { length } = bytes;
    let used = 0;
    for (let at = 0; bytes[at] !== CLOSING_BRACKET; at++) {
      if (at >= length) throw cutShort();
      if (bytes[at] !== QUOTE) continue;
      if (used === this.bounds.length) this.grow();
      this.bounds[used++] = at++;
      while (at < length && bytes[at] !== QUOTE) at += bytes[at] === BACKSLASH ? 2 : 1;
      this.bounds[used++] = at;
    }
    this.count = used / 2;
  }

  /** As written in the file, which for plain ASCII is the string's length. */
  byteLength(index: number): number {
    return this.bounds[2 * index + 1]! - this.bounds[2 * index]! - 1;
  }

  get(index: number): string {
    let text = this.decoded.get(index);
    if (text === undefined) {
      const json = this.bytes.toString(
        "utf8",
        this.bounds[2 * index],
        this.bounds[2 * index + 1]! + 1,
      );
      text = JSON.parse(json) as string;
      if (this.decoded.size < 100_000) this.decoded.set(index, text);
    }
    return text;
  }

  is(index: number, ascii: string): boolean {
    return this.byteLength(index) === ascii.length && this.startsWith(index, ascii);
  }

  startsWith(index: number, ascii: string): boolean {
    const start = this.bounds[2 * index]! + 1;
    for (let at = 0; at < ascii.length; at++) {
      if (this.bytes[start + at] !== ascii.charCodeAt(at)) return false;
    }
    return true;
  }

  private grow(): void {
    const larger = new Uint32Array(2 * this.bounds.length);
    larger.set(this.bounds);
    this.bounds = larger;
  }
}
