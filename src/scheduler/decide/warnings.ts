// The warnings that a schedule shows.
import { within } from "../../base/held.js";
import type { Warning } from "../../base/warning.js";
import { cadenceWarnings } from "../../time/cadences/cadence.js";
import type { Environment } from "../environment.js";
import type { Schedule } from "../model.js";

/** What is often a mistake about a schedule as it stands, after what its save had to say. */
export function warningsOf(schedule: Schedule, { clock }: Pick<Environment, "clock">): Warning[] {
  const ofCadence = cadenceWarnings(schedule.definition.cadence, clock.now());
  return [...(schedule.saveWarnings ?? []), ...ofCadence.map((each) => within("cadence", each))];
}
