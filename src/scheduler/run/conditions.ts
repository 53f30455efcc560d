// Lets an event wait for something other than a time or a slot. A claim asks each condition about
// the events that are otherwise ready for their first attempt. One that must wait is stored as not
// due, so it takes no slot and is not read again until its deadline or a recheck.
import { LAST_INSTANT } from "../../time/instant.js";
import type { Change } from "../change/change.js";
import type { Asking, Obstacle } from "../decide/readiness.js";
import { EVENT_TRANSITIONS, eventStateAfter } from "../lifecycle.js";
import type { Definition, Schedule } from "../model.js";
import { moveEvents } from "../store/endings.js";
import {
  endWaits,
  findRechecked,
  type Stopped,
  stopEvents,
  takeRechecks,
} from "../store/obstacles.js";
import { afterLeaders } from "./after.js";
import { reportFailure } from "./finish.js";
import { waitForData } from "./wait-for-data.js";

interface Condition {
  appliesTo(definition: Definition): boolean;
  /** Runs in the claim's transaction. An event that it leaves out may begin. */
  check(change: Change, asking: readonly Asking[]): Promise<Map<Asking, Obstacle>>;
}

/** An event is stopped by the first of these that has an obstacle for it. */
const CONDITIONS: readonly Condition[] = [afterLeaders, waitForData];

const EVENTS_PER_RECHECK = 1000;

export function hasConditions({ definition }: Schedule): boolean {
  return CONDITIONS.some((condition) => condition.appliesTo(definition));
}

/** Stops those of these events that may not begin. Returns the schedules that had any. */
export async function checkConditions(
  change: Change,
  ready: readonly Asking[],
): Promise<Set<Schedule>> {
  const stopped = new Map<Asking, Stopped>();
  for (const condition of CONDITIONS) {
    const asking = ready.filter(
      (each) => !stopped.has(each) && condition.appliesTo(each.schedule.definition),
    );
    if (asking.length === 0) continue;
    for (const [each, obstacle] of await condition.check(change, asking))
      stopped.set(each, stop(change, each, obstacle));
  }
  await stopEvents(change.tx, [...stopped.values()]);
  return new Set([...stopped.keys()].map(({ schedule }) => schedule));
}

function stop(change: Change, { schedule, event }: Asking, obstacle: Obstacle): Stopped {
  const { clock, activity } = change.environment;
  const { topic, at, reason: error, until } = obstacle;
  const stopped = { ...event, awaits: topic, awaits_at: at, error };
  change.announceEvent(schedule, event);
  // The next round reads the events behind this one.
  change.offerWork(schedule);
  if (!obstacle.isFinal) {
    // This moves `due_at` far ahead, which hides the event from the search for long waits.
    if (until === undefined) change.results.review(schedule);
    return {
      ...stopped,
      state: eventStateAfter("await", event.state),
      due_at: until ?? LAST_INSTANT,
      awaits_since: until === undefined ? (event.awaits_since ?? event.due_at) : null,
      finished_at: null,
    };
  }
  const state = eventStateAfter("failUnmet", event.state);
  reportFailure(change, schedule, { ...stopped, state });
  change.afterCommit(() => activity.emit("finished", "FAILED"));
  return { ...stopped, state, awaits_since: null, finished_at: clock.now() };
}

/** Makes the events that these locked schedules' rechecks concern due again, before they are claimed. */
export async function recheckEvents(change: Change, schedules: readonly Schedule[]): Promise<void> {
  if (schedules.length === 0) return;
  const { tx } = change;
  const now = change.environment.clock.now();
  const byId = new Map(schedules.map((schedule) => [schedule.id, schedule]));
  const rechecks = await takeRechecks(tx, [...byId.keys()]);
  const found = await findRechecked(tx, rechecks, EVENTS_PER_RECHECK);
  for (const [index, recheck] of rechecks.entries())
    if ((found[index]?.length ?? 0) >= EVENTS_PER_RECHECK) change.recheck(recheck);

  const waiting = found.flat().filter(({ state }) => state === "WAITING");
  const failed = found.flat().filter(({ state }) => state === "FAILED");
  await endWaits(tx, waiting, now);
  for (const key of await moveEvents(tx, failed, EVENT_TRANSITIONS.retry, now)) {
    const schedule = byId.get(key.schedule_id) as Schedule;
    change.announceEvent(schedule, key);
    change.results.review(schedule);
  }
}
