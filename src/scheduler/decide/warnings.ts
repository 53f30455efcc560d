import { within } from "../../base/held.js";
import { type Warning, warning } from "../../base/warning.js";
import { cadenceWarnings } from "../../time/cadences/cadence.js";
import type { Environment } from "../environment.js";
import type { Schedule } from "../model.js";

const NOT_UNDERSTOOD = warning(
  "NOT_UNDERSTOOD",
  null,
  "It uses something that this server does not understand, so its definition and triggers are incomplete here. A server of a later release runs it.",
);

/** What is often a mistake about a schedule as it stands, after what its save had to say. */
export function warningsOf(
  schedule: Schedule,
  { reader, clock }: Pick<Environment, "reader" | "clock">,
): Warning[] {
  if (!reader.understands(schedule)) return [NOT_UNDERSTOOD];
  const ofCadence = cadenceWarnings(schedule.definition.cadence, clock.now());
  return [...(schedule.saveWarnings ?? []), ...ofCadence.map((each) => within("cadence", each))];
}
