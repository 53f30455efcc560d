// A trigger that closed days move can cross the moment of a save, and so be lost or fire twice.
import { type Held, missing, outOfRange } from "../../base/held.js";
import { type Warning, warning } from "../../base/warning.js";
import {
  type CadenceDefinition,
  cadenceOf,
  nominalTimes,
  sameCadence,
  unmovedCadence,
} from "../../time/cadences/cadence.js";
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

/** For an edit that changes the closed days and keeps the unmoved times. */
export function warnOfMoves(
  before: CadenceDefinition,
  after: CadenceDefinition,
  now: number,
): Warning[] {
  const unmovedOf = (cadence: CadenceDefinition): CadenceDefinition => ({
    ...cadence,
    closed: undefined,
    count: undefined,
    end: null,
  });
  if (!(before.closed ?? after.closed) || !sameCadence(unmovedOf(before), unmovedOf(after)))
    return [];
  const [was, is] = [firstToCome(before, now), firstToCome(after, now)];
  if (was === is || was === null || is === null) return [];
  const message =
    is < was
      ? `The trigger for ${formatInstant(is)} was already behind this schedule, and the new closed days put it ahead again. If it has run, it will run twice: give the cadence a start after it.`
      : `The trigger for ${formatInstant(was)} has not fired, and the new closed days put it in the past. To run it, use backfillSchedule or runSchedule.`;
  return [warning("MOVED_ACROSS_EDIT", "cadence.closed", message)];
}

/** The earliest unmoved time whose trigger is still to come. */
function firstToCome(cadence: CadenceDefinition, now: number): number | null {
  const endless = { ...cadence, count: undefined, end: null };
  if ((cadence.closed?.move ?? "SKIP") === "SKIP") return unmovedCadence(endless).next(now);
  const next = cadenceOf(endless).next(now);
  return next === null ? null : (nominalTimes(endless)(next) ?? next);
}
