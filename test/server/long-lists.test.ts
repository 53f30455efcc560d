import fc from "fast-check";
import { expect, test } from "vitest";
import { LIMITS } from "../../src/base/limits.js";
import { cutLongLists } from "../../src/server/long-lists.js";

const OVER = LIMITS.listItems + 1;
const cut = (value) => JSON.parse(cutLongLists(Buffer.from(JSON.stringify(value))).json.toString());
const objects = (length) => Array.from({ length }, (_, id) => ({ id, text: '],"{\\' }));

test("a long list of objects is cut to one over the limit, and all around it stays", () => {
  const body = (length) => ({
    before: [1],
    a: { list: objects(length) },
    b: objects(length),
    c: "]",
  });
  expect(JSON.stringify(cut(body(OVER + 5)))).toBe(JSON.stringify(body(OVER)));
});

test("a list at the limit, a list of plain values and a wide object stay whole", () => {
  const wide = Object.fromEntries(objects(OVER + 5).map(({ id }) => [`k${id}`, {}]));
  const body = { list: objects(LIMITS.listItems), keys: Array(2 * OVER).fill("{"), wide };
  expect(JSON.stringify(cut(body))).toBe(JSON.stringify(body));
});

test("objects and lists are counted, and brackets in text are not", () => {
  const count = (value) =>
    typeof value === "object" && value
      ? Object.values(value).reduce((sum: number, child) => sum + count(child), 1)
      : 0;
  const padding = " ".repeat(1_000_000);
  fc.assert(
    fc.property(fc.jsonValue(), (value) => {
      const json = Buffer.from(JSON.stringify(value) + padding);
      const result = cutLongLists(json);
      expect([result.containers, result.json.equals(json)]).toEqual([count(value), true]);
    }),
    { seed: 1, numRuns: 100 },
  );
});
