// Long work goes in slices, with a pause after each. SQLite and all of Duly's own code share one
// thread, and a trigger must not wait for a million rows.
import { setImmediate, setTimeout } from "node:timers/promises";

/** How long a run of writes pauses. Another process asks for SQLite's write lock every millisecond. */
export const WRITE_PAUSE_MS = 2;

/** After a slice that only reads or computes: lets timers and other requests run. */
export function yieldEventLoop(): Promise<void> {
  return setImmediate();
}

/** After a slice that writes: also lets another process take SQLite's write lock. */
export function yieldWriteLock(): Promise<void> {
  return setTimeout(WRITE_PAUSE_MS);
}

/** Consecutive groups of `items`. Each ends with the item that fills it, so none is empty. */
export function* slicesOf<Item>(
  items: Iterable<Item>,
  limit: number,
  weightOf: (item: Item) => number = () => 1,
): Generator<Item[]> {
  let slice: Item[] = [];
  let weight = 0;
  for (const item of items) {
    slice.push(item);
    weight += weightOf(item);
    if (weight < limit) continue;
    yield slice;
    [slice, weight] = [[], 0];
  }
  if (slice.length > 0) yield slice;
}
