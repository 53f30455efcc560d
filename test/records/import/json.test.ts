import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { JsonSplitter } from "../../../src/records/import/json-splitter.js";
import { readRecords } from "../../../src/records/import/read-records.js";
import { lines, read } from "./reading.js";

const ITEMS = [
  { id: 1, date: "2026-03-04", name: 'Zoë "]}', tags: [{ a: null }] },
  { id: "b", date: "2026-03-16", total: 12.5 },
];
const [FIRST, SECOND] = ITEMS.map((item) => JSON.stringify(item));
const ARRAY = JSON.stringify(ITEMS);
const RECORDS = ITEMS.map((data) => ({ key: String(data.id), time: data.date, data }));

describe("a file gives the same records when it is saved", () => {
  it.each(
    Object.entries({
      "as an array": ARRAY,
      indented: JSON.stringify(ITEMS, null, 2),
      "as JSON Lines": `${FIRST}\r\n\r\n${SECOND}`,
      "as indented objects": ITEMS.map((item) => JSON.stringify(item, null, 2)).join("\n"),
      "as one array for each page": `[${FIRST}]\n[${SECOND}]`,
      "in a wrapper": `{"count":2,"fields":["id"],"result":{"orders":${ARRAY}},"next":null}`,
      "as UTF-16": Buffer.from(`\uFEFF${ARRAY}`, "utf16le"),
      "with separate accents": ARRAY.normalize("NFD"),
      "with a trailing comma": `[${FIRST},${SECOND},]`,
      "with a comment and a fence": `\`\`\`json\n// orders\n${ARRAY}\n\`\`\``,
    }),
  )("%s", async (_, file) => {
    expect(await read(file)).toEqual(RECORDS);
  });
});

it("follows recordsPath through every page", async () => {
  const page = (item) => `{"id":7,"errors":[{"at":1}],"data":{"rows":[${item}]}}\n`;
  expect(await read(page(FIRST) + page(SECOND), { recordsPath: "data.rows" })).toEqual(RECORDS);
});

it("finds the key and the time by dotted paths", async () => {
  const file = '[{"order":{"No":"A"},"log":{"sent":"2026-03-04","paid":1772618400}}]';
  expect(await read(file, { keyField: "order.no", timeField: "log.paid" })).toMatchObject([
    { key: "A", time: "2026-03-04T10:00:00.000Z" },
  ]);
});

it.each(["[]", '{"orders":[]}'])("reads %s as no records", async (file) => {
  expect(await read(file)).toEqual([]);
});

it("takes a lone object with a key as a record", async () => {
  expect(await read(SECOND)).toEqual([RECORDS[1]]);
});

it("keeps every digit of a number", async () => {
  const file = `{"id":9007199254740993,"date":"2026-03-04","n":[12345678901234567.891,1e999,0.30000000000000004,9007199254740991]}
    {"id":1.10,"date":"2026-03-04"}`;
  expect(await read(file)).toMatchObject([
    {
      key: "9007199254740993",
      data: { n: ["12345678901234567.891", "1e999", 0.1 + 0.2, 2 ** 53 - 1] },
    },
    { key: "1.10" },
  ]);
});

it("keeps __proto__ as a field like any other", async () => {
  const [{ data }] = await read('{"id":1,"date":"2026-03-04","__proto__":{"a":1}}');
  expect(Object.entries(data)).toContainEqual(["__proto__", { a: 1 }]);
});

it.each([
  ["a file cut short", `[${FIRST},\n${SECOND}`, "INVALID", "text", "never closed"],
  ["a line cut short", `${FIRST}\n{"id":2,"na\n${SECOND}\n`, "INVALID", "text", "Line 2"],
  ["a missing comma", `[${FIRST}\n${SECOND}]`, "INVALID", "text", "Line 2"],
  ["a bad value", `[${FIRST},\n\n{"id":NaN}]`, "INVALID", "text", "Line 3"],
  [
    "a bad value far into a record",
    `[{"a":"${"x".repeat(99)}","b":NaN}]`,
    "INVALID",
    "text",
    "NaN",
  ],
  ["text after the end", `${ARRAY}\nDone`, "INVALID", "text", "Line 2"],
  ["an item that is no object", `[${FIRST},null]`, "INVALID", "text", "not a record"],
  ["rows as arrays", '[["id","date"]]', "INVALID", "text", "not a record"],
  ["a name used twice", '[{"id":1,"id":2,"date":"2026-03-04"}]', "AMBIGUOUS", "text", "two values"],
  [
    "a null key",
    `${FIRST}\n{"id":null,"date":"2026-03-04"}`,
    "MISSING",
    "options.keyField",
    "Line 2",
  ],
  ["two lists", `{"a":${ARRAY},"b":${ARRAY}}`, "AMBIGUOUS", "options.recordsPath", '"a" or "b"'],
  ["a record that may be a wrapper", FIRST, "AMBIGUOUS", "options.recordsPath", '"tags"'],
  [
    "deep nesting",
    `[{"a":${"[".repeat(9999)}${"]".repeat(9999)}}]`,
    "OUT_OF_RANGE",
    "text",
    "32 levels",
  ],
])("holds %s", async (_, file, reason, field, words) => {
  expect(await read(file)).toMatchObject({
    reason,
    field,
    message: expect.stringContaining(words),
  });
});

it("holds a recordsPath that leads nowhere, and offers those that do", async () => {
  expect(await read(`{"a":${ARRAY}}`, { recordsPath: "b" })).toMatchObject({
    reason: "NOT_FOUND",
    choices: ["a"],
  });
});

it("yields the start of an array that never ends", async () => {
  async function* open() {
    yield Buffer.from("[");
    for (;;) yield Buffer.from(lines(100, () => `${SECOND},`));
  }
  const slices = readRecords({ open }, {});
  expect((await slices.next()).value[0]).toMatchObject({ key: "b", line: 1 });
  await slices.return(null);
});

it("cuts out the same records wherever the pieces end", () => {
  const items = fc.array(fc.dictionary(fc.string(), fc.jsonValue({ maxDepth: 2 })));
  fc.assert(
    fc.property(
      items,
      fc.jsonValue({ maxDepth: 2 }),
      fc.integer({ min: 1, max: 9 }),
      (rows, other, size) => {
        const text = JSON.stringify({ before: other, rows, after: other }, null, size % 2);
        const splitter = new JsonSplitter("rows");
        const pieces = [];
        for (let at = 0; at < text.length; at += size) {
          expect(splitter.push(text.slice(at, at + size), false, pieces)).toBeNull();
        }
        expect(splitter.push("", true, pieces)).toBeNull();
        expect(pieces.map((piece) => JSON.parse(piece.text))).toEqual(JSON.parse(text).rows);
      },
    ),
    { seed: 404, numRuns: 60 },
  );
});
