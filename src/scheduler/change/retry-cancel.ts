// Retrying, cancelling and dismissing events. Many are moved in slices, each a transaction of its
// own, so an event may start before its turn to be cancelled comes.
import { slicesOf, yieldWriteLock } from "../../base/slices.js";
import { narrow } from "../../access/caller.js";
import { conflict, type Held, isHeld, missing, notFound, quote } from "../../base/held.js";
import { coveredThrough, refuseCovered } from "../decide/cover.js";
import { type Warning, warning } from "../../base/warning.js";
import { plural } from "../../base/words.js";
import type { Asked, Environment } from "../environment.js";
import { type EventWhere, readEventWhere } from "../event-where.js";
import { statusOf } from "../event.js";
import { EVENT_TRANSITIONS } from "../lifecycle.js";
import type { Schedule } from "../model.js";
import { moveEvents } from "../store/endings.js";
import { type EventFilter, findEvents, findKeys } from "../store/events.js";
import { findSchedules, lockSchedules } from "../store/schedules.js";
import { findEventKeys } from "../store/tags.js";
import type { EventKey, EventSummary } from "../tables.js";
import { EARLIER_REPORT, refuseRetry, refuseRun, retryableBy } from "./allowed.js";
import { type Change, EVENTS_PER_SLICE, transact } from "./change.js";
import { about } from "./edits.js";
import { noSuchSchedule } from "./settle.js";

export type Move = "retry" | "cancel" | "dismiss";

export interface EventChanges {
  changed: number;
  warnings: Warning[];
}

/** Each search may have to sort all the matching events, so one search serves several slices. */
const KEYS_PER_SEARCH = 10 * EVENTS_PER_SLICE;

const RULES: Record<Move, string> = {
  retry: "Only a failed or cancelled event can be retried.",
  cancel: "Only a pending event can be cancelled.",
  dismiss: "Only a failed event can be dismissed.",
};

const COUNTED_AS: Record<Move, string> = {
  retry: "retried",
  cancel: "cancelled",
  dismiss: "dismissed",
};

/** Locks an event's schedule, and reads the event under that lock. */
export async function changeEvent<Result>(
  environment: Asked,
  id: string,
  work: (change: Change, schedule: Schedule, event: EventSummary) => Promise<Result | Held>,
): Promise<Result | Held> {
  const [key] = await findEventKeys(environment.db.read, environment.db.installation, [id]);
  const unknown = notFound("id", `There is no event with the id ${quote(id)}. Check the id.`);
  if (!key) return unknown;
  return transact(environment, async (change) => {
    const [schedule] = await lockSchedules(change.tx, {
      ids: [key.schedule_id],
      seenBy: environment.caller,
    });
    const [event] = await findEvents(change.tx, [key]);
    if (!schedule || !event) return unknown;
    return work(change, schedule, event);
  });
}

export function moveEvent(
  environment: Asked,
  move: Move,
  id: string,
): Promise<EventSummary | Held> {
  return changeEvent(environment, id, async (change, schedule, event) => {
    const refusal =
      move === "retry" && (await refuseRetry(change.tx, environment, schedule, event));
    if (refusal) return refusal;
    if (move === "retry" && event.key_taken_by !== 0)
      return conflict("id", "A later job has taken this event's key, so it stays cancelled.");
    const covered =
      move === "retry" && !event.is_job && refuseCovered(schedule, "id", event.scheduled);
    if (covered) return covered;
    change.noteEvent(schedule, event);
    if ((await moveLocked(change, [schedule], move, [event])) === 0)
      return conflict("id", `The event is ${statusOf(event)}. ${RULES[move]}`);
    return (await findEvents(change.tx, [event]))[0] ?? event;
  });
}

