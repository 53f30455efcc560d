// Takes schedules back to now after a clock that was ahead has moved their cursors into the future.
// This is the one change that moves a cursor back past an outcome.
import { type Held, missing } from "../../base/held.js";
import { grouped } from "../../base/limits.js";
import type { Session } from "../../db/session.js";
import { cadenceOf } from "../../time/cadences/cadence.js";
import { formatInstant } from "../../time/instant.js";
import { AHEAD_MS, rangesOf } from "../decide/cadence.js";
import { type Asked, TOPIC } from "../environment.js";
import { NO_ADJUSTMENTS, type Schedule, type TimeRange, TRIGGER_ORIGINS } from "../model.js";
import { countEventsOfEach, findTriggerEvents } from "../store/events.js";
import { removeSkipLapses } from "../store/lapses.js";
import {
  bringForward,
  countFutureEvents,
  discardFutureEvents,
  removeFutureSkips,
} from "../store/rewind.js";
import { updateDefinitions } from "../store/schedules.js";
import { type BulkChanges, changeEach } from "./bulk.js";
import { type Change, EVENTS_PER_SLICE, moveCursor } from "./change.js";
import { about } from "./edits.js";

export async function rewindSchedules(
  environment: Asked,
  prefix: string,
  discardEvents: boolean | null,
): Promise<BulkChanges | Held> {
  const now = environment.clock.now();
  const where = { prefix, cursorAfter: now + AHEAD_MS };
  const events =
    discardEvents === null ? await countFutureEvents(environment.db.longRead, where, now) : 0;
  if (events > 0) {
    return missing(
      "discardEvents",
      `${grouped(events)} future ${events === 1 ? "trigger has an event" : "triggers have events"} already. With false they stay, and do not fire again. With true they are removed, and fire at their time under new ids.`,
      ["true", "false"],
    );
  }
  // A schedule may have many events, so each transaction counts its rows, and takes no further
  // schedule once it has done a slice's worth.
  const rowsDone = new WeakMap<Change, number>();
  return changeEach(environment, where, async (change, schedule) => {
    if (schedule.decidedUntil <= where.cursorAfter) return "UNCHANGED";
    const before = rowsDone.get(change) ?? 0;
    if (before >= EVENTS_PER_SLICE) return "UNFINISHED";
    const removed = discardEvents ? await discard(change, schedule, now) : 0;
    const rows = removed + (removed < EVENTS_PER_SLICE ? await rewind(change, schedule, now) : 0);
    rowsDone.set(change, before + rows);
    return removed < EVENTS_PER_SLICE ? "CHANGED" : "UNFINISHED";
  });
}

async function discard(change: Change, schedule: Schedule, now: number): Promise<number> {
  const events = await discardFutureEvents(change.tx, schedule.id, now, EVENTS_PER_SLICE);
  for (const { origin, scheduled, serial } of events) {
    change.results.waived(schedule, { scheduled, schedule_id: schedule.id, serial });
    if (origin === "ON_TIME") schedule.onTime--;
    if (origin === "REPLAY") schedule.replayed--;
    schedule.triggerSerial = Math.min(schedule.triggerSerial, serial - 1);
  }
  if (events.length > 0) change.note({ ...about(schedule), counts: { discarded: events.length } });
  change.touch(schedule);
  return events.length;
}

/** Returns how many rows it went through. */
async function rewind(change: Change, schedule: Schedule, now: number): Promise<number> {
  const { tx } = change;
  await removeSkipLapses(tx, schedule.id, { first: now + 1, last: schedule.decidedUntil });
  const { triggers, byHand } = await removeFutureSkips(tx, schedule.id, now);
  schedule.skipped -= triggers;
  // An edit that was made under the wrong clock took future periods for decided, so forget its
  // adjustments.
  const { lastAt, marked } = schedule.adjustments;
  const valid = schedule.updatedAt > now ? NO_ADJUSTMENTS : schedule.adjustments;
  schedule.adjustments = { ...valid, lastAt, marked: [...byHand, ...marked] };
  const until = (time: number): object => ({ decidedUntil: formatInstant(time) });
  change.note({ ...about(schedule), before: until(schedule.decidedUntil), after: until(now) });
  schedule.decidedUntil = now;
  schedule.prunedBefore &&= Math.min(schedule.prunedBefore, now);
  schedule.pausedAt &&= Math.min(schedule.pausedAt, now);
  const [kept = 0] = await countEventsOfEach(tx, [schedule.id], { from: now + 1 });
  schedule.ranEarly = (await findEarlyRuns(tx, [schedule])).get(schedule.id) ?? [];
  moveCursor(schedule, now);
  const pending = await bringForward(tx, schedule.id, now);
  if (schedule.updatedAt > now) {
    const times = { createdAt: Math.min(schedule.createdAt, now), updatedAt: now };
    await updateDefinitions(tx, [Object.assign(schedule, times)]);
  }
  change.touch(schedule);
  const atMostNow = (time: number | null): number | null => time && Math.min(time, now);
  const { succeededThrough: latest, resumedAt, dismissedAt } = schedule;
  change.results.update(schedule, {
    succeededThrough: latest && latest.scheduled > now ? null : latest,
    coveredUntil: atMostNow(schedule.coveredUntil),
    resumedAt: atMostNow(resumedAt),
    dismissedAt: atMostNow(dismissedAt),
  });
  change.offerWork(schedule, now);
  change.wake(TOPIC.plan);
  return kept + pending;
}

/** By schedule id, the triggers after its cursor that have events. */
export async function findEarlyRuns(
  tx: Session,
  schedules: readonly Schedule[],
): Promise<Map<number, TimeRange[]>> {
  const events = await findTriggerEvents(
    tx,
    schedules.map(({ id, decidedUntil }) => ({
      id,
      earliest: decidedUntil + 1,
      latest: Number.MAX_SAFE_INTEGER,
    })),
    TRIGGER_ORIGINS,
    "OLDEST_FIRST",
    Number.MAX_SAFE_INTEGER,
  );
  return new Map(
    schedules.map(({ id, definition }, index) => {
      const times = (events[index] ?? []).map(({ scheduled }) => scheduled);
      return [id, rangesOf(cadenceOf(definition.cadence), times)];
    }),
  );
}
