import { expect, test } from "vitest";
import { schema } from "../../../src/graphql/schema.js";
import { codesOf, SAVE, schedule } from "../../server/support.js";
import { minute, ok, startDuly } from "../../support/harness.js";

async function filled() {
  const duly = await startDuly();
  for (const name of ["a", "b", "c", "d", "é"]) await duly.graphql(SAVE, schedule(name));
  ok(await duly.client.pauseSchedule({ name: "b" }));
  await duly.advance(minute(35));
  ok(await duly.client.resumeSchedule({ name: "b", mode: "LATEST" }));
  await duly.advance(minute(55));
  return duly;
}

test("node finds every kind of Node by its id, and nothing by a near miss", async () => {
  const { client } = await filled();
  ok(await client.saveRecords({ collection: "orders", records: [{ key: "a", time: minute(0) }] }));
  const window = { from: "now-1d", to: "now", timeZone: "UTC" };
  const ids = {
    Schedule: (await client.schedule({ name: "a" }))!.id,
    Event: (await client.events()).nodes[0].id,
    Group: ok(await client.saveGroup({ input: { name: "é_/?", concurrency: 1 } })).id,
    Collection: (await client.collection({ name: "orders" }))!.id,
    Filter: ok(await client.saveFilter({ input: { name: "f", collection: "orders", window } })).id,
    Snapshot: ok(await client.takeSnapshot({ filter: "f", at: "now" })).id,
  };
  const kinds = schema.getPossibleTypes(schema.getType("Node") as any).map(({ name }) => name);
  expect(Object.keys(ids).sort()).toEqual(kinds.sort());
  for (const [__typename, id] of Object.entries(ids)) {
    expect(await client.node({ id })).toMatchObject({ __typename, id });
    const prefix = id.split("_")[0];
    for (const miss of [
      `${id}!`,
      `${id}\0`,
      `${id}${"z".repeat(30)}`,
      prefix,
      `${prefix}_`,
      `${prefix}_other_1`,
      "",
    ]) {
      expect([miss, await client.node({ id: miss })]).toEqual([miss, null]);
    }
  }
});

test.each([
  "schedules(PAGE)",
  "events(PAGE)",
  "events(order: NEWEST_FIRST, PAGE)",
  `triggers(from: "${minute(0)}", to: "${minute(70)}", PAGE)`,
  'schedule(name: "a") { events(PAGE)',
  'schedule(name: "b") { triggers(PAGE)',
  'schedule(name: "b") { triggers(order: NEWEST_FIRST, PAGE)',
])("%s reads the same from either end", async (field) => {
  const duly = await filled();
  const read = async (page: string) => {
    const selection =
      "{ edges { cursor } pageInfo { hasNextPage hasPreviousPage startCursor endCursor } }";
    let list = await duly.graphql(
      `{ ${field.replace("PAGE", page)} ${selection} ${field.includes("{") ? "}" : ""} }`,
    );
    while (!list.edges) list = Object.values(list)[0];
    return { cursors: list.edges.map(({ cursor }) => cursor), ...list.pageInfo };
  };
  const all = await read("first: 100");
  expect(all.cursors.length).toBeGreaterThan(4);
  expect(all).toMatchObject({ hasPreviousPage: false, startCursor: all.cursors[0] });

  let page = await read("last: 3");
  expect(page.hasNextPage).toBe(false);
  const cursors = page.cursors;
  while (page.hasPreviousPage) {
    page = await read(`last: 3, before: "${page.startCursor}"`);
    expect(page.hasNextPage).toBe(true);
    cursors.unshift(...page.cursors);
  }
  expect(cursors).toEqual(all.cursors);
  expect(await read(`after: "${all.startCursor}"`)).toMatchObject({ hasPreviousPage: true });
});

test("paging in both directions at once, or past the limit, is refused", async () => {
  const duly = await startDuly();
  for (const page of [
    "first: 1, last: 1",
    'last: 1, after: "x"',
    "last: 1001",
    "last: -1",
    'before: "x"',
  ]) {
    expect(codesOf(await duly.post(`{ schedules(${page}) { nodes { id } } }`))).toEqual([
      "BAD_PAGING",
    ]);
  }
});

test("the client's iterators refuse to start from the end", async () => {
  const { client } = await filled();
  await expect(client.iterate.schedules({ last: 2 } as any).next()).rejects.toMatchObject({
    code: "BAD_PAGING",
  });
});
