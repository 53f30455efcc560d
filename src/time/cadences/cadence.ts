import { isDeepStrictEqual } from "node:util";
import { LRUCache } from "lru-cache";
import { type Held, invalid, isHeld, missing, outOfRange, quote } from "../../base/held.js";
import { SECOND } from "../calendar.js";
import { cronCadence } from "./cron.js";
import { type CronLine, parseCron } from "./cron-line.js";
import { parseDuration } from "../duration.js";
import { FIRST_INSTANT, LAST_INSTANT, formatInstant, isInstant } from "../instant.js";
import { Bounded, type Cadence, Once, Repeating } from "./simple-cadences.js";
import { ONLY_YEARLY_RULES } from "../zone-offsets.js";
import { checkTimeZone } from "../zone.js";

export type { Cadence };

/** As it was written. Exactly one of `every`, `cron` and `once` is set. */
export interface CadenceDefinition {
  readonly every: string | null;
  readonly cron: string | null;
  readonly once: number | null;
  readonly timeZone: string | null;
  readonly start: number | null;
  readonly end: number | null;
}

export type CadenceInput = Partial<CadenceDefinition>;

const KINDS = ["every", "cron", "once"] as const;

// Definitions come fresh from the database each time, so the caches are keyed by text.
const intervals = new LRUCache<string, number>({ max: 5000 });
const cronLines = new LRUCache<string, CronLine>({ max: 5000 });

export function defineCadence(input: CadenceInput): CadenceDefinition | Held {
  const given = KINDS.filter((kind) => input[kind] != null);
  if (given.length === 0) {
    return missing(null, "The cadence is empty. Give one of every, cron and once.", KINDS);
  }
  if (given.length > 1) {
    return invalid(null, `The cadence has ${given.join(" and ")}. Keep only one.`, given);
  }
  for (const field of ["once", "start", "end"] as const) {
    if (isInstant(input[field] ?? 0)) continue;
    return outOfRange(field, `${field} is outside the years 0001 to 9999. Give a time in them.`);
  }
  const { every = null, cron = null, once = null, start = null, end = null } = input;
  const unzoned = { every, cron, once, timeZone: null, start, end };
  const repetition = readRepetition(unzoned);
  if (isHeld(repetition)) return repetition;

  const hasZone = cron !== null || input.timeZone != null;
  const timeZone = hasZone ? checkTimeZone("timeZone", input.timeZone) : null;
  if (isHeld(timeZone)) return timeZone;
  const definition = { ...unzoned, timeZone };
  return checkFires(definition) ?? definition;
}

function checkFires(definition: CadenceDefinition): Held | null {
  const { cron, timeZone, start, end } = definition;
  if (start !== null && end !== null && end < start) {
    return invalid(
      "end",
      `end ${formatInstant(end)} is before start ${formatInstant(start)}. Move one of them.`,
    );
  }
  // With no end a line must fire under the rules that last, not only under those of the past.
  if (cron !== null && end === null && unbounded(definition).next(ONLY_YEARLY_RULES) === null) {
    return invalid(
      "cron",
      `cron ${quote(cron)} can never fire: the clocks in ${timeZone} skip every time that it names. Choose another hour.`,
    );
  }
  if (start === null && end === null) return null;
  const cadence = cadenceOf(definition);
  if (cadence.next(-Infinity) !== null) return null;
  const field = end !== null && unbounded(definition).next(end) !== null ? "end" : "start";
  return invalid(field, `${field} leaves the cadence no trigger. Move it, or leave it out.`);
}

/** The interval of `every`, the line of `cron`, or null for `once`. */
function readRepetition({ every, cron }: CadenceDefinition): number | CronLine | null | Held {
  if (every !== null) return remembered(intervals, every, readInterval);
  return cron === null ? null : remembered(cronLines, cron, (text) => parseCron("cron", text));
}

function readInterval(every: string): number | Held {
  const interval = parseDuration("every", every);
  if (isHeld(interval) || interval >= SECOND) return interval;
  return outOfRange("every", `every ${quote(every)} is under the limit of 1s. Lengthen it.`);
}

function remembered<Value extends number | CronLine>(
  cache: LRUCache<string, Value>,
  text: string,
  read: (text: string) => Value | Held,
): Value | Held {
  const known = cache.get(text);
  if (known !== undefined) return known;
  const value = read(text);
  if (!isHeld(value)) cache.set(text, value);
  return value;
}

function unbounded(definition: CadenceDefinition): Cadence {
  const repetition = readRepetition(definition);
  if (isHeld(repetition)) throw new Error(`A cadence was not checked: ${repetition.message}`);
  if (repetition === null) return new Once(definition.once ?? NaN);
  if (typeof repetition === "number") return new Repeating(repetition, definition.start ?? 0);
  return cronCadence(repetition, definition.timeZone ?? "UTC");
}

/** The triggers of a definition that `defineCadence` gave, within the years 0001 to 9999. */
export function cadenceOf(definition: CadenceDefinition): Cadence {
  const { start, end } = definition;
  return new Bounded(unbounded(definition), start ?? FIRST_INSTANT, end ?? LAST_INSTANT);
}

/** True when two definitions differ in spelling at most: `10m` and `PT10M`, `MON` and `1`. */
export function sameCadence(a: CadenceDefinition, b: CadenceDefinition): boolean {
  return (
    a.once === b.once &&
    a.start === b.start &&
    a.end === b.end &&
    a.timeZone?.toLowerCase() === b.timeZone?.toLowerCase() &&
    isDeepStrictEqual(readRepetition(a), readRepetition(b))
  );
}
