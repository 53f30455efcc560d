// The warnings that a schedule shows.
import { within } from "../../base/held.js";
import { type Warning, warning } from "../../base/warning.js";
import { cadenceWarnings } from "../../time/cadences/cadence.js";
import type { Environment } from "../environment.js";
import { NO_INPUTS, type Schedule } from "../model.js";

const NO_ACTION = warning(
  "NO_ACTION",
  "action",
  "The schedule has a payload but no action, so its events succeed with nothing run. Add an action, unless a subscriber does the work.",
);

/** Whether `warningsOf` needs the schedule's payload. */
export function mayLackAction({ definition, inputsRevision }: Schedule): boolean {
  return definition.action === null && inputsRevision !== 0;
}

/**
 * The warnings of the save that returned this schedule, if any, and then those about its
 * definition.
 */
export function warningsOf(
  schedule: Schedule,
  payload: string,
  { clock }: Pick<Environment, "clock">,
): Warning[] {
  const ofCadence = cadenceWarnings(schedule.definition.cadence, clock.now());
  return [
    ...(schedule.saveWarnings ?? []),
    ...ofCadence.map((each) => within("cadence", each)),
    ...(mayLackAction(schedule) && payload !== NO_INPUTS.payload ? [NO_ACTION] : []),
  ];
}
