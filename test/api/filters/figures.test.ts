import { expect, test } from "vitest";
import { ok, startDuly } from "../../support/harness.js";
import {
  type Duly,
  SUM,
  frozen,
  keysOf,
  march,
  openStore,
  run,
  save,
  saveFilter,
  snap,
  summaryOf,
} from "./support.js";

const rows = (...data: object[]) =>
  data.map((each, index) => ({ key: String(index), time: march(9), data: each }));
const codesOf = ({ warnings }) => warnings.map(({ code }) => code);

let collections = 0;
/** Saves the records in a collection of their own, with the filter `week` on it. */
async function given(duly: Duly, data: object[], filter: object = {}) {
  const collection = `c${collections++}`;
  await save(duly, rows(...data), collection);
  await saveFilter(duly, { collection, ...filter });
  return collection;
}

/** Those of the values that meet the condition, or the run's Held. */
async function meeting(duly: Duly, values: unknown[], op: string, value: unknown, filter = {}) {
  const where = [{ field: "v", op, value }];
  await given(
    duly,
    values.map((v) => ({ v })),
    { where, ...filter },
  );
  const result = await run(duly);
  if (result.reason) return `${result.reason} ${result.field}`;
  return [...result.records.nodes.map(({ data }) => data.v), ...codesOf(result)];
}

const SALES = [
  { amount: "40.00", Currency: "EUR", pieces: 1 },
  { amount: "9000", Currency: "JPY", pieces: 2 },
  { amount: "15.00", currency: "eur", pieces: 3 },
];

test("two currencies have no total, and the warning names the field to group by", async () => {
  const duly = await startDuly();
  await given(duly, SALES);
  const ops = ["COUNT", "SUM", "AVERAGE", "MIN", "MAX"];
  const measures = ops.map((op) => ({ op, field: "amount" }));
  expect(await summaryOf(duly, { measures })).toMatchObject({
    totals: ["3", null, null, null, null],
    warnings: [{ code: "MIXED_CURRENCIES", field: "of.measures.1.field", choices: ["Currency"] }],
  });
  expect(await summaryOf(duly, { ...SUM, groupBy: ["Currency"] })).toMatchObject({
    totals: [null],
    rows: [
      { group: ["EUR"], values: ["55"] },
      { group: ["JPY"], values: ["9000"] },
    ],
  });
  const pieces = [{ op: "SUM", field: "pieces", currencyField: "" }];
  expect(await summaryOf(duly, { measures: pieces })).toMatchObject({
    totals: ["6"],
    warnings: [],
  });
  await given(duly, SALES, { where: [{ field: "currency", op: "EQ", value: "EUR" }] });
  expect(await summaryOf(duly, SUM)).toMatchObject({ totals: ["55"], warnings: [] });
});

test("the currency is in the amount, in a field of codes, or in currencyField", async () => {
  const duly = await startDuly();
  const cases: [object[], string | null, string | null][] = [
    [[{ amount: "40 EUR" }, { amount: "9000 JPY" }], null, null],
    [
      [
        { amount: 1, in: "€" },
        { amount: 2, in: "CHF" },
        { amount: 4, in: "$" },
      ],
      null,
      null,
    ],
    [
      [
        { amount: 1, in: "€" },
        { amount: 2, in: "EUR" },
      ],
      null,
      "3",
    ],
    [[{ amount: "40 EUR" }, { amount: "€2" }, { amount: 1 }], null, "43"],
    [
      [
        { amount: "$1", in: "USD" },
        { amount: "$2", in: "CAD" },
      ],
      null,
      null,
    ],
    [
      [
        { amount: "$1", in: "USD" },
        { amount: "2", in: "USD" },
        { amount: 4, in: "" },
      ],
      null,
      "7",
    ],
    [
      [
        { amount: "€1", paidIn: "USD" },
        { amount: "€2", paidIn: "CAD" },
      ],
      null,
      "3",
    ],
    [
      [
        { amount: "1 EUR", in: "" },
        { amount: "2", in: "JPY" },
      ],
      null,
      null,
    ],
    [
      [
        { amount: 1, size: "TOP" },
        { amount: 2, size: "ALL" },
        { amount: 4, size: "big" },
      ],
      null,
      "7",
    ],
    [
      [
        { amount: 1, in: "euro" },
        { amount: 2, in: "yen" },
      ],
      "in",
      null,
    ],
    [
      [
        { amount: 1, a: "EUR", b: "EUR" },
        { amount: 2, a: "EUR", b: "JPY" },
      ],
      "a",
      "3",
    ],
  ];
  for (const [data, currencyField, total] of cases) {
    await given(duly, data);
    const summary = await summaryOf(duly, { measures: [{ ...SUM.measures[0], currencyField }] });
    expect([summary.totals, codesOf(summary)], JSON.stringify(data)).toEqual([
      [total],
      total === null ? ["MIXED_CURRENCIES"] : [],
    ]);
  }
});

