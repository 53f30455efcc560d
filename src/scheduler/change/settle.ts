// Stores the outcomes of the triggers that are due. The planner does this in the background, and
// every change to a schedule does it first, so that the change applies only to later triggers.
import { yieldEventLoop, yieldWriteLock } from "../../base/slices.js";
import { messageOf } from "../../base/errors.js";
import { type Held, invalid, isHeld, notFound, quote } from "../../base/held.js";
import {
  endOfPause,
  firstPart,
  type Moment,
  type Settlement,
  settleDue,
  settleResume,
} from "../decide/settle.js";
import type { Asked, Environment } from "../environment.js";
import type { Schedule } from "../model.js";
import { findUnfinishedIds } from "../store/queue.js";
import { lockSchedules } from "../store/schedules.js";
import { type Change, EVENTS_PER_SLICE, transact } from "./change.js";
import { watch } from "./edits.js";

/** `work` returns this to have its slice committed, and to be called again. */
export const UNFINISHED = Symbol("unfinished");
type Step<Result> = Result | Held | typeof UNFINISHED;

export function momentOf({ clock, isManual }: Environment, noticedAt?: number): Moment {
  const now = clock.now();
  return { now, noticedAt: Math.min(noticedAt ?? now, now), leastGraceMs: isManual ? 0 : 1000 };
}

function isDue({ state, nextAt }: Schedule, now: number): boolean {
  return state === "ACTIVE" && nextAt !== null && nextAt <= now;
}

/** Decides what is due for these locked schedules, until about `mostEvents` have been gathered. */
export async function settle(
  change: Change,
  schedules: readonly Schedule[],
  moment: Moment,
  mostEvents = Infinity,
): Promise<void> {
  const eventsLeft = mostEvents - (await endPauses(change, schedules, moment));
  const due = schedules.filter((schedule) => isDue(schedule, moment.now));
  const skipping = due.filter(({ definition }) => definition.overlap === "SKIP");
  const busy = await findUnfinishedIds(
    change.tx,
    skipping.map(({ id }) => id),
    moment.now,
  );
  const missedBy = moment.isEdit ? "EDIT" : "OUTAGE";
  for (const schedule of due) {
    if (change.unwrittenEvents >= eventsLeft) return;
    const settlement = orHold(() => settleDue(schedule, moment, busy.has(schedule.id)));
    if (isHeld(settlement)) change.hold(schedule, settlement);
    else
      change.record(
        schedule,
        firstPart(schedule, settlement, mostEvents),
        schedule.decidedUntil,
        missedBy,
      );
  }
}

/**
 * Resumes each schedule whose timed pause is over, by its own catch-up mode. Returns how many
 * events that made.
 */
async function endPauses(
  change: Change,
  schedules: readonly Schedule[],
  moment: Moment,
): Promise<number> {
  const over = schedules.flatMap((schedule) => {
    const at = endOfPause(schedule, moment);
    return at === null ? [] : [{ schedule, at }];
  });
  if (over.length === 0) return 0;
  for (const { schedule, at } of over) {
    if (change.unwrittenEvents >= EVENTS_PER_SLICE) break;
    const settlement = orHold(() => settleResume(schedule, schedule.definition.catchUp, at));
    if (isHeld(settlement)) change.hold(schedule, settlement);
    else change.resume(schedule, settlement, schedule.resumesAt ?? at);
  }
  const events = change.unwrittenEvents;
  await change.flush();
  return events;
}

/** Settles and writes one slice of what is due. `behind` are those that have more. */
export async function settleSlice(
  change: Change,
  schedules: readonly Schedule[],
  mostEvents = EVENTS_PER_SLICE,
): Promise<{ now: number; behind: Schedule[] }> {
  const moment = momentOf(change.environment);
  const { now } = moment;
  await settle(change, schedules, moment, mostEvents);
  await change.flush();
  const behind = schedules.filter(
    (schedule) => isDue(schedule, now) || endOfPause(schedule, moment) !== null,
  );
  return { now, behind };
}

/** A cadence that fails here, as with a zone that this server lacks, must not stop its batch. */
function orHold(decide: () => Settlement | Held): Settlement | Held {
  try {
    return decide();
  } catch (error) {
    return invalid(
      "cadence",
      `This server cannot work out the schedule's triggers: ${messageOf(error)}`,
    );
  }
}

export function noSuchSchedule(name: string, field = "name"): Held {
  return notFound(
    field,
    `There is no schedule called ${quote(name)}. Check the name, or save it first.`,
  );
}

/** Locks a schedule and settles what is due, as every change to it must before anything else. */
export async function changeSchedule<Result>(
  environment: Asked,
  name: string,
  work: (change: Change, schedule: Schedule, now: number) => Step<Result> | Promise<Step<Result>>,
): Promise<Result | Held> {
  for (; ; await yieldWriteLock()) {
    const result = await transact(environment, async (change): Promise<Step<Result>> => {
      const [schedule] = await lockSchedules(change.tx, {
        names: [name],
        seenBy: environment.caller,
      });
      if (!schedule) return noSuchSchedule(name);
      const { now, behind } = await settleSlice(change, [schedule]);
      if (behind.length > 0) return UNFINISHED;
      const whatChanged = watch(schedule);
      const step = await work(change, schedule, Math.max(now, schedule.decidedUntil));
      change.note(whatChanged());
      return step;
    });
    if (result === UNFINISHED) continue;
    // Let the functions that were claimed before this change begin, so that none begins after its
    // reply.
    await yieldEventLoop();
    return result;
  }
}
