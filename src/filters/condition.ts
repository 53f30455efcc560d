import { type Held, invalid, isHeld, missing } from "../base/held.js";
import { checkCount, checkText, jsonText } from "../base/limits.js";

export const OPERATORS = [
  "EQ",
  "NE",
  "LT",
  "LTE",
  "GT",
  "GTE",
  "IN",
  "CONTAINS",
  "EXISTS",
] as const;
export type Operator = (typeof OPERATORS)[number];

export type Scalar = null | boolean | number | string;

export type Condition = { field: string } & (
  | { op: "EQ" | "NE"; value: Scalar }
  | { op: "LT" | "LTE" | "GT" | "GTE"; value: number | string }
  | { op: "IN"; value: Scalar[] }
  | { op: "CONTAINS"; value: string }
  | { op: "EXISTS"; value: boolean }
);

export interface ConditionInput {
  field: string;
  op: Operator;
  value?: unknown;
}

const CONDITIONS_PER_FILTER = 100;
const FIELD_CHARACTERS = 1000;

export function defineConditions(inputs: readonly ConditionInput[]): Condition[] | Held {
  const tooMany = checkCount("where", inputs.length, CONDITIONS_PER_FILTER);
  if (tooMany) return tooMany;
  const conditions: Condition[] = [];
  for (const [index, input] of inputs.entries()) {
    const condition = defineCondition(`where.${index}`, input);
    if (isHeld(condition)) return condition;
    conditions.push(condition);
  }
  const text = jsonText("where", conditions);
  return isHeld(text) ? text : conditions;
}

function defineCondition(path: string, { field, op, value }: ConditionInput): Condition | Held {
  if (field === "") {
    return missing(`${path}.field`, `${path}.field is empty. Name a key of the records' data.`);
  }
  const badField = checkText(`${path}.field`, field, FIELD_CHARACTERS);
  if (badField) return badField;

  const needs = (what: string): Held =>
    value === undefined || value === null
      ? missing(`${path}.value`, `${path}.value is missing. For ${op}, give ${what}.`)
      : invalid(`${path}.value`, `${path}.value does not suit ${op}. Give ${what}.`);

  switch (op) {
    case "EQ":
    case "NE":
      return isScalar(value) ? { field, op, value } : needs("text, a number, true, false or null");
    case "IN":
      return Array.isArray(value) && value.every(isScalar)
        ? { field, op, value }
        : needs('a list of plain values, such as ["paid", "shipped"]');
    case "CONTAINS":
      return typeof value === "string" ? { field, op, value } : needs("text");
    case "EXISTS": {
      const wanted = value ?? true;
      return typeof wanted === "boolean" ? { field, op, value: wanted } : needs("true or false");
    }
    default:
      return typeof value === "number" || typeof value === "string"
        ? { field, op, value }
        : needs("a number or text");
  }
}

function isScalar(value: unknown): value is Scalar {
  return value === null || ["boolean", "number", "string"].includes(typeof value);
}
