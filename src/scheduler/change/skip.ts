// Marks one upcoming trigger to be skipped, or takes that back. The planner records the skip at its time.
import { type Held, notFound, outOfRange, quote } from "../../base/held.js";
import { LIMITS } from "../../base/limits.js";
import { formatInstant, instantInWords } from "../../time/instant.js";
import { isTrigger, triggersWithMarked } from "../decide/cadence.js";
import type { Asked } from "../environment.js";
import type { Schedule, Trigger } from "../model.js";
import { about } from "./edits.js";
import { changeSchedule } from "./settle.js";

export function markTrigger(
  environment: Asked,
  name: string,
  scheduled: number,
  { isSkipped }: { isSkipped: boolean },
): Promise<Trigger | Held> {
  return changeSchedule(environment, name, (change, schedule, now): Trigger | Held => {
    const refusal = checkUpcoming(schedule, scheduled, now);
    if (refusal) return refusal;
    const { marked: before } = schedule.adjustments;
    const others = before.filter((time) => time !== scheduled);
    const marked = isSkipped ? [...others, scheduled].sort((a, b) => a - b) : others;
    if (marked.length > Math.max(before.length, LIMITS.markedTriggers)) {
      return outOfRange(
        "scheduled",
        `${quote(name)} is at the limit of ${LIMITS.markedTriggers} triggers to be skipped. For more, pause it or give its cadence closed days.`,
      );
    }
    if (marked.length !== before.length) {
      schedule.adjustments = { ...schedule.adjustments, marked };
      change.touch(schedule);
      change.note({ ...about(schedule), after: { scheduled: formatInstant(scheduled) } });
    }
    return isSkipped
      ? { schedule, scheduled, outcome: "SKIPPED", skipReason: "BY_HAND" }
      : { schedule, scheduled, outcome: "UPCOMING", skipReason: null };
  });
}

function checkUpcoming(schedule: Schedule, scheduled: number, now: number): Held | null {
  if (scheduled <= now) {
    return outOfRange(
      "scheduled",
      `${instantInWords(scheduled)} has passed. Give an upcoming trigger. For a past one, use cancelEvent or backfillSchedule.`,
    );
  }
  const triggers = triggersWithMarked(schedule);
  if (isTrigger(triggers, scheduled)) return null;
  const nearest = [triggers.previous(scheduled), triggers.next(scheduled)];
  return notFound(
    "scheduled",
    `${quote(schedule.name)} has no trigger at ${instantInWords(scheduled)}. Give the time of an upcoming one.`,
    nearest.flatMap((time) => (time !== null && time > now ? formatInstant(time) : [])),
  );
}
