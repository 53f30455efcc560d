import { expect, test } from "vitest";
import { matcherFor } from "../../src/filters/matcher.js";

test.each([
  ["9007199254740993", 2 ** 53, "NE GT GTE"],
  ["9007199254740992", 2 ** 53, "EQ IN LTE GTE"],
  [" +09007199254740992.00", 2 ** 53, "EQ IN LTE GTE"],
  ["-9007199254740993", -(2 ** 53), "NE LT LTE"],
  ["999999999999999999999", 1e21, "NE LT LTE"],
  ["1000000000000000000000", 1e21, "EQ IN LTE GTE"],
  ["0.0000000000000000", 0, "EQ IN LTE GTE"],
  ["0.10000000000000001", 0.1, "EQ IN LTE GTE"],
])("the text %j against the number %d meets %s", (text, number, expected) => {
  const met = (["EQ", "IN", "NE", "LT", "LTE", "GT", "GTE"] as const).filter((op) => {
    const condition = op === "IN" ? { op, value: [number] } : { op, value: number };
    const conditions = { where: [{ field: "n", ...condition }], whereAny: [] };
    return matcherFor(conditions, { decimalMark: null, marks: new Map() })({ n: text });
  });
  expect(met.join(" ")).toBe(expected);
});
