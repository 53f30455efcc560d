import {
  type Cadence,
  type CadenceDefinition,
  cadenceOf,
  understandsCadence,
} from "../../time/cadences/cadence.js";
import type { Schedule } from "../model.js";

/** The triggers that follow a schedule's cursor. Of a cadence that it does not understand, a server knows only the next. */
export function triggersOf({ definition, nextAt }: Schedule): Cadence {
  return readCadence(definition.cadence, nextAt === null ? [] : [nextAt]);
}

/** `known` are the triggers to go by where this server does not understand the cadence. */
export function readCadence(stored: CadenceDefinition, known: readonly number[]): Cadence {
  if (understandsCadence(stored)) return cadenceOf(stored);
  return {
    next: (after) => known.find((time) => time > after) ?? null,
    previous: (before) => known.findLast((time) => time < before) ?? null,
    count: (after, upTo) => known.filter((time) => time > after && time <= upTo).length,
  };
}
