import { setImmediate as nextTurn } from "node:timers/promises";
import type { Encoding } from "iconv-lite";
import { type Held, invalid, isHeld, quote } from "../../base/held.js";
import { type Decoder, SIGNATURE_BYTES, decoderFor } from "./encoding.js";
import { iconv } from "./iconv.js";

export interface ByteSource {
  name?: string;
  size?: number;
  /** The most bytes that it may unpack to, if it is gzip or a workbook. */
  unpackedLimit?: number;
  encoding?: string | null;
  /** The CSV of a workbook's sheet. */
  isSheet?: boolean;
  /** Its workbook has cells such as #N/A, which come as empty ones. */
  hasErrorCells?: boolean;
  /** Starts from the first byte each time that it is called. */
  open(): AsyncIterable<Uint8Array>;
}

export type ImportSource = ByteSource | { text: string };

export interface SourceProgress {
  share: number;
  isEncodingAssumed: boolean;
}
export type OnRead = (progress: SourceProgress) => void;

export function isSheet(source: ImportSource): boolean {
  return "isSheet" in source && source.isSheet === true;
}

/** A piece takes a millisecond or two to turn into records. Other work runs between pieces. */
const PIECE_SIZE = 32 * 1024;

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
    await nextTurn();
  }
}

async function* cut(text: string): AsyncGenerator<string> {
  for (let at = 0; at < text.length; at += PIECE_SIZE) yield text.slice(at, at + PIECE_SIZE);
}

async function* decode(source: ByteSource, onProgress?: OnRead): AsyncGenerator<string | Held> {
  let decoder: Decoder | Held | null = source.encoding ? decoderOf(source.encoding) : null;
  let line = 1;
  let bytesRead = 0;
  for await (const { bytes, isLast } of evenPieces(source.open())) {
    decoder ??= decoderFor(bytes.subarray(0, SIGNATURE_BYTES));
    if (isHeld(decoder)) return yield decoder;
    const text = decoder.decode(bytes, line, isLast);
    if (isHeld(text)) return yield text;
    line += count(text, "\n") || count(text, "\r");
    bytesRead += bytes.length;
    onProgress?.({
      share: source.size ? bytesRead / source.size : 0,
      isEncodingAssumed: decoder.encoding === "Windows-1252",
    });
    yield text;
  }
}

function decoderOf(encoding: string): Decoder {
  const decoder = iconv().getDecoder(encoding as Encoding);
  return {
    decode(bytes, line, isLast) {
      const text = decoder.write(bytes) + ((isLast && decoder.end()) || "");
      const unknownAt = text.indexOf("\uFFFD");
      if (unknownAt < 0) return text;
      return invalid(
        "options.encoding",
        `Line ${line + count(text.slice(0, unknownAt), "\n")} has bytes that are no text in ${quote(encoding)}. Correct options.encoding.`,
      );
    },
  };
}

/** So that what is worked out about a file does not depend on how its bytes arrive. */
export async function* evenPieces(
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
