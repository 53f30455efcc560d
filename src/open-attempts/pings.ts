// Finds the attempt that a ping stands for. A ping names only its schedule, so this goes by time:
// an attempt that is open, a trigger that is about to come, one that was waited for in vain, and
// otherwise a run that nobody had scheduled.
import { busy, type Held } from "../base/held.js";
import type { Change } from "../scheduler/change/change.js";
import { momentOf, settle } from "../scheduler/change/settle.js";
import { milliseconds } from "../scheduler/decide/durations.js";
import { manualEvent } from "../scheduler/decide/jobs.js";
import { NO_INPUTS, type Schedule } from "../scheduler/model.js";
import { writeStarts } from "../scheduler/run/start.js";
import {
  countEventsOfEach,
  type EventFilter,
  findEvents,
  listEventsOfEach,
} from "../scheduler/store/events.js";
import { reopenAttempt } from "../scheduler/store/open.js";
import type { EventSummary } from "../scheduler/tables.js";
import type { Signal } from "./signals.js";

/** The other machine's clock may be ahead by this much. */
const EARLY_MS = 60_000;
/** So that pings grow the database no faster than a schedule of every quarter of an hour. */
const MANUAL_EVENTS_PER_DAY = 100;
const DAY_MS = 86_400_000;

/** Its schedule must be locked and settled. Null for a log line before the first attempt. */
export async function attemptForPing(
  change: Change,
  schedule: Schedule,
  signal: Signal,
): Promise<EventSummary | Held | null> {
  if (signal.type === "log") return newestEvent(change, schedule, { attempted: true });
  const to = change.environment.clock.now() + EARLY_MS + 1;
  const newest = await newestEvent(change, schedule, { to });
  const event =
    (isPending(newest) ? newest : null) ??
    (await newestEvent(change, schedule, { states: ["OPEN"] })) ??
    (await recordEarly(change, schedule));
  if (event) return isPending(event) ? open(change, schedule, event) : event;
  if (!newest || !isStillAwaited(newest, signal)) return recordManual(change, schedule);
  if (signal.type === "end") await reopenAttempt(change.tx, newest);
  return newest;
}

function isPending(event: EventSummary | null): boolean {
  return event?.state === "QUEUED" || event?.state === "WAITING";
}

/** An attempt that timed out takes a late start or success, and a failure of the run that it saw start. */
function isStillAwaited({ state, attempts, heard }: EventSummary, signal: Signal): boolean {
  if (state !== "FAILED" || attempts === 0 || heard === "END") return false;
  return signal.type !== "end" || signal.error === null || heard === "START";
}

async function newestEvent(
  { tx }: Change,
  { id }: Schedule,
  filter: EventFilter = {},
): Promise<EventSummary | null> {
  const page = { order: "NEWEST_FIRST", after: null, limit: 1 } as const;
  return (await listEventsOfEach(tx, [id], filter, page))[0]?.[0] ?? null;
}

/** Records the next trigger now, if the ping is for it. Null if it is not, or the trigger is skipped. */
async function recordEarly(change: Change, schedule: Schedule): Promise<EventSummary | null> {
  const { state, nextAt, decidedUntil, definition } = schedule;
  const now = change.environment.clock.now();
  if (state !== "ACTIVE" || nextAt === null || nextAt > now + EARLY_MS || decidedUntil > now)
    return null;
  // With triggers a minute apart, a repeated ping must not pass for the next one.
  const from = now - milliseconds(definition.timeout);
  if (await newestEvent(change, schedule, { origin: ["ON_TIME", "REPLAY"], from })) return null;
  const moment = { ...momentOf(change.environment), now: nextAt, noticedAt: nextAt };
  await settle(change, [schedule], moment);
  await change.flush();
  return newestEvent(change, schedule, { from: nextAt });
}

async function recordManual(change: Change, schedule: Schedule): Promise<EventSummary | Held> {
  const now = change.environment.clock.now();
  const recent = { origin: ["MANUAL"], from: now - DAY_MS } as const;
  const [count = 0] = await countEventsOfEach(change.tx, [schedule.id], recent);
  if (count >= MANUAL_EVENTS_PER_DAY) return busy(null, "Too many pings fit no trigger.");
  const key = manualEvent(schedule, { scheduled: now, key: null, payload: null }, now);
  change.addEvent(schedule, key);
  await change.flush();
  return open(change, schedule, (await findEvents(change.tx, [key]))[0] as EventSummary);
}

/** The job is running whether or not its event had its turn, so the event begins at once. */
async function open(
  change: Change,
  schedule: Schedule,
  event: EventSummary,
): Promise<EventSummary> {
  const pending = { ...event, payload: null, inputs: NO_INPUTS };
  await writeStarts(change, [{ schedule, target: null, pending }], change.environment.clock.now());
  return (await findEvents(change.tx, [event]))[0] as EventSummary;
}
