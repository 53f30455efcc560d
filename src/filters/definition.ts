import { type Held, isHeld, within } from "../base/held.js";
import { checkName } from "../base/limits.js";
import { windowInWords } from "../time/windows/words.js";
import { type WindowDefinition, type WindowInput, defineWindow } from "../time/windows/window.js";
import {
  type Condition,
  type ConditionInput,
  type Operator,
  defineConditions,
} from "./condition.js";

export interface FilterInput {
  name: string;
  collection: string;
  window: WindowInput;
  where?: readonly ConditionInput[] | null;
}

export interface FilterDefinition {
  name: string;
  collection: string;
  window: WindowDefinition;
  where: Condition[];
}

export function defineFilter(input: FilterInput): FilterDefinition | Held {
  const { name, collection } = input;
  const badName = checkName("name", name) ?? checkName("collection", collection);
  if (badName) return badName;
  const window = defineWindow(input.window);
  if (isHeld(window)) return within("window", window);
  const where = defineConditions(input.where ?? []);
  return isHeld(where) ? where : { name, collection, window, where };
}

const VERBS: Record<Exclude<Operator, "EXISTS">, string> = {
  EQ: "is",
  NE: "is not",
  LT: "is less than",
  LTE: "is at most",
  GT: "is more than",
  GTE: "is at least",
  IN: "is one of",
  CONTAINS: "contains",
};

function conditionInWords({ field, op, value }: Condition): string {
  if (op === "EXISTS") return `${field} is ${value ? "present" : "absent"}`;
  return `${field} ${VERBS[op]} ${JSON.stringify(value)}`;
}

export function filterInWords({ collection, window, where }: FilterDefinition): string {
  const conditions = where.length > 0 ? `, where ${where.map(conditionInWords).join(" and ")}` : "";
  return `${collection}: ${windowInWords(window)}${conditions}`;
}
