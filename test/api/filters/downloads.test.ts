import { parse } from "csv-parse/sync";
import fc from "fast-check";
import { expect, test } from "vitest";
import { fromServer } from "../../../src/cli/export-sources.js";
import { summaryToCsv, toCsv } from "../../../src/console/filters/files.js";
import { writeSummary } from "../../../src/filters/summary/export.js";
import { writeRecords } from "../../../src/records/export/write-records.js";
import { ok, startDuly } from "../../support/harness.js";
import { SUM, keysOf, live, march, numbered, save, saveFilter, summaryOf } from "./support.js";

/** A column's sum in cents, as a spreadsheet with that decimal mark adds it: text counts for nothing. */
function addUp(csv: string, column: number, mark: string): number {
  const [decimal, thousands] = mark === "COMMA" ? [",", "."] : [".", ","];
  const isNumber = new RegExp(`^[-+]?€?\\d+(\\${thousands}\\d{3})*(\\${decimal}\\d+)?( €)?$`);
  const cells: string[] = parse(csv, { bom: true, from: 2 }).map((row) => row[column]);
  return cells
    .filter((cell) => isNumber.test(cell))
    .map((cell) => cell.replaceAll(thousands, "").replace(decimal, ".").replace(/ ?€/, ""))
    .reduce((sum, text) => sum + Math.round(100 * Number(text)), 0);
}

/** The ways in which a file of that locale, or a workbook, gives an amount. */
const STYLES = [
  (amount: number) => amount,
  (amount: number) => `${amount} €`,
  (amount: number, locale: string) => amount.toLocaleString(locale, { minimumFractionDigits: 2 }),
  (amount: number, locale: string) =>
    amount.toLocaleString(locale, { signDisplay: "always", useGrouping: false }),
  (amount: number, locale: string) => amount.toLocaleString(locale).replace(/^-?/, "$&€"),
];

test("every download adds up to the summary's total", async () => {
  const duly = await startDuly();
  const source = fromServer(duly.client);
  const row = fc.record({
    cents: fc.integer({ min: -500_000, max: 500_000 }),
    style: fc.constantFrom(...STYLES),
    shop: fc.constantFrom("=A1", "-", "a,b", "Hill"),
  });
  let runs = 0;
  const property = fc.asyncProperty(
    fc.array(row, { minLength: 1 }),
    fc.constantFrom("POINT", "COMMA"),
    async (rows, mark) => {
      const collection = `orders-${runs++}`;
      const locale = mark === "COMMA" ? "de" : "en";
      const records = rows.map(({ cents, style, shop }, index) => ({
        key: String(index),
        time: march(9),
        data: { amount: style(cents / 100, locale), shop },
      }));
      await save(duly, records, collection);
      await saveFilter(duly, {
        collection,
        decimalMark: mark,
        summary: { ...SUM, groupBy: ["shop"] },
      });
      const total = rows.reduce((sum, { cents }) => sum + cents, 0);
      const summary = await summaryOf(duly, null);
      expect(Math.round(100 * Number(summary.totals[0]))).toBe(total);

      const selection = { filter: "week", at: march(10) };
      let exported = "";
      for await (const piece of await writeRecords(await source.records(selection), "csv"))
        exported += piece;
      const totals = await source.totals(selection);
      expect([
        addUp(exported, 2, mark),
        addUp(toCsv(await live(duly, march(10)), mark), 2, mark),
        addUp(writeSummary(totals.summary, "UTC", "csv", totals.definition.decimalMark), 1, mark),
        addUp(summaryToCsv(summary, "UTC", mark), 1, mark),
      ]).toEqual([total, total, total, total]);
    },
  );
  await fc.assert(property, { seed: 5556, numRuns: 25 });
});

test.each([
  ["collectionRecords", { name: "orders" }],
  ["liveRecords", { name: "week", at: march(10) }],
])("%s with sameVersion does not see an import between two pages", async (list, variables) => {
  const duly = await startDuly();
  const before = numbered(5).map((record) => ({ ...record, time: march(9) }));
  await save(duly, before);
  await saveFilter(duly);
  const read = [];
  for await (const record of duly.client.iterate[list]({
    ...variables,
    first: 2,
    sameVersion: true,
  })) {
    if (read.push(record) > 1) continue;
    const text = `id,date\nz,${march(9)}`;
    ok(await duly.client.importRecords({ collection: "orders", text, options: { replace: true } }));
  }
  expect(keysOf(read)).toEqual(keysOf(before));
});
