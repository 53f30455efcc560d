import { parse } from "csv-parse/sync";
import { stringify } from "csv-stringify/sync";
import fc from "fast-check";
import iconv from "iconv-lite";
import { describe, expect, it } from "vitest";
import { CsvSplitter } from "../../../src/records/import/csv-splitter.js";
import { readRecords } from "../../../src/records/import/read-records.js";
import { lines, read, timesOf } from "./reading.js";

const ROWS = [
  ["id", "date", "customer", "amount"],
  ["007", "2026-03-04", "Zoë’s Café", "€1.50"],
  ["9007199254740993", "2026-03-16", 'Lee, "Ann"', "-20.00"],
];
const CLEAN = stringify(ROWS);
const [HEADER, FIRST, SECOND] = CLEAN.split("\n");
const RECORDS = ROWS.slice(1).map(([id, date, customer, amount]) => ({
  key: id,
  time: date,
  data: { id, date, customer, amount },
}));

describe("a file gives the same records when it is saved", () => {
  it.each(
    Object.entries({
      clean: CLEAN,
      "as UTF-8": Buffer.from(CLEAN),
      "with a byte-order mark": Buffer.from(`\uFEFF${stringify(ROWS, { quoted: true })}`),
      "as UTF-16 with tabs": Buffer.from(
        `\uFEFF${stringify(ROWS, { delimiter: "\t" })}`,
        "utf16le",
      ),
      "as big-endian UTF-16": Buffer.from(`\uFEFF${CLEAN}`, "utf16le").swap16(),
      "as UTF-32": iconv.encode(CLEAN, "utf-32"),
      "with separate accents": CLEAN.normalize("NFD"),
      "with CRLF": CLEAN.replaceAll("\n", "\r\n"),
      "with CR": CLEAN.replaceAll("\n", "\r"),
      "with mixed line ends": `${HEADER}\r\n${FIRST}\n${SECOND}`,
      "with semicolons": stringify(ROWS, { delimiter: ";" }),
      "with bars": stringify(ROWS, { delimiter: "|" }),
      "with a sep= line": `sep=^\r\n${stringify(ROWS, { delimiter: "^" })}`,
      "under a title": `Orders, March\n\n${CLEAN}`,
      "under a padded title": `Orders,,,\n,,,\n${CLEAN}`,
      "under export details": `Report,Orders\nID,4711\nExported,2026-04-01\n${CLEAN}`,
      "under group names": `Order,,Details,\n${CLEAN}`,
      "with empty rows": `\n${HEADER}\n,,,\n${FIRST}\n  \n${SECOND}\n,,,\n\n`,
      "with stray spaces": stringify(ROWS, { delimiter: " , ", quoted: true }),
      "with spaces in cells": stringify(ROWS.map((row) => row.map((cell) => ` ${cell}\u00A0`))),
      "with a trailing separator": CLEAN.replaceAll("\n", ",\n"),
      "with one under the header only": `${HEADER}\n${FIRST},\n${SECOND},\n`,
      "with its columns reversed": stringify(ROWS.map((row) => row.toReversed())),
      "with a total": `${CLEAN}Total,,,-18.50\n`,
      "joined from two files": `${HEADER}\n${FIRST}\n\uFEFF${HEADER}\n${SECOND}\n`,
      "in a code fence": `\`\`\`csv\n${CLEAN}\`\`\`\n`,
    }),
  )("%s", async (_, file) => {
    expect(await read(file)).toEqual(RECORDS);
  });
});

