import { type Caller, sees } from "../access/caller.js";
import { type Held, conflict, isHeld, outOfRange, quote, within } from "../base/held.js";
import { checkName } from "../base/limits.js";
import type { DateOrder } from "../records/import/options.js";
import type { DecimalMark } from "../records/numbers.js";
import { windowInWords } from "../time/windows/words.js";
import { type WindowDefinition, type WindowInput, defineWindow } from "../time/windows/window.js";
import {
  type Condition,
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
  dateOrder?: DateOrder | null;
  summary?: SummaryInput | null;
}

export interface FilterDefinition extends Conditions {
  name: string;
  collection: string;
  window: WindowDefinition;
  decimalMark: DecimalMark | null;
  dateOrder: DateOrder | null;
  summary: SummaryDefinition | null;
}

export function defineFilter(input: FilterInput): FilterDefinition | Held {
  const { name, collection, decimalMark = null, dateOrder = null } = input;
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
  return { name, collection, window, where, whereAny, decimalMark, dateOrder, summary };
}

/** Records belong to their collection, so a filter of one's own is not enough to see them. */
export function seesResults(
  caller: Caller,
  { definition }: { definition: FilterDefinition },
): boolean {
  return sees(caller, definition.name) && sees(caller, definition.collection);
}

/** For a schedule with `dataAnchor: SCHEDULED` on a filter whose collection keeps no history. */
export function noHistoryToAnchor({ collection }: Pick<FilterDefinition, "collection">): Held {
  return conflict(
    "dataAnchor",
    `${quote(collection)} keeps no history, so a late report cannot have the data of its time. Set keepHistory with saveCollection first.`,
  );
}

/** For a schedule whose `sendIf` names a measure by this index. */
export function checkMeasure(
  { name, summary }: { name: string; summary?: { measures: readonly unknown[] } | null },
  index: number | undefined,
): Held | null {
  const count = summary?.measures.length ?? 0;
  if (index === undefined || index < count) return null;
  const field = "sendIf.measure";
  return count === 0
    ? conflict(
        field,
        `${quote(name)} has no summary, so there is no total to test. Give the filter one.`,
      )
    : outOfRange(
        field,
        `The summary of ${quote(name)} has no measure ${index}. Its first is 0, and its last is ${count - 1}.`,
      );
}

/** For a change that would take history from such a schedule. It is null if the caller cannot see it. */
export function historyIsNeeded(field: string, collection: string, schedule: string | null): Held {
  const which = schedule === null ? "A schedule" : `The schedule ${quote(schedule)}`;
  return conflict(
    field,
    `${which} has dataAnchor SCHEDULED, so its late reports need the history of ${quote(collection)}. Change its dataAnchor first.`,
  );
}

export function definitionToText(definition: FilterDefinition): string {
  return JSON.stringify(definition);
}

/** Fills in what earlier releases did not store. Release 0.2.0 called some filters' `where` `whereAll`. */
export function definitionFromText(text: string): FilterDefinition {
  const stored = JSON.parse(text) as Pick<FilterDefinition, "name" | "collection" | "window"> &
    Partial<FilterDefinition> & { whereAll?: Condition[] };
  const { name, collection, window, decimalMark = null, dateOrder = null, summary } = stored;
  const filled = (conditions: Condition[] = []): Condition[] =>
    conditions.map((each) => ({ ...each, caseSensitive: each.caseSensitive ?? null }));
  const measures = summary?.measures.map((each) => ({
    ...each,
    currencyField: each.currencyField ?? null,
  }));
  return {
    name,
    collection,
    window,
    where: filled(stored.where ?? stored.whereAll),
    whereAny: filled(stored.whereAny),
    decimalMark,
    dateOrder,
    summary: summary && measures ? { ...summary, measures } : null,
  };
}

export function filterInWords({ collection, window, where, whereAny }: FilterDefinition): string {
  const any = whereAny.map(conditionInWords).join(" or ");
  const parts = where.map(conditionInWords);
  if (any) parts.push(parts.length > 0 && whereAny.length > 1 ? `(${any})` : any);
  const conditions = parts.length > 0 ? `, where ${parts.join(" and ")}` : "";
  return `${collection}: ${windowInWords(window)}${conditions}`;
}
