import { messageOf } from "../../base/errors.js";
import { type Held, invalid, isHeld, notFound, quote } from "../../base/held.js";
import { type Moment, type Settlement, settleDue } from "../decide/settle.js";
import type { Environment } from "../environment.js";
import type { Schedule } from "../model.js";
import { findUnfinished } from "../store/queue.js";
import { lockSchedules } from "../store/schedules.js";
import { type Change, transact } from "./change.js";

export function momentOf({ clock, isManual }: Environment, noticedAt?: number): Moment {
  const now = clock.now();
  return { now, noticedAt: Math.min(noticedAt ?? now, now), leastGraceMs: isManual ? 0 : 1000 };
}

/** Decides what is due for these locked schedules, until `mostEvents` have been gathered. */
export async function settle(
  change: Change,
  schedules: readonly Schedule[],
  moment: Moment,
  mostEvents = Infinity,
): Promise<void> {
  const due = schedules
    .filter(change.environment.reader.understands)
    .filter(({ state, nextAt }) => state === "ACTIVE" && nextAt !== null && nextAt <= moment.now);
  const skipping = due.filter(({ definition }) => definition.overlap === "SKIP");
  const unfinished = await findUnfinished(
    change.tx,
    skipping.map(({ id }) => ({ id, take: 1 })),
    false,
  );
  const busy = new Set(unfinished.flat().map((event) => event.schedule_id));
  for (const schedule of due) {
    if (change.unwrittenEvents >= mostEvents) return;
    const settlement = settleAlone(schedule, moment, busy.has(schedule.id));
    if (isHeld(settlement)) change.hold(schedule, settlement);
    else change.record(schedule, settlement);
  }
}

/** A cadence that fails here, as with a zone that this server lacks, must not stop its batch. */
function settleAlone(
  schedule: Schedule,
  moment: Moment,
  hasUnfinished: boolean,
): Settlement | Held {
  try {
    return settleDue(schedule, moment, hasUnfinished);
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
export function changeSchedule<Result>(
  environment: Environment,
  name: string,
  work: (change: Change, schedule: Schedule, now: number) => Promise<Result | Held> | Result | Held,
): Promise<Result | Held> {
  return transact(environment, async (change) => {
    const [schedule] = await lockSchedules(change.tx, { names: [name] });
    if (!schedule) return noSuchSchedule(name);
    const refusal = environment.reader.refusal(schedule);
    if (refusal) return refusal;
    const moment = momentOf(environment);
    await settle(change, [schedule], moment);
    await change.flush();
    return work(change, schedule, Math.max(moment.now, schedule.decidedUntil));
  });
}
