// Wall times as triggers in a zone. Both rules for clock changes are here, and nothing else is.

import { DAY } from "../calendar.js";
import { FIRST_INSTANT, LAST_INSTANT } from "../instant.js";
import { offsetSpanAt } from "../zone-offsets.js";
import { firstInstantAt, latestWallTime, offsetAt } from "../zone.js";
import { Bounded } from "./bounds.js";
import { type DayPlan, countMatches, firstMatch, lastMatch } from "./day-plan.js";
import type { Cadence, WallTimes } from "./kind.js";

export function inZone({ all, fixed, paced, bounds }: WallTimes, zone: string): Cadence {
  if (bounds) return new Bounded(inZone({ all, fixed, paced }, zone), ...bounds);
  if (paced === undefined) return new FixedTimes(all, zone);
  if (fixed === undefined) return new PacedTimes(all, zone);
  return new MixedTimes(
    new FixedTimes(all, zone),
    new FixedTimes(fixed, zone),
    new PacedTimes(paced, zone),
    zone,
  );
}

/** The clock changes in (after, upTo], each with how far the clocks go forward. */
function* clockChanges(
  zone: string,
  after: number,
  upTo: number,
): Generator<{ at: number; jump: number }> {
  for (let span = offsetSpanAt(zone, after); span.to <= upTo; span = offsetSpanAt(zone, span.to)) {
    const jump = offsetAt(zone, span.to) - span.offset;
    if (jump !== 0) yield { at: span.to, jump };
  }
}

/** Each wall time fires when the clocks first reach it or jump over it. */
class FixedTimes implements Cadence {
  constructor(
    private readonly plan: DayPlan,
    private readonly zone: string,
  ) {}

  next(after: number): number | null {
    return this.instantOf(firstMatch(this.plan, latestWallTime(this.zone, after) + 1));
  }

  previous(before: number): number | null {
    return this.instantOf(lastMatch(this.plan, latestWallTime(this.zone, before - 1)));
  }

  count(after: number, upTo: number): number {
    let count = this.wallTimesReached(after, upTo);
    for (const { at, jump } of clockChanges(this.zone, after, upTo)) {
      // All the wall times that one jump reaches make a single trigger.
      if (jump > 0) count -= Math.max(0, this.wallTimesReached(at - 1, at) - 1);
    }
    return count;
  }

  private instantOf(wall: number | null): number | null {
    return wall === null ? null : firstInstantAt(this.zone, wall);
  }

  private wallTimesReached(after: number, upTo: number): number {
    const from = latestWallTime(this.zone, after) + 1;
    return countMatches(this.plan, from, latestWallTime(this.zone, upTo) + 1);
  }
}

/** Every real instant whose wall time matches: none in a gap, and both passes of a repeat. */
class PacedTimes implements Cadence {
  constructor(
    private readonly plan: DayPlan,
    private readonly zone: string,
  ) {}

  next(after: number): number | null {
    for (let from = after + 1; from <= LAST_INSTANT;) {
      const { to, offset } = offsetSpanAt(this.zone, from);
      const match = (firstMatch(this.plan, from + offset) ?? Infinity) - offset;
      if (match < to) return match;
      if (to > LAST_INSTANT) break;
      // A wall time is within a day of its instant, so the spans before this cannot match.
      from = Math.max(to, (firstMatch(this.plan, to - DAY) ?? Infinity) - DAY);
    }
    return null;
  }

  previous(before: number): number | null {
    for (let upTo = before - 1; upTo >= FIRST_INSTANT;) {
      const { from, offset } = offsetSpanAt(this.zone, upTo);
      const match = lastMatch(this.plan, upTo + offset);
      if (match !== null && match - offset >= from) return match - offset;
      if (from <= FIRST_INSTANT) break;
      upTo = Math.min(from - 1, (lastMatch(this.plan, from + DAY) ?? -Infinity) + DAY);
    }
    return null;
  }

  count(after: number, upTo: number): number {
    let count = 0;
    for (let from = after + 1; from <= upTo;) {
      const { to, offset } = offsetSpanAt(this.zone, from);
      count += countMatches(this.plan, from + offset, Math.min(to, upTo + 1) + offset);
      from = to;
    }
    return count;
  }
}

/** Some wall times follow each rule. An instant that both give fires once. */
class MixedTimes implements Cadence {
  constructor(
    private readonly allAsFixed: Cadence,
    private readonly fixed: Cadence,
    private readonly paced: Cadence,
    private readonly zone: string,
  ) {}

  next(after: number): number | null {
    const time = Math.min(this.fixed.next(after) ?? Infinity, this.paced.next(after) ?? Infinity);
    return Number.isFinite(time) ? time : null;
  }

  previous(before: number): number | null {
    const time = Math.max(
      this.fixed.previous(before) ?? -Infinity,
      this.paced.previous(before) ?? -Infinity,
    );
    return Number.isFinite(time) ? time : null;
  }

  // The two rules differ only at the end of a gap, and in the second pass of a repeat.
  count(after: number, upTo: number): number {
    let count = this.allAsFixed.count(after, upTo);
    for (const { at, jump } of clockChanges(this.zone, after - DAY, upTo)) {
      const [from, to] = [Math.max(after, at - 1), Math.min(upTo, jump > 0 ? at : at - jump - 1)];
      if (from >= to) continue;
      const fired = Math.max(this.fixed.count(from, to), this.paced.count(from, to));
      count += fired - this.allAsFixed.count(from, to);
    }
    return count;
  }
}

/**
 * A cadence that takes its local time from `start` would put its first trigger on the first pass
 * of a repeated hour, and lose it when `start` is in the second. That trigger fires at `start`.
 */
export function keepingStart(cadence: Cadence, zone: string, start: number): Cadence {
  const firstPass = firstInstantAt(zone, start + offsetAt(zone, start));
  if (firstPass === start || cadence.count(firstPass - 1, start) === 0) return cadence;
  const delayed = (time: number | null): number | null =>
    time !== null && time >= firstPass && time < start ? start : time;
  const countUpTo = (from: number, to: number): number => (from < to ? cadence.count(from, to) : 0);
  return {
    next: (after) => delayed(cadence.next(after < start ? Math.min(after, firstPass - 1) : after)),
    previous: (before) =>
      delayed(cadence.previous(before <= start ? Math.min(before, firstPass) : before)),
    count: (after, upTo) =>
      countUpTo(after, Math.min(upTo, firstPass - 1)) +
      (after < start && upTo >= start ? 1 : 0) +
      countUpTo(Math.max(after, start), upTo),
  };
}
