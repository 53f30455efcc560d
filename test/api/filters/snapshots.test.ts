import { expect, test } from "vitest";
import { ok, startDuly } from "../../support/harness.js";
import {
  LAST_7_DAYS,
  diff,
  frozen,
  inRun,
  inSnapshot,
  keysOf,
  live,
  march,
  openStore,
  save,
  saveFilter,
  snap,
} from "./support.js";

const A = { key: "A", time: march(4), data: { total: 1 } };
const B = { key: "B", time: march(6), data: { total: 2 } };
const C = { key: "C", time: march(11), data: { total: 3 } };

async function start() {
  const duly = await startDuly({ clock: march(10) });
  await save(duly, [A, B, C]);
  await saveFilter(duly);
  return duly;
}

test("the live result moves and the snapshot never does", async () => {
  let duly = await start();
  const { id } = await snap(duly, "now");
  duly = await duly.restart({ clock: march(12) });
  expect(await live(duly, "now")).toEqual([B, C]);
  expect(await frozen(duly, id)).toEqual([A, B]);

  await save(duly, [
    { ...B, data: { total: 20 } },
    { key: "late", time: march(5) },
  ]);
  ok(await duly.client.deleteRecords({ collection: "orders", keys: ["A"] }));
  await saveFilter(duly, {
    window: { ...LAST_7_DAYS, last: 30 },
    where: [{ field: "total", op: "GT", value: 10 }],
  });
  await (await openStore(duly.db)).sweep();
  duly = await duly.restart();

  expect(await live(duly, "now")).toEqual([{ ...B, data: { total: 20 } }]);
  expect(await frozen(duly, id)).toEqual([A, B]);
  const { snapshot } = await duly.graphql(`{ snapshot(id: "${id}") {
    count takenAt window { anchor from to timeZone }
    definition { window { last } where { field } } filter { definition { window { last } } } } }`);
  expect(snapshot).toEqual({
    count: 2,
    takenAt: march(10),
    window: {
      anchor: march(10),
      from: "2026-03-04T00:00:00.000Z",
      to: "2026-03-11T00:00:00.000Z",
      timeZone: "UTC",
    },
    definition: { window: { last: 7 }, where: [] },
    filter: { definition: { window: { last: 30 } } },
  });
});

test("a run or a snapshot without a clear anchor or filter is held", async () => {
  const { client, graphql } = await start();
  expect(await client.runFilter({ name: "week" })).toMatchObject({
    reason: "MISSING",
    field: "at",
  });
  expect(await client.takeSnapshot({ filter: "week" })).toMatchObject({
    reason: "MISSING",
    field: "at",
  });
  expect(await client.runFilter({ name: "week", at: "2026-03-10" })).toMatchObject({
    reason: "INVALID",
    field: "at",
  });
  expect(await client.runFilter({ name: "nope", at: "now" })).toMatchObject({
    reason: "NOT_FOUND",
    field: "name",
  });
  expect(await client.takeSnapshot({ filter: "nope", at: "now" })).toMatchObject({
    reason: "NOT_FOUND",
    field: "filter",
  });
  const { filter } = await graphql(`
    {
      filter(name: "week") {
        snapshots {
          nodes {
            id
          }
        }
      }
    }
  `);
  expect(filter.snapshots.nodes).toEqual([]);
});

test("a diff tells what entered, left and changed", async () => {
  const duly = await start();
  const first = await snap(duly, march(10));
  const edited = { ...B, time: "2026-03-07" };
  await save(duly, [edited]);
  const second = await snap(duly, march(12));

  const forwards = { entered: [C], left: [A], changed: [{ before: B, after: edited }] };
  expect(await diff(duly, inSnapshot(second.id), first.id)).toEqual(forwards);
  expect(await diff(duly, inRun(march(12)), first.id)).toEqual(forwards);
  expect(await diff(duly, inSnapshot(first.id), second.id)).toEqual({
    entered: [A],
    left: [C],
    changed: [{ before: edited, after: B }],
  });

  await save(duly, [B]);
  expect(await diff(duly, inRun(march(10)), first.id)).toEqual({
    entered: [],
    left: [],
    changed: [],
  });
});

