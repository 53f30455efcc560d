// When a schedule is due: checks a cadence, and gives its triggers, its words and its warnings.
// Each kind has a file of its own, and this one adds what they share. All of it is pure, and
// counting triggers costs by the day at worst, so that a year of them is settled at once.

import { isDeepStrictEqual } from "node:util";
import { type Held, invalid, isHeld, missing, outOfRange } from "../../base/held.js";
import { grouped } from "../../base/limits.js";
import type { Warning } from "../../base/warning.js";
import { DAY, DAYS_IN_400_YEARS } from "../calendar.js";
import { counted } from "../duration.js";
import { FIRST_INSTANT, LAST_INSTANT, formatInstant, isInstant } from "../instant.js";
import {
  type TriggerTime,
  checkTimeZone,
  firstInstantAt,
  latestWallTime,
  toWallTime,
} from "../zone.js";
import { Bounded, MOST_TRIGGERS, nthTrigger } from "./bounds.js";
import {
  type ClosedDaysInput,
  type Closures,
  closedInWords,
  datesEndWarning,
  datesEndOf,
  defineClosed,
  furthestMove,
  onOpenDays,
  parseClosed,
  sourcesOf,
} from "./closed.js";
import { cronKind } from "./cron.js";
import { cronLinesKind } from "./cron-lines.js";
import {
  type DayPlan,
  clipped,
  countMatches,
  firstMatch,
  lastMatch,
  shortestGapIn,
} from "./day-plan.js";
import { everyKind } from "./every.js";
import {
  type Cadence,
  type CadenceDefinition,
  type CadenceKind,
  type CalendarKind,
  type WallTimes,
  remembered,
} from "./kind.js";
import { onDemandKind } from "./on-demand.js";
import { onceKind } from "./once.js";
import { repeatKind } from "./repeat.js";
import { rruleKind } from "./rrule.js";
import { inZone, keepingStart } from "./wall-clock.js";
import { momentInWords } from "./words.js";

export type { Cadence, CadenceDefinition };
export type CadenceInput = {
  readonly [Field in keyof Omit<CadenceDefinition, "closed">]?: CadenceDefinition[Field] | null;
} & { readonly closed?: ClosedDaysInput | null };

export const CADENCE_KINDS: readonly CadenceKind[] = [
  everyKind,
  cronKind,
  onceKind,
  cronLinesKind,
  repeatKind,
  rruleKind,
  onDemandKind,
];

/** The fields that every stored cadence has, in their stored order. */
const BLANK: CadenceDefinition = {
  every: null,
  cron: null,
  once: null,
  timeZone: null,
  start: null,
  end: null,
};
const KIND_FIELDS = CADENCE_KINDS.map(({ field }) => field);
const FIELDS = [...KIND_FIELDS, "timeZone", "start", "end", "dialect", "count", "closed"] as const;

/** `onDemand: false` says no more than leaving it out. */
function isGiven(value: unknown): boolean {
  return value != null && value !== false;
}

function kindsIn(input: CadenceInput): CadenceKind[] {
  return CADENCE_KINDS.filter(({ field }) => isGiven(input[field]));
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
  const given = FIELDS.flatMap((field) => (isGiven(input[field]) ? [[field, input[field]]] : []));
  let definition: CadenceDefinition = { ...BLANK, ...Object.fromEntries(given) };
  if (input.closed != null && kind.needsTimeZone) {
    const closed = defineClosed(input.closed);
    if (isHeld(closed)) return closed;
    definition = { ...definition, closed };
  }
  const parts = parse(kind, definition);
  if (isHeld(parts)) return parts;

  if (kind.needsTimeZone || input.timeZone != null) {
    const named = input.timeZone?.trim() || (kind.needsTimeZone ? kind.zoneIn?.(definition) : null);
    const timeZone = checkTimeZone("timeZone", named);
    if (isHeld(timeZone)) return timeZone;
    definition = { ...definition, timeZone };
  }
  return (
    checkOrder(definition) ??
    kind.check?.(parts.rule, definition) ??
    checkFires(definition) ??
    definition
  );
}

/** A definition's kind, with its texts parsed. */
interface Parts {
  readonly kind: CadenceKind;
  readonly rule: unknown;
  readonly closures: Closures | null;
}

function parse(kind: CadenceKind, definition: CadenceDefinition): Parts | Held {
  const { start, count, dialect, closed } = definition;
  const rule = kind.parse(definition);
  if (isHeld(rule)) return rule;
  if (dialect !== undefined && !kind.takesDialect) {
    return invalid(
      "dialect",
      `dialect is for cron lines, and has no meaning beside ${kind.field}. Leave it out.`,
    );
  }
  if (closed !== undefined && !kind.needsTimeZone) {
    return invalid(
      "closed",
      `closed needs local dates, which ${kind.field} does not have. Use repeat or cron, or leave it out.`,
    );
  }
  if (start === null && (kind.needsStart || count !== undefined)) {
    return missing(
      "start",
      `start is missing, and ${kind.needsStart ? kind.field : "count"} counts from it. Give the time at which the cadence begins.`,
    );
  }
  if (count !== undefined && !(Number.isInteger(count) && count >= 1 && count <= MOST_TRIGGERS)) {
    return outOfRange(
      "count",
      `count is out of range. Give a whole number from 1 to the limit of ${grouped(MOST_TRIGGERS)}.`,
    );
  }
  const closures = closed === undefined ? null : parseClosed(closed);
  return isHeld(closures) ? closures : { kind, rule, closures };
}

