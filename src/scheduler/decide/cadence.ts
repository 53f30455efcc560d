// The triggers that a schedule still has: those of its cadence, less any that ran early.
import { type Cadence, cadenceOf } from "../../time/cadences/cadence.js";
import type { Schedule, TimeRange } from "../model.js";

/** A cursor that is further ahead of the clock than this comes from another clock. */
export const AHEAD_MS = 60_000;

const NO_TRIGGERS: Cadence = { next: () => null, previous: () => null, count: () => 0 };

/** The triggers that follow a schedule's cursor. */
export function triggersOf({ definition, endedAt, ranEarly }: Schedule): Cadence {
  if (endedAt !== null) return NO_TRIGGERS;
  const cadence = cadenceOf(definition.cadence);
  return ranEarly.length === 0 ? cadence : without(cadence, ranEarly);
}

function without(cadence: Cadence, ranges: readonly TimeRange[]): Cadence {
  const isIn = (time: number | null, { first, last }: TimeRange): boolean =>
    time !== null && first <= time && time <= last;
  return {
    next: (after) =>
      ranges.reduce(
        (time, range) => (isIn(time, range) ? cadence.next(range.last) : time),
        cadence.next(after),
      ),
    previous: (before) =>
      ranges.reduceRight(
        (time, range) => (isIn(time, range) ? cadence.previous(range.first) : time),
        cadence.previous(before),
      ),
    count: (after, upTo) =>
      ranges.reduce(
        (count, { first, last }) =>
          count - cadence.count(Math.max(after, first - 1), Math.min(upTo, last)),
        cadence.count(after, upTo),
      ),
  };
}

/** Joins those of `times`, which are in order, that are triggers of the cadence into unbroken ranges. */
export function rangesOf(cadence: Cadence, times: readonly number[]): TimeRange[] {
  const ranges: TimeRange[] = [];
  for (const time of times) {
    const latest = ranges.at(-1);
    if (latest && cadence.next(latest.last) === time) latest.last = time;
    else if (cadence.next(time - 1) === time) ranges.push({ first: time, last: time });
  }
  return ranges;
}
