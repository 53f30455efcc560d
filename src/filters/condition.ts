// What a condition is: its operators, its checks, its words, and its test of one record.

import { foldCase, foldText } from "../base/fold-text.js";
import { type Held, invalid, isHeld, missing } from "../base/held.js";
import { type Json, checkCount, checkText, jsonText } from "../base/limits.js";
import type { DoubtListener } from "./doubts.js";
import { type Order, numberOrder, orderOfText, textOrder } from "./order.js";
import {
  type Fold,
  type NumberReader,
  type Reading,
  asWritten,
  foldValue,
  numberReader,
  readPlainNumber,
} from "./reading.js";
import { isSameValue } from "./same-value.js";
import { type Scalar, contains, isOneOf, valueAt } from "./values.js";

/** How one condition reads and compares the values of its field. */
interface Comparer {
  read: NumberReader;
  foldName: Fold;
  foldValue: Fold;
  /** For the part of a value that CONTAINS looks for. */
  foldPart: Fold;
  orderOfText(value: string): Order;
  /** Finds the dates and amounts among the values in their other spellings. */
  isSameValue?(values: string[]): (found: Json) => boolean;
}

interface OperatorRule<Value> {
  /** What `value` must be, as a Held says it. */
  needs: string;
  suits: (value: unknown) => value is Value;
  defaultValue?: Value;
  isOrdering?: true;
  inWords(value: Value): string;
  /** The test of a field that a record has. */
  test(value: Value, comparer: Comparer): (found: Json) => boolean;
  /** Whether a record without the field passes. By default it fails. */
  allowsAbsence?(value: Value): boolean;
}

const rule = <Value>(given: OperatorRule<Value>): OperatorRule<Value> => given;

const verb =
  (words: string) =>
  (value: unknown): string =>
    `${words} ${JSON.stringify(value)}`;

function isAmong(values: Scalar[], comparer: Comparer): (found: Json) => boolean {
  const isListed = isOneOf(values, comparer.read, comparer.foldValue);
  const isSame = comparer.isSameValue?.(values.filter((value) => typeof value === "string"));
  return isSame ? (found) => isListed(found) || isSame(found) : isListed;
}

function equality(words: string, wanted: boolean): OperatorRule<Scalar> {
  return {
    needs: "text, a number, true, false or null",
    suits: isScalar,
    inWords: verb(words),
    test(value, comparer) {
      const isEqual = isAmong([value], comparer);
      return (found) => isEqual(found) === wanted;
    },
  };
}

function ordering(
  words: string,
  passes: (order: number) => boolean,
): OperatorRule<number | string> {
  return {
    needs: "a number or text",
    suits: (value) => typeof value === "number" || typeof value === "string",
    inWords: verb(words),
    isOrdering: true,
    test(value, comparer) {
      const order =
        typeof value === "number" ? numberOrder(value, comparer.read) : comparer.orderOfText(value);
      return (found) => passes(order(found));
    },
  };
}

/** Every operator. The API's enum, the checks, the words and the tests all come from here. */
const RULES = {
  EQ: equality("is", true),
  NE: equality("is not", false),
  LT: ordering("is less than", (order) => order < 0),
  LTE: ordering("is at most", (order) => order <= 0),
  GT: ordering("is more than", (order) => order > 0),
  GTE: ordering("is at least", (order) => order >= 0),
  IN: rule<Scalar[]>({
    needs: 'a list of plain values, such as ["paid", "shipped"]',
    suits: (value) => Array.isArray(value) && value.every(isScalar),
    inWords: verb("is one of"),
    test: isAmong,
  }),
  CONTAINS: rule<string>({
    needs: "text",
    suits: (value) => typeof value === "string",
    inWords: verb("contains"),
    test: (text, { foldPart }) => contains(text, foldPart),
  }),
  EXISTS: rule<boolean>({
    needs: "true or false",
    suits: (value) => typeof value === "boolean",
    defaultValue: true,
    inWords: (value) => (value ? "is present" : "is absent"),
    test: (value) => () => value,
    allowsAbsence: (value) => !value,
  }),
};

export type Operator = keyof typeof RULES;
export const OPERATORS = Object.keys(RULES) as Operator[];

