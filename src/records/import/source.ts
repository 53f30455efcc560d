import { setImmediate as nextTurn } from "node:timers/promises";
import { type Held, isHeld } from "../../base/held.js";
import { type Decoder, SIGNATURE_BYTES, decoderFor } from "./encoding.js";

/** `open` starts from the first byte each time that it is called. */
export type ImportSource = { name?: string; open(): AsyncIterable<Uint8Array> } | { text: string };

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
  onProgress?: (bytes: number) => void,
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

async function* textOf(
  source: ImportSource,
  onProgress?: (bytes: number) => void,
): AsyncGenerator<string | Held> {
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

async function* decode(
  source: { open(): AsyncIterable<Uint8Array> },
  onProgress?: (bytes: number) => void,
): AsyncGenerator<string | Held> {
  let decoder: Decoder | Held | null = null;
  let line = 1;
  let bytesRead = 0;
  for await (const { bytes, isLast } of evenPieces(source.open())) {
    decoder ??= decoderFor(bytes.subarray(0, SIGNATURE_BYTES));
    const text = isHeld(decoder) ? decoder : decoder.decode(bytes, line, isLast);
    if (isHeld(text)) return yield text;
    line += count(text, "\n") || count(text, "\r");
    bytesRead += bytes.length;
    onProgress?.(bytesRead);
    yield text;
  }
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
