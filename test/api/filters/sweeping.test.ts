import { expect, test, vi } from "vitest";
import { TRUSTED } from "../../../src/access/caller.js";
import { ok, startDuly } from "../../support/harness.js";
import {
  frozen,
  keysOf,
  march,
  numbered,
  openStore,
  save,
  saveFilter,
  snap,
  stored,
} from "./support.js";

const edition = (name: string, count = 2500) => numbered(count, () => ({ edition: name }));

async function start(timing = {}) {
  const duly = await startDuly();
  await save(duly, edition("first"));
  await saveFilter(duly);
  const store = await openStore(duly.db, timing);
  const editions = async () => [
    ...new Set((await store.versions()).map(({ data }) => JSON.parse(data).edition)),
  ];
  return { duly, store, editions };
}

async function streamOf(store: Awaited<ReturnType<typeof openStore>>) {
  const stream: any = await store.filters.streamRecords(TRUSTED, { collection: "orders" });
  return async () => {
    const records: unknown[] = [];
    for await (const slice of stream.slices()) records.push(...slice);
    return records;
  };
}

test("a version is removed once no snapshot can see it", async () => {
  const { duly, store, editions } = await start();
  const { id } = await snap(duly, march(10));
  await save(duly, edition("second"));
  await save(duly, edition("third"));
  await store.records.tick();
  expect(await editions()).toEqual(["first", "second", "third"]);

  await store.sweep();
  expect(await editions()).toEqual(["first", "third"]);
  expect(await frozen(duly, id)).toEqual(edition("first"));

  ok(await duly.client.deleteSnapshot({ id }));
  await store.sweep();
  expect(await editions()).toEqual(["third"]);
  expect(await stored(duly)).toEqual(edition("third"));
});

test("a deleted collection's records are removed, and not its successor's", async () => {
  const { duly, store } = await start();
  ok(await duly.client.deleteFilter({ name: "week" }));
  ok(await duly.client.deleteCollection({ name: "orders" }));
  await save(duly, edition("new", 1));
  await store.sweep();
  expect(await store.versions()).toHaveLength(1);
  expect(await store.collections()).toMatchObject([{ name: "orders", count: 1 }]);
});

test("a started service sweeps by itself", async () => {
  const { store, editions } = await start({ grace: 40 });
  store.records.start();
  await store.records.saveRecords(TRUSTED, "orders", edition("second"));
  await expect.poll(editions, { timeout: 20_000 }).toEqual(["second"]);
});

test("a read sees one revision, and fails sooner than come out incomplete", async () => {
  const { duly, store } = await start();
  const read = await streamOf(store);
  await save(duly, edition("second"));
  expect(await read()).toEqual(edition("first"));
  await store.sweep();
  await expect(read()).rejects.toThrow("replaced while they were being read");
});

test("a long read puts the sweep off", async () => {
  const { store } = await start({ grace: 400 });
  const stream: any = await store.filters.streamRecords(TRUSTED, { collection: "orders" });
  await store.records.saveRecords(TRUSTED, "orders", edition("second", 1));
  const sweepAt = async () => (await store.collections())[0].sweep_at!;
  const planned = await sweepAt();
  const slices = stream.slices();
  await slices.next();
  await expect.poll(sweepAt, { timeout: 20_000 }).toBeGreaterThan(planned);
  await slices.return();
});

test.each(["before", "after"])(
  "a snapshot starts again if its revision is swept %s it is counted",
  async (moment) => {
    const { duly, store } = await start();
    const { reader } = store.records;
    const count = reader.count.bind(reader);
    const overtake = () => save(duly, edition("second", 2600)).then(() => store.sweep());
    vi.spyOn(reader, "count").mockImplementationOnce(async (view) => {
      if (moment === "before") await overtake();
      const counted = await count(view);
      if (moment === "after") await overtake();
      return counted;
    });
    const snapshot: any = await store.filters.takeSnapshot(TRUSTED, "week", { at: march(10) });
    expect(await frozen(duly, snapshot.id)).toEqual(edition("second", 2600));
  },
);

test("a snapshot keeps only the versions in its window, plain dates included", async () => {
  const duly = await startDuly();
  const times = [
    "2026-03-08",
    "2026-03-09",
    "2026-03-10",
    "2026-03-08T10:59:59Z",
    "2026-03-08T11:00:00Z",
  ];
  const all = (edition: number) => times.map((time) => ({ key: time, time, data: { edition } }));
  await save(duly, all(1));
  await saveFilter(duly, {
    window: { from: "2026-03-09", to: "2026-03-09", timeZone: "Pacific/Auckland" },
  });
  const { id } = await snap(duly, "now");
  const store = await openStore(duly.db);
  const readAll = await streamOf(store);
  await save(duly, all(2));
  await store.sweep();
  const old = (await store.versions()).filter(({ died }) => died !== null);
  expect(keysOf(old)).toEqual(["2026-03-08T11:00:00Z", "2026-03-09"]);
  expect(keysOf(await frozen(duly, id))).toEqual(keysOf(old));
  await expect(readAll()).rejects.toThrow("replaced while they were being read");
});
