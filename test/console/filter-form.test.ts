import { getNamedType, isInputObjectType } from "graphql";
import { expect, test } from "vitest";
import { readValue } from "../../src/console/filters/condition-value.js";
import { filterInput, filterValues } from "../../src/console/filters/filter-values.js";
import { SAVED } from "../../src/console/lib/definitions.js";
import { schema } from "../../src/graphql/schema.js";

const condition = { field: "shop", op: "IN", value: ["a", 1], caseSensitive: true };
const calendar = { timeZone: "UTC", weekStart: "SUNDAY", fiscalYearStartMonth: 4 };
const FILTERS: any[] = [
  { last: 2, unit: "WEEK", includeCurrent: false, ...calendar },
  { from: "now-1d", to: "now", ...calendar },
].map((window) => ({
  name: "f",
  collection: "c",
  window,
  where: [condition],
  whereAny: [condition],
  decimalMark: "COMMA",
  dateOrder: "YMD",
  summary: {
    measures: ["in", ""].map((currencyField) => ({ op: "SUM", field: "n", currencyField })),
    groupBy: ["shop"],
    every: "DAY",
  },
}));

/** The paths of the input's fields that none of the values sets. */
function unset(type, values, path = "") {
  return Object.values<any>(type.getFields()).flatMap(({ name, type: own }) => {
    const given = values.flatMap((value) => value[name] ?? []);
    if (given.length === 0) return [path + name];
    const named = getNamedType(own);
    return isInputObjectType(named) ? unset(named, given, `${path}${name}.`) : [];
  });
}

test("the form's own fields carry every field of FilterInput", () => {
  expect(unset(schema.getType("FilterInput"), FILTERS)).toEqual([]);
  for (const filter of FILTERS) {
    const shown = Object.entries(filterValues(filter)).filter(([name]) => !name.endsWith(SAVED));
    expect(filterInput(Object.fromEntries(shown))).toEqual(filter);
  }
});

test.each([
  ["paid", ["paid"]],
  ["paid, open,shipped,", ["paid", "open", "shipped"]],
  ["1,2,007", [1, 2, "007"]],
  ["12,50, 13,75", [12.5, 13.75]],
  ["Smith, J.; 12,50", ["Smith, J.", 12.5]],
  ['"a, b", "1"', ["a, b", "1"]],
  ['["a", 1]', ["a", 1]],
])("%s under 'is one of' is a list", (typed, list) => {
  expect(readValue("v", "IN", typed)).toEqual(list);
});