test("a sign such as $ takes its row's currency only if that currency is written so", async () => {
  const duly = await startDuly();
  const cases: [amount: string, currency: string, total: string | null][] = [
    ["$900", "EUR", null],
    ["$900", "€", null],
    ["$900", "Euro", null],
    ["900 kr", "EUR", null],
    ["¥900", "USD", null],
    ["CA$900", "USD", null],
    ["$900", "$", "905"],
    ["900 kr.", "kr", "905"],
    ["$900", "MXN", "905"],
    ["CA$900", "CAD", "905"],
    ["900 kr.", "DKK", "905"],
    ["Fr. 900", "CHF", "905"],
  ];
  for (const [amount, currency, total] of cases) {
    await given(duly, [
      { amount: 5, currency },
      { amount, currency },
    ]);
    const summary = await summaryOf(duly, { ...SUM, groupBy: ["currency"] });
    expect([summary.totals, summary.rows[0].values], `${amount} ${currency}`).toEqual([
      [total],
      [total],
    ]);
  }
  await given(duly, [...SALES.slice(0, 1), { amount: "$900", Currency: "EUR" }]);
  expect((await summaryOf(duly, { ...SUM, groupBy: ["currency"] })).warnings).toMatchObject([
    { message: expect.stringMatching(/in EUR and in \$ \(marked EUR\).* Correct/), choices: [] },
  ]);
});

test("a value that is no currency code does not get two currencies added up", async () => {
  const duly = await startDuly();
  const euros = Array(9).fill("EUR");
  const cases: [field: string, values: string[], total: string | null][] = [
    ["Currency", ["EUR", "JPY", "n/a"], null],
    ["currency_code", ["EUR", "RMB"], null],
    ["Währung", ["Euro", "Yen"], null],
    ["in", [...euros, "JPY", "-"], null],
    ["in", [...euros, "BTC"], null],
    ["Currency", ["EUR", "-", "N/A"], "3"],
    ["Currency", ["EUR", "EUR."], "2"],
    ["Currency rate", ["1.08", "1.09"], "2"],
  ];
  for (const [field, values, total] of cases) {
    await given(
      duly,
      values.map((value) => ({ amount: 1, [field]: value })),
    );
    const summary = await summaryOf(duly, SUM);
    expect([summary.totals, codesOf(summary)], `${field}: ${values.join()}`).toEqual([
      [total],
      total === null ? ["MIXED_CURRENCIES"] : [],
    ]);
  }
});

test("a space that was pasted with a condition's value drops no record", async () => {
  const duly = await startDuly();
  expect(await meeting(duly, ["paid", "open"], "EQ", "paid ")).toEqual(["paid"]);
  expect(await meeting(duly, ["paid", "open"], "NE", " paid")).toEqual(["open"]);
  expect(await meeting(duly, ["paid", "open"], "IN", ["new", " open"])).toEqual(["open"]);
});

