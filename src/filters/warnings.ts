// What can be said against a filter without reading a record.

import { suggestionList } from "graphql/jsutils/suggestionList.js";
import { quote } from "../base/held.js";
import { type Warning, warning } from "../base/warning.js";
import type { FieldCounts } from "../records/fields.js";
import { parseNumber } from "../records/numbers.js";
import { kindInOrder } from "../records/text-kind.js";
import { isOrdering, namedConditions } from "./condition.js";
import type { FilterDefinition } from "./definition.js";
import { asWritten } from "./reading.js";
import { namedFields } from "./summary/definition.js";

const MOST_CHOICES = 5;
/** Comparing names is costly, so only this many unknown ones, of this length, get choices. */
const MOST_SEARCHES = 5;
const LONGEST_SEARCHED = 60;

export function filterWarnings(definition: FilterDefinition, fields: FieldCounts): Warning[] {
  const measured = definition.summary ? namedFields("summary", definition.summary) : [];
  const all = [...conditionWarnings(definition, fields), ...unknownFields(measured, fields)];
  // A filter may be saved before its collection's first import, when no name can be checked.
  return fields.names.length > 0 ? all : all.filter(({ code }) => code !== "UNKNOWN_FIELD");
}

export function conditionWarnings(definition: FilterDefinition, fields: FieldCounts): Warning[] {
  const conditions = namedConditions(definition);
  const named = conditions.map(({ condition, path }) => ({
    field: condition.field,
    path: `${path}.field`,
    isExact: condition.caseSensitive === true,
  }));
  const asText = conditions.flatMap(({ condition: { op, value }, path }) => {
    const isText = isOrdering(op) && typeof value === "string" && kindInOrder(value) === "text";
    const number = isText ? parseNumber(value) : null;
    if (!number) return [];
    return warning(
      "COMPARED_AS_TEXT",
      `${path}.value`,
      `${path}.value is text, so it is compared letter by letter, and "9" is more than "10". Give a number to compare amounts.`,
      [...new Set(Object.values(number.readings).map((decimal) => String(Number(decimal))))],
    );
  });
  return [...unknownFields(named, fields), ...asText];
}

export function unknownFields(
  named: readonly { field: string; path: string; isExact?: boolean }[],
  fields: FieldCounts,
): Warning[] {
  return named
    .filter(({ field, isExact }) => fields.lacks(field, isExact ? asWritten : undefined))
    .map(({ field, path }, index) => {
      const isSearched = index < MOST_SEARCHES && field.length <= LONGEST_SEARCHED;
      const choices = isSearched ? nearestNames(field, fields.names) : [];
      const advice = choices[0] ? `Did you mean ${quote(choices[0])}?` : "Check its spelling.";
      return warning(
        "UNKNOWN_FIELD",
        path,
        `No record of the collection has the field ${quote(field)}. ${advice}`,
        choices,
      );
    });
}

/** Those a few letters away, then those that have it inside, as `Amount (total)` has `amount`. */
function nearestNames(field: string, names: string[]): string[] {
  const containing = names.filter((name) => name.toLowerCase().includes(field.toLowerCase()));
  return [...new Set([...suggestionList(field, names), ...containing])].slice(0, MOST_CHOICES);
}
