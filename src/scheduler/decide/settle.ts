// Decides the outcome of each trigger that has come due: on time, replayed or skipped.
import { type Held, isHeld } from "../../base/held.js";
import { LIMITS } from "../../base/limits.js";
import type { CatchUpMode, Definition, Schedule, Skip, Stretch } from "../model.js";
import { markedUpTo, triggersOf } from "./cadence.js";
import {
  type CatchUp,
  type CatchUpPolicy,
  decideCatchUp,
  stretchOf,
  tooManyToReplay,
} from "./catch-up.js";
import { milliseconds } from "./durations.js";

/** An outcome for every trigger between a schedule's cursor and `until`. */
export interface Settlement extends CatchUp {
  onTime: Stretch | null;
  until: number;
}

export interface Moment {
  now: number;
  /** When the planner began to look, if it has been busy since. Lateness counts from then. */
  noticedAt: number;
  /** Real timers always fire a little late, which a grace of zero would call an outage. */
  leastGraceMs: number;
  /** An edit has just put triggers in the past, so no outage missed them. */
  isEdit?: boolean;
}

/** For an active schedule. A Held means that the schedule must be held, with nothing decided. */
export function settleDue(
  schedule: Schedule,
  moment: Moment,
  hasUnfinished: boolean,
): Settlement | Held {
  const { definition, decidedUntil } = schedule;
  const cadence = triggersOf(schedule);
  const until = Math.max(moment.now, decidedUntil);
  const missedUntil = Math.max(decidedUntil, missedUpTo(definition, moment));
  const missed = stretchOf(cadence, decidedUntil, missedUntil);
  const catchUp = missed
    ? decideCatchUp(policyOf(definition, definition.catchUp), cadence, missed, until)
    : { skips: [], replay: null };
  if (isHeld(catchUp)) return catchUp;

  const due = stretchOf(cadence, missedUntil, until);
  if (due && definition.overlap === "SKIP") {
    const isBusy = hasUnfinished || catchUp.replay !== null;
    // If several triggers are noticed at once, the first runs and the others overlap it.
    const overlapping = isBusy ? due : stretchOf(cadence, due.first, until);
    const skips: Skip[] = overlapping ? [{ ...overlapping, reason: "OVERLAP" }] : [];
    return {
      skips: withMarked(schedule, [...catchUp.skips, ...skips], until),
      replay: catchUp.replay,
      onTime: isBusy ? null : { first: due.first, last: due.first, count: 1 },
      until,
    };
  }
  if (due && due.count > LIMITS.eventsPerReplay) return tooManyToReplay(due.count);
  return {
    skips: withMarked(schedule, catchUp.skips, until),
    replay: catchUp.replay,
    onTime: due,
    until,
  };
}

/** For a paused or held schedule: all that came due since it stopped was missed. */
export function settleResume(
  schedule: Schedule,
  mode: CatchUpMode,
  now: number,
): Settlement | Held {
  const { definition, decidedUntil } = schedule;
  const cadence = triggersOf(schedule);
  const until = Math.max(now, decidedUntil);
  // An ended schedule has missed nothing, so it needs no mode.
  if (schedule.endedAt !== null) return { skips: [], replay: null, onTime: null, until };
  const catchUp = decideCatchUp(
    policyOf(definition, mode),
    cadence,
    stretchOf(cadence, decidedUntil, until),
    until,
  );
  if (isHeld(catchUp)) return catchUp;
  return {
    skips: withMarked(schedule, catchUp.skips, until),
    replay: catchUp.replay,
    onTime: null,
    until,
  };
}

/** All the skips up to `until`, oldest first and ready to be stored. */
function withMarked(schedule: Schedule, skips: readonly Skip[], until: number): Skip[] {
  const byHand = markedUpTo(schedule, until).map((time): Skip => ({
    first: time,
    last: time,
    count: 1,
    reason: "BY_HAND",
  }));
  const parts = skips.flatMap((skip) => unbroken(schedule, skip));
  return [...parts, ...byHand].sort((left, right) => left.first - right.first);
}

/**
 * Splits a skip wherever the schedule's triggers differ from its cadence's, because a stored span
 * is read back as all of the cadence's triggers between its ends.
 */
function unbroken(schedule: Schedule, skip: Skip): Skip[] {
  const { marked, dropped, added } = schedule.adjustments;
  const ends = [...schedule.ranEarly, ...dropped].map(({ last }) => last);
  const inside = [...ends, ...marked, ...added.map(({ at }) => at)].filter(
    (time) => skip.first <= time && time < skip.last,
  );
  if (inside.length === 0) return [skip];
  const cuts = [skip.first - 1, ...inside.sort((left, right) => left - right), skip.last];
  return cuts.slice(1).flatMap((upTo, index) => {
    const stretch = stretchOf(triggersOf(schedule), cuts[index] as number, upTo);
    return stretch ? [{ ...stretch, reason: skip.reason }] : [];
  });
}

/** As much of a settlement as makes `mostEvents`. The rest is decided again from the new cursor. */
export function firstPart(
  schedule: Schedule,
  settlement: Settlement,
  mostEvents: number,
): Settlement {
  const { replay, skips } = settlement;
  if (!replay || replay.count <= mostEvents) return settlement;
  const cadence = triggersOf(schedule);
  let last = replay.first;
  for (let count = 1; count < mostEvents; count++) last = cadence.next(last) ?? last;
  return {
    skips: skips.filter((skip) => skip.last < last),
    replay: { first: replay.first, last, count: mostEvents },
    onTime: null,
    until: last,
  };
}

/**
 * When a timed pause counts as having ended: at `resumesAt`, or later if the server was down then.
 * Null while it lasts.
 */
export function endOfPause({ definition, resumesAt }: Schedule, moment: Moment): number | null {
  if (resumesAt === null || resumesAt > moment.now) return null;
  return Math.max(resumesAt, missedUpTo(definition, moment));
}

function missedUpTo({ grace }: Definition, { noticedAt, leastGraceMs }: Moment): number {
  return noticedAt - Math.max(milliseconds(grace), leastGraceMs) - 1;
}

export function undecidedCount(schedule: Schedule, now: number): number {
  const { decidedUntil, nextAt } = schedule;
  return nextAt === null || nextAt > now ? 0 : triggersOf(schedule).count(decidedUntil, now);
}

export function skippedCount({ skips }: CatchUp): number {
  return skips.reduce((sum, skip) => sum + skip.count, 0);
}

function policyOf({ catchUpWindow, catchUpLimit }: Definition, mode: CatchUpMode): CatchUpPolicy {
  return {
    mode,
    windowMs: catchUpWindow === null ? null : milliseconds(catchUpWindow),
    limit: catchUpLimit,
  };
}
