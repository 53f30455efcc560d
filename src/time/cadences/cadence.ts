// When a schedule is due: checks a cadence, and gives its triggers and its words.
// Each kind has a file of its own, and this one adds what they share. All of it is pure, and
// counting triggers never costs by the trigger, so that a year of them is settled at once.

import { isDeepStrictEqual } from "node:util";
import { type Held, invalid, isHeld, missing, outOfRange } from "../../base/held.js";
import {
  FIRST_INSTANT,
  LAST_INSTANT,
  formatInstant,
  instantInWords,
  isInstant,
} from "../instant.js";
import { checkTimeZone } from "../zone.js";
import { cronKind } from "./cron.js";
import { everyKind } from "./every.js";
import type { Cadence, CadenceDefinition, CadenceKind } from "./kind.js";
import { onceKind } from "./once.js";

export type { Cadence, CadenceDefinition };
export type CadenceInput = Partial<CadenceDefinition>;

export const CADENCE_KINDS: readonly CadenceKind[] = [everyKind, cronKind, onceKind];

const KIND_FIELDS = CADENCE_KINDS.map(({ field }) => field);
const KNOWN_FIELDS = new Set<string>([...KIND_FIELDS, "timeZone", "start", "end"]);

function kindsIn(input: CadenceInput): CadenceKind[] {
  return CADENCE_KINDS.filter(({ field }) => input[field] != null);
}

export function defineCadence(input: CadenceInput): CadenceDefinition | Held {
  const [kind, ...others] = kindsIn(input);
  if (kind === undefined) {
    return missing(
      null,
      `The cadence is empty. Give one of ${KIND_FIELDS.join(", ")}.`,
      KIND_FIELDS,
    );
  }
  if (others.length > 0) {
    const given = [kind, ...others].map(({ field }) => field);
    return invalid(null, `The cadence has ${given.join(" and ")}. Keep only one.`, given);
  }
  for (const field of ["once", "start", "end"] as const) {
    if (isInstant(input[field] ?? 0)) continue;
    return outOfRange(field, `${field} is outside the years 0001 to 9999. Give a time in them.`);
  }
  const { every = null, cron = null, once = null, start = null, end = null } = input;
  const unzoned = { every, cron, once, timeZone: null, start, end };
  const rule = kind.parse(unzoned);
  if (isHeld(rule)) return rule;

  const hasZone = kind.needsTimeZone || input.timeZone != null;
  const timeZone = hasZone ? checkTimeZone("timeZone", input.timeZone) : null;
  if (isHeld(timeZone)) return timeZone;
  const definition = { ...unzoned, timeZone };
  return kind.check?.(rule, definition) ?? checkBounds(definition) ?? definition;
}

function checkBounds(definition: CadenceDefinition): Held | null {
  const { start, end } = definition;
  if (start !== null && end !== null && end < start) {
    return invalid(
      "end",
      `end ${formatInstant(end)} is before start ${formatInstant(start)}. Move one of them.`,
    );
  }
  if ((start === null && end === null) || cadenceOf(definition).next(-Infinity) !== null)
    return null;
  const { kind, rule } = parsed(definition);
  const field =
    end !== null && kind.triggers(rule, definition).next(end) !== null ? "end" : "start";
  return invalid(field, `${field} leaves the cadence no trigger. Move it, or leave it out.`);
}

/** False for a stored cadence with a kind, a field or a syntax that only a later release knows. */
export function understandsCadence(stored: object): boolean {
  const fields = Object.entries(stored);
  if (fields.some(([field, value]) => value !== null && !KNOWN_FIELDS.has(field))) return false;
  const [kind, ...others] = kindsIn(stored);
  return (
    kind !== undefined && others.length === 0 && !isHeld(kind.parse(stored as CadenceDefinition))
  );
}

/** False for a cadence that release 0.1.0 would misread. */
export function fitsFirstRelease(definition: CadenceDefinition): boolean {
  return understandsCadence(definition);
}

function parsed(definition: CadenceDefinition): { kind: CadenceKind; rule: unknown } {
  const [kind] = kindsIn(definition);
  const rule = kind?.parse(definition);
  if (kind !== undefined && !isHeld(rule)) return { kind, rule };
  throw new Error(`A cadence was not checked: ${JSON.stringify(definition)}`);
}

/** The triggers of a definition that `defineCadence` gave, within the years 0001 to 9999. */
export function cadenceOf(definition: CadenceDefinition): Cadence {
  const { kind, rule } = parsed(definition);
  const { start, end } = definition;
  return new Bounded(kind.triggers(rule, definition), start ?? FIRST_INSTANT, end ?? LAST_INSTANT);
}

export function cadenceInWords(definition: CadenceDefinition): string {
  const { kind, rule } = parsed(definition);
  const { once, start, end } = definition;
  const clauses = [kind.inWords(rule, definition)];
  if (once === null && start !== null) clauses.push(`from ${instantInWords(start)}`);
  if (once === null && end !== null) clauses.push(`until ${instantInWords(end)}`);
  return clauses.join(", ");
}

/** True when two definitions differ in spelling at most: `10m` and `PT10M`, `MON` and `1`. */
export function sameCadence(a: CadenceDefinition, b: CadenceDefinition): boolean {
  return (
    a.start === b.start &&
    a.end === b.end &&
    a.timeZone?.toLowerCase() === b.timeZone?.toLowerCase() &&
    isDeepStrictEqual(parsed(a), parsed(b))
  );
}

/** The triggers in [first, last]. It takes any number, and asks only about whole ones near that range. */
class Bounded implements Cadence {
  constructor(
    private readonly all: Cadence,
    private readonly first: number,
    private readonly last: number,
  ) {}

  next(after: number): number | null {
    const from = Math.max(Math.floor(after), this.first - 1);
    const time = from < this.last ? this.all.next(from) : null;
    return time !== null && time <= this.last ? time : null;
  }

  previous(before: number): number | null {
    const to = Math.min(Math.ceil(before), this.last + 1);
    const time = to > this.first ? this.all.previous(to) : null;
    return time !== null && time >= this.first ? time : null;
  }

  count(after: number, upTo: number): number {
    const from = Math.max(Math.floor(after), this.first - 1);
    const to = Math.min(Math.floor(upTo), this.last);
    return from < to ? this.all.count(from, to) : 0;
  }
}
