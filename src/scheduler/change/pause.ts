// Pausing and resuming, of one schedule or of all under a prefix.
import { yieldWriteLock } from "../../base/slices.js";
import type { Caller } from "../../access/caller.js";
import { conflict, type Held, isHeld, missing, outOfRange, quote } from "../../base/held.js";
import { checkText, LIMITS } from "../../base/limits.js";
import type { Session } from "../../db/session.js";
import { formatInstant } from "../../time/instant.js";
import { triggersOf } from "../decide/cadence.js";
import { NEEDS_A_MODE } from "../decide/catch-up.js";
import { type Settlement, settleResume } from "../decide/settle.js";
import { type Asked, type Environment, TOPIC } from "../environment.js";
import { scheduleCan, transitionSchedule } from "../lifecycle.js";
import { type CatchUpMode, isStopped, type Schedule } from "../model.js";
import { countPending } from "../store/events.js";
import { findSchedules } from "../store/schedules.js";
import { type BulkChanges, changeEach } from "./bulk.js";
import { type Change, EVENTS_PER_SLICE } from "./change.js";
import { changeSchedule, noSuchSchedule } from "./settle.js";

export interface Resumption {
  schedule: Schedule;
  /** A copy from before the resume, which still has the triggers that were missed. */
  before: Schedule;
  mode: CatchUpMode;
  settlement: Settlement;
  next: number | null;
  /** Events that were pending already, and may start too. */
  waiting: number;
}

export interface Pause {
  note: string | null;
  until: number | null;
}

export async function pauseSchedule(
  environment: Asked,
  name: string,
  given: Pause,
): Promise<Schedule | Held> {
  return (
    checkPause(given, environment.clock.now()) ??
    changeSchedule(environment, name, (change, schedule, now) => {
      if (given.until !== null && schedule.state === "HELD") {
        return conflict(
          "until",
          `${quote(name)} is HELD, so it waits for a person and not for a time. Resume it first.`,
        );
      }
      pause(change, schedule, given, now);
      return schedule;
    })
  );
}

export async function pauseSchedules(
  environment: Asked,
  prefix: string,
  given: Pause,
): Promise<BulkChanges | Held> {
  return (
    checkSharedNote(given.note) ??
    checkPause(given, environment.clock.now()) ??
    changeEach(environment, { prefix, hasWork: true }, (change, schedule, now) => {
      if (isStopped(schedule)) return schedule.state === "HELD" ? "HELD" : "UNCHANGED";
      pause(change, schedule, given, now);
      return "CHANGED";
    })
  );
}

/** A pause that is under way keeps its start and its note, but can be given another end. */
export function pause(
  change: Change,
  schedule: Schedule,
  { note, until }: Pause,
  now: number,
): void {
  if (transitionSchedule("pause", schedule))
    Object.assign(schedule, { pausedAt: now, note } satisfies Partial<Schedule>);
  else if (until === null) return;
  schedule.resumesAt = until;
  change.touch(schedule);
  change.offerWork(schedule);
  if (until !== null) change.wake(TOPIC.plan);
}

function checkPause({ note, until }: Pause, now: number): Held | null {
  if (until === null || until > now) return checkText("note", note ?? "", LIMITS.noteCharacters);
  return outOfRange(
    "until",
    `${formatInstant(until)} is not in the future. Give a later time, or leave it out.`,
  );
}

function checkSharedNote(note: string | null): Held | null {
  if (note?.trim()) return checkText("note", note, LIMITS.noteCharacters);
  return missing("note", "note is empty. It tells these schedules from others that are paused.");
}

/** A long replay is recorded in slices while the schedule is still stopped, all as of one moment. */
export async function resumeSchedule(
  environment: Asked,
  name: string,
  mode: CatchUpMode | null,
): Promise<Resumption | Held> {
  let step = await changeSchedule(environment, name, async (change, schedule, now) => {
    const resumption = await decideResume(change.tx, schedule, mode, now);
    if (isHeld(resumption)) return resumption;
    if (canReopen(schedule)) reopen(schedule);
    return { resumption, isDone: change.resume(schedule, resumption.settlement) };
  });
  while (!isHeld(step) && !step.isDone) {
    const { resumption } = step;
    await yieldWriteLock();
    step = await changeSchedule(environment, name, (change, schedule) => {
      // Another request may have resumed or ended it between two slices.
      const rest = scheduleCan("resume", schedule)
        ? settleResume(schedule, resumption.mode, resumption.settlement.until)
        : null;
      if (isHeld(rest)) return rest;
      return {
        resumption: { ...resumption, schedule },
        isDone: !rest || change.resume(schedule, rest),
      };
    });
  }
  return isHeld(step) ? step : step.resumption;
}

export async function resumeSchedules(
  environment: Asked,
  prefix: string,
  note: string,
  mode: CatchUpMode | null,
): Promise<BulkChanges | Held> {
  const refusal = checkSharedNote(note) ?? (mode === "ASK" ? NEEDS_A_MODE : null);
  if (refusal) return refusal;
  return changeEach(environment, { prefix, note }, (change, schedule, now) => {
    if (schedule.note !== note || !scheduleCan("resume", schedule)) return "UNCHANGED";
    // A hold that a mode does not answer, such as a receiver that is gone, needs its own look.
    if (schedule.hold && schedule.hold.field !== "mode") return "HELD";
    if (change.unwrittenEvents >= EVENTS_PER_SLICE) return "UNFINISHED";
    const settlement = settleResume(schedule, mode ?? schedule.definition.catchUp, now);
    if (isHeld(settlement)) return "HELD";
    return change.resume(schedule, settlement) ? "CHANGED" : "UNFINISHED";
  });
}

export async function previewResume(
  { db, clock }: Environment,
  seenBy: Caller,
  name: string,
  mode: CatchUpMode | null,
): Promise<Resumption | Held> {
  const [schedule] = await findSchedules(db.read, { names: [name], seenBy });
  if (!schedule) return noSuchSchedule(name);
  return decideResume(db.read, schedule, mode, clock.now());
}

function canReopen(schedule: Schedule): boolean {
  return schedule.endedAt !== null && scheduleCan("reopen", schedule);
}

function reopen(schedule: Schedule): void {
  transitionSchedule("reopen", schedule);
  schedule.endedAt = null;
}

async function decideResume(
  session: Session,
  schedule: Schedule,
  chosen: CatchUpMode | null,
  now: number,
): Promise<Resumption | Held> {
  const isReopening = canReopen(schedule);
  if (!isReopening && !scheduleCan("resume", schedule)) {
    return conflict(
      "name",
      `${quote(schedule.name)} is ${schedule.state}. Only a paused or held schedule, or one that endSchedule ended, can be resumed.`,
    );
  }
  const mode = chosen ?? schedule.definition.catchUp;
  const settlement = settleResume(schedule, mode, now);
  if (isHeld(settlement)) return settlement;
  return {
    schedule,
    before: { ...schedule },
    mode,
    settlement,
    next: triggersOf(isReopening ? { ...schedule, endedAt: null } : schedule).next(
      settlement.until,
    ),
    // An ended schedule's pending events are not stopped.
    waiting: isReopening ? 0 : await countPending(session, schedule.id),
  };
}