describe("columns", () => {
  it("match in any case, and stay as written", async () => {
    const file = " Order No ,PLACED\nA,2026-03-04\n";
    expect(await read(file, { keyField: "order no", timeField: "Placed" })).toEqual([
      { key: "A", time: "2026-03-04", data: { "Order No": "A", PLACED: "2026-03-04" } },
    ]);
  });

  it("are named by their place when the header leaves them blank", async () => {
    expect(await read(",date\n0,2026-03-04\n", { keyField: "column 1" })).toEqual([
      { key: "0", time: "2026-03-04", data: { "column 1": "0", date: "2026-03-04" } },
    ]);
  });

  it("may be called __proto__", async () => {
    const [{ data }] = await read("id,date,__proto__\n1,2026-03-04,x\n");
    expect(Object.entries(data)).toContainEqual(["__proto__", "x"]);
  });

  it("number the records, not the lines, with rowKeys", async () => {
    const records = await read("date\n\n2026-03-04\n\n2026-03-05\n", { rowKeys: true });
    expect(records.map(({ key }) => key)).toEqual(["1", "2"]);
  });

  it.each([
    ["id,phone,date\n1,2125550100,2026-03-04", "2026-03-04"],
    ["id,phone,seen\n1,2125550100,1772618400", "2026-03-04T10:00:00.000Z"],
    ["id,at\n1700000000,1772618400000", "2026-03-04T10:00:00.000Z"],
    ["id,response_time,day\n1,45000,2026-03-04", "2026-03-04"],
    ["id,date,qty\n1,20260304,3", "2026-03-04"],
  ])("give the time of %j", async (file, time) => {
    expect(await timesOf(file)).toEqual([time]);
  });

  it("are not taken from a row whose cells sound like names", async () => {
    const rows = "1,2026-03-04,key,date\n2,2026-03-05,lock,next day\n";
    expect(await read(`id,seen,item,note\n${rows}`)).toHaveLength(2);
    expect(await read(`no,seen,item,note\n${rows}`, { rowKeys: true })).toHaveLength(2);
    expect(await read("name,seen\nAl,next day\nBo,2026-03-04", { rowKeys: true })).toMatchObject({
      message: expect.stringContaining('Line 2: "next day"'),
    });
  });

  it("keep quotes that are part of a cell", async () => {
    const [{ data }] = await read('id,date,a,b\n1,2026-03-04,5" pipe,"Big" Joe\n');
    expect(data).toMatchObject({ a: '5" pipe', b: '"Big" Joe' });
  });

  it("with no rows under them give no records", async () => {
    expect(await read("id,seen\n")).toEqual([]);
  });
});

describe("is held", () => {
  const TOP = "id,date,name,note\n1,2026-03-04,Al,x\n";
  it.each([
    ["a record above the header", `0,2026-03-03,Bo,x\n${TOP}`, "AMBIGUOUS", "text", "Line 1"],
    ["an empty file", "\n", "MISSING", "text", "empty"],
    ["no header", "1,2026-03-04\n", "INVALID", "text", "no header"],
    ["no key", "n,date\n1,2026-03-04", "MISSING", "options.keyField", "options.rowKeys"],
    ["two keys", "id,Key,date\n1,a,2026-03-04", "AMBIGUOUS", "options.keyField", '"Key"'],
    ["no dates", "id,phone\n1,2125550100", "MISSING", "options.timeField", "No column"],
    ["two dates", "id,a,b\n1,2026-03-04,4 May 2026", "AMBIGUOUS", "options.timeField", "line 2"],
    [
      "a serial and a date",
      "id,date,b\n1,46085,2026-03-04",
      "AMBIGUOUS",
      "options.timeField",
      "46085",
    ],
    [
      "two columns called id",
      "id,date,id\n1,2026-03-04,x",
      "AMBIGUOUS",
      "options.keyField",
      '"id 2"',
    ],
    ["a long row", `${TOP}2,2026-03-05,Lee, Ann,x`, "INVALID", "text", "Line 3"],
    ["a shift into an empty cell", `${TOP}2,2026-03-05,Lee, Ann,`, "INVALID", "text", "5 cells"],
    ["a short row", `${TOP}2,2026-03-05,Le`, "INVALID", "text", "3 cells"],
    ["an open quote", `${TOP}2,2026-03-05,"Lee,x\n`, "INVALID", "text", "Line 3: the quote"],
    ["a stray quote", `${TOP}2,2026-03-05,"a,b"c,x\n`, "INVALID", "text", "middle of a cell"],
    [
      "rows hidden by two quotes",
      `${TOP}2,2026-03-05,",x\n3,2026-03-06,",y\n`,
      "AMBIGUOUS",
      "text",
      "until line 4",
    ],
    ["an empty key", `${TOP},2026-03-05,Bo,x`, "MISSING", "options.keyField", "Line 3"],
    [
      "an undated first row",
      "id,date,a\n1,,x\n2,2026-03-04,y",
      "MISSING",
      "options.timeField",
      "Line 2",
    ],
    [
      "an undated customer called Total",
      `${TOP}2,,Total,x`,
      "MISSING",
      "options.timeField",
      "Line 3",
    ],
    ["a total among the rows", `${TOP}Total,,,\n2,2026-03-05,Bo,x`, "INVALID", "text", "Line 3"],
    [
      "a line after a cell of two",
      `${TOP}2,2026-03-05,"a\r\nb",x\n3,no,c,x`,
      "INVALID",
      "options.timeField",
      "Line 5",
    ],
    [
      "a huge record",
      `${TOP}2,2026-03-05,${"é".repeat(140_000)},x`,
      "OUT_OF_RANGE",
      "text",
      "256 KiB",
    ],
    ["a workbook", Buffer.from("PK\u0003\u0004rest"), "INVALID", "text", "Save the sheet as CSV"],
    [
      "another script",
      iconv.encode(`${TOP}2,2026-03-05,Привет,x`, "cp1251"),
      "AMBIGUOUS",
      "options.encoding",
      "Line 3",
    ],
    [
      "Mac Roman",
      iconv.encode(`${TOP}2,2026-03-05,Müller,x`, "macroman"),
      "AMBIGUOUS",
      "options.encoding",
      "Line 3",
    ],
  ])("for %s", async (_, file, reason, field, words) => {
    expect(await read(file)).toMatchObject({
      reason,
      field,
      message: expect.stringContaining(words),
    });
  });

  it.each([
    [{ keyField: "sku" }, "options.keyField", ["id", "date", "name", "note"]],
    [{ keyField: "id", rowKeys: true }, "options.rowKeys", []],
    [{ timeZone: "Berlin" }, "options.timeZone", ["Europe/Berlin"]],
    [{ firstYear: 50 }, "options.firstYear", []],
    [{ recordsPath: "rows" }, "options.recordsPath", []],
  ])("for the options %j", async (options, field, choices) => {
    expect(await read(TOP, options)).toMatchObject({ field, choices });
  });
});

