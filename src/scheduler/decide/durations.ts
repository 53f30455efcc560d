// Reads the durations of a stored definition, which keeps them as they were written.
import { LRUCache } from "lru-cache";
import { isHeld } from "../../base/held.js";
import { parseDuration } from "../../time/duration.js";

/** Every attempt reads its schedule's durations, and few different ones are in use. */
const known = new LRUCache<string, number>({ max: 1000 });

/** A duration from a stored definition, which was checked when it was saved. */
export function milliseconds(duration: string): number {
  const parsed = known.get(duration);
  if (parsed !== undefined) return parsed;
  const read = parseDuration("duration", duration);
  if (isHeld(read)) throw new Error(read.message);
  known.set(duration, read);
  return read;
}
