import type { Warning } from "../../base/warning.js";
import type { Schedule } from "../model.js";

/** What is often a mistake about a schedule as it stands, after what its save had to say. */
export function warningsOf(schedule: Schedule): Warning[] {
  return [...(schedule.saveWarnings ?? [])];
}
