import { fstatSync, readSync } from "node:fs";

const ZERO = 0x30;
const CLOSING_BRACKET = 0x5d;

/** Reads a file of JSON forwards, a chunk at a time, so that it never has to fit in a string. */
export class Scanner {
  private readonly chunk: Buffer;
  private chunkStart = 0;
  private length = 0;
  private at = 0;

  constructor(
    private readonly fd: number,
    chunkBytes: number,
  ) {
    this.chunk = Buffer.allocUnsafe(chunkBytes);
  }

  get position(): number {
    return this.chunkStart + this.at;
  }

  /** Moves past the next `"key":[`. */
  enterArray(key: string): void {
    const marker = Buffer.from(`"${key}":[`);
    for (let matched = 0; matched < marker.length;) {
      if (this.at === this.length) this.refill();
      const byte = this.chunk[this.at++];
      if (byte === marker[matched]) matched++;
      else matched = byte === marker[0] ? 1 : 0;
    }
  }

  /** Fills `target` from the current array of whole numbers. Returns fewer only at its end. */
  readNumbers(target: Float64Array): number {
    const { chunk } = this;
    let count = 0;
    let value = 0;
    let inNumber = false;
    for (;;) {
      const { length } = this;
      for (let at = this.at; at < length; at++) {
        const byte = chunk[at]!;
        const digit = byte - ZERO;
        if (digit >= 0 && digit <= 9) {
          value = value * 10 + digit;
          inNumber = true;
          continue;
        }
        if (inNumber) {
          target[count++] = value;
          value = 0;
          inNumber = false;
        }
        if (count === target.length || byte === CLOSING_BRACKET) {
          this.at = at;
          return count;
        }
      }
      this.refill();
    }
  }

  /** Any part of the file, by default up to its end. The scanner stays where it is. */
  slice(from: number, to = fstatSync(this.fd).size): Buffer {
    const bytes = Buffer.allocUnsafe(to - from);
    for (let filled = 0; filled < bytes.length;) {
      const wanted = Math.min(bytes.length - filled, 1 << 30);
      const read = readSync(this.fd, bytes, filled, wanted, from + filled);
      if (read === 0) throw cutShort();
      filled += read;
    }
    return bytes;
  }

  private refill(): void {
    this.chunkStart += this.length;
    this.length = readSync(this.fd, this.chunk, 0, this.chunk.length, this.chunkStart);
    this.at = 0;
    if (this.length === 0) throw cutShort();
  }
}

export function cutShort(): Error {
  return new Error("The heap snapshot is cut short. The temporary folder may be full.");
}