function partsOf(definition: CadenceDefinition): Parts {
  const [kind] = kindsIn(definition);
  const parts = kind && parse(kind, definition);
  if (parts && !isHeld(parts)) return parts;
  throw new Error(`A cadence was not checked: ${JSON.stringify(definition)}`);
}

function checkOrder({ start, end }: CadenceDefinition): Held | null {
  if (start === null || end === null || end >= start) return null;
  return invalid(
    "end",
    `end ${formatInstant(end)} is before start ${formatInstant(start)}. Move one of them.`,
  );
}

function checkFires(definition: CadenceDefinition): Held | null {
  const { start, end } = definition;
  const first =
    start === null && end === null && !definition.closed
      ? 0
      : unmovedCadence(definition).next(-Infinity);
  if (first === null) {
    const isEnd = end !== null && unmovedCadence({ ...definition, end: null }).next(end) !== null;
    const field = isEnd ? "end" : "start";
    return invalid(field, `${field} leaves the cadence no trigger. Move it, or leave it out.`);
  }
  const { kind, rule, closures } = partsOf(definition);
  if (!kind.needsTimeZone || closures?.move !== "SKIP") return null;
  const firstDay = Math.floor(first / DAY) - 1;
  const open = onOpenDays(unmovedTimes(kind, rule, definition).all, closures);
  if (open.firstDay(firstDay, firstDay + DAYS_IN_400_YEARS) !== null) return null;
  return invalid(
    "closed",
    "closed leaves the cadence no trigger: they all fall on closed days. Open a day, or move them with PREVIOUS or NEXT.",
  );
}

/** The triggers of a definition that `defineCadence` gave, within the years 0001 to 9999. */
export function cadenceOf(definition: CadenceDefinition): Cadence {
  const all = uncountedCadence(definition);
  return definition.count === undefined
    ? all
    : new Bounded(all, FIRST_INSTANT, lastCounted(definition));
}

const lastCounted = remembered((definition: CadenceDefinition): number => {
  const all = uncountedCadence(definition);
  return (
    nthTrigger(all, all.next(-Infinity) ?? LAST_INSTANT, definition.count ?? 1) ?? LAST_INSTANT
  );
});

/** The triggers as they would be if no day were closed, and there were no `count`. */
export function unmovedCadence(definition: CadenceDefinition): Cadence {
  return uncountedCadence({ ...definition, closed: undefined });
}

function uncountedCadence(definition: CadenceDefinition): Cadence {
  const { kind, rule, closures } = partsOf(definition);
  const { start, end } = definition;
  const bounded = (all: Cadence): Cadence =>
    new Bounded(all, start ?? FIRST_INSTANT, end ?? LAST_INSTANT);
  if (!kind.needsTimeZone) return bounded(kind.triggers(rule, definition));

  const zone = definition.timeZone ?? "UTC";
  const zoned = (times: WallTimes): Cadence =>
    kind.needsStart ? keepingStart(inZone(times, zone), zone, start ?? 0) : inZone(times, zone);
  if (closures === null) return bounded(zoned(kind.wallTimes(rule, definition)));
  const open = mapPlans(unmovedTimes(kind, rule, definition), (plan) => onOpenDays(plan, closures));
  return new Bounded(
    zoned(open),
    furthestMove(closures, start ?? FIRST_INSTANT, -1),
    furthestMove(closures, end ?? LAST_INSTANT, 1),
  );
}

/** `start` and `end` bound the times before they move, so here they are wall times. */
function unmovedTimes(
  kind: CalendarKind<unknown>,
  rule: unknown,
  definition: CadenceDefinition,
): WallTimes {
  const { first, last } = wallBounds(kind, definition);
  return mapPlans(kind.wallTimes(rule, definition), (plan) => clipped(plan, first, last));
}

function wallBounds(
  kind: CalendarKind<unknown>,
  { start, end, timeZone }: CadenceDefinition,
): { first: number; last: number } {
  const zone = timeZone ?? "UTC";
  return {
    first: start === null || kind.needsStart ? -Infinity : latestWallTime(zone, start - 1) + 1,
    last: end === null ? Infinity : latestWallTime(zone, end),
  };
}

/** The dates and times that a cadence names, and all that turns them into triggers. */
export interface Timetable {
  /** Before `first`, `last` and the closed days apply. */
  readonly plan: DayPlan;
  /** The wall times of `start` and `end`. */
  readonly first: number;
  readonly last: number;
  readonly closures: Closures | null;
  readonly zone: string;
}

