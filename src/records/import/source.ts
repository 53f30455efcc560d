// A file as something that can be read more than once, and its text in pieces.

import { yieldEventLoop } from "../../base/slices.js";
import { type Held, isHeld, outOfRange } from "../../base/held.js";
import {
  checkUnmarkedUtf16,
  decoderFor,
  markedEncoding,
  notInEncoding,
  notUtf8,
} from "./decode.js";
import { FILE_FIELD } from "./options.js";

export interface ByteSource {
  name?: string;
  size?: number;
  /** The most bytes that it may unpack to, if it is gzip or a workbook. */
  unpackedLimit?: number;
  encoding?: string | null;
  /** Starts from the first byte each time that it is called. */
  open(): AsyncIterable<Uint8Array>;
}

export type ImportSource = ByteSource | { text: string };

/** Told how much of the file has been read, from 0 to 1. */
export type OnRead = (share: number) => void;

export function tooLarge(limit: number): Held {
  return outOfRange(
    FILE_FIELD,
    `The file unpacks to over the limit of ${limit / 1e6} MB. Split it, or import it as CSV with duly import, which takes any size.`,
  );
}

/** A piece takes a millisecond or two to turn into records. Other work runs between pieces. */
export const PIECE_SIZE = 32 * 1024;

/** Turns text, fed in pieces that may end anywhere, into items. */
export interface Splitter<Item> {
  /** Adds the items that are complete to `items`, up to the fault if there is one. */
  push(text: string, isLast: boolean, items: Item[]): Held | null;
}

/** The items of a source in slices. A Held ends it, after every item that came before the fault. */
export async function* split<Item>(
  source: ImportSource,
  splitter: Splitter<Item>,
  onProgress?: OnRead,
): AsyncGenerator<Item[] | Held> {
  for await (const piece of textOf(source, onProgress)) {
    const items: Item[] = [];
    const fault = isHeld(piece) ? piece : splitter.push(piece, false, items);
    if (items.length > 0) yield items;
    if (fault) return yield fault;
  }
  const items: Item[] = [];
  const fault = splitter.push("", true, items);
  if (items.length > 0) yield items;
  if (fault) yield fault;
}

/** The first `length` characters, or all of a shorter source. */
export async function headOf(source: ImportSource, length: number): Promise<string | Held> {
  let head = "";
  for await (const piece of textOf(source)) {
    if (isHeld(piece)) return piece;
    head += piece;
    if (head.length >= length) break;
  }
  return head.slice(0, length);
}

async function* textOf(source: ImportSource, onProgress?: OnRead): AsyncGenerator<string | Held> {
  let isStart = true;
  for await (const piece of "text" in source ? cut(source.text) : decode(source, onProgress)) {
    if (piece === "") continue;
    yield isStart && !isHeld(piece) ? piece.replace(/^\uFEFF+/, "") : piece;
    isStart = false;
    await yieldEventLoop();
  }
}

async function* cut(text: string): AsyncGenerator<string> {
  for (let at = 0; at < text.length; at += PIECE_SIZE) yield text.slice(at, at + PIECE_SIZE);
}

async function* decode(source: ByteSource, onProgress?: OnRead): AsyncGenerator<string | Held> {
  const start = await firstBytes(source);
  const encoding = markedEncoding(start) ?? source.encoding;
  const unmarked = encoding ? null : checkUnmarkedUtf16(start);
  if (unmarked) return yield unmarked;
  const decoder = decoderFor(encoding ?? "utf-8");
  let line = 1;
  let bytesRead = 0;
  for await (const { bytes, isLast } of evenPieces(source.open())) {
    const text = decoder(bytes, isLast);
    if (text === null)
      return yield encoding ? notInEncoding(encoding, bytes, line) : notUtf8(bytes, line);
    line += count(text, "\n") || count(text, "\r");
    bytesRead += bytes.length;
    onProgress?.(source.size ? bytesRead / source.size : 0);
    yield text;
  }
}

export async function firstBytes(source: ByteSource): Promise<Buffer> {
  for await (const { bytes } of evenPieces(source.open())) return bytes;
  return Buffer.alloc(0);
}

/** So that what is worked out about a file does not depend on how its bytes arrive. */
async function* evenPieces(
  chunks: AsyncIterable<Uint8Array>,
): AsyncGenerator<{ bytes: Buffer; isLast: boolean }> {
  let rest: Buffer = Buffer.alloc(0);
  for await (const chunk of chunks) {
    rest = Buffer.concat([rest, chunk]);
    for (; rest.length > PIECE_SIZE; rest = rest.subarray(PIECE_SIZE)) {
      yield { bytes: rest.subarray(0, PIECE_SIZE), isLast: false };
    }
  }
  yield { bytes: rest, isLast: true };
}

export function count(text: string, character: string): number {
  let found = 0;
  for (let at = text.indexOf(character); at >= 0; at = text.indexOf(character, at + 1)) found++;
  return found;
}
