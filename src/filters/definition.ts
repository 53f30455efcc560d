import { type Caller, sees } from "../access/caller.js";
import { type Held, conflict, isHeld, quote, within } from "../base/held.js";
import { checkName } from "../base/limits.js";
import type { DecimalMark } from "../records/numbers.js";
import { windowInWords } from "../time/windows/words.js";
import { type WindowDefinition, type WindowInput, defineWindow } from "../time/windows/window.js";
import {
  type ConditionInput,
  type Conditions,
  conditionInWords,
  defineConditions,
} from "./condition.js";
import { type SummaryDefinition, type SummaryInput, defineSummary } from "./summary/definition.js";

export interface FilterInput {
  name: string;
  collection: string;
  window: WindowInput;
  where?: readonly ConditionInput[] | null;
  whereAny?: readonly ConditionInput[] | null;
  decimalMark?: DecimalMark | null;
  summary?: SummaryInput | null;
}

export interface FilterDefinition extends Conditions {
  name: string;
  collection: string;
  window: WindowDefinition;
  decimalMark: DecimalMark | null;
  summary: SummaryDefinition | null;
}

export function defineFilter(input: FilterInput): FilterDefinition | Held {
  const { name, collection, decimalMark = null } = input;
  const badName = checkName("name", name) ?? checkName("collection", collection);
  if (badName) return badName;
  const window = defineWindow(input.window);
  if (isHeld(window)) return within("window", window);
  const where = defineConditions("where", input.where ?? []);
  if (isHeld(where)) return where;
  const whereAny = defineConditions("whereAny", input.whereAny ?? []);
  if (isHeld(whereAny)) return whereAny;
  const summary = input.summary ? defineSummary("summary", input.summary) : null;
  if (isHeld(summary)) return summary;
  return { name, collection, window, where, whereAny, decimalMark, summary };
}

/** Records belong to their collection, so a filter of one's own is not enough to see them. */
export function seesResults(
  caller: Caller,
  { definition }: { definition: FilterDefinition },
): boolean {
  return sees(caller, definition.name) && sees(caller, definition.collection);
}

/** For a schedule with `dataAnchor: SCHEDULED` on a filter whose collection keeps no history. */
export function noHistoryToAnchor({ collection }: FilterDefinition): Held {
  return conflict(
    "dataAnchor",
    `${quote(collection)} keeps no history, so a late report cannot have the data of its time. Set keepHistory with saveCollection first.`,
  );
}

/** False for a filter that release 0.1.0 would run with a part left out. */
function suitsFirstRelease({ whereAny, decimalMark, summary }: FilterDefinition): boolean {
  return whereAny.length === 0 && decimalMark === null && summary === null;
}

/**
 * A server of release 0.1.0 may share the database during an upgrade. It finds no `where` in a
 * filter that it would misread, and so gives an error in place of a wrong result.
 */
export function definitionToText(definition: FilterDefinition): string {
  const { name, collection, window, where, ...rest } = definition;
  const own = suitsFirstRelease(definition) ? { where } : { whereAll: where, ...rest };
  return JSON.stringify({ name, collection, window, ...own });
}

export function definitionFromText(text: string): FilterDefinition {
  type Stored = Pick<FilterDefinition, "name" | "collection" | "window"> &
    Partial<FilterDefinition> & { whereAll?: Conditions["where"] };
  const { whereAll = [], ...stored } = JSON.parse(text) as Stored;
  return { where: whereAll, whereAny: [], decimalMark: null, summary: null, ...stored };
}

export function filterInWords({ collection, window, where, whereAny }: FilterDefinition): string {
  const any = whereAny.map(conditionInWords).join(" or ");
  const parts = where.map(conditionInWords);
  if (any) parts.push(parts.length > 0 && whereAny.length > 1 ? `(${any})` : any);
  const conditions = parts.length > 0 ? `, where ${parts.join(" and ")}` : "";
  return `${collection}: ${windowInWords(window)}${conditions}`;
}
