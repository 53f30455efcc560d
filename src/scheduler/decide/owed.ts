// Whether each event matters by itself, as a bill does, or a later success makes up for it, as
// for a backup. What is owed stays a problem until it succeeds or a person dismisses it.
import type { Definition } from "../model.js";

/** Leave `event` out to ask about the schedule's triggers. */
export function isOwed(definition: Definition, event?: { is_job: number }): boolean {
  if (event?.is_job) return true;
  const { catchUp, report } = definition;
  return catchUp === "REPLAY" || catchUp === "ASK" || report !== null;
}
