// Gives events to past triggers that have none. It walks its range in slices, each a transaction of
// its own, so one that is cut short is finished by asking again.
import { yieldEventLoop, yieldWriteLock } from "../../base/slices.js";
import type { Caller } from "../../access/caller.js";
import { ambiguous, conflict, type Held, invalid, isHeld, outOfRange } from "../../base/held.js";
import { grouped, LIMITS } from "../../base/limits.js";
import { type Warning, warning } from "../../base/warning.js";
import type { Session } from "../../db/session.js";
import { type Cadence, cadenceOf } from "../../time/cadences/cadence.js";
import { formatInstant } from "../../time/instant.js";
import { adjustedCadence, isTrigger } from "../decide/cadence.js";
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
  /** Only a preview looks: just outside the range, an earlier cadence's event may be of a period in it. */
  hasNeighbour?: boolean;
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

export async function backfillSchedule(
  environment: Asked,
  name: string,
  range: Range,
  allowRepeats: boolean,
): Promise<Backfill | Held> {
  const refusal = allowRepeats ? null : await refuseRepeats(environment, name, range);
  if (refusal) return refusal;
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

/** An event does not keep its cadence, so Duly cannot tell which of the present periods it did. */
async function refuseRepeats(environment: Asked, name: string, range: Range): Promise<Held | null> {
  // This also settles what is due, which a preview does not.
  const preview =
    (await changeSchedule(environment, name, ({ tx }, schedule) =>
      refuseRun(tx, environment, schedule),
    )) ?? (await previewBackfill(environment, environment.caller, name, range));
  if (isHeld(preview)) return preview;
  const [repeat] = backfillWarnings(preview);
  if (!repeat || preview.created === 0) return null;
  return ambiguous("allowRepeats", `${repeat.message} Or set allowRepeats.`, ["true"]);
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
  const found = await walk(range, yieldEventLoop, (rest) =>
    readSlice(db.read, schedule, rest, now, rest.from === range.from),
  );
  if (isHeld(found) || found.created === 0) return found;
  return { ...found, hasNeighbour: await hasNeighbour(db.read, schedule, range) };
}

/** Whether an event outside the range is nearer to a trigger in it than to any other trigger. */
async function hasNeighbour(
  session: Session,
  { id, definition, adjustments }: Schedule,
  { from, to }: Range,
): Promise<boolean> {
  const cadence = cadenceOf(definition.cadence);
  const halfway = (edge: number): number =>
    ((cadence.previous(edge) ?? edge) + (cadence.next(edge - 1) ?? edge)) / 2;
  // An edit drops the trigger of a period that it knows to be done, and a backfill leaves that out.
  const adjusted = adjustedCadence(definition.cadence, adjustments);
  const margins = [
    {
      id,
      trigger: cadence.next(from - 1),
      earliest: Math.floor(halfway(from)) + 1,
      latest: from - 1,
    },
    { id, trigger: cadence.previous(to), earliest: to, latest: Math.ceil(halfway(to)) - 1 },
  ].filter(({ trigger }) => trigger !== null && isTrigger(adjusted, trigger));
  const events = await findTriggerEvents(session, margins, TRIGGER_ORIGINS, "OLDEST_FIRST", 1);
  return events.flat().length > 0;
}

export function backfillWarnings(backfill: Backfill): Warning[] {
  const { underOtherCadence: count } = backfill;
  if (count === 0 && !backfill.hasNeighbour) return [];
  const events =
    count > 1
      ? `${grouped(count)} events in the range are`
      : `An event ${count === 1 ? "in" : "next to"} the range is`;
  return [
    warning(
      "OTHER_CADENCE",
      "from",
      `${events} from an earlier cadence, at other times than the present one's triggers. A backfill may do the work of those periods a second time. Begin the range after the cadence was changed.`,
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
