// Records are indexed by key and by time. Where a file is scattered in either, each row of a slice
// dirties an index page of its own. Writing near records together saves over a quarter
// of such an import's CPU time.

import type { StoredRecord } from "../record.js";

export type Dimension = "key" | "time";

const GROUPS = 32;
const SAMPLES_PER_GROUP = 16;
const SCATTERED_SHARE = 0.2;

/** The key goes first, since it is also what each record is looked up by. */
export function scatteredIn(records: readonly StoredRecord[]): Dimension | null {
  if (keysZigzag(records)) return "key";
  return timesRecur(records) ? "time" : null;
}

/** In random order half of all steps go against the rest. */
function keysZigzag(records: readonly StoredRecord[]): boolean {
  let rises = 0;
  for (let at = 1; at < records.length; at++) if (records[at]!.key > records[at - 1]!.key) rises++;
  return Math.min(rises, records.length - 1 - rises) > SCATTERED_SHARE * records.length;
}

/** Also true of a file by customer and then by time, in which nearly every step goes forwards. */
function timesRecur(records: readonly StoredRecord[]): boolean {
  const times = records.map(({ time }) => time);
  const later = times.splice(times.length >> 1);
  const [earliest, latest] = [Math.min(...times), Math.max(...times)];
  const between = later.filter((time) => time > earliest && time < latest);
  return between.length > SCATTERED_SHARE * later.length;
}

/** Roughly sorted, which is enough, and does not stop the event loop for as long as a sort. */
export function gathered<Item extends StoredRecord>(
  records: readonly Item[],
  dimension: Dimension,
): Item[] {
  const stride = Math.ceil(records.length / (GROUPS * SAMPLES_PER_GROUP));
  const bounds = records
    .filter((_, index) => index % stride === 0)
    .map((record) => record[dimension])
    .sort((a, b) => Number(a > b) - Number(a < b))
    .filter((_, index) => index % SAMPLES_PER_GROUP === 0);
  const groups = bounds.map((): Item[] => []);
  for (const record of records) {
    const value = record[dimension];
    let [low, high] = [0, bounds.length];
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if (value < (bounds[middle] ?? value)) high = middle;
      else low = middle;
    }
    groups[low]?.push(record);
  }
  return ([] as Item[]).concat(...groups);
}
