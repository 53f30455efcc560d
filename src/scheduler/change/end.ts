// Ends a schedule: it gets no more triggers, and keeps its history.
import { type Held, isHeld, missing, quote } from "../../base/held.js";
import { checkText, LIMITS } from "../../base/limits.js";
import { plural } from "../../base/words.js";
import { settleResume } from "../decide/settle.js";
import type { Asked } from "../environment.js";
import { transitionSchedule } from "../lifecycle.js";
import { isStopped, type Schedule } from "../model.js";
import { countPending } from "../store/events.js";
import { type Change, moveCursor, NOT_STOPPED } from "./change.js";
import { cancelSlice } from "./retry-cancel.js";
import { changeSchedule, UNFINISHED } from "./settle.js";

export interface EndOptions {
  cancelPending?: boolean | null;
  note?: string | null;
}

/** Pending events are cancelled first, since the end of a pause would let them start. */
export async function endSchedule(
  environment: Asked,
  name: string,
  { cancelPending = null, note = null }: EndOptions,
): Promise<Schedule | Held> {
  const badNote = checkText("note", note ?? "", LIMITS.noteCharacters);
  if (badNote) return badNote;
  return changeSchedule(environment, name, async (change, schedule, now) => {
    const pending = cancelPending === null ? await countPending(change.tx, schedule.id) : 0;
    if (pending > 0) {
      return missing(
        "cancelPending",
        `${quote(name)} has ${plural(pending, "pending event")}. Say whether to cancel what is pending, or let it run.`,
        ["true", "false"],
      );
    }
    if (cancelPending && (await cancelSlice(change, schedule))) return UNFINISHED;
    return end(change, schedule, note, now) ?? schedule;
  });
}

function end(change: Change, schedule: Schedule, note: string | null, now: number): Held | null {
  const undecided = settleResume(schedule, "FUTURE_ONLY", now);
  if (isHeld(undecided)) return undecided;
  change.record(schedule, undecided);
  const wasStopped = isStopped(schedule);
  const earlierNote = transitionSchedule("end", schedule) ? null : schedule.note;
  Object.assign(schedule, NOT_STOPPED, { note: note ?? earlierNote });
  schedule.endedAt ??= now;
  moveCursor(schedule, now);
  if (wasStopped) change.results.update(schedule, { resumedAt: now });
  change.offerWork(schedule);
  return null;
}
