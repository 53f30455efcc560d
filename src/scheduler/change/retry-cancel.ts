import { conflict, type Held, isHeld, missing, notFound, quote } from "../../base/held.js";
import type { Environment } from "../environment.js";
import { type EventWhere, readEventWhere } from "../event-where.js";
import { parseEventId, statusOf } from "../event.js";
import { EVENT_TRANSITIONS } from "../lifecycle.js";
import type { Schedule } from "../model.js";
import { type EventFilter, findEvents, moveEvents, schedulesWithEvents } from "../store/events.js";
import { findSchedules, lockSchedules } from "../store/schedules.js";
import type { EventRow } from "../tables.js";
import { type Change, transact } from "./change.js";
import { noSuchSchedule } from "./settle.js";

export type Move = "retry" | "cancel" | "dismiss";

const RULES: Record<Move, string> = {
  retry: "Only a failed or cancelled event can be retried.",
  cancel: "Only a pending event can be cancelled.",
  dismiss: "Only a failed event can be dismissed.",
};

/** Locks an event's schedule, and reads the event under that lock. */
export async function changeEvent<Result>(
  environment: Environment,
  id: string,
  work: (change: Change, schedule: Schedule, event: EventRow) => Promise<Result | Held>,
): Promise<Result | Held> {
  const key = parseEventId(environment.db.installation, id);
  const unknown = notFound("id", `There is no event with the id ${quote(id)}. Check the id.`);
  if (!key) return unknown;
  return transact(environment, async (change) => {
    const [schedule] = await lockSchedules(change.tx, { ids: [key.schedule_id] });
    const [event] = await findEvents(change.tx, [key]);
    return schedule && event ? work(change, schedule, event) : unknown;
  });
}

export function moveEvent(
  environment: Environment,
  move: Move,
  id: string,
): Promise<EventRow | Held> {
  return changeEvent(environment, id, async (change, schedule, event) => {
    const filter = { key: event, states: EVENT_TRANSITIONS[move].from };
    if ((await moveLocked(change, [schedule], move, filter)) === 0)
      return conflict("id", `The event is ${statusOf(event)}. ${RULES[move]}`);
    return (await findEvents(change.tx, [event]))[0] ?? event;
  });
}

export async function moveMatchingEvents(
  environment: Environment,
  move: Move,
  where: EventWhere,
): Promise<{ changed: number } | Held> {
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
    { ...where, status, ...(move === "dismiss" && { dismissed: false }) },
    environment.clock.now(),
  );
  if (isHeld(filter)) return filter;
  if (
    where.schedule != null &&
    (await findSchedules(environment.db.read, { names: [where.schedule] })).length === 0
  ) {
    return noSuchSchedule(where.schedule, "where.schedule");
  }
  const ids = await schedulesWithEvents(environment.db.read, filter);
  return transact(environment, async (change) => ({
    changed: await moveLocked(change, await lockSchedules(change.tx, { ids }), move, filter),
  }));
}

async function moveLocked(
  change: Change,
  schedules: Schedule[],
  move: Move,
  filter: EventFilter,
): Promise<number> {
  const { clock, activity } = change.environment;
  const { to } = EVENT_TRANSITIONS[move];
  const now = clock.now();
  const moved = await moveEvents(
    change.tx,
    schedules.map(({ id }) => id),
    filter,
    to,
    now,
  );
  for (const key of moved) change.announceEvent(key);
  // A cancelled event may have been holding up its queue.
  for (const schedule of schedules) change.offerWork(schedule, now);
  if (to === "CANCELLED")
    change.afterCommit(() => moved.forEach(() => activity.emit("finished", to)));
  return moved.length;
}
