import { gzipSync } from "node:zlib";
import { describe, expect, it } from "vitest";
import { readRecords } from "../../../src/records/import/read-records.js";
import { lines, read, sourceOf, timesOf } from "./reading.js";
import { days, stored, workbook, zip } from "./workbooks.js";

const ONE_ROW = [
  ["id", "date"],
  ["a", days(46083)],
];

async function firstWithin(unpackedLimit, bytes) {
  for await (const slice of readRecords({ ...sourceOf(bytes), unpackedLimit }, {})) return slice;
  return null;
}

describe("gzip", () => {
  it("reads like the file inside, also where it has to look ahead", async () => {
    const csv = `id,date\n${lines(5000, (id) => `${id},03/04/2026`)}last,13/04/2026\n`;
    expect(await read(gzipSync(csv))).toEqual(await read(csv));
    expect(await timesOf(gzipSync('[{"id":1,"date":"2026-03-02"}]'))).toEqual(["2026-03-02"]);
  });

  it("is held when it is cut short, or unpacks past the limit", async () => {
    const csv = `id,date\n${lines(500, (id) => `${id},2026-03-02`)}`;
    const packed = gzipSync(csv);
    expect((await read(packed.subarray(0, -5))).message).toContain("cut short");
    expect(await firstWithin(csv.length - 1, packed)).toMatchObject({ reason: "OUT_OF_RANGE" });
    expect(await firstWithin(csv.length, packed)).toHaveLength(500);
  });
});

describe("a workbook", () => {
  it("keeps dates, long ids and amounts as its cells show them", async () => {
    const rows = [
      ["Sales in March"],
      [],
      ["id", "placed", "due", "opens", "amount", "note", "paid"],
      [
        stored("9007199254740993"),
        days(46083.7),
        days(46090),
        days(0.35),
        stored("19.989999999999998"),
        'a, "b"\nc',
        true,
      ],
      [stored("1.2345678901234E+17"), days(46084), null, days(1.5), stored("1E-7"), "0041", false],
    ];
    const records = await read(workbook({ Empty: [], Sales: rows }), {
      timeField: "placed",
      timeZone: "Europe/Berlin",
    });
    expect(records.map(({ time, data }) => [time, ...Object.values(data)])).toEqual([
      [
        "2026-03-02T15:48:00.000Z",
        "9007199254740993",
        "2026-03-02 16:48:00",
        "2026-03-09",
        "08:24:00",
        19.99,
        'a, "b"\nc',
        "TRUE",
      ],
      [
        "2026-03-02T23:00:00.000Z",
        123456789012340000,
        "2026-03-03 00:00:00",
        "",
        "36:00:00",
        1e-7,
        "0041",
        "FALSE",
      ],
    ]);
  });

  it("warns of a cell that shows an error, since it is read as empty", async () => {
    const rows = [
      ["id", "date", "amount"],
      ["a", days(46083), { xml: ' t="e"><v>#N/A</v>' }],
    ];
    let warnings;
    const records = await read(workbook({ rows }), {}, (last) => ({ warnings } = last));
    expect(records).toMatchObject([{ data: { amount: "" } }]);
    expect(warnings).toMatchObject([{ code: "ERROR_CELLS" }]);
  });

  it.each(["1", "true"])("counts days from 1904 where date1904 is %s", async (flag) => {
    const file = workbook({ Old: ONE_ROW }, `date1904="${flag}"`);
    expect(await timesOf(file)).toEqual(["2030-03-03"]);
  });

  it("needs the sheet's name where several have rows, and names a row by its number", async () => {
    const file = workbook({
      March: ONE_ROW,
      April: [["id", "date"], ["a\nb", days(46083)], ["c"]],
    });
    const held = { field: "options.sheet", choices: ["March", "April"] };
    expect(await read(file)).toMatchObject({ ...held, reason: "AMBIGUOUS" });
    expect(await read(file, { sheet: "May" })).toMatchObject({ ...held, reason: "NOT_FOUND" });
    expect((await read(file, { sheet: "april" })).message).toMatch(/^Line 3 has no time/);
  });

  it.each([
    ["cut short", workbook({ A: ONE_ROW }).subarray(0, 500)],
    ["some other archive", zip({ "orders.csv": "id,date" })],
  ])("is held when it is %s", async (_, file) => {
    expect(await read(file)).toMatchObject({ reason: "INVALID", field: "text" });
  });

  const LIMIT = 10_000_000;
  it.each([
    ["understates its parts", () => zip({ "a.xml": Buffer.alloc(LIMIT + 1) }, () => 10), "10 MB"],
    ["overstates them", () => zip({ "a.xml": "" }, () => 2 ** 31), "10 MB"],
    ["repeats a long text", () => workbook({ A: Array(400).fill(["x".repeat(30_000)]) }), "10 MB"],
    [
      "has a cell far from the rest",
      () => workbook({ A: '<row r="90000"><c r="XFD90000"><v>1</v></c></row>' }),
      "stray cells",
    ],
  ])("is refused when it %s", async (_, make, words) => {
    expect(await firstWithin(LIMIT, make())).toMatchObject({
      reason: "OUT_OF_RANGE",
      message: expect.stringContaining(words),
    });
  });
});
