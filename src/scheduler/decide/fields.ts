// A schedule's plain fields, each with its default and its check. The types, the defaults of older
// stored definitions and the comparison of two saves all follow from this table.
import { type Held, invalid, isHeld, outOfRange } from "../../base/held.js";
import { checkName, checkText, grouped, LIMITS } from "../../base/limits.js";
import { parseDuration } from "../../time/duration.js";
import { checkLeaderNames } from "./leaders.js";
import { milliseconds } from "./durations.js";

export type Overlap = "QUEUE" | "SKIP" | "ALLOW";
export type OnInterrupt = "FAIL" | "RETRY";

/** What may be given for a field. */
interface Rule<Value> {
  check?(name: string, value: Value): Held | null;
  /** What to compare, where one value has several spellings. */
  meaning?(value: Value): unknown;
}

interface Field<Value, Fallback> extends Rule<Value> {
  /** Stands in for a field that is left out. */
  fallback: Value | Fallback;
}

function optional<Value>(rule: Rule<Value>): Field<Value, null> {
  return { ...rule, fallback: null };
}

function defaultsTo<Value>(fallback: Value, rule: Rule<Value> = {}): Field<Value, never> {
  return { ...rule, fallback };
}

/** Refuses a number that `isAllowed` does not pass. The message goes on with `mustBe`. */
function number(isAllowed: (value: number) => boolean, mustBe: string): Rule<number> {
  return {
    check: (name, value) =>
      isAllowed(value) ? null : outOfRange(name, `${name} must be ${mustBe}.`),
  };
}

/** Kept as it was written. `length` checks its milliseconds. */
function duration(length: Rule<number> = {}): Rule<string> {
  return {
    check(name, text) {
      const parsed = parseDuration(name, text);
      return isHeld(parsed) ? parsed : (length.check?.(name, parsed) ?? null);
    },
    meaning: milliseconds,
  };
}

const MOST_ATTEMPTS = 1000;
/** A timer past 24.8 days fires at once. */
const LONGEST_TIMEOUT_MS = 24 * 86_400_000;

const FIELDS = {
  description: optional<string>({
    check: (name, text) => checkText(name, text, LIMITS.noteCharacters),
  }),
  catchUpWindow: optional(duration()),
  catchUpLimit: optional(
    number(
      (limit) => limit >= 1,
      "at least 1. Leave it out to replay every missed trigger, or use FUTURE_ONLY to replay none",
    ),
  ),
  grace: defaultsTo<string>("1m", duration()),
  overlap: defaultsTo<Overlap>("QUEUE"),
  jitter: optional(duration()),
  maxAttempts: defaultsTo<number>(
    5,
    number(
      (attempts) => attempts >= 1 && attempts <= MOST_ATTEMPTS,
      `from 1 to the limit of ${grouped(MOST_ATTEMPTS)}`,
    ),
  ),
  onInterrupt: optional<OnInterrupt>({}),
  retryDelay: defaultsTo<string>("10s", duration()),
  timeout: defaultsTo<string>(
    "5m",
    duration(
      number(
        (ms) => ms > 0 && ms <= LONGEST_TIMEOUT_MS,
        "more than zero and within the limit of 24d",
      ),
    ),
  ),
  expireAfter: optional(duration(number((ms) => ms > 0, "more than zero"))),
  holdAfterFailures: optional(number((failures) => failures >= 1, "at least 1")),
  group: optional<string>({ check: checkName }),
  succeedWithin: optional(duration(number((ms) => ms > 0, "more than zero"))),
  keepSnapshots: optional(
    number((kept) => kept >= 2, "at least 2, since a report is compared with the one before"),
  ),
  waitForData: optional(duration(number((ms) => ms > 0, "more than zero"))),
  since: optional<number>({}),
  coverFrom: optional<number>({}),
  after: optional<readonly string[]>({
    check: checkLeaderNames,
    meaning: (names) => (names.length === 0 ? null : JSON.stringify(names.toSorted())),
  }),
};

type Name = keyof typeof FIELDS;
export type Fields = { [Each in Name]: (typeof FIELDS)[Each]["fallback"] };
export type FieldsInput = { [Each in Name]?: Fields[Each] | null };

const ENTRIES = Object.entries(FIELDS) as [Name, Field<unknown, null>][];

function withDefaults(input: FieldsInput): Fields {
  return Object.fromEntries(
    ENTRIES.map(([name, { fallback }]) => [name, input[name] ?? fallback]),
  ) as Fields;
}

/** Each field's default, which also fills in a stored definition from before that field existed. */
export const DEFAULTS = withDefaults({});

export function defineFields(input: FieldsInput): Fields | Held {
  for (const [name, field] of ENTRIES) {
    const refusal = input[name] == null ? null : field.check?.(name, input[name]);
    if (refusal) return refusal;
  }
  const { expireAfter, jitter } = input;
  if (expireAfter && jitter && milliseconds(expireAfter) <= milliseconds(jitter)) {
    return invalid(
      "expireAfter",
      "Events would expire while their jitter still delays them. Make expireAfter the longer.",
    );
  }
  return withDefaults(input);
}

/** By meaning: `10m` and `PT10M` are the same. */
export function sameFields(left: Fields, right: Fields): boolean {
  return ENTRIES.every(([name, field]) => {
    const meaningOf = (value: unknown): unknown =>
      value !== null && field.meaning ? field.meaning(value) : value;
    return meaningOf(left[name]) === meaningOf(right[name]);
  });
}
