// A first trigger that closed days move to before the ledger's start would be lost, so such a save is held.
import { type Held, missing, outOfRange } from "../../base/held.js";
import { cadenceOf, unmovedCadence } from "../../time/cadences/cadence.js";
import { formatInstant } from "../../time/instant.js";
import type { Definition } from "../model.js";

/** For a schedule that is being created, whose ledger begins after `begins`. */
export function checkFirstMove({ cadence, since }: Definition, begins: number): Held | null {
  if (cadence.closed?.move !== "PREVIOUS" || cadence.start === null) return null;
  const unmoved = unmovedCadence(cadence).next(-Infinity) ?? -Infinity;
  const moved = cadenceOf(cadence).next(-Infinity) ?? Infinity;
  if (unmoved <= begins || moved > begins) return null;
  return (since === null ? missing : outOfRange)(
    "since",
    `The first trigger, at ${formatInstant(unmoved)}, is on a closed day and moves to ${formatInstant(moved)}, which ${since === null ? "has passed" : "is not after since"}. Give an earlier time as since to catch up on it, or a later start.`,
    [formatInstant(moved - 1000)],
  );
}
