// The triggers that a schedule still has: those of its cadence as edits have adjusted it, less any
// that ran early or are marked to be skipped.
import { Bounded } from "../../time/cadences/bounds.js";
import { type Cadence, type CadenceDefinition, cadenceOf } from "../../time/cadences/cadence.js";
import { FIRST_INSTANT } from "../../time/instant.js";
import type { Adjustments, Schedule, TimeRange } from "../model.js";

/** A cursor that is further ahead of the clock than this comes from another clock. */
export const AHEAD_MS = 60_000;

const NO_TRIGGERS: Cadence = { next: () => null, previous: () => null, count: () => 0 };

/** The triggers after a schedule's cursor that may fire. */
export function triggersOf(schedule: Schedule): Cadence {
  const marked = schedule.adjustments.marked.map((time) => ({ first: time, last: time }));
  return withoutRanges(triggersWithMarked(schedule), marked);
}

export function triggersWithMarked(schedule: Schedule): Cadence {
  const { definition, adjustments, endedAt, ranEarly } = schedule;
  if (endedAt !== null) return NO_TRIGGERS;
  return withoutRanges(adjustedCadence(definition.cadence, adjustments), ranEarly);
}

/** The marked triggers up to this time. */
export function markedUpTo({ adjustments, endedAt }: Schedule, time: number): number[] {
  return endedAt === null ? adjustments.marked.filter((marked) => marked <= time) : [];
}

export function adjustedCadence(
  definition: CadenceDefinition,
  { lastAt, dropped, added }: Adjustments,
): Cadence {
  const whole =
    lastAt === null
      ? cadenceOf(definition)
      : new Bounded(cadenceOf(withoutCount(definition)), FIRST_INSTANT, lastAt);
  return withTimes(
    withoutRanges(whole, dropped),
    added.map(({ at }) => at),
  );
}

export function withoutCount(definition: CadenceDefinition): CadenceDefinition {
  return { ...definition, count: undefined };
}

export function isTrigger(cadence: Cadence, time: number): boolean {
  return cadence.next(time - 1) === time;
}

/** `times` are in order, and none is a trigger of the cadence. */
function withTimes(cadence: Cadence, times: readonly number[]): Cadence {
  if (times.length === 0) return cadence;
  return {
    next(after) {
      const [own, added] = [cadence.next(after), times.find((time) => time > after)];
      return added === undefined ? own : Math.min(own ?? added, added);
    },
    previous(before) {
      const [own, added] = [cadence.previous(before), times.findLast((time) => time < before)];
      return added === undefined ? own : Math.max(own ?? added, added);
    },
    count: (after, upTo) =>
      cadence.count(after, upTo) + times.filter((time) => time > after && time <= upTo).length,
  };
}

export function withoutRanges(cadence: Cadence, ranges: readonly TimeRange[]): Cadence {
  if (ranges.length === 0) return cadence;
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
    else if (isTrigger(cadence, time)) ranges.push({ first: time, last: time });
  }
  return ranges;
}