test("names and text match in any case and width, unless the condition is caseSensitive", async () => {
  const duly = await startDuly();
  const data = [
    { Status: "Paid", Amount: "1.200", Shop: "Straße" },
    { status: "paid", amount: "2,50", shop: "STRASSE" },
    { ＳＴＡＴＵＳ: "ＰＡＩＤ", AMOUNT: 4, shop: 41 },
    { status: "open", amount: 8, shop: "41" },
  ];
  const collection = await given(duly, data, { decimalMark: null });
  const count = async (condition: object) => {
    await saveFilter(duly, { collection, where: [{ field: "status", ...condition }] });
    return (await run(duly)).count;
  };
  expect(await count({ op: "EQ", value: "PAID" })).toBe(3);
  expect(await count({ op: "NE", value: "paid" })).toBe(1);
  expect(await count({ op: "CONTAINS", value: "ai" })).toBe(3);
  expect(await count({ op: "EQ", value: "paid", caseSensitive: true })).toBe(1);
  expect(await count({ op: "IN", value: ["pAid", "ｏpen"] })).toBe(4);
  const measures = [...SUM.measures, { op: "COUNT_DISTINCT", field: "STATUS" }];
  expect(await summaryOf(duly, { measures, groupBy: ["SHOP"] })).toMatchObject({
    totals: ["1214.5", "2"],
    rows: [
      { group: [41], values: ["12", "2"] },
      { group: ["Straße"], values: ["1202.5", "1"] },
    ],
  });
  expect(await meeting(duly, ["10²", "102", "ｶﾞｽ"], "IN", ["102", "ガス"])).toEqual(["102", "ｶﾞｽ"]);
});

test("spaces around a value in JSON count no more than they do in a CSV", async () => {
  const duly = await startDuly();
  const data = [
    { status: "paid", shop: "a", amount: 1 },
    { status: " paid\u00A0", shop: "a ", amount: 2 },
  ];
  await given(duly, data, { where: [{ field: "status", op: "EQ", value: "paid" }] });
  expect((await summaryOf(duly, { ...SUM, groupBy: ["shop"] })).rows).toMatchObject([
    { group: ["a"], values: ["3"] },
  ]);
});

test("a character that cannot be seen changes no match, group or amount", async () => {
  const duly = await startDuly();
  const paid = ["paid\u200B", "\u200E paid", "pa\u00ADid", "\u2060paid\uFEFF"];
  expect(await meeting(duly, [...paid, "open"], "EQ", "paid \u200B")).toEqual(paid);
  expect(await meeting(duly, ["New\u00A0York"], "CONTAINS", "w y")).toEqual(["New\u00A0York"]);
  expect(await meeting(duly, ["TRUE\u200B"], "EQ", true)).toEqual(["TRUE\u200B"]);
  expect(await meeting(duly, ["1.200\u200B"], "GT", 5)).toBe("AMBIGUOUS decimalMark");
  expect(await meeting(duly, ["\u200B30 %"], "GT", "5%")).toEqual(["\u200B30 %"]);

  const text = `id\u200B;date;shop\u200B;amount;currency;due
    1;\u200E2026-03-09;a;1\u200B0;EUR;\u200E28/\u200E03/\u200E2026
    2;2026-03-09;a \u200B;12,-;EUR\u200B;05/03/2026
    3;2026-03-09;a;\u200B;EUR;05/03/2026`;
  ok(
    await duly.client.importRecords({ collection: "orders", text, options: { timeField: "date" } }),
  );
  await saveFilter(duly, { where: [{ field: "due", op: "LT", value: "2026-04-01" }] });
  const measures = [...SUM.measures, { op: "COUNT", field: "amount" }];
  expect(await summaryOf(duly, { measures, groupBy: ["shop"] })).toMatchObject({
    rows: [{ group: ["a"], values: ["22", "2"] }],
    warnings: [],
  });
});

test("snapshots of earlier releases read no number in 12,- or beside a hidden character", async () => {
  const duly = await startDuly();
  const data = ["12,-", "1,5\u200B", "\u200B", "1.200", "2.5"].map((amount) => ({ amount }));
  await given(duly, data, { decimalMark: "POINT" });
  const { id, definition } = await snap(duly, march(10));
  const { name, collection, window } = definition;
  const { db } = await openStore(duly.db);
  const of: any = { measures: [...SUM.measures, { op: "COUNT", field: "amount" }] };
  for (const marks of [JSON.stringify([["amount", "POINT"]]), null]) {
    const stored = { definition: JSON.stringify({ name, collection, window }), marks };
    await db.write((tx) => tx.on<any>().updateTable("snapshots").set(stored).execute());
    expect((await duly.client.snapshot({ id, withSummary: true, of }))!.summary).toMatchObject({
      totals: ["3.7", "5"],
      warnings: [{ code: "NOT_A_NUMBER" }],
    });
  }
});

