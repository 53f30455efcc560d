// The chore that ends the pending events which have passed their schedule's `expireAfter`, paused or
// not. Such an event is cancelled, unless an attempt of it was interrupted: its work may then be
// half done, so it fails and a person is told.
import { type Change, transact } from "../change/change.js";
import { type Environment, POLL_MS } from "../environment.js";
import { inScheduledOrder } from "../event.js";
import { expireEvents, findExpiring } from "../store/endings.js";
import { lockSchedules } from "../store/schedules.js";
import { reportFailure } from "./finish.js";
import type { Pass } from "./maintenance.js";

const EVENTS_PER_SLICE = 1000;
const LOCKED_MS = 250;
const MOST_LOGGED = 10;

export async function* expireAll(environment: Environment): Pass {
  for (; ; yield) {
    const wait = (await nextExpiry(environment)) - environment.clock.now();
    if (wait > 0) return Math.min(wait, POLL_MS);
    // Those that are left are locked, perhaps by an application's long transaction.
    if ((await transact(environment, expireSlice)) === 0) return LOCKED_MS;
  }
}

/** Infinity if no pending event will expire. */
export async function nextExpiry({ db }: Environment): Promise<number> {
  const [first] = await findExpiring(db.read, 1);
  return first?.expires_at ?? Infinity;
}

/** Returns how many it ended. */
async function expireSlice(change: Change): Promise<number> {
  const { clock, activity, log } = change.environment;
  const now = clock.now();
  const found = await findExpiring(change.tx, EVENTS_PER_SLICE, now);
  const ids = found.map((event) => event.schedule_id);
  const schedules = await lockSchedules(change.tx, { ids }, "skip");
  const byId = new Map(schedules.map((schedule) => [schedule.id, schedule]));
  const own = found.sort(inScheduledOrder).flatMap((event) => {
    const schedule = byId.get(event.schedule_id);
    return schedule ? { ...event, schedule } : [];
  });
  const expired = await expireEvents(change.tx, own, now);
  for (const event of expired) {
    const { schedule, state, error } = event;
    change.announceEvent(schedule, event);
    if (state === "FAILED") {
      change.results.failed(schedule, event, error ?? "");
      reportFailure(change, schedule, event);
    } else change.results.lapsed(schedule, event, "EXPIRED");
  }
  // An expired event may have been blocking its queue.
  for (const schedule of schedules) change.offerWork(schedule);
  change.afterCommit(() => {
    for (const { state } of expired) activity.emit("finished", state);
    const names = schedules.slice(0, MOST_LOGGED).map(({ name }) => name);
    if (expired.length > 0)
      log.warn({ events: expired.length, schedules: names }, "Events expired");
  });
  return expired.length;
}
