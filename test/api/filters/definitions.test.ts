import { expect, test } from "vitest";
import { START, minute, ok, startDuly } from "../../support/harness.js";
import { job } from "../../support/schedules.js";
import { LAST_7_DAYS, keysOf, live, march, save, saveFilter } from "./support.js";

test("a definition can be read and saved again, which changes nothing", async () => {
  let duly = await startDuly();
  await save(duly, []);
  const where = [
    { field: "status", op: "IN", value: ["paid", 2] },
    { field: "coupon", op: "EXISTS" },
    { field: "note", op: "NE", value: null },
  ];
  const saved = await saveFilter(duly, { where });
  expect(saved.inWords).toBe(
    'orders: The last 7 days, including today (UTC), where status is one of ["paid",2] and coupon is present and note is not null',
  );
  const { filter } =
    await duly.graphql(`{ filter(name: "week") { definition { name collection where { field op value }
    window { last unit includeCurrent from to timeZone weekStart fiscalYearStartMonth } } } }`);

  duly = await duly.restart({ clock: minute(5) });
  expect(await saveFilter(duly, filter.definition)).toMatchObject({ id: saved.id, savedAt: START });
  expect(await saveFilter(duly)).toMatchObject({ id: saved.id, savedAt: minute(5) });
});

test("an unclear filter is held, and not stored", async () => {
  const duly = await startDuly();
  await save(duly, []);
  const where = (op: string, value?: unknown, field = "total") => ({
    where: [{ field, op, value }],
  });
  for (const [change, reason, field] of [
    [{ name: " " }, "MISSING", "name"],
    [{ name: "n".repeat(201) }, "OUT_OF_RANGE", "name"],
    [{ name: "a\0b" }, "INVALID", "name"],
    [{ collection: "order" }, "NOT_FOUND", "collection"],
    [{ window: { ...LAST_7_DAYS, timeZone: null } }, "MISSING", "window.timeZone"],
    [{ window: { ...LAST_7_DAYS, includeCurrent: null } }, "MISSING", "window.includeCurrent"],
    [where("EQ", 1, ""), "MISSING", "where.0.field"],
    [where("EQ"), "MISSING", "where.0.value"],
    [where("EQ", [1]), "INVALID", "where.0.value"],
    [where("IN", "paid"), "INVALID", "where.0.value"],
    [where("LT", true), "INVALID", "where.0.value"],
    [where("CONTAINS", {}), "INVALID", "where.0.value"],
    [where("EXISTS", "false"), "INVALID", "where.0.value"],
    [where("EQ", "x".repeat(300_000)), "OUT_OF_RANGE", "where"],
    [
      { where: Array.from({ length: 101 }, () => ({ field: "a", op: "EXISTS" })) },
      "OUT_OF_RANGE",
      "where",
    ],
  ] as const) {
    const input: any = { name: "week", collection: "orders", window: LAST_7_DAYS, ...change };
    expect(await duly.client.saveFilter({ input })).toMatchObject({ reason, field });
  }
  expect((await duly.client.filters({})).nodes).toEqual([]);
});

test("conditions, by example", async () => {
  const duly = await startDuly();
  const data = {
    number: { v: 10 },
    padded: { v: "010.0" },
    nine: { v: "9" },
    empty: { v: "" },
    hex: { v: "0x0A" },
    null: { v: null },
    none: {},
    yes: { v: "TRUE" },
    street: { v: "Straße 100%" },
    tags: { v: ["Gift", "rush"] },
    nested: { a: { b: 1 } },
    dotted: { "a.b": 2, a: { b: 1 } },
  };
  await save(
    duly,
    Object.entries(data).map(([key, each]) => ({ key, time: march(9), data: each })),
  );
  for (const [field, op, value, keys] of [
    ["v", "EQ", 10, "number padded"],
    ["v", "EQ", "10", "number"],
    ["v", "EQ", 0, ""],
    ["v", "EQ", null, "null"],
    ["v", "EQ", true, "yes"],
    ["v", "GT", 9, "number padded"],
    ["v", "GTE", "9", "nine street yes"],
    ["v", "NE", 10, "empty hex nine null street tags yes"],
    ["v", "IN", [9, ""], "empty nine"],
    ["v", "CONTAINS", "STRASSE", "street"],
    ["v", "CONTAINS", "%", "street"],
    ["v", "CONTAINS", "_", ""],
    ["v", "CONTAINS", "gift", "tags"],
    ["v", "EXISTS", false, "dotted nested none"],
    ["v.1", "EQ", "rush", "tags"],
    ["v.length", "EXISTS", true, ""],
    ["constructor", "EXISTS", true, ""],
    ["a.b", "EQ", 1, "nested"],
    ["a.b", "EQ", 2, "dotted"],
  ] as const) {
    await saveFilter(duly, { where: [{ field, op, value }] });
    const found = keysOf(await live(duly, march(10))).join(" ");
    expect({ field, op, value, keys: found }).toEqual({ field, op, value, keys });
  }
});

test("a preview gives what the saved filter then does, and stores nothing", async () => {
  const { client } = await startDuly();
  const records = ["950", "1,200", "n/a"].map((amount) => ({
    key: amount,
    time: "2026-01-01",
    data: { amount },
  }));
  ok(await client.saveRecords({ collection: "orders", records }));
  const preview = (changes) =>
    client.previewFilter({ input: { ...input, ...changes }, at: "now", withSummary: true });
  const input: any = {
    name: "large",
    collection: "orders",
    window: { from: "now/d", to: "now/d", timeZone: "UTC" },
    where: [{ field: "amount", op: "GT", value: 1000 }],
    decimalMark: "POINT",
    summary: { measures: [{ op: "SUM", field: "amount" }] },
  };
  const { __typename, ...result } = ok(await preview({}));
  expect(result).toMatchObject({ count: 1, summary: { totals: ["1200"] } });
  expect(await preview({ decimalMark: null })).toMatchObject({ reason: "AMBIGUOUS" });
  expect(await preview({ collection: "other" })).toMatchObject({ field: "collection" });
  expect((await client.filters()).nodes).toEqual([]);

  ok(await client.saveFilter({ input }));
  expect(await client.runFilter({ name: "large", at: "now", withSummary: true })).toMatchObject({
    ...result,
    records: { nodes: result.records.nodes },
  });

  const report = job({ name: "report", snapshotFilter: "large", anchor: "ACTUAL" });
  ok(await client.saveSchedules({ inputs: [job(), report] }));
  expect((await client.schedules({ snapshotFilter: "large" })).nodes).toMatchObject([
    { name: "report" },
  ]);
  expect((await client.schedules({ snapshotFilter: "\0" })).totalCount).toBe(0);
});
