// What each kind of write checks, and how it is cut into batches.

import type { Dialect } from "../../db/engine.js";
import { type Held, ambiguous, isHeld, quote } from "../../base/held.js";
import { LIMITS, checkCount, isStorable } from "../../base/limits.js";
import { type IncomingRecord, type RecordInput, checkKey, defineRecord } from "../record.js";
import { slicesOf, yieldEventLoop } from "../../base/slices.js";
import { SLICE_BYTES, SLICE_ROWS, rowWeight } from "../slice-sizes.js";
import { type Dimension, gathered, scatteredIn } from "./locality.js";

/** A part of a write, with distinct keys. */
export type Batch = { save: IncomingRecord[] } | { delete: string[] };
/** A Held ends it, and the write is undone. */
export type Batches = AsyncGenerator<Batch | Held, void>;

const GATHERED_SLICES = 20;

function weightOf({ key, data }: IncomingRecord): number {
  // Measuring also makes V8 flatten text that was built in pieces, which then takes far less memory.
  return rowWeight(key.length + Buffer.byteLength(data));
}

function* inBatches(records: IncomingRecord[]): Generator<Batch> {
  for (const save of slicesOf(records, SLICE_BYTES, weightOf)) yield { save };
}

/** The records of one batch, or of many if they are scattered and worth putting in order first. */
class ImportBuffer {
  private readonly records: IncomingRecord[] = [];
  private readonly keys = new Set<string>();
  private weight = 0;
  private scattered: Dimension | null = null;

  constructor(private readonly dialect: Dialect) {}

  /** False if its key is here already. */
  add(record: IncomingRecord): boolean {
    const wasShort = this.weight < SLICE_BYTES;
    this.records.push(record);
    this.weight += weightOf(record);
    // PostgreSQL writes no index page at a commit, so the order gains nothing there.
    if (this.dialect === "sqlite" && wasShort && this.weight >= SLICE_BYTES)
      this.scattered = scatteredIn(this.records);
    return this.keys.add(record.key).size === this.records.length;
  }

  get isFull(): boolean {
    return this.weight >= SLICE_BYTES * (this.scattered ? GATHERED_SLICES : 1);
  }

  batches(): Generator<Batch> {
    return inBatches(this.scattered ? gathered(this.records, this.scattered) : this.records);
  }
}

export async function* batchesToImport(
  slices: AsyncIterable<IncomingRecord[] | Held>,
  dialect: Dialect,
): Batches {
  let buffer = new ImportBuffer(dialect);
  for await (const slice of slices) {
    if (isHeld(slice)) return yield slice;
    for (const record of slice) {
      const badKey = checkKey("The key", record.key);
      if (badKey) {
        const message = `Line ${record.line}: ${badKey.message}`;
        return yield { ...badKey, field: "options.keyField", message };
      }
      if (!buffer.add(record)) return yield repeatedKey(record);
      if (!buffer.isFull) continue;
      yield* buffer.batches();
      buffer = new ImportBuffer(dialect);
    }
  }
  yield* buffer.batches();
}

/** The request is in memory already, so all of it is checked before anything is written. */
export async function* batchesToSave(inputs: readonly RecordInput[]): Batches {
  const tooMany = checkCount("records", inputs.length, LIMITS.listItems);
  if (tooMany) return yield tooMany;
  const records: IncomingRecord[] = [];
  const indexes = new Map<string, number>();
  for (const [index, input] of inputs.entries()) {
    const record = defineRecord(`records.${index}`, input);
    if (isHeld(record)) return yield record;
    const earlier = indexes.get(record.key);
    if (earlier !== undefined) {
      return yield ambiguous(
        `records.${index}.key`,
        `records.${index} repeats the key ${quote(record.key)} of records.${earlier}. Send each key once.`,
      );
    }
    indexes.set(record.key, index);
    records.push({ ...record, line: index + 1 });
    if (records.length % SLICE_ROWS === 0) await yieldEventLoop();
  }
  yield* inBatches(records);
}

export async function* batchesToDelete(keys: readonly string[]): Batches {
  const tooMany = checkCount("keys", keys.length, LIMITS.listItems);
  if (tooMany) return yield tooMany;
  for (const slice of slicesOf(new Set(keys.filter(isStorable)), SLICE_ROWS)) {
    yield { delete: slice };
  }
}

export function repeatedKey({ key, line }: IncomingRecord): Held {
  return ambiguous(
    "options.keyField",
    `Line ${line} repeats the key ${quote(key)}. Remove one of the two rows, name unique columns with options.keyField or options.keyFields, or know each row by its cells with options.contentKeys.`,
  );
}
