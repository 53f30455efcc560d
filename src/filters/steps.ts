// What each kind of write checks, and how it is cut into slices.

import { type Held, ambiguous, isHeld, quote } from "../held.js";
import { LIMITS, checkCount, isStorable } from "../limits.js";
import type { IncomingRecord } from "./import/incoming.js";
import { type RecordInput, checkKey, defineRecord } from "./record.js";
import { SLICE_BYTES, SLICE_ROWS, rowWeight, slicesOf, yieldEventLoop } from "./slices.js";
import type { Step, Steps } from "./writer.js";

function saving(records: readonly IncomingRecord[]): Step {
  return (draft, session) => draft.save(session, records);
}

function weightOf({ key, data }: IncomingRecord): number {
  return rowWeight(key.length + data.length);
}

export async function* importSteps(slices: AsyncIterable<IncomingRecord[] | Held>): Steps {
  let records: IncomingRecord[] = [];
  let weight = 0;
  for await (const slice of slices) {
    if (isHeld(slice)) return yield slice;
    for (const record of slice) {
      const badKey = checkKey("The key", record.key);
      if (badKey) {
        return yield {
          ...badKey,
          field: "options.keyField",
          message: `Line ${record.line}: ${badKey.message}`,
        };
      }
      records.push(record);
      weight += weightOf(record);
      if (weight < SLICE_BYTES) continue;
      yield saving(records);
      [records, weight] = [[], 0];
    }
  }
  if (records.length > 0) yield saving(records);
}

/** The request is in memory already, so all of it is checked before anything is written. */
export async function* saveSteps(inputs: readonly RecordInput[]): Steps {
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
  for (const slice of slicesOf(records, SLICE_BYTES, weightOf)) yield saving(slice);
}

export async function* deleteSteps(keys: readonly string[]): Steps {
  const tooMany = checkCount("keys", keys.length, LIMITS.listItems);
  if (tooMany) return yield tooMany;
  for (const slice of slicesOf(new Set(keys.filter(isStorable)), SLICE_ROWS)) {
    yield (draft, session) => draft.delete(session, slice);
  }
}
