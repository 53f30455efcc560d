import { expect, test } from "vitest";
import { TRUSTED } from "../../../src/access/caller.js";
import type { Tables } from "../../../src/records/tables.js";
import { startDuly } from "../../support/harness.js";
import {
  frozen,
  live,
  march,
  numbered,
  openStore,
  save,
  saveFilter,
  snap,
  stalledImport,
  stored,
  LONG_IMPORT,
  STEP,
} from "./support.js";

const original = numbered(100);
const replacement = numbered(LONG_IMPORT, (n) => ({ n, replaced: true }));
const extra = { key: "extra", time: march(9), data: {} };

async function start() {
  const duly = await startDuly();
  await save(duly, original);
  await saveFilter(duly);
  return duly;
}

function expireLeases(store: Awaited<ReturnType<typeof openStore>>) {
  return store.db.write((tx) =>
    tx
      .on<Tables>()
      .updateTable("collections")
      .set({ writer_until: 0 })
      .where("writer", "is not", null)
      .execute(),
  );
}

test("saves at the same moment all succeed, from two connections to a new collection", async () => {
  const duly = await startDuly();
  const store = await openStore(duly.db);
  const records = numbered(5060);
  const batches = [
    records.slice(60, 2560),
    records.slice(2560),
    ...records.slice(0, 60).map((record) => [record]),
  ];
  const results = await Promise.all(
    batches.map((batch, index) =>
      index % 2 === 0 ? save(duly, batch) : store.records.saveRecords(TRUSTED, "orders", batch),
    ),
  );
  expect(results).toMatchObject(batches.map(({ length }) => ({ added: length })));
  expect(await stored(duly)).toEqual(records);
});

test("nothing of an import shows until it ends, and a save waits behind it", async () => {
  const duly = await start();
  const store = await openStore(duly.db);
  const imports = [
    await stalledImport(store, replacement),
    await stalledImport(store, replacement, "new"),
  ];
  expect((await store.versions()).length).toBeGreaterThan(4 * STEP);
  expect((await duly.client.collections({})).nodes).toMatchObject([{ name: "orders", count: 100 }]);
  expect(await live(duly, march(10))).toEqual(original);
  const { id } = await snap(duly, march(10));

  const waiting = save(duly, [extra]);
  expect(await imports[0].finish()).toMatchObject({ added: LONG_IMPORT - 100, changed: 100 });
  expect(await imports[1].finish()).toMatchObject({ added: LONG_IMPORT });
  expect(await waiting).toMatchObject({ added: 1 });
  expect(await live(duly, march(10))).toEqual([...replacement, extra]);
  expect(await frozen(duly, id)).toEqual(original);
});

test("behind a long import a writer is BUSY, and a slow file keeps its lease", async () => {
  const duly = await start();
  const importing = await stalledImport(await openStore(duly.db, { lease: 1500 }), replacement);
  const { records } = await openStore(duly.db, { patience: 2000 });
  const [saved, deleted] = await Promise.all([
    records.saveRecords(TRUSTED, "orders", [extra]),
    records.deleteCollection(TRUSTED, "orders"),
  ]);
  expect(saved).toMatchObject({ reason: "BUSY", field: "collection" });
  expect(deleted).toMatchObject({ reason: "BUSY", field: "name" });
  expect(await importing.finish()).toMatchObject({ changed: 100 });
});

test("the next writer undoes an import whose process went away", async () => {
  const duly = await start();
  const dying = await openStore(duly.db, { lease: 1000 });
  const importing = await stalledImport(dying, replacement);
  await dying.close();
  expect(await save(duly, [extra])).toMatchObject({ added: 1 });
  expect(await stored(duly)).toEqual([...original, extra]);
  expect(await (await openStore(duly.db)).versions()).toHaveLength(101);
  await expect(importing.finish()).rejects.toThrow("database");
});

test("an import that was taken for dead does no harm when it wakes", async () => {
  const duly = await start();
  const store = await openStore(duly.db, { lease: 600_000 });
  const importing = await stalledImport(store, replacement);
  await expireLeases(store);
  await save(duly, [extra]);
  expect(await importing.finish()).toMatchObject({ reason: "BUSY" });
  expect(await stored(duly)).toEqual([...original, extra]);
  expect(await store.versions()).toHaveLength(101);
});

test("the sweeper clears an abandoned import that no writer follows", async () => {
  const duly = await startDuly();
  const store = await openStore(duly.db, { lease: 600_000 });
  await stalledImport(store, replacement);
  await store.sweep();
  expect(await store.versions()).toHaveLength(2 * STEP);
  await expireLeases(store);
  await store.sweep();
  expect([await store.versions(), await store.collections()]).toEqual([[], []]);
});

test("a file that fails to read changes nothing, and blocks nobody", async () => {
  const duly = await start();
  const store = await openStore(duly.db, { lease: 600_000 });
  const before = await store.versions();
  async function* failing() {
    yield replacement.map(({ key }, line) => ({ key, time: 0, dateOnly: false, data: "{}", line }));
    throw new Error("The disk is gone");
  }
  await expect(store.records.importRecords(TRUSTED, "orders", failing())).rejects.toThrow(
    "The disk is gone",
  );
  expect(await store.versions()).toEqual(before);
  expect(await save(duly, [extra])).toMatchObject({ added: 1 });
});

test("an import that replaces deletes the records that it lacks", async () => {
  const duly = await startDuly();
  const all = numbered(4100);
  await save(duly, all);
  const kept = [all[0], { ...all[2500], data: { changed: true } }, extra];
  async function* slices() {
    yield kept.map(({ key, time, data }, line) => ({
      key,
      time: Date.parse(time),
      dateOnly: false,
      data: JSON.stringify(data),
      line,
    }));
  }
  const { records } = await openStore(duly.db);
  const changes = await records.importRecords(TRUSTED, "orders", slices(), {
    replaces: () => true,
  });
  expect(changes).toEqual({ added: 1, changed: 1, unchanged: 1, deleted: 4098 });
  expect(await stored(duly)).toEqual(kept);
});