test("dates are ordered as dates, in any spelling", async () => {
  const duly = await startDuly();
  const before = (values: unknown[], value = "2026-04-01", filter = {}) =>
    meeting(duly, values, "LT", value, filter);
  expect(await before(["28/01/2026", "25/02/2026", "05/04/2026", "04/03/2026"])).toEqual([
    "28/01/2026",
    "25/02/2026",
    "04/03/2026",
  ]);
  expect(await before(["Mar 4, 2026", "4 April 2026", "2026年3月5日", "9999-12-31", ""])).toEqual([
    "Mar 4, 2026",
    "2026年3月5日",
  ]);
  expect(await before(["2026-03-31", "2026-04-02"], "1 April 2026")).toEqual(["2026-03-31"]);
  expect(await before(["soon", "2026-03-31"])).toEqual(["2026-03-31", "NOT_A_DATE"]);
  expect(
    await meeting(duly, ["2026-04-01 23:59", "2026-04-02T00:00Z"], "LTE", "2026-04-01"),
  ).toEqual(["2026-04-01 23:59"]);
});

test("a run is held for dateOrder where nothing settles the order of day and month", async () => {
  const duly = await startDuly();
  const open = ["05/03/2026", "03/05/2026"];
  const before = (values: unknown[], filter = {}, value = "2026-04-01") =>
    meeting(duly, values, "LT", value, filter);
  expect(await before(open)).toBe("AMBIGUOUS dateOrder");
  expect(await before([...open, "14.03.2026"])).toBe("AMBIGUOUS dateOrder");
  expect(await before(["2026-03-01"], {}, "01/04/2026")).toBe("AMBIGUOUS dateOrder");
  expect(await before(["28/01/2026"], { dateOrder: "MDY" })).toBe("AMBIGUOUS dateOrder");
  expect(await before(["26/03/05"])).toBe("AMBIGUOUS dateOrder");
  expect(await before(["26/03/05", "26/05/03"], { dateOrder: "YMD" })).toEqual(["26/03/05"]);
  expect(await before(open, { dateOrder: "MDY" })).toEqual(["03/05/2026"]);

  // A record outside the window settles it, and a snapshot keeps that reading when it is gone.
  const where = [{ field: "v", op: "LT", value: "2026-04-01" }];
  const collection = await given(duly, [{ v: open[0] }, { v: open[1] }], { where });
  await save(duly, [{ key: "old", time: "2020-01-01", data: { V: "31/01/2020" } }], collection);
  const { id } = await snap(duly, march(10));
  ok(await duly.client.deleteRecords({ collection, keys: ["old"] }));
  expect(await run(duly)).toMatchObject({ field: "dateOrder" });
  expect(keysOf(await frozen(duly, id))).toEqual(["0"]);
});

test("EQ, NE and IN find a date in any spelling", async () => {
  const duly = await startDuly();
  const same = ["2026-03-28", "28.03.2026", "Mar 28, 2026", "2026-03-28T17:30:00Z", "28.03.26"];
  const other = ["29.03.2026", "1926-03-28", ""];
  const all = [...same, ...other];
  expect(await meeting(duly, all, "EQ", "2026-03-28")).toEqual(same);
  expect(await meeting(duly, all, "NE", "28 March 2026")).toEqual(other);
  expect(await meeting(duly, all, "EQ", "2026-03-28 18:30 +01:00")).toEqual([same[3]]);
  expect(await meeting(duly, ["28.03.65"], "EQ", "1965-03-28", { dateOrder: "DMY" })).toEqual([
    "28.03.65",
  ]);
  expect(await meeting(duly, [...other, "never", "soon"], "IN", ["2026-03-29", "never"])).toEqual([
    "29.03.2026",
    "never",
    "NOT_A_DATE",
  ]);
  const where = [{ field: "v", op: "EQ", value: "2026-03-28", caseSensitive: true }];
  expect(await meeting(duly, all, "EQ", null, { where })).toEqual(["2026-03-28"]);
});

