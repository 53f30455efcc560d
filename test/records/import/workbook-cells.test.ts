// What only a workbook can say about a cell: its format, its formula, and that it is merged.
import { readFileSync } from "node:fs";
import { describe, expect, it, vi } from "vitest";
import { packageFile } from "../../../src/base/package-files.js";
import { read } from "./reading.js";
import { days, formatted, workbook } from "./workbooks.js";

const readCase = (name: string) =>
  read(readFileSync(packageFile(`test/cases/odd-files/${name}.xlsx`)), { timeField: "date" });
const saying = (words: string) => ({ field: "text", message: expect.stringContaining(words) });
const sheetOf = (...amounts) => [
  ["id", "date", "amount"],
  ...amounts.map((amount, id) => [id + 1, days(46083), amount]),
];

async function amountsOf(amounts: unknown[], more = {}) {
  const records = await read(workbook({ A: sheetOf(...amounts) }, "", more));
  return Array.isArray(records) ? records.map(({ data }) => data.amount) : records;
}

it("a chart is no sheet to choose from", async () => {
  expect(await readCase("chart-sheet")).toMatchObject([
    { data: { amount: 10 } },
    { data: { amount: 20 } },
  ]);
});

it("dates and times may be stored as ISO text", async () => {
  expect(await readCase("iso-time")).toMatchObject([
    { time: "2026-03-14", data: { start: "17:30:00" } },
  ]);
});

it("a preload that prints does not get into the records", async () => {
  vi.stubEnv("NODE_OPTIONS", "--import=data:text/javascript,console.log(1)");
  expect(await amountsOf([5]).finally(() => vi.unstubAllEnvs())).toEqual([5]);
});

describe("a format", () => {
  it("tells dates, durations and numbers apart", async () => {
    const records = await readCase("formats");
    expect(records.map(({ data }, index) => data[`c${index}`])).toEqual([
      "2026-03-14",
      "2026-03-14",
      "2026-03-14 17:30:00",
      "2026-03-14",
      "2026-03-14",
      "2026-03-14",
      "1400:00:00",
      "1500:00:00",
      "-01:30:00",
      "17:30:00",
      1250.5,
      1250.5,
      1250.5,
      0.15,
    ]);
  });

  it.each([
    [12.5, '#,##0.00\\ "€"', "12.5 €"],
    [41.237, "#,##0.00 [$€-407]", "41.2370 €"],
    [-45, '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\)', "-$45"],
    [9000, "[$JPY]\\ #,##0", "JPY 9000"],
    [-45, '0.00" Dr";0.00" Cr"', -45],
    [-45, "[<0]-0.00;0.00", -45],
    [5, "0.0 m", 5],
    [2125550100, "(###) ###-####", 2125550100],
    [41, '"INV-"0000', 41],
  ])("%d under %s is %j", async (value, code, amount) => {
    expect(await amountsOf([formatted(value, code)])).toEqual([amount]);
  });

  it("keeps units that differ within a column", async () => {
    expect(await amountsOf([formatted(5, '0 "kg"'), formatted(3, '0 "lb"')])).toEqual([
      "5 kg",
      "3 lb",
    ]);
  });

  it.each(["\\-0.00", "0.00-", "\\(0.00\\)", '"-"[$€-407]0', '0.00" Haben"', '"▲"0'])(
    "%s is held, since it adds a sign",
    async (code) => {
      expect(await amountsOf([1, formatted(45, code)])).toMatchObject(
        saying("Line 3: C3 holds 45"),
      );
    },
  );

  it("does not change a row's content key from that of its CSV", async () => {
    const file = workbook({ A: sheetOf(formatted(12.5, '0 "€"')) });
    const [{ key }] = await read("id,date,amount\n1,2026-03-02,12.5", { contentKeys: true });
    expect(await read(file, { contentKeys: true })).toMatchObject([{ key }]);
  });
});

describe("a formula", () => {
  const formula = (result: string, type = "n") => ({ xml: ` t="${type}"><f>A1</f>${result}` });
  const UNCALCULATED = { afterSheets: '<calcPr fullCalcOnLoad="1"/>' };

  it("gives its saved result", async () => {
    expect(await amountsOf([formula("<v>0</v>"), formula("<v></v>", "str")])).toEqual([0, ""]);
    expect(await amountsOf([formula("<v>0</v>"), formula("<v>7</v>")], UNCALCULATED)).toEqual([
      0, 7,
    ]);
  });

  it("is held with no result, or with the 0 that stands in for one", async () => {
    expect(await amountsOf([1, formula("")])).toMatchObject(saying("formula in C3"));
    expect(await readCase("formula-xlsxwriter")).toMatchObject(saying("formula in E2"));
  });

  it("needs no result in a total that is left out", async () => {
    const file = workbook({ A: [...sheetOf(5), ["Total", null, formula("")]] });
    expect(await read(file)).toHaveLength(1);
  });
});

describe("merged cells", () => {
  const merging = (rows, ...ranges) => workbook({ A: rows }, "", { merges: ranges });

  it("give their value to each row, but make no header of a title and no record of an empty row", async () => {
    const rows = [
      ["Sales"],
      ["id", "date", "shop"],
      ["a", days(46083), "Hill"],
      ["b"],
      ["c", days(46084), "Harbour"],
      [],
      ["d", days(46085)],
    ];
    const records = await read(merging(rows, "A1:C1", "B3:B4", "C3:C4", "A5:A6", "B5:B6", "C5:C6"));
    expect(records.map(({ data }) => Object.values(data).join())).toEqual([
      "a,2026-03-02,Hill",
      "b,2026-03-02,Hill",
      "c,2026-03-03,Harbour",
      "d,2026-03-04,",
    ]);
  });

  it("warn where that repeats a number", async () => {
    let warnings;
    const records = await read(
      merging(sheetOf(5, null), "C2:C3"),
      {},
      (last) => ({ warnings } = last),
    );
    expect(records.map(({ data }) => data.amount)).toEqual([5, 5]);
    expect(warnings).toMatchObject([{ code: "MERGED_NUMBERS" }]);
  });
});

it("cells need no addresses, and their text may be in runs", async () => {
  const row = (...texts) =>
    `<x:row>${texts.map((text) => `<x:c t="inlineStr"><x:is>${text}</x:is></x:c>`).join("")}</x:row>`;
  const runs = "<r><t>A &amp;</t></r><r><t> B_x0021_</t></r><rPh><t>ei</t></rPh>";
  const file = workbook({ A: row("<t>id</t>", "<t>date</t>") + row(runs, "<t>2026-03-02</t>") });
  expect(await read(file)).toMatchObject([{ key: "A & B!" }]);
});

it.each([
  ["an unclosed tag", '<row r="1"><c>'],
  ["a text that is not there", '<row><c t="s"><v>9</v></c></row>'],
  ["endless nesting", "<a>".repeat(1000)],
  ["an endless text", `<row><c><v>${"1".repeat(2e6)}</v></c></row>`],
])("a sheet with %s is held", async (_, xml) => {
  expect(await read(workbook({ A: xml }))).toMatchObject(
    saying("no .xlsx workbook that can be read"),
  );
});