export interface Condition {
  field: string;
  op: Operator;
  value: Scalar | Scalar[];
  caseSensitive: boolean | null;
}

/** A record must meet all of `where`, and one of `whereAny` if that has any. */
export interface Conditions {
  where: Condition[];
  whereAny: Condition[];
}

/** A condition's value was checked to suit its rule when it was defined. */
function ruleOf(op: Operator): OperatorRule<Condition["value"]> {
  return RULES[op];
}

export interface ConditionInput {
  field: string;
  op: Operator;
  value?: unknown;
  caseSensitive?: boolean | null;
}

const CONDITIONS_PER_FILTER = 100;
const FIELD_CHARACTERS = 1000;

/** `list` is the input that holds them: `where` or `whereAny`. */
export function defineConditions(
  list: string,
  inputs: readonly ConditionInput[],
): Condition[] | Held {
  const tooMany = checkCount(list, inputs.length, CONDITIONS_PER_FILTER);
  if (tooMany) return tooMany;
  const conditions: Condition[] = [];
  for (const [index, input] of inputs.entries()) {
    const condition = defineCondition(`${list}.${index}`, input);
    if (isHeld(condition)) return condition;
    conditions.push(condition);
  }
  const text = jsonText(list, conditions);
  return isHeld(text) ? text : conditions;
}

export function checkField(path: string, field: string): Held | null {
  if (field === "") return missing(path, `${path} is empty. Name a key of the records' data.`);
  return checkText(path, field, FIELD_CHARACTERS);
}

function defineCondition(path: string, input: ConditionInput): Condition | Held {
  const { field, op, value, caseSensitive = null } = input;
  const badField = checkField(`${path}.field`, field);
  if (badField) return badField;

  const { needs, suits, defaultValue } = ruleOf(op);
  const given = value ?? defaultValue ?? value;
  if (suits(given)) return { field, op, value: given, caseSensitive };
  return value == null
    ? missing(`${path}.value`, `${path}.value is missing. For ${op}, give ${needs}.`)
    : invalid(`${path}.value`, `${path}.value does not suit ${op}. Give ${needs}.`);
}

function isScalar(value: unknown): value is Scalar {
  return value === null || ["boolean", "number", "string"].includes(typeof value);
}

export function conditionInWords({ field, op, value, caseSensitive }: Condition): string {
  return `${field} ${ruleOf(op).inWords(value)}${caseSensitive ? " (case-sensitive)" : ""}`;
}

/** Each condition with the input that holds it, such as `whereAny.2`. Those of `where` go first. */
export function namedConditions(conditions: Conditions): { condition: Condition; path: string }[] {
  return (["where", "whereAny"] as const).flatMap((list) =>
    conditions[list].map((condition, index) => ({ condition, path: `${list}.${index}` })),
  );
}

export function isOrdering(op: Operator): boolean {
  return ruleOf(op).isOrdering ?? false;
}

/** `reading` is null for a snapshot of release 0.1.0, which reads only plain numbers. */
export function testFor(
  condition: Condition,
  reading: Reading | null,
  onDoubt: DoubtListener,
): (data: Json) => boolean {
  const { field, op, value } = condition;
  const comparer = comparerFor(condition, reading, onDoubt);
  const accepts = ruleOf(op).test(value, comparer);
  const allowsAbsence = ruleOf(op).allowsAbsence?.(value) ?? false;
  return (data) => {
    const found = valueAt(data, field, comparer.foldName);
    return found === undefined ? allowsAbsence : accepts(found);
  };
}

function comparerFor(
  { field, caseSensitive }: Condition,
  reading: Reading | null,
  onDoubt: DoubtListener,
): Comparer {
  const read = reading ? numberReader(field, reading, onDoubt) : readPlainNumber;
  const exact = { read, foldName: asWritten, foldValue: asWritten, foldPart: asWritten };
  if (!reading || reading.isLegacy) return { ...exact, foldPart: foldCase, orderOfText: textOrder };
  const order = (value: string): Order => orderOfText(value, field, reading, onDoubt);
  if (caseSensitive) return { ...exact, orderOfText: order };
  return {
    read,
    foldName: foldText,
    foldValue,
    foldPart: foldText,
    orderOfText: order,
    isSameValue: (values) => isSameValue(values, field, reading, onDoubt),
  };
}