test("a diff needs a snapshot of the same collection", async () => {
  const duly = await start();
  await save(duly, [A], "refunds");
  await saveFilter(duly, { name: "other", collection: "refunds" });
  const other = await snap(duly, "now", "other");
  const held = "{ ... on Held { reason field } }";
  const { runFilter } = await duly.graphql(`{ runFilter(name: "week", at: "now") { ... on LiveRun {
    across: diff(since: "${other.id}") ${held} unknown: diff(since: "nope") ${held} } } }`);
  expect(runFilter).toEqual({
    across: { reason: "CONFLICT", field: "since" },
    unknown: { reason: "NOT_FOUND", field: "since" },
  });
});

test("snapshots are in the order taken, whatever their anchors, on a clock that stands still", async () => {
  const duly = await start();
  const ids: string[] = [];
  for (const day of [12, 8, 10]) ids.push((await snap(duly, march(day))).id);
  const page = async (after = null) => {
    const { filter } = await duly.graphql(
      `query ($after: String) { filter(name: "week") { snapshots(first: 2, after: $after) {
        nodes { id previous { id } } pageInfo { endCursor } } } }`,
      { after },
    );
    return filter.snapshots;
  };
  const newest = await page();
  expect(newest.nodes).toEqual([
    { id: ids[2], previous: { id: ids[1] } },
    { id: ids[1], previous: { id: ids[0] } },
  ]);
  expect((await page(newest.pageInfo.endCursor)).nodes).toEqual([{ id: ids[0], previous: null }]);

  expect(await duly.client.deleteSnapshot({ id: ids[1] })).toMatchObject({ id: ids[1] });
  expect((await page()).nodes[0]).toEqual({ id: ids[2], previous: { id: ids[0] } });
  expect(await duly.client.deleteSnapshot({ id: ids[1] })).toMatchObject({ reason: "NOT_FOUND" });
});

test("dataChangedAt tells a quiet feed from one that stopped", async () => {
  let duly = await start();
  duly = await duly.restart({ clock: march(11) });
  expect((await snap(duly, "now")).dataChangedAt).toBe(march(10));
  await save(duly, [A, B, C]);
  expect((await snap(duly, "now")).dataChangedAt).toBe(march(11));
  expect(await duly.graphql(`{ collection(name: "orders") { changedAt writtenAt } }`)).toEqual({
    collection: { changedAt: march(10), writtenAt: march(11) },
  });
});

test("what is still needed cannot be deleted", async () => {
  const duly = await start();
  const { client } = duly;
  const conflict = { reason: "CONFLICT", field: "name" };
  const { id } = await snap(duly, "now");
  const orders = ok(await client.collection({ name: "orders" }));
  expect(await client.deleteFilter({ name: "week" })).toMatchObject(conflict);
  expect(await client.deleteCollection({ name: "orders" })).toMatchObject({
    ...conflict,
    message: expect.stringContaining('"week"'),
  });

  await save(duly, [], "refunds");
  const filter = await saveFilter(duly, { collection: "refunds" });
  expect(await client.deleteCollection({ name: "orders" })).toMatchObject({
    ...conflict,
    message: expect.stringContaining(id),
  });
  expect(keysOf(await frozen(duly, id))).toEqual(["A", "B"]);

  ok(await client.deleteSnapshot({ id }));
  expect(await client.deleteCollection({ name: "orders" })).toMatchObject({ id: orders.id });
  expect(await client.deleteFilter({ name: "week" })).toMatchObject({ id: filter.id });
  expect(await client.collection({ name: "orders" })).toBeNull();
  expect(await client.deleteFilter({ name: "week" })).toMatchObject({ reason: "NOT_FOUND" });
  expect(await client.deleteCollection({ name: "orders" })).toMatchObject({ reason: "NOT_FOUND" });

  expect(await save(duly, [A])).toMatchObject({ added: 1 });
  expect(await client.collection({ name: "orders" })).toMatchObject({
    count: 1,
    id: expect.not.stringMatching(orders.id),
  });
});
