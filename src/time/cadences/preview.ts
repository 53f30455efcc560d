import { type Held, isHeld, outOfRange, within } from "../../base/held.js";
import { LIMITS, grouped } from "../../base/limits.js";
import type { Warning } from "../../base/warning.js";
import {
  type Cadence,
  type CadenceInput,
  cadenceInWords,
  cadenceOf,
  cadenceWarnings,
  defineCadence,
} from "./cadence.js";
import { datesEndOf } from "./closed.js";

export interface CadencePreview {
  readonly times: readonly number[];
  readonly inWords: string;
  /** The zone that was given, or that a cron line names. */
  readonly timeZone: string | null;
  readonly warnings: readonly Warning[];
}

/** The first `count` triggers strictly after `after`, or fewer if the cadence ends. */
export function previewCadence(
  input: CadenceInput,
  after: number,
  count: number,
): CadencePreview | Held {
  const definition = defineCadence(input);
  if (isHeld(definition)) return within("cadence", definition);
  if (!Number.isInteger(count) || count < 1 || count > LIMITS.previewCount) {
    return outOfRange(
      "count",
      `count is out of range. Give a whole number from 1 to the limit of ${grouped(LIMITS.previewCount)}.`,
    );
  }
  const times = firstTriggers(cadenceOf(definition), after, count);
  // The list of closed dates matters for as far as the preview looks.
  const lookedUpTo = times.at(-1) ?? after;
  const isPastList = lookedUpTo >= (datesEndOf(definition)?.end ?? Infinity);
  const warnings = cadenceWarnings(definition, isPastList ? lookedUpTo : after).map((each) =>
    within("cadence", each),
  );
  return { times, inWords: cadenceInWords(definition), timeZone: definition.timeZone, warnings };
}

export function firstTriggers(cadence: Cadence, after: number, count: number): number[] {
  const times: number[] = [];
  while (times.length < count) {
    const time = cadence.next(times.at(-1) ?? after);
    if (time === null) break;
    times.push(time);
  }
  return times;
}
