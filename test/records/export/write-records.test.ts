import { parse } from "csv-parse/sync";
import fc from "fast-check";
import { expect, it } from "vitest";
import { writeRecords } from "../../../src/records/export/write-records.js";
import { read } from "../import/reading.js";

async function exported(records, format) {
  async function* slices() {
    yield records.slice(0, 1);
    yield records.slice(1);
  }
  let text = "";
  for await (const piece of await writeRecords({ slices }, format)) text += piece;
  return text;
}

const record = (key, data) => ({ key, time: "2026-03-04", data });

it("writes a CSV with a mark, CRLF, and a column for every field", async () => {
  const records = [
    record("a", { n: -1.5, constructor: "x;y" }),
    record("b", { tags: [1, 2], n: null }),
    record("c", 7),
  ];
  expect(await exported(records, "csv")).toBe(
    '\uFEFF_key,_time,n,constructor,tags,data\r\na,2026-03-04,-1.5,"x;y",,\r\nb,2026-03-04,,,"[1,2]",\r\nc,2026-03-04,,,,7\r\n',
  );
});

it.each([
  "=1+1",
  "+A1",
  "-1+1",
  "-USD100",
  "-R$45",
  "-1|2",
  "@SUM(A1)",
  "\t=1",
  "\r=1",
  " =1",
  "＝1",
])("keeps %j as text in a key, a header and a cell", async (text) => {
  const rows = parse(await exported([record(text, { [text]: text })], "csv"), { bom: true });
  expect(rows).toEqual([
    ["_key", "_time", `'${text}`],
    [`'${text}`, "2026-03-04", `'${text}`],
  ]);
});

it("leaves negative numbers and ordinary apostrophes alone", async () => {
  expect(await exported([record("-7", { a: "-20.00", b: "'tis" })], "csv")).toContain(
    "\n-7,2026-03-04,-20.00,'tis\r",
  );
});

it.each(["-45,00", "+45.00", "-1.234,50 €", "-$1,310.00", "-12%", "-1e3", "-40 EUR"])(
  "leaves the amount %s for a spreadsheet to add",
  async (amount) => {
    expect(parse(await exported([record("a", { amount })], "csv"), { bom: true })[1][2]).toBe(
      amount,
    );
  },
);

it("holds more fields than a spreadsheet has columns", async () => {
  async function* slices() {
    yield Array.from({ length: 17_000 }, (_, index) => record(`${index}`, { [index]: 1 }));
  }
  expect(await writeRecords({ slices }, "csv")).toMatchObject({ reason: "OUT_OF_RANGE" });
});

it.each(["csv", "json"])("imports an empty %s export as no records", async (format) => {
  expect(await read(await exported([], format))).toEqual([]);
});

const awkward = fc.string({
  unit: fc.constantFrom(..."a1=-'\",;|\t\r\n ".split(""), "e\u0301", "😀", "2026-01-02", "Total"),
});
const name = fc.oneof(
  awkward.filter((text) => text !== ""),
  fc.constantFrom("id", "key", "time", "_key", "_time", "__proto__"),
);
const key = awkward.filter((text) => text.trim() !== "");
const time = fc.constantFrom("0001-01-01", "2026-03-04", "2026-03-04T10:00:00.123Z");

it("imports a CSV export of text as the same records", async () => {
  const records = fc.uniqueArray(name).chain((names) => {
    const data = fc
      .tuple(...names.map(() => awkward))
      .map((cells) => Object.fromEntries(names.map((field, index) => [field, cells[index]])));
    return fc.array(fc.record({ key, time, data }), { minLength: 1 });
  });
  await fc.assert(
    fc.asyncProperty(records, async (given) => {
      expect(await read(Buffer.from(await exported(given, "csv")))).toEqual(given);
    }),
    { seed: 1, numRuns: 500 },
  );
});

it.each(["json", "jsonl"])(
  "imports a %s export of any data as the same records",
  async (format) => {
    const data = fc.oneof(fc.jsonValue(), fc.dictionary(name, awkward));
    await fc.assert(
      fc.asyncProperty(
        fc.array(fc.record({ key, time, data }), { minLength: 1 }),
        async (given) => {
          expect(await read(Buffer.from(await exported(given, format)))).toEqual(
            JSON.parse(JSON.stringify(given)),
          );
        },
      ),
      { seed: 2, numRuns: 200 },
    );
  },
);
