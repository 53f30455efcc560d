import { isHeld } from "../../held.js";
import { parseDuration } from "../../time/duration.js";

/** A duration from a stored definition, which was checked when it was saved. */
export function milliseconds(duration: string): number {
  const parsed = parseDuration("duration", duration);
  if (isHeld(parsed)) throw new Error(parsed.message);
  return parsed;
}
