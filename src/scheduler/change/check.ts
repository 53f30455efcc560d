// What a save of many schedules would change. It is that save, rolled back, so the two cannot disagree.
import type { Caller } from "../../access/caller.js";
import { actionSeenBy } from "../../actions/access.js";
import { type Held, isHeld } from "../../base/held.js";
import type { Warning } from "../../base/warning.js";
import { sameDefinition, type ScheduleInput } from "../decide/definition.js";
import type { Asked } from "../environment.js";
import type { Definition, Schedule } from "../model.js";
import type { Draft, Trial } from "./draft.js";
import { saveSchedules } from "./save.js";

export interface ScheduleEdit {
  before: Schedule | undefined;
  after: Schedule;
  /**
   * The payload that `after` would have, as JSON text. It is here because the trial stores nothing.
   */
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
    edits: drafts.flatMap((draft, index) =>
      looksUnchanged(environment.caller, draft)
        ? []
        : {
            before: draft.before,
            after: schedules[index] as Schedule,
            payload: draft.inputs.payload,
          },
    ),
    ended: drafts.flatMap(({ before }) => (before?.endedAt == null ? [] : before)),
    warnings,
  };
}

/**
 * Compares only what the caller may read, so that a read-only token cannot test guesses at a
 * secret.
 */
function looksUnchanged(caller: Caller, { before, definition, hasNewInputs }: Draft): boolean {
  const seen = (whole: Definition): Definition => ({
    ...whole,
    action: whole.action && actionSeenBy(caller, whole.action),
  });
  return !!before && !hasNewInputs && sameDefinition(seen(before.definition), seen(definition));
}
