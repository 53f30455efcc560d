// A filter's definition as a form's text, and back.
import type { ConditionInput, Filter, FilterInput, Operator } from "../../client/index.js";
import { SAVED, savedIn, withEdits } from "../lib/definitions.js";
import { flag, flatten, text, type Values } from "../lib/values.js";
import { readValue, spellValue } from "./condition-value.js";
import { rowsOf } from "./rows.js";
import { windowInput, windowValues } from "./window-fields.js";

type Definition = Filter["definition"];
type Condition = Definition["where"][number];
type Summary = NonNullable<Definition["summary"]>;

export function filterValues(definition: Definition): Values {
  const { window, where, whereAny, summary } = definition;
  return {
    ...flatten(definition),
    ...windowValues(window),
    ...flatten(summary, "summary."),
    ...listValues("where", where, conditionValues),
    ...listValues("whereAny", whereAny, conditionValues),
    ...listValues("summary.measures", summary?.measures, measureValues),
    ...listValues("summary.groupBy", summary?.groupBy, (field, row) => ({ [row]: field })),
    [SAVED]: JSON.stringify(definition),
  };
}

function listValues<Item>(
  list: string,
  items: Item[] = [],
  valuesOf: (item: Item, row: string) => Values,
): Values {
  const rows = items.map((item, index) => valuesOf(item, `${list}.${index}`));
  return Object.assign({ [list]: String(items.length) }, ...rows);
}

export function filterInput(values: Values): FilterInput {
  const read = (from: Values): FilterInput => ({
    name: text(from, "name") ?? "",
    collection: text(from, "collection") ?? "",
    window: windowInput(from),
    decimalMark: text<"POINT" | "COMMA">(from, "decimalMark"),
    dateOrder: text<NonNullable<Definition["dateOrder"]>>(from, "dateOrder"),
    summary: summaryInput(from),
  });
  const saved = savedIn<Definition>(values);
  return {
    ...(saved ? withEdits(saved, read(filterValues(saved)), read(values)) : read(values)),
    where: rowsOf(values, "where").map((row) => conditionInput(values, row)),
    whereAny: rowsOf(values, "whereAny").map((row) => conditionInput(values, row)),
  };
}

/** An empty `currencyField` differs from none, which a text box cannot show. */
function measureValues(measure: Summary["measures"][number], row: string): Values {
  return {
    ...flatten(measure, `${row}.`),
    [`${row}.isNoMoney`]: String(measure.currencyField === ""),
  };
}

function summaryInput(values: Values): FilterInput["summary"] {
  const measures = rowsOf(values, "summary.measures").map((row) => ({
    op: values[`${row}.op`] as Summary["measures"][number]["op"],
    field: text(values, `${row}.field`),
    currencyField: flag(values, `${row}.isNoMoney`) ? "" : text(values, `${row}.currencyField`),
  }));
  const groupBy = rowsOf(values, "summary.groupBy").map((row) => text(values, row) ?? "");
  const every = text<NonNullable<Summary["every"]>>(values, "summary.every");
  if (measures.length > 0) return { measures, groupBy, every };
  return groupBy.length > 0 || every ? { measures: [{ op: "COUNT" }], groupBy, every } : undefined;
}

/** Each row carries its own saved condition, since removing a row renumbers the rest. */
function conditionValues(condition: Condition, row: string): Values {
  const { field, op, value, caseSensitive } = condition;
  return {
    [`${row}.field`]: field,
    [`${row}.op`]: op,
    [`${row}.value`]: spellValue(op, value),
    [`${row}.caseSensitive`]: String(caseSensitive === true),
    [`${row}.${SAVED}`]: JSON.stringify(condition),
  };
}

export function conditionInput(values: Values, row: string): ConditionInput {
  const read = (from: Values): ConditionInput => {
    const op = from[`${row}.op`] as Operator;
    const typed = text(from, `${row}.value`);
    return {
      field: text(from, `${row}.field`) ?? "",
      op,
      value: typed && readValue(`${row}.value`, op, typed),
      caseSensitive: flag(from, `${row}.caseSensitive`) || undefined,
    };
  };
  const saved = savedIn<Condition>(values, `${row}.${SAVED}`);
  return saved ? withEdits(saved, read(conditionValues(saved, row)), read(values)) : read(values);
}
