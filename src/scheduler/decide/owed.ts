// Whether each event matters by itself, as a bill does, or a later success makes up for it, as
// for a backup. What is owed stays a problem until it succeeds or a person dismisses it.
import type { Definition, Position, Schedule } from "../model.js";

/** Leave `event` out to ask about the schedule's triggers. */
export function isOwed(definition: Definition, event?: { is_job: number }): boolean {
  if (event?.is_job) return true;
  const { catchUp, report, coverFrom } = definition;
  if (coverFrom !== null) return false;
  return catchUp === "REPLAY" || catchUp === "ASK" || report !== null;
}

/** Whether this event or a later one has succeeded. Ask only about an event that is not owed. */
export function isMadeUpFor({ succeededThrough: latest }: Schedule, event: Position): boolean {
  return (
    latest !== null && (latest.scheduled - event.scheduled || latest.serial - event.serial) >= 0
  );
}