describe("a long file", () => {
  const PLAIN = `id,date,name\n${lines(30_000, (id) => `${id},2026-03-04,Al`)}`;

  it("is held when only its last row is not UTF-8", async () => {
    const file = Buffer.concat([
      Buffer.from(PLAIN.replaceAll("Al", "語語")),
      Buffer.from("x,2026-03-04,Zoë\n", "latin1"),
    ]);
    expect((await read(file)).message).toMatch(/^Line 30002 is not UTF-8.*Zoë/);
  });

  it("keeps characters whole across pieces", async () => {
    const name = "語😀é".repeat(9000);
    const records = await read(
      Buffer.from(`id,date,name\n${lines(9, (id) => `${id},2026-03-04,${name}`)}`),
    );
    expect(records.map(({ data }) => data.name === name)).toEqual(Array(9).fill(true));
  });

  it("lets other work run between slices", async () => {
    let hasTurned = true;
    let longestRun = 0;
    let run = 0;
    for await (const slice of readRecords({ text: PLAIN }, {})) {
      run = (hasTurned ? 0 : run) + slice.length;
      longestRun = Math.max(longestRun, run);
      hasTurned = false;
      setImmediate(() => (hasTurned = true));
    }
    expect(longestRun).toBeGreaterThan(0);
    expect(longestRun).toBeLessThan(2500);
  });
});

it("splits as csv-parse does, wherever the pieces end", () => {
  const cell = fc.string({ unit: fc.constantFrom("a", "é", ",", '"', "\n", "\r", " ") });
  const table = fc.array(fc.array(cell, { minLength: 2 }));
  fc.assert(
    fc.property(table, fc.integer({ min: 1, max: 9 }), (cells, size) => {
      const text = stringify(cells, { record_delimiter: "\r\n", quoted_match: /[\r\n]/ });
      const splitter = new CsvSplitter(",");
      const rows = [];
      for (let at = 0; at < text.length; at += size)
        splitter.push(text.slice(at, at + size), false, rows);
      expect(splitter.push("", true, rows)).toBeNull();
      expect(rows.map((row) => row.cells)).toEqual(parse(text, { relax_column_count: true }));
    }),
    { seed: 4180, numRuns: 500 },
  );
});
