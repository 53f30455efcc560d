import { DefaultQueryCompiler } from "kysely";
import { expect, onTestFinished, test, vi } from "vitest";
import { startDuly } from "../../support/harness.js";
import {
  type Duly,
  LAST_7_DAYS,
  frozen,
  keysOf,
  live,
  march,
  numbered,
  save,
  saveFilter,
  snap,
} from "./support.js";

async function page(duly: Duly, after: string | null, name = "week") {
  return duly.post(
    `query ($name: String!, $after: String) { runFilter(name: $name, at: "now") { ... on LiveRun {
      records(first: 2, after: $after) { totalCount nodes { key } pageInfo { endCursor } } } } }`,
    { name, after },
  );
}

test("later pages of a live run stay in the first page's window", async () => {
  let duly = await startDuly({ clock: march(10) });
  await save(
    duly,
    [4, 5, 6, 7, 20].map((day) => ({ key: `d${day}`, time: march(day) })),
  );
  await saveFilter(duly);
  const { pageInfo } = (await page(duly, null)).data.runFilter.records;
  duly = await duly.restart({ clock: march(20) });
  expect((await page(duly, pageInfo.endCursor)).data.runFilter.records).toMatchObject({
    totalCount: 4,
    nodes: [{ key: "d6" }, { key: "d7" }],
  });
  expect((await page(duly, null)).data.runFilter.records.nodes).toEqual([{ key: "d20" }]);
});

test("a cursor that is broken, or of another list, is a paging error", async () => {
  const duly = await startDuly({ clock: march(10) });
  await save(duly, numbered(3));
  await saveFilter(duly);
  await saveFilter(duly, { name: "other" });
  const cursor = (await page(duly, null)).data.runFilter.records.pageInfo.endCursor;
  const decoded = Buffer.from(cursor, "base64url").toString();
  const noZone = Buffer.from(decoded.replace("UTC", "Nowhere")).toString("base64url");
  for (const reply of [
    await page(duly, "nonsense"),
    await page(duly, noZone),
    await page(duly, cursor, "other"),
  ]) {
    expect(reply.errors[0].extensions.code).toBe("BAD_PAGING");
  }
});

test("a plain date is in a window, and in its place, by the day's start in the window's zone", async () => {
  const duly = await startDuly();
  await save(duly, [
    { key: "9th", time: "2026-03-09" },
    { key: "10th", time: "2026-03-10" },
    { key: "11th", time: "2026-03-11" },
    { key: "utc midnight", time: "2026-03-10T00:00:00Z" },
    { key: "utc noon", time: "2026-03-10T10:30:00Z" },
  ]);
  const keysIn = async (window: object) => {
    await saveFilter(duly, { window });
    return keysOf(await live(duly, "2026-03-10T09:00:00Z", 1));
  };
  const today = { ...LAST_7_DAYS, last: 1 };
  expect(await keysIn({ ...today, timeZone: "America/Los_Angeles" })).toEqual(["10th", "utc noon"]);
  expect(await keysIn({ ...today, timeZone: "Pacific/Auckland" })).toEqual([
    "10th",
    "utc midnight",
    "utc noon",
  ]);
  expect(await keysIn({ from: "now-24h", to: "now", timeZone: "America/New_York" })).toEqual([
    "utc midnight",
    "10th",
  ]);
});

test("a day that its zone skipped is listed once", async () => {
  const duly = await startDuly();
  const days = {
    d: "2011-12-29",
    c: "2011-12-30",
    e: "2011-12-30",
    a: "2011-12-31",
    f: "2011-12-31",
  };
  await save(
    duly,
    Object.entries(days).map(([key, time]) => ({ key, time })),
  );
  await saveFilter(duly, {
    window: { from: "2011-12-01", to: "2012-01-31", timeZone: "Pacific/Apia" },
  });
  expect(keysOf(await live(duly, "now", 1))).toEqual(Object.keys(days));
});

test("a window of many slices is read and counted whole, among other revisions' versions", async () => {
  const duly = await startDuly();
  const first = numbered(7000);
  const second = numbered(7000, (n) => ({ n, edited: true }));
  await save(duly, first);
  await saveFilter(duly);
  const { id } = await snap(duly, march(10));
  await save(duly, second);
  expect(await frozen(duly, id)).toEqual(first);
  expect(await live(duly, march(10), 999)).toEqual(second);
  await saveFilter(duly, { where: [{ field: "n", op: "IN", value: [0, 3333, 6999] }] });
  expect(await live(duly, march(10), 2)).toEqual([second[0], second[3333], second[6999]]);
});

test("nested lists make no query for each row", async () => {
  const duly = await startDuly();
  const compiled = vi.spyOn(DefaultQueryCompiler.prototype, "compileQuery");
  onTestFinished(() => compiled.mockRestore());
  const queriesWith = async (from: number, to: number) => {
    for (let index = from; index < to; index++) {
      const name = `n${String(index).padStart(2, "0")}`;
      await save(duly, [{ key: name, time: march(9) }], name);
      await saveFilter(duly, { name, collection: name });
      await snap(duly, march(10), name);
      await snap(duly, march(10), name);
    }
    compiled.mockClear();
    const { collections } = await duly.graphql(
      "{ collections { nodes { name records { totalCount nodes { key } } } } }",
    );
    const { filters } = await duly.graphql(`{ filters { nodes { name snapshots { nodes {
      previous { id } filter { name } records { nodes { key } } } } } } }`);
    expect([collections.nodes.length, filters.nodes.length]).toEqual([to, to]);
    for (const { name, records } of collections.nodes)
      expect(records.nodes).toEqual([{ key: name }]);
    for (const { name, snapshots } of filters.nodes) {
      const own = { filter: { name }, records: { nodes: [{ key: name }] } };
      expect(snapshots.nodes).toMatchObject([own, own]);
    }
    return compiled.mock.calls.length;
  };
  const few = await queriesWith(0, 2);
  expect(few).toBeGreaterThan(0);
  // Not equal: on PostgreSQL, replies that arrive apart split a batch in two.
  expect(await queriesWith(2, 12)).toBeLessThan(few + 10);
});

test("collections and filters are paged by name", async () => {
  const duly = await startDuly();
  for (const name of ["b", "é", "Z"]) {
    await save(duly, [], name);
    await saveFilter(duly, { name, collection: name });
  }
  for (const list of [duly.client.collections, duly.client.filters]) {
    const first = await list({ first: 2 });
    const second = await list({ first: 2, after: first.pageInfo.endCursor });
    expect([...first.nodes, ...second.nodes].map(({ name }) => name)).toEqual(["Z", "b", "é"]);
    expect([first.pageInfo.hasNextPage, second.pageInfo.hasNextPage]).toEqual([true, false]);
  }
});

test("nested pages count towards the limit of a reply", async () => {
  const duly = await startDuly();
  await save(duly, numbered(1000));
  await saveFilter(duly);
  for (let count = 0; count < 51; count++) await snap(duly, march(10));
  const { errors } = await duly.post(
    `{ filter(name: "week") { snapshots { nodes { records(first: 1000) { nodes { key } } } } } }`,
  );
  expect(errors[0].extensions.code).toBe("TOO_MANY_ROWS");
});

test("large records are read whole and in order among small ones", async () => {
  const duly = await startDuly();
  const records = numbered(60, (n) => ({ n, text: "é".repeat(n % 3 === 0 ? 1 : 3000) }));
  await save(duly, records);
  await saveFilter(duly, { where: [{ field: "n", op: "NE", value: 1 }] });
  expect(await live(duly, march(10), 25)).toEqual(records.toSpliced(1, 1));
});