test("EQ is held only where the order of day and month decides, and a code stays text", async () => {
  const duly = await startDuly();
  const open = ["05/03/2026", "06/03/2026"];
  expect(await meeting(duly, open, "EQ", "2026-03-05")).toBe("AMBIGUOUS dateOrder");
  expect(await meeting(duly, open, "IN", [1, "2026-03-05"])).toBe("AMBIGUOUS dateOrder");
  expect(await meeting(duly, open, "EQ", "2026-03-05", { dateOrder: "DMY" })).toEqual([open[0]]);
  expect(await meeting(duly, open, "EQ", "2026-03-28")).toEqual([]);
  expect(await meeting(duly, open, "EQ", "05/03/2026")).toEqual([open[0]]);
  expect(await meeting(duly, ["1.2.10", "2.1.10", "beta"], "EQ", "1.2.10")).toEqual(["1.2.10"]);
  expect(await meeting(duly, ["0000-00-00", "-"], "NE", "0000-00-00")).toEqual(["-"]);
  expect(await meeting(duly, ["7A", "007A", "7B"], "EQ", "7A")).toEqual(["7A"]);
});

test("EQ finds a percentage or an amount of money in any spelling", async () => {
  const duly = await startDuly();
  expect(await meeting(duly, ["19 %", "19,0%", "7%"], "EQ", "19%")).toEqual(["19 %", "19,0%"]);
  expect(await meeting(duly, ["100,00 EUR", 100, "$100", "€10"], "EQ", "€100")).toEqual([
    "100,00 EUR",
    100,
    "OTHER_UNIT",
  ]);
  expect(await meeting(duly, ["1.200 €"], "EQ", "€1200")).toBe("AMBIGUOUS decimalMark");
});

test("amounts with one unit are ordered as numbers", async () => {
  const duly = await startDuly();
  const over = (values: unknown[], value: string) => meeting(duly, values, "GT", value);
  expect(await over(["5%", "100 %", "20%", "20,5％"], "20%")).toEqual(["100 %", "20,5％"]);
  expect(await over(["12 kg", "700 g", "9KG"], "8 kg")).toEqual(["12 kg", "9KG", "OTHER_UNIT"]);
  expect(await over(["1000 EUR", "€9", 500, "$999"], "€100")).toEqual([
    "1000 EUR",
    500,
    "OTHER_UNIT",
  ]);
  expect(await over(["1.200 kg"], "8 kg")).toBe("AMBIGUOUS decimalMark");
  expect(await over(["1.200 kg", "8.5 kg"], "8 kg")).toEqual(["8.5 kg"]);
});

test("a snapshot of release 0.2.0 keeps its records and its totals", async () => {
  const duly = await startDuly();
  const data = [
    { status: "paid", due: "05/04/2026", amount: "1.200", in: "EUR", shop: "a" },
    { status: "paid", due: "05/04/2026", amount: "5 JPY", in: "JPY", shop: "A" },
    { status: "paid", due: "05/04/2026", amount: "2 EUR", in: "EUR", shop: "A" },
    { status: "Paid", due: "05/04/2026", amount: "100", in: "EUR", shop: "a" },
  ];
  const where = [
    { field: "status", op: "EQ", value: "paid" },
    { field: "due", op: "LT", value: "2026-04-01" },
    { field: "due", op: "NE", value: "2026-04-05" },
  ];
  await given(duly, data);
  const { id, definition } = await snap(duly, march(10));
  const { name, collection, window } = definition;
  const summary = { ...SUM, groupBy: ["shop"], every: null };
  const stored = {
    definition: JSON.stringify({ name, collection, window, whereAll: where, summary }),
    marks: JSON.stringify([["amount", null]]),
    count: 3,
  };
  const { db } = await openStore(duly.db);
  await db.write((tx) => tx.on<any>().updateTable("snapshots").set(stored).execute());
  expect(keysOf(await frozen(duly, id))).toEqual(["0", "1", "2"]);
  expect((await duly.client.snapshot({ id, withSummary: true }))!.summary).toMatchObject({
    totals: ["8.2"],
    rows: [{ values: ["7"] }, { values: ["1.2"] }],
    warnings: [{ code: "DECIMAL_MARK_ASSUMED" }, { code: "MIXED_CURRENCIES" }],
  });
});