export async function moveMatchingEvents(
  environment: Asked,
  move: Move,
  where: EventWhere,
): Promise<EventChanges | Held> {
  const { caller, db } = environment;
  const isGiven = (value: unknown): boolean =>
    value != null && value !== "" && !(Array.isArray(value) && value.length === 0);
  if (!Object.values(where).some(isGiven)) {
    return missing(
      "where",
      "An empty `where` would match the events of every schedule. Name a schedule, a status or a range.",
    );
  }
  const movable = [...new Set(EVENT_TRANSITIONS[move].from.map((state) => statusOf({ state })))];
  // A retry takes cancelled events only where the status asks for them.
  const status = where.status?.filter((each) => movable.includes(each)) ?? movable.slice(0, 1);
  if (status.length === 0) return conflict("where.status", RULES[move], movable);
  const filter = readEventWhere(
    {
      ...where,
      prefix: narrow(caller, where.prefix),
      status,
      ...(move === "dismiss" && { dismissed: false }),
    },
    environment.clock.now(),
  );
  if (isHeld(filter)) return filter;
  if (
    where.schedule != null &&
    (await findSchedules(db.read, { names: [where.schedule], seenBy: caller })).length === 0
  ) {
    return noSuchSchedule(where.schedule, "where.schedule");
  }
  let [changed, passedOver] = [0, 0];
  const reasons = new Set<string>();
  for await (const keys of matchingKeys(environment, filter)) {
    const moved = await transact(environment, async (change) => {
      const ids = [...new Set(keys.map((key) => key.schedule_id))];
      const schedules: Schedule[] = [];
      for (const schedule of await lockSchedules(change.tx, { ids })) {
        const refusal = move === "retry" && (await refuseRun(change.tx, environment, schedule));
        if (refusal && where.schedule != null) return refusal;
        if (refusal) reasons.add(refusal.message);
        else schedules.push(schedule);
      }
      const allowed =
        move === "retry" ? await retryable(change, environment, schedules, keys, reasons) : keys;
      const count = await moveLocked(change, schedules, move, allowed);
      return { count, refused: keys.length - allowed.length };
    });
    if (isHeld(moved)) return moved;
    changed += moved.count;
    passedOver += moved.refused;
    await yieldWriteLock();
  }
  if (passedOver === 0) return { changed, warnings: [] };
  const events = `${plural(passedOver, "event")} ${passedOver === 1 ? "was" : "were"}`;
  const [reason = EARLIER_REPORT.message] = reasons;
  const message = `${events} passed over. ${reason}`;
  return { changed, warnings: [warning("PASSED_OVER", null, message)] };
}

/** Those of `keys` that may run again. It adds to `reasons` why others may not. */
async function retryable(
  { tx }: Change,
  environment: Asked,
  schedules: readonly Schedule[],
  keys: readonly EventKey[],
  reasons: Set<string>,
): Promise<readonly EventKey[]> {
  const covered = new Map(schedules.map((schedule) => [schedule.id, coveredThrough(schedule)]));
  const isOpen = (key: EventKey): boolean =>
    key.scheduled > (covered.get(key.schedule_id) ?? -Infinity);
  // A job has work of its own, which no later success has done.
  const others = await findEvents(
    tx,
    keys.filter((key) => !isOpen(key)),
  );
  const open = [...keys.filter(isOpen), ...others.flatMap((event) => (event?.is_job ? event : []))];
  if (open.length < keys.length) reasons.add("A later success has covered their time.");
  return retryableBy(tx, environment, schedules, open);
}

/** Each event comes once, so one that is retried and fails again meanwhile is not retried twice. */
async function* matchingKeys({ db }: Environment, filter: EventFilter): AsyncGenerator<EventKey[]> {
  for (const state of filter.states ?? []) {
    let after: EventKey | null = null;
    do {
      const keys = await findKeys(db.longRead, filter, state, { after, limit: KEYS_PER_SEARCH });
      after = keys[KEYS_PER_SEARCH - 1] ?? null;
      yield* slicesOf(keys, EVENTS_PER_SLICE);
    } while (after);
  }
}

/** Cancels some of a locked schedule's pending events, and returns whether there may be more. */
export async function cancelSlice(change: Change, schedule: Schedule): Promise<boolean> {
  for (const state of EVENT_TRANSITIONS.cancel.from) {
    const page = { after: null, limit: EVENTS_PER_SLICE };
    const keys = await findKeys(change.tx, { schedule: schedule.name }, state, page);
    if ((await moveLocked(change, [schedule], "cancel", keys)) === EVENTS_PER_SLICE) return true;
  }
  return false;
}

async function moveLocked(
  change: Change,
  schedules: Schedule[],
  move: Move,
  keys: readonly EventKey[],
): Promise<number> {
  const { clock, activity } = change.environment;
  const now = clock.now();
  const byId = new Map(schedules.map((schedule) => [schedule.id, schedule]));
  const locked = keys.filter((key) => byId.has(key.schedule_id));
  const moved = await moveEvents(change.tx, locked, EVENT_TRANSITIONS[move], now);
  const counts = new Map<Schedule, number>();
  for (const key of moved) {
    const schedule = byId.get(key.schedule_id) as Schedule;
    counts.set(schedule, (counts.get(schedule) ?? 0) + 1);
    change.announceEvent(schedule, key);
    // A cancelled event may have been holding up its queue.
    if (move !== "dismiss") change.offerWork(schedule);
    if (move === "retry") change.results.review(schedule);
    else change.results.waived(schedule, key);
  }
  for (const [schedule, count] of counts)
    change.note({ ...about(schedule), counts: { [COUNTED_AS[move]]: count } });
  if (move === "cancel")
    change.afterCommit(() => moved.forEach(() => activity.emit("finished", "CANCELLED")));
  return moved.length;
}
