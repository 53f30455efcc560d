// What a save of many schedules would change. It is that save, rolled back, so the two cannot disagree.
import { type Held, isHeld } from "../../base/held.js";
import type { Warning } from "../../base/warning.js";
import type { ScheduleInput } from "../decide/definition.js";
import type { Asked } from "../environment.js";
import type { Schedule } from "../model.js";
import { saveSchedules, type Trial } from "./save.js";

export interface ScheduleEdit {
  before: Schedule | undefined;
  after: Schedule;
  /** As JSON text. The one of `after` is stored nowhere. */
  payload: string;
}

export interface SchedulesCheck {
  edits: ScheduleEdit[];
  ended: Schedule[];
  warnings: Warning[];
}

export async function checkSchedules(
  environment: Asked,
  inputs: readonly ScheduleInput[],
  trial: Trial,
): Promise<SchedulesCheck | Held> {
  const saved = await saveSchedules(environment, inputs, trial);
  if (isHeld(saved)) return saved;
  const { drafts, schedules, warnings } = saved;
  return {
    edits: drafts.flatMap(({ before, isUnchanged, inputs: { payload } }, index) =>
      isUnchanged ? [] : { before, after: schedules[index] as Schedule, payload },
    ),
    ended: drafts.flatMap(({ before }) => (before?.endedAt == null ? [] : before)),
    warnings,
  };
}
