import { type Held, isHeld, outOfRange, within } from "../../base/held.js";
import { LIMITS, grouped } from "../../base/limits.js";
import { type CadenceInput, cadenceInWords, cadenceOf, defineCadence } from "./cadence.js";

export interface CadencePreview {
  readonly times: readonly number[];
  readonly inWords: string;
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
  const cadence = cadenceOf(definition);
  const times: number[] = [];
  while (times.length < count) {
    const time = cadence.next(times.at(-1) ?? after);
    if (time === null) break;
    times.push(time);
  }
  return { times, inWords: cadenceInWords(definition) };
}
