import fc from "fast-check";
import { expect, test } from "vitest";
import { ok, startDuly } from "../../support/harness.js";
import {
  ALL_OF_2026,
  SUM,
  amounts,
  march,
  numbered,
  save,
  saveFilter,
  summaryOf,
} from "./support.js";

const OPS = ["COUNT", "COUNT_DISTINCT", "SUM", "AVERAGE", "MIN", "MAX"];
const ALL = { measures: [{ op: "COUNT" }, ...OPS.map((op) => ({ op, field: "amount" }))] };

async function start(records: object[], filter: object = {}) {
  const duly = await startDuly();
  await save(duly, records);
  await saveFilter(duly, filter);
  return duly;
}

test("arithmetic is exact, and an average rounds half to even", async () => {
  const duly = await start([]);
  const totalsOf = async (...values: unknown[]) => {
    ok(await duly.client.deleteRecords({ collection: "orders", keys: ["0", "1", "2", "3"] }));
    await save(duly, amounts(...values));
    return (await summaryOf(duly, ALL)).totals;
  };
  expect(await totalsOf()).toEqual(["0", "0", "0", "0", null, null, null]);
  expect(await totalsOf(0.1, "0.20", "", 0.1)).toEqual([
    "4",
    "3",
    "2",
    "0.4",
    "0.133333",
    "0.1",
    "0.2",
  ]);
  expect((await totalsOf("9007199254740993.10", 1e21))[3]).toBe("1000009007199254740993.1");
  expect((await totalsOf("0.0000025"))[4]).toBe("0.000002");
  expect((await totalsOf("0.0000035"))[4]).toBe("0.000004");
  expect((await totalsOf("-0.0000001"))[4]).toBe("0");
});

test("a sum warns of what it left out, and of two currencies", async () => {
  const duly = await start(amounts("$5", "7 €", "n/a", "1e999999999", "3"));
  expect(await summaryOf(duly, SUM)).toMatchObject({
    totals: [null],
    warnings: [
      {
        code: "NOT_A_NUMBER",
        field: "of.measures.0.field",
        message: expect.stringContaining("2 values"),
      },
      { code: "MIXED_CURRENCIES", message: expect.stringContaining("$ and in EUR") },
    ],
  });
});

test("periods follow the window's zone and calendar, and empty ones are listed", async () => {
  const times = ["2026-03-28T23:30:00Z", "2026-03-29", "2026-03-29T22:00:00Z"];
  const window = {
    from: "2026-03-28",
    to: "2026-03-30",
    timeZone: "Europe/Berlin",
    weekStart: "SUNDAY",
  };
  const duly = await start(
    times.map((time) => ({ key: time, time })),
    { window },
  );
  const counts = async (every: string) =>
    (await summaryOf(duly, { measures: [{ op: "COUNT" }], every })).rows.map(
      ({ from, values }) => `${from.slice(5, 16)} ${values}`,
    );
  expect(await counts("DAY")).toEqual(["03-27T23:00 0", "03-28T23:00 2", "03-29T22:00 1"]);
  expect(await counts("WEEK")).toEqual(["03-27T23:00 0", "03-28T23:00 3"]);
  expect(await counts("HOUR")).toHaveLength(71);
});

test("groups keep the spelling of their first record, in order", async () => {
  const duly = await start(amounts("b", 10, undefined, "B", 9, true, null, "b", [1]));
  const { rows } = await summaryOf(duly, { measures: [{ op: "COUNT" }], groupBy: ["amount"] });
  expect(rows.map(({ group }) => group[0])).toEqual([null, true, 9, 10, "b", [1]]);
  expect(rows[0]).toEqual({ from: null, group: [null], values: ["2"] });
});

test("an unclear or oversized summary is held", async () => {
  const duly = await start(
    numbered(5001, (n) => ({ n })),
    { window: ALL_OF_2026 },
  );
  await save(
    duly,
    numbered(5000, (n) => ({ n: `x${n}` })).map((each) => ({ ...each, key: `${each.key}+` })),
  );
  for (const [of, reason, field] of [
    [null, "MISSING", "of"],
    [{ measures: [] }, "MISSING", "of.measures"],
    [{ measures: [{ op: "SUM" }] }, "MISSING", "of.measures.0.field"],
    [{ measures: Array(21).fill({ op: "COUNT" }) }, "OUT_OF_RANGE", "of.measures"],
    [{ ...SUM, groupBy: [""] }, "MISSING", "of.groupBy.0"],
    [{ ...SUM, every: "MINUTE" }, "OUT_OF_RANGE", "of.every"],
    [{ ...SUM, groupBy: ["n"] }, "OUT_OF_RANGE", "of.groupBy"],
  ] as const) {
    expect(await summaryOf(duly, of)).toMatchObject({ reason, field });
  }
});

test("a summary equals a naive sum over the same records", async () => {
  const duly = await startDuly();
  const sale = fc.record({
    day: fc.integer({ min: 2, max: 12 }),
    isDate: fc.boolean(),
    shop: fc.constantFrom("a", "b", "c"),
    cents: fc.integer({ min: -999_999, max: 999_999 }),
  });
  const naive = (sales: any[]) => {
    const cents = sales.map((each) => each.cents);
    const figures = [cents.reduce((a, b) => a + b, 0), Math.min(...cents), Math.max(...cents)];
    return [
      String(cents.length),
      ...figures.map((n) => (Number.isFinite(n) ? String(n / 100) : null)),
    ];
  };
  const measures = ["COUNT", "SUM", "MIN", "MAX"].map((op) => ({ op, field: "amount" }));
  let runs = 0;
  await fc.assert(
    fc.asyncProperty(
      fc.array(sale, { maxLength: 40, size: "max" }),
      fc.constantFrom("en", "de", "fr"),
      async (sales, locale) => {
        const collection = `c${runs++}`;
        const format = new Intl.NumberFormat(locale, { style: "currency", currency: "EUR" });
        const records = sales.map(({ day, isDate, shop, cents }, index) => ({
          key: String(index),
          time: march(day).slice(0, isDate ? 10 : 24),
          data: { shop, amount: format.format(cents / 100) },
        }));
        await save(duly, records, collection);
        await saveFilter(duly, {
          collection,
          where: [{ field: "amount", op: "GT", value: -5000 }],
        });
        const kept = sales.filter(({ day, cents }) => day >= 4 && day <= 10 && cents > -500_000);
        const rows = [4, 5, 6, 7, 8, 9, 10].flatMap((day) =>
          ["a", "b", "c"].flatMap((shop) => {
            const own = kept.filter((each) => each.day === day && each.shop === shop);
            const from = march(day).replace("T12", "T00");
            return own.length > 0 ? { from, group: [shop], values: naive(own) } : [];
          }),
        );
        const summary = await summaryOf(duly, { measures, groupBy: ["shop"], every: "DAY" });
        expect([summary.totals, summary.rows]).toEqual([naive(kept), rows]);
      },
    ),
    { seed: 16, numRuns: 25 },
  );
});
