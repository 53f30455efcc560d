// An .xlsx file is a zip archive of XML parts. This streams one part at a time, so that neither
// memory nor the event loop is taken up by its size. Reading a damaged archive throws.

import { yieldEventLoop } from "../../../base/slices.js";
import { Parser, decode } from "saxen";
import yauzl from "yauzl";
import type { Held } from "../../../base/held.js";
import { tooLarge } from "../source.js";

/** Their values are still escaped as XML. */
export type Attributes = Partial<Record<string, string>>;

/** Names come without their namespace prefix. */
export interface XmlHandlers {
  open(name: string, attributes: () => Attributes, parents: readonly string[]): void;
  text?(text: string, parents: readonly string[]): void;
  close?(name: string): void;
}

const MOST_PARTS = 10_000;
const MOST_LEVELS = 100;
/** The parser keeps a tag or a text until it ends. A cell has at most 32,767 characters. */
const LONGEST_TOKEN = 1_000_000;
/** Of the elements that `find` keeps. A workbook has at most 65,490 cell formats. */
const MOST_FOUND = 200_000;

export class Archive {
  private constructor(
    private readonly zip: yauzl.ZipFile,
    private readonly parts: Map<string, yauzl.Entry>,
  ) {}

  /** Held if its parts together unpack to over `limit` bytes. */
  static async open(bytes: Buffer, limit: number): Promise<Archive | Held> {
    const zip = await yauzl.fromBufferPromise(bytes, { validateEntrySizes: false });
    if (zip.entryCount > MOST_PARTS) throw new Error("The archive has too many parts.");
    const parts = new Map<string, yauzl.Entry>();
    // The declared sizes refuse most files at once, but they may be wrong, so the parts are counted too.
    let [declared, counted] = [0, 0];
    for await (const entry of zip.eachEntry()) {
      declared += Math.max(entry.uncompressedSize, entry.compressedSize);
      if (declared > limit) return tooLarge(limit);
      for await (const chunk of await zip.openReadStreamPromise(entry)) {
        counted += (chunk as Buffer).length;
        if (counted > limit) return tooLarge(limit);
      }
      parts.set(entry.fileName.toLowerCase(), entry);
    }
    return new Archive(zip, parts);
  }

  has(path: string): boolean {
    return this.parts.has(path.toLowerCase());
  }

  /** Calls the handlers for one piece of the part at each step. */
  async *parse(path: string, handlers: XmlHandlers): AsyncGenerator<void> {
    const entry = this.parts.get(path.toLowerCase());
    if (!entry) throw new Error(`The archive lacks ${path}.`);
    const parents: string[] = [];
    let sinceTag = 0;
    const parser = new Parser();
    parser.on("openTag", (written, attributes) => {
      const name = written.slice(written.indexOf(":") + 1);
      handlers.open(name, attributes, parents);
      if (parents.push(name) > MOST_LEVELS) throw new Error("The XML is nested too deeply.");
      sinceTag = 0;
    });
    parser.on("closeTag", () => {
      const name = parents.pop()!;
      handlers.close?.(name);
    });
    parser.on("text", (text) => handlers.text?.(decode(text), parents));
    parser.on("cdata", (text) => handlers.text?.(text, parents));
    const stream = await this.zip.openReadStreamPromise(entry);
    for await (const piece of stream.setEncoding("utf8") as AsyncIterable<string>) {
      sinceTag += piece.length;
      if (sinceTag > LONGEST_TOKEN) throw new Error("The XML has too long a text.");
      parser.write(piece);
      yield;
      await yieldEventLoop();
    }
    parser.end();
  }

  /** The attributes of each element of one kind, such as `sheets/sheet`, with their values as text. */
  async find(path: string, kind: `${string}/${string}`): Promise<Attributes[]> {
    const found: Attributes[] = [];
    const open: XmlHandlers["open"] = (name, attributes, parents) => {
      if (`${parents.at(-1)}/${name}` !== kind) return;
      const entries = Object.entries(attributes()).map(([key, value = ""]) => [
        key.slice(key.indexOf(":") + 1),
        decode(value),
      ]);
      found.push(Object.fromEntries(entries) as Attributes);
    };
    for await (const _ of this.parse(path, { open })) {
      if (found.length > MOST_FOUND) throw new Error(`${path} has too many elements.`);
    }
    return found;
  }
}
