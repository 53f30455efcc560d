import { expect, test } from "vitest";
import { readValue } from "../../src/console/filters/condition-value.js";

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
