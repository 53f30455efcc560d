// A cron line's triggers in a zone. Both rules for clock changes are here, and nothing else is.

import { DAY } from "../calendar.js";
import type { CronLine } from "./cron-line.js";
import { countMatches, firstMatch, lastMatch } from "./cron-matches.js";
import { FIRST_INSTANT, LAST_INSTANT } from "../instant.js";
import type { Cadence } from "./kind.js";
import { offsetSpanAt } from "../zone-offsets.js";
import { firstInstantAt, latestWallTime, offsetAt } from "../zone.js";

export function cronCadence(line: CronLine, zone: string): Cadence {
  return line.isFixed ? new FixedTimes(line, zone) : new MatchingInstants(line, zone);
}

/** Each matching wall time fires when the clocks first reach it or jump over it. */
class FixedTimes implements Cadence {
  constructor(
    private readonly line: CronLine,
    private readonly zone: string,
  ) {}

  next(after: number): number {
    return firstInstantAt(this.zone, firstMatch(this.line, latestWallTime(this.zone, after) + 1));
  }

  previous(before: number): number {
    return firstInstantAt(this.zone, lastMatch(this.line, latestWallTime(this.zone, before - 1)));
  }

  count(after: number, upTo: number): number {
    let count = this.wallTimesReached(after, upTo);
    let span = offsetSpanAt(this.zone, after);
    for (; span.to <= upTo; span = offsetSpanAt(this.zone, span.to)) {
      if (offsetAt(this.zone, span.to) <= span.offset) continue;
      // All the wall times that one jump reaches make a single trigger.
      count -= Math.max(0, this.wallTimesReached(span.to - 1, span.to) - 1);
    }
    return count;
  }

  private wallTimesReached(after: number, upTo: number): number {
    const from = latestWallTime(this.zone, after) + 1;
    return countMatches(this.line, from, latestWallTime(this.zone, upTo) + 1);
  }
}

/** Every real instant whose wall time matches: none in a gap, and both passes of a repeat. */
class MatchingInstants implements Cadence {
  constructor(
    private readonly line: CronLine,
    private readonly zone: string,
  ) {}

  next(after: number): number | null {
    for (let from = after + 1; from <= LAST_INSTANT;) {
      const { to, offset } = offsetSpanAt(this.zone, from);
      const match = firstMatch(this.line, from + offset) - offset;
      if (match < to) return match;
      // A wall time is within a day of its instant, so the spans before this cannot match.
      from = Math.max(to, firstMatch(this.line, to - DAY) - DAY);
    }
    return null;
  }

  previous(before: number): number | null {
    for (let upTo = before - 1; upTo >= FIRST_INSTANT;) {
      const { from, offset } = offsetSpanAt(this.zone, upTo);
      const match = lastMatch(this.line, upTo + offset) - offset;
      if (match >= from) return match;
      upTo = Math.min(from - 1, lastMatch(this.line, from + DAY) + DAY);
    }
    return null;
  }

  count(after: number, upTo: number): number {
    let count = 0;
    for (let from = after + 1; from <= upTo;) {
      const { to, offset } = offsetSpanAt(this.zone, from);
      count += countMatches(this.line, from + offset, Math.min(to, upTo + 1) + offset);
      from = to;
    }
    return count;
  }
}
