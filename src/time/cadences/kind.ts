// What every kind of cadence provides. To add one, see "Add a cadence" in docs/contributing.md.

import { LRUCache } from "lru-cache";
import { type Held, isHeld } from "../../base/held.js";

/** A set of trigger times. Kinds are only asked about whole milliseconds in the years 0001 to 9999. */
export interface Cadence {
  /** The first trigger strictly after `after`. */
  next(after: number): number | null;
  /** The last trigger strictly before `before`. */
  previous(before: number): number | null;
  /** How many triggers are in (after, upTo], without stepping through them. */
  count(after: number, upTo: number): number;
}

/** As it was written, and as it is stored. Exactly one kind's field is set. */
export interface CadenceDefinition {
  readonly every: string | null;
  readonly cron: string | null;
  readonly once: number | null;
  readonly timeZone: string | null;
  readonly start: number | null;
  readonly end: number | null;
}

/** `Rule` is the kind's field, parsed. Two spellings of one cadence give deeply equal rules. */
export interface CadenceKind<Rule = unknown> {
  /** The field whose presence selects this kind. */
  readonly field: keyof CadenceDefinition;
  readonly needsTimeZone: boolean;
  /** Called for every use of a stored cadence, so anything slow is `remembered`. */
  parse(definition: CadenceDefinition): Rule | Held;
  /** `start` and `end` are applied by the caller. */
  triggers(rule: Rule, definition: CadenceDefinition): Cadence;
  inWords(rule: Rule, definition: CadenceDefinition): string;
  /** Checks that are too slow for `parse`, made once before the cadence is stored. */
  check?(rule: Rule, definition: CadenceDefinition): Held | null;
}

/** Definitions come fresh from the database each time, so what was parsed is kept by its text. */
export function remembered<Value extends NonNullable<unknown>>(
  parse: (text: string) => Value | Held,
): (text: string) => Value | Held {
  const cache = new LRUCache<string, Value>({ max: 5000 });
  return (text) => {
    const known = cache.get(text);
    if (known !== undefined) return known;
    const value = parse(text);
    if (!isHeld(value)) cache.set(text, value);
    return value;
  };
}
