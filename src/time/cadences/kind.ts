// What every kind of cadence provides. To add one, see "Add a cadence" in docs/contributing.md.

import { LRUCache } from "lru-cache";
import { type Held, isHeld } from "../../base/held.js";
import type { Warning } from "../../base/warning.js";
import type { Weekday } from "../calendar.js";
import type { DayPlan } from "./day-plan.js";

/** A set of trigger times. Kinds are only asked about whole milliseconds in the years 0001 to 9999. */
export interface Cadence {
  /** The first trigger strictly after `after`. */
  next(after: number): number | null;
  /** The last trigger strictly before `before`. */
  previous(before: number): number | null;
  /** How many triggers are in (after, upTo], without stepping through them. */
  count(after: number, upTo: number): number;
}

export const REPEAT_UNITS = ["DAY", "WEEK", "MONTH", "QUARTER", "YEAR"] as const;
export const CRON_DIALECTS = ["UNIX", "NODE_CRON", "QUARTZ", "EVENTBRIDGE", "TEMPORAL"] as const;
export const CLOSED_DAY_MOVES = ["SKIP", "PREVIOUS", "NEXT"] as const;
export type CronDialect = (typeof CRON_DIALECTS)[number];

export interface Repeat {
  readonly every: number;
  readonly unit: (typeof REPEAT_UNITS)[number];
}

export interface ClosedDays {
  readonly weekdays: readonly Weekday[];
  readonly dates: readonly string[];
  readonly knownThrough: string | null;
  readonly move: (typeof CLOSED_DAY_MOVES)[number];
}

/**
 * As it was written, and as it is stored. Exactly one kind's field is set. The optional fields are
 * left out unless they are used, so that a cadence that was stored before they existed compares as equal.
 */
export interface CadenceDefinition {
  readonly every: string | null;
  readonly cron: string | null;
  readonly once: number | null;
  readonly timeZone: string | null;
  readonly start: number | null;
  readonly end: number | null;
  readonly cronLines?: readonly string[];
  readonly repeat?: Repeat;
  readonly rrule?: string;
  readonly onDemand?: boolean;
  readonly dialect?: CronDialect;
  readonly count?: number;
  readonly closed?: ClosedDays;
}

/**
 * Times on a wall clock. A clock change neither drops nor repeats a fixed one, while a paced one
 * fires whenever the clocks show it. With neither part named, all are fixed.
 */
export interface WallTimes {
  readonly all: DayPlan;
  readonly fixed?: DayPlan;
  readonly paced?: DayPlan;
  /** The first and last instants that may fire. Wall times cannot say that in a repeated hour. */
  readonly bounds?: readonly [first: number, last: number];
}

/** `Rule` is the kind's field, parsed. Two spellings of one cadence give deeply equal rules. */
interface Kind<Rule> {
  /** The field whose presence selects this kind. */
  readonly field: keyof CadenceDefinition;
  /** It takes its first date and its time of day from `start`. */
  readonly needsStart?: true;
  readonly takesDialect?: true;
  /** Called for every use of a stored cadence, so anything slow is `remembered`. */
  parse(definition: CadenceDefinition): Rule | Held;
  inWords(rule: Rule, definition: CadenceDefinition): string;
  /** Checks that are too slow for `parse`, made once before the cadence is stored. */
  check?(rule: Rule, definition: CadenceDefinition): Held | null;
  warnings?(rule: Rule, definition: CadenceDefinition): Warning[];
}

/** It counts elapsed time, whatever any clocks show. */
export interface ElapsedKind<Rule> extends Kind<Rule> {
  readonly needsTimeZone: false;
  triggers(rule: Rule, definition: CadenceDefinition): Cadence;
}

/** It names local dates and times. The zone and the closed days are applied for it. */
export interface CalendarKind<Rule> extends Kind<Rule> {
  readonly needsTimeZone: true;
  /** The zone that its own text names, for a cadence with no `timeZone`. */
  zoneIn?(definition: CadenceDefinition): string | null;
  wallTimes(rule: Rule, definition: CadenceDefinition): WallTimes;
}

/** `start`, `end` and `count` are applied to either sort by cadence.ts. */
export type CadenceKind<Rule = unknown> = ElapsedKind<Rule> | CalendarKind<Rule>;

/** Definitions come fresh from the database each time, so what was parsed is kept by its text. */
export function remembered<Args extends unknown[], Result extends NonNullable<unknown>>(
  work: (...args: Args) => Result,
): (...args: Args) => Result {
  const cache = new LRUCache<string, Result>({
    maxSize: 2_000_000,
    sizeCalculation: (_, key) => key.length + 100,
  });
  return (...args) => {
    const key = JSON.stringify(args);
    const known = cache.get(key);
    if (known !== undefined) return known;
    const result = work(...args);
    if (!isHeld(result)) cache.set(key, result);
    return result;
  };
}
