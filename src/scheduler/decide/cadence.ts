import {
  type Cadence,
  type CadenceDefinition,
  cadenceOf,
  understandsCadence,
} from "../../time/cadences/cadence.js";
import type { Schedule, TimeRange } from "../model.js";

/** The triggers that follow a schedule's cursor. Of a cadence that it does not understand, a server knows only the next. */
export function triggersOf({ definition, nextAt, endedAt, ranEarly }: Schedule): Cadence {
  if (endedAt !== null) return listed([]);
  const cadence = readCadence(definition.cadence, nextAt === null ? [] : [nextAt]);
  return ranEarly.length === 0 ? cadence : without(cadence, ranEarly);
}

/** `known` are the triggers to go by where this server does not understand the cadence. */
export function readCadence(stored: CadenceDefinition, known: readonly number[]): Cadence {
  return understandsCadence(stored) ? cadenceOf(stored) : listed(known);
}

function listed(known: readonly number[]): Cadence {
  return {
    next: (after) => known.find((time) => time > after) ?? null,
    previous: (before) => known.findLast((time) => time < before) ?? null,
    count: (after, upTo) => known.filter((time) => time > after && time <= upTo).length,
  };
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
