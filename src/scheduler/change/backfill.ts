// Gives events to past triggers that have none. It walks its range in slices, each a transaction of
// its own, so one that is cut short is finished by asking again.
import { yieldEventLoop, yieldWriteLock } from "../../base/slices.js";
import type { Caller } from "../../access/caller.js";
import { conflict, type Held, invalid, isHeld, outOfRange } from "../../base/held.js";
import { grouped, LIMITS } from "../../base/limits.js";
import { type Warning, warning } from "../../base/warning.js";
import type { Session } from "../../db/session.js";
import type { Cadence } from "../../time/cadences/cadence.js";
import { formatInstant } from "../../time/instant.js";
import { adjustedCadence } from "../decide/cadence.js";
import { refuseCovered } from "../decide/cover.js";
import type { Asked, Environment } from "../environment.js";
import { type Schedule, TRIGGER_ORIGINS } from "../model.js";
import { findTriggerEvents } from "../store/events.js";
import { removeBackfilled } from "../store/lapses.js";
import { findSchedules } from "../store/schedules.js";
import { refuseRun } from "./allowed.js";
import { EVENTS_PER_SLICE } from "./change.js";
import { about } from "./edits.js";
import { changeSchedule, noSuchSchedule } from "./settle.js";

/** Smaller than a slice of events, since a cadence can take 0.2 ms to compute each trigger. */
const TRIGGERS_PER_SLICE = 250;

export interface Backfill {
  created: number;
  existing: number;
  underOtherCadence: number;
}

interface Range {
  from: number;
  to: number;
}

interface Slice extends Omit<Backfill, "created"> {
  /** The triggers that have no event. */
  times: number[];
  /** Where the next slice begins. */
  end: number;
}

export function backfillSchedule(
  environment: Asked,
  name: string,
  range: Range,
): Promise<Backfill | Held> {
  return walk(range, yieldWriteLock, (rest) =>
    changeSchedule(environment, name, async (change, schedule, now) => {
      const slice =
        (await refuseRun(change.tx, environment, schedule)) ??
        (await readSlice(change.tx, schedule, rest, now, rest.from === range.from));
      if (isHeld(slice) || slice.times.length === 0) return slice;
      change.addEvents(schedule, "BACKFILL", slice.times);
      const reached = { first: rest.from, last: slice.end - 1 };
      await removeBackfilled(change.tx, schedule.id, reached, slice.times);
      change.results.review(schedule);
      const after = { from: formatInstant(range.from), to: formatInstant(range.to) };
      change.note({ ...about(schedule), after, counts: { events: slice.times.length } });
      return slice;
    }),
  );
}

export async function previewBackfill(
  { db, clock }: Environment,
  seenBy: Caller,
  name: string,
  range: Range,
): Promise<Backfill | Held> {
  const [schedule] = await findSchedules(db.read, { names: [name], seenBy });
  if (!schedule) return noSuchSchedule(name);
  const now = Math.max(clock.now(), schedule.decidedUntil);
  return walk(range, yieldEventLoop, (rest) =>
    readSlice(db.read, schedule, rest, now, rest.from === range.from),
  );
}

export function backfillWarnings({ underOtherCadence: count }: Backfill): Warning[] {
  if (count === 0) return [];
  const events =
    count === 1 ? "1 event in the range is" : `${grouped(count)} events in the range are`;
  return [
    warning(
      "OTHER_CADENCE",
      "from",
      `${events} from an earlier cadence, at other times than the present one's triggers. A backfill does the work of those periods a second time. Begin the range after the cadence was changed.`,
    ),
  ];
}

async function walk(
  { from, to }: Range,
  betweenSlices: () => Promise<unknown>,
  step: (rest: Range) => Promise<Slice | Held>,
): Promise<Backfill | Held> {
  const total = { created: 0, existing: 0, underOtherCadence: 0 };
  for (let start = from; ; await betweenSlices()) {
    const slice = await step({ from: start, to });
    if (isHeld(slice)) return slice;
    total.created += slice.times.length;
    total.existing += slice.existing;
    total.underOtherCadence += slice.underOtherCadence;
    if (slice.end >= to) return total;
    start = slice.end;
  }
}

async function readSlice(
  session: Session,
  schedule: Schedule,
  { from, to }: Range,
  now: number,
  isFirst: boolean,
): Promise<Slice | Held> {
  const cadence = adjustedCadence(schedule.definition.cadence, schedule.adjustments);
  const refusal =
    checkRange(schedule, from, to, now) ?? (isFirst ? checkSize(cadence, from, to) : null);
  if (refusal) return refusal;
  const triggers: number[] = [];
  let next = cadence.next(from - 1);
  for (
    ;
    next !== null && next < to && triggers.length < TRIGGERS_PER_SLICE;
    next = cadence.next(next)
  )
    triggers.push(next);
  const latest = Math.min(next ?? to, to) - 1;
  const range = { id: schedule.id, earliest: from, latest };
  const [events = []] = await findTriggerEvents(
    session,
    [range],
    TRIGGER_ORIGINS,
    "OLDEST_FIRST",
    EVENTS_PER_SLICE,
  );
  const end = (events[EVENTS_PER_SLICE - 1]?.scheduled ?? latest) + 1;
  const taken = new Set(events.map((event) => event.scheduled));
  const reached = triggers.filter((time) => time < end);
  const times = reached.filter((time) => !taken.has(time));
  const covered = times[0] === undefined ? null : refuseCovered(schedule, "from", times[0]);
  if (covered) return covered;
  const existing = reached.length - times.length;
  return { times, existing, underOtherCadence: events.length - existing, end };
}

function checkSize(cadence: Cadence, from: number, to: number): Held | null {
  const count = cadence.count(from - 1, to - 1);
  if (count <= LIMITS.eventsPerReplay) return null;
  return outOfRange(
    "to",
    `The range has ${grouped(count)} triggers, over the limit of ${grouped(LIMITS.eventsPerReplay)} for one backfill. Split it.`,
  );
}

function checkRange(
  { nextAt, prunedBefore }: Schedule,
  from: number,
  to: number,
  now: number,
): Held | null {
  if (to < from) return invalid("to", "`to` is before `from`. Swap them.");
  if (to > now)
    return outOfRange(
      "to",
      `A backfill covers only the past. End it at ${formatInstant(now)} or before.`,
    );
  if (nextAt !== null && nextAt < to) {
    return conflict(
      "to",
      `The triggers from ${formatInstant(nextAt)} on are undecided. End the range there, or resume the schedule first.`,
    );
  }
  if (prunedBefore !== null && from < prunedBefore) {
    return outOfRange(
      "from",
      `History before ${formatInstant(prunedBefore)} was pruned, so Duly cannot tell what ran. Start the range there or later.`,
    );
  }
  return null;
}
