import { expect, test } from "vitest";
import { ok, startDuly } from "../../support/harness.js";
import {
  SUM,
  amounts,
  asFirstRelease,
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

const over = (value: unknown, field = "amount") => ({ field, op: "GT", value });
const codesOf = ({ warnings }) => warnings.map(({ code }) => code);

async function start(records: object[], filter: object = { where: [over(100)] }) {
  const duly = await startDuly();
  await save(duly, records);
  await saveFilter(duly, filter);
  return duly;
}

test("text with two readings is settled by decimalMark, or by the field's other values", async () => {
  const duly = await startDuly();
  const cases = [
    [["1,120.00", "120,50", "$220.00", "(145.00)"], null, "1460.5", []],
    [["1.200", "12,50"], null, "1200", ["DECIMAL_MARK_ASSUMED"]],
    [["1,200", "12.50", "1.200"], null, "1200", []],
    [["1.200", "12.50"], "COMMA", "1200", []],
    [["1,200", "950"], "POINT", "2150", []],
  ] as const;
  for (const [index, [values, decimalMark, sum, codes]] of cases.entries()) {
    await save(duly, amounts(...values), `c${index}`);
    await saveFilter(duly, { collection: `c${index}`, where: [over(100)], decimalMark });
    const result = await run(duly, { withSummary: true, of: SUM });
    expect([result.summary.totals, codesOf(result)], values.join(" ")).toEqual([[sum], codes]);
  }
});

test("what nothing settles holds the run, the snapshot and the sum, where it matters", async () => {
  const duly = await start(amounts("1,200", "950"));
  const held = { reason: "AMBIGUOUS", field: "decimalMark", choices: ["POINT", "COMMA"] };
  expect(await run(duly)).toMatchObject({ ...held, message: expect.stringContaining('"1,200"') });
  expect(await duly.client.takeSnapshot({ filter: "week", at: march(10) })).toMatchObject(held);
  expect(await run(duly, { at: march(25) })).toMatchObject({ count: 0 });

  await saveFilter(duly, { where: [over(100), { field: "amount", op: "EQ", value: "950" }] });
  expect(await run(duly)).toMatchObject({ count: 1 });
  await saveFilter(duly);
  expect(await summaryOf(duly, SUM)).toMatchObject(held);
  for (const values of [["1.200 €"], ["1.200"], ["1.200", "1,5", "1.5"]]) {
    await save(duly, amounts(...values));
    expect(await summaryOf(duly, SUM), values.join(" ")).toMatchObject(held);
  }
});

test("values outside the window settle a field, until they are replaced or deleted", async () => {
  const old = (amount: string) => [{ key: "old", time: "2020-01-01", data: { amount } }];
  const duly = await start([...amounts("1,200"), ...old("9.99")]);
  const { id } = await snap(duly, march(10));
  expect(await run(duly)).toMatchObject({ count: 1 });
  await save(duly, old("9,99"));
  expect(await run(duly)).toMatchObject({ count: 0 });
  ok(await duly.client.deleteRecords({ collection: "orders", keys: ["old"] }));
  expect(await run(duly)).toMatchObject({ reason: "AMBIGUOUS" });

  const snapshot = await duly.client.snapshot({ id, withSummary: true, of: SUM });
  expect(snapshot).toMatchObject({ count: 1, summary: { totals: ["1200"] } });
  expect(keysOf(await frozen(duly, id))).toEqual(["0"]);
});

test("a collection of release 0.1.0 is read as any other, and its snapshot as it was", async () => {
  const duly = await start(amounts("950", "1.200", "120,50", "$220"), {
    where: [{ field: "amount", op: "IN", value: [950, 1.2] }],
  });
  const { id } = await snap(duly, march(10));
  const store = await openStore(duly.db);
  await asFirstRelease(store);
  await store.db.write((tx) => tx.on<any>().updateTable("snapshots").set({ count: 2 }).execute());
  await saveFilter(duly, { where: [over(100)] });
  expect(await run(duly)).toMatchObject({ count: 4 });
  expect(keysOf(await frozen(duly, id))).toEqual(["0", "1"]);

  await asFirstRelease(store);
  await save(duly, [{ key: "later", time: march(9), data: { note: "x" } }]);
  expect((await store.collections())[0].fields_revision).toBe(2);
  expect(await duly.client.collection({ name: "orders" })).toMatchObject({
    fields: ["amount", "note"],
  });
});

test("a value that is no number is counted in a warning, unless it is empty", async () => {
  const between = [over(0), { field: "amount", op: "LT", value: 9 }];
  const duly = await start(amounts("n/a", "7 kg", "", " ", null, "5"), { where: between });
  const warning = {
    code: "NOT_A_NUMBER",
    field: "where.0.field",
    message: '"amount" has 2 values that could not be read as a number, such as "n/a".',
  };
  expect(await run(duly)).toMatchObject({ count: 1, warnings: [warning] });
  expect(await snap(duly, march(10))).toMatchObject({ count: 1, warnings: [warning] });
});

test("an unknown field, and an amount given as text, warn on the filter and its run", async () => {
  const data = { "Amount (total)": "5", Amount: "5", items: [{ sku: "a" }, { sku: "b" }] };
  const duly = await start([{ key: "1", time: march(9), data }]);
  const where = [over(1, "items.1.sku"), over("100,00", "Amount"), over("2026-03-01", "Amount")];
  const filter = await saveFilter(duly, {
    where,
    whereAny: [over(1, "amont")],
    summary: { measures: [{ op: "SUM", field: "amont" }] },
  });
  const choices = ["Amount"];
  const unknown = { code: "UNKNOWN_FIELD", field: "whereAny.0.field", choices };
  const asText = { code: "COMPARED_AS_TEXT", field: "where.1.value", choices: ["100"] };
  const measured = { ...unknown, field: "summary.measures.0.field" };
  expect(filter.warnings).toMatchObject([unknown, asText, measured]);
  expect(await run(duly, { withSummary: true })).toMatchObject({
    warnings: [unknown, asText],
    summary: { warnings: [measured] },
  });
});

test("fields follow the records, up to a limit past which none is called unknown", async () => {
  const duly = await start([{ key: "1", time: march(9), data: { b: { c: [1] }, a: 1 } }]);
  const fields = async () => (await duly.client.collection({ name: "orders" }))!.fields;
  expect(await fields()).toEqual(["b", "b.c", "b.c.0", "a"]);
  await save(duly, [{ key: "1", time: march(9), data: { a: 1 } }]);
  expect(await fields()).toEqual(["a"]);

  const wide = Object.fromEntries(Array.from({ length: 1100 }, (_, n) => [`f${n}`, "1,200"]));
  await save(duly, [{ key: "2", time: march(9), data: wide }]);
  expect(await fields()).toHaveLength(1000);
  expect(await saveFilter(duly, { where: [over(1, "f1099")] })).toMatchObject({ warnings: [] });
  expect(await run(duly)).toMatchObject({ reason: "AMBIGUOUS" });
});

test("a record must meet all of where and one of whereAny, and the definition saves again", async () => {
  const duly = await start(amounts(-50, 5, 500, 5000));
  const saved = await saveFilter(duly, {
    where: [{ field: "amount", op: "LT", value: 1000 }],
    whereAny: [over(100), { field: "amount", op: "LT", value: 0 }],
    decimalMark: "COMMA",
    summary: { ...SUM, every: "DAY" },
  });
  expect(saved.inWords).toMatch(
    /than 1000 and \(amount is more than 100 or amount is less than 0\)$/,
  );
  expect(keysOf((await run(duly)).records.nodes)).toEqual(["0", "2"]);
  await duly.advance(march(1));
  expect(await saveFilter(duly, saved.definition)).toEqual(saved);
  const input = { ...saved.definition, whereAny: [over(null)] };
  expect(await duly.client.saveFilter({ input })).toMatchObject({ field: "whereAny.0.value" });
});

test("a file gives the same total however its separators and amounts are saved", async () => {
  const duly = await startDuly();
  for (const [separator, ...cells] of [
    [",", "1250.5", "-41.37", "25000"],
    [",", '"1,250.50"', "(41.37)", '"25,000"'],
    [";", "1.250,50 €", "41,37-", "25.000"],
    ["\t", "CHF 1'250.50", "- CHF 41.37", "25'000"],
  ]) {
    const rows = cells.map((cell, id) => [id, "2026-03-09", cell].join(separator));
    const text = [["id", "date", "amount"].join(separator), ...rows].join("\r\n");
    ok(
      await duly.client.importFile({
        collection: "orders",
        base64: Buffer.from(text).toString("base64"),
      }),
    );
    await saveFilter(duly);
    expect((await summaryOf(duly, SUM)).totals, text).toEqual(["26209.13"]);
  }
});