/** Null for a cadence that counts elapsed time. */
export function timetableOf(definition: CadenceDefinition): Timetable | null {
  const { kind, rule, closures } = partsOf(definition);
  if (!kind.needsTimeZone) return null;
  const plan = kind.wallTimes(rule, definition).all;
  return { plan, ...wallBounds(kind, definition), closures, zone: definition.timeZone ?? "UTC" };
}

/** `instant` is the time of a trigger before any closed day moved it. */
export function triggerTime(definition: CadenceDefinition, instant: number): TriggerTime {
  const zone = definition.timeZone ?? "UTC";
  const shown = toWallTime(zone, instant);
  const gapStart = latestWallTime(zone, instant - 1) + 1;
  const plan = gapStart < shown ? timetableOf(definition)?.plan : undefined;
  const named = plan ? (lastMatch(plan, shown) ?? -Infinity) : -Infinity;
  return { instant, wall: named >= gapStart && named < shown ? named : null };
}

function mapPlans({ all, fixed, paced }: WallTimes, change: (plan: DayPlan) => DayPlan): WallTimes {
  return { all: change(all), fixed: fixed && change(fixed), paced: paced && change(paced) };
}

/** For each trigger, the earliest unmoved time that it stands for, or null if that is its own. */
export function nominalTimes(definition: CadenceDefinition): (trigger: number) => number | null {
  if (definition.closed === undefined) return () => null;
  const { kind, rule, closures } = partsOf(definition);
  if (!kind.needsTimeZone || closures === null) return () => null;
  const zone = definition.timeZone ?? "UTC";
  const unmoved = unmovedTimes(kind, rule, definition).all;
  const moved = onOpenDays(unmoved, closures);
  return (trigger) => {
    // The end of a gap stands for the wall times in it too.
    const wall =
      firstMatch(
        moved,
        Math.min(latestWallTime(zone, trigger - 1) + 1, toWallTime(zone, trigger)),
      ) ?? NaN;
    const day = Math.floor(wall / DAY);
    const sources = sourcesOf(closures, day).map((source) => wall + (source - day) * DAY);
    const earliest =
      sources.find((source) => countMatches(unmoved, source, source + 1) > 0) ?? wall;
    return earliest === wall ? null : firstInstantAt(zone, earliest);
  };
}

/**
 * The least time between two triggers, among those of the 400 days from the first after `now`.
 * It goes by the wall clock, before closed days move any, so a daily cadence always gives a day.
 */
export function shortestGap(definition: CadenceDefinition, now: number): number {
  const triggers = cadenceOf(definition);
  const first = triggers.next(now);
  const second = first === null ? null : triggers.next(first);
  if (first === null || second === null) return Infinity;
  const { kind, rule } = partsOf(definition);
  if (!kind.needsTimeZone) return second - first;
  const day = Math.floor(first / DAY) - 1;
  return shortestGapIn(unmovedTimes(kind, rule, definition).all, day, day + 400);
}

export function cadenceInWords(definition: CadenceDefinition): string {
  const { kind, rule } = partsOf(definition);
  const { once, timeZone, start, end, count, closed } = definition;
  const clauses = [kind.inWords(rule, definition) + (kind.needsTimeZone ? ` (${timeZone})` : "")];
  if (closed !== undefined) clauses.push(closedInWords(closed));
  if (once === null && start !== null) clauses.push(`from ${momentInWords(start, timeZone)}`);
  if (once === null && end !== null) clauses.push(`until ${momentInWords(end, timeZone)}`);
  if (once === null && count !== undefined) {
    const mayEndSooner = lastCounted(definition) === LAST_INSTANT;
    clauses.push(`${mayEndSooner ? "at most " : ""}${counted(count, "time")}`);
  }
  return clauses.join(", ");
}

/** From when the cadence has the warning CLOSED_DATES_END. Null if it ends within its list of dates. */
export function datesEndWarningAt(definition: CadenceDefinition): number | null {
  const dates = datesEndOf(definition);
  return dates && cadenceOf(definition).next(dates.end - 1) !== null ? dates.warnFrom : null;
}

export function cadenceWarnings(definition: CadenceDefinition, now: number): Warning[] {
  const { kind, rule } = partsOf(definition);
  const warnings = kind.warnings?.(rule, definition) ?? [];
  return now >= (datesEndWarningAt(definition) ?? Infinity)
    ? [...warnings, datesEndWarning(definition)]
    : warnings;
}

/** True when two definitions have the same triggers for a plain reason: `10m` and `PT10M`, `MON` and `1`. */
export function sameCadence(a: CadenceDefinition, b: CadenceDefinition): boolean {
  return (
    a.start === b.start &&
    a.end === b.end &&
    a.count === b.count &&
    a.timeZone?.toLowerCase() === b.timeZone?.toLowerCase() &&
    isDeepStrictEqual(partsOf(a), partsOf(b))
  );
}

/** As `sameCadence`, and with the same values in the fields that only silence a warning. */
export function sameCadenceSettings(a: CadenceDefinition, b: CadenceDefinition): boolean {
  return (
    sameCadence(a, b) &&
    a.dialect === b.dialect &&
    a.closed?.knownThrough === b.closed?.knownThrough
  );
}
