import { conflict, type Held, isHeld, quote } from "../../base/held.js";
import { checkText, LIMITS } from "../../base/limits.js";
import { triggersOf } from "../decide/cadence.js";
import { type Settlement, settleResume } from "../decide/settle.js";
import { type Environment, TOPIC } from "../environment.js";
import { scheduleCan, transitionSchedule } from "../lifecycle.js";
import type { CatchUpMode, Schedule } from "../model.js";
import { findSchedules } from "../store/schedules.js";
import { changeSchedule, noSuchSchedule } from "./settle.js";

export interface Resumption {
  schedule: Schedule;
  mode: CatchUpMode;
  settlement: Settlement;
  next: number | null;
}

export async function pauseSchedule(
  environment: Environment,
  name: string,
  note: string | null,
): Promise<Schedule | Held> {
  return (
    checkText("note", note ?? "", LIMITS.noteCharacters) ??
    changeSchedule(environment, name, (change, schedule, now) => {
      if (!transitionSchedule("pause", schedule)) return schedule;
      Object.assign(schedule, { pausedAt: now, note } satisfies Partial<Schedule>);
      change.touch(schedule);
      return schedule;
    })
  );
}

export function resumeSchedule(
  environment: Environment,
  name: string,
  mode: CatchUpMode | null,
): Promise<Resumption | Held> {
  return changeSchedule(environment, name, (change, schedule, now) => {
    const resumption = decideResume(schedule, mode, now);
    if (isHeld(resumption)) return resumption;
    transitionSchedule("resume", schedule);
    Object.assign(schedule, { hold: null, pausedAt: null, note: null } satisfies Partial<Schedule>);
    change.record(schedule, resumption.settlement);
    change.wake(TOPIC.plan);
    change.wake(TOPIC.dispatch);
    return resumption;
  });
}

export async function previewResume(
  { db, clock, reader }: Environment,
  name: string,
  mode: CatchUpMode | null,
): Promise<Resumption | Held> {
  const [schedule] = await findSchedules(db.read, { names: [name] });
  if (!schedule) return noSuchSchedule(name);
  return reader.refusal(schedule) ?? decideResume(schedule, mode, clock.now());
}

function decideResume(
  schedule: Schedule,
  chosen: CatchUpMode | null,
  now: number,
): Resumption | Held {
  if (!scheduleCan("resume", schedule)) {
    return conflict(
      "name",
      `${quote(schedule.name)} is ${schedule.state}. Only a paused or held schedule can be resumed.`,
    );
  }
  const mode = chosen ?? schedule.definition.catchUp;
  const settlement = settleResume(schedule, mode, now);
  if (isHeld(settlement)) return settlement;
  return {
    schedule,
    mode,
    settlement,
    next: triggersOf(schedule).next(settlement.until),
  };
}
