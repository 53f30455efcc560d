import { type Held, isHeld, within } from "../base/held.js";
import { checkName } from "../base/limits.js";
import { windowInWords } from "../time/windows/words.js";
import { type WindowDefinition, type WindowInput, defineWindow } from "../time/windows/window.js";
import {
  type Condition,
  type ConditionInput,
  conditionInWords,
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

export function filterInWords({ collection, window, where }: FilterDefinition): string {
  const conditions = where.length > 0 ? `, where ${where.map(conditionInWords).join(" and ")}` : "";
  return `${collection}: ${windowInWords(window)}${conditions}`;
}
