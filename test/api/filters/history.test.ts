import fc from "fast-check";
import { expect, test } from "vitest";
import { minute, ok, startDuly } from "../../support/harness.js";
import {
  SUM,
  amounts,
  frozen,
  march,
  openStore,
  run,
  save,
  saveFilter,
  snap,
  stored,
  summaryOf,
} from "./support.js";

async function start() {
  const duly = await startDuly();
  await save(duly, amounts(1));
  await saveFilter(duly);
  const store = await openStore(duly.db);
  return {
    duly,
    store,
    keep: (keepHistory?: string | null) =>
      duly.client.saveCollection({ name: "orders", keepHistory }),
    async goTo(minutes: number) {
      await duly.advance(minute(minutes));
      store.clock.set(Date.parse(minute(minutes)));
    },
  };
}

const OUT_OF_REACH = { reason: "OUT_OF_RANGE", field: "dataAt" };

test("dataAt reaches from the moment history was set, for as long as it is kept", async () => {
  const { duly, store, keep, goTo } = await start();
  const at = (minutes: number) =>
    run(duly, { dataAt: minute(minutes), withSummary: true, of: SUM });
  expect(await at(0)).toMatchObject({
    ...OUT_OF_REACH,
    message: expect.stringContaining("keepHistory"),
  });
  await goTo(10);
  expect(await keep("1h")).toMatchObject({ keepHistory: "1h", count: 1 });
  await goTo(20);
  await save(duly, amounts(2));
  await store.sweep();
  expect(await at(9)).toMatchObject(OUT_OF_REACH);
  expect(await at(21)).toMatchObject(OUT_OF_REACH);
  expect((await at(19)).summary.totals).toEqual(["1"]);
  expect((await at(20)).summary.totals).toEqual(["2"]);

  await goTo(79);
  await store.sweep();
  expect(await at(18)).toMatchObject(OUT_OF_REACH);
  expect((await at(19)).summary.totals).toEqual(["1"]);
  await goTo(80);
  await store.sweep();
  expect(await store.versions()).toHaveLength(1);
  await keep("30d");
  expect(await at(19)).toMatchObject(OUT_OF_REACH);
});

test("a snapshot of an earlier moment outlasts the history", async () => {
  const { duly, store, keep, goTo } = await start();
  await keep("1h");
  await goTo(5);
  await save(duly, amounts(2));
  await save(duly, amounts(3));
  const old = ok(
    await duly.client.takeSnapshot({ filter: "week", at: march(10), dataAt: minute(1) }),
  );
  expect(old).toMatchObject({ dataAt: minute(1), takenAt: minute(5), dataChangedAt: minute(0) });
  expect(await snap(duly, march(10))).toMatchObject({ dataAt: minute(5) });
  expect(await keep()).toMatchObject({ keepHistory: "1h" });
  expect(await keep(null)).toMatchObject({ keepHistory: null });
  await store.sweep();
  expect(await store.versions()).toHaveLength(2);
  expect(await frozen(duly, old.id)).toEqual(amounts(1));
});

test("numbers are read as they were then", async () => {
  const { duly, keep, goTo } = await start();
  await keep("1h");
  await save(duly, amounts("1,200", "0.5"));
  await goTo(5);
  await save(duly, amounts("1,200", "0,5"));
  expect((await summaryOf(duly, SUM)).totals).toEqual(["1.7"]);
  expect((await summaryOf(duly, SUM, { dataAt: minute(1) })).totals).toEqual(["1200.5"]);
});

test("saveCollection creates a collection, and holds what is no length of time", async () => {
  const { duly, keep } = await start();
  const created = await duly.client.saveCollection({ name: "new", keepHistory: "7d" });
  expect(created).toMatchObject({ count: 0, fields: [], keepHistory: "7d" });
  for (const wrong of ["", "0s", "3 months"])
    expect(await keep(wrong)).toMatchObject({ field: "keepHistory" });
  expect(await duly.client.saveCollection({ name: " " })).toMatchObject({ field: "name" });
});

test("a read with dataAt equals a copy made at that instant", async () => {
  const { duly, store, keep, goTo } = await start();
  await keep("30m");
  const key = fc.constantFrom("0", "1", "2", "3");
  const step = fc.record({ key, amount: fc.option(fc.nat(3), { freq: 3 }), sweeps: fc.boolean() });
  const copies: object[] = [];
  for (const [index, { key, amount, sweeps }] of fc
    .sample(step, { seed: 16, numRuns: 50 })
    .entries()) {
    await goTo(index);
    if (amount === null) ok(await duly.client.deleteRecords({ collection: "orders", keys: [key] }));
    else await save(duly, [{ key, time: march(9), data: { amount } }]);
    copies.push(await stored(duly));
    if (sweeps) await store.sweep();
  }
  for (const [index, copy] of copies.entries()) {
    const result = await run(duly, { dataAt: minute(index) });
    if (index < 19) expect(result).toMatchObject(OUT_OF_REACH);
    else expect(result.records.nodes).toEqual(copy);
  }
});

test("history does not expire by a clock that is not trusted", async () => {
  const { duly, keep } = await start();
  await keep("1h");
  await save(duly, amounts(2));
  let isTrusted = false;
  const store = await openStore(duly.db, {}, async () => isTrusted);
  store.clock.set(Date.parse(march(1)));
  await store.sweep();
  expect(await store.versions()).toHaveLength(2);
  isTrusted = true;
  await store.sweep();
  expect(await store.versions()).toHaveLength(1);
});
