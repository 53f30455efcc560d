// The time that an event's window counts from.
import { triggerTime } from "../../time/cadences/cadence.js";
import type { WindowAnchor } from "../../time/windows/window.js";
import type { Report, Schedule } from "../model.js";

/** A trigger's windows count from the wall time that it stands for, even if the clocks skipped that. */
export function anchorOf(
  { definition }: Schedule,
  { anchor }: Report,
  event: { scheduled: number; nominal: number | null; actual: number },
): WindowAnchor {
  if (anchor === "ACTUAL") return event.actual;
  return triggerTime(definition.cadence, event.nominal ?? event.scheduled);
}
