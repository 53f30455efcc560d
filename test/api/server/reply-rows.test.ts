import { expect, test } from "vitest";
import { text } from "node:stream/consumers";
import { codesOf, listen, SAVE, schedule } from "../../server/support.js";
import { minute, ok, startDuly } from "../../support/harness.js";

test("a reply past the row limit is one error and no data", async () => {
  const { post } = await listen();
  await post(SAVE, schedule("a", { cadence: { every: "1s" } }));
  const page = `schedule(name: "a") { triggers(to: "${minute(60)}", first: 1000) { nodes { outcome } } }`;
  const pages = (count: number) =>
    `{ ${Array.from({ length: count }, (_, n) => `a${n}: ${page}`).join(" ")} }`;

  const over = await post(pages(60));
  expect(codesOf(over)).toEqual(["TOO_MANY_ROWS"]);
  expect(over.errors[0].message).toContain("50,000");
  expect(over).not.toHaveProperty("data");
  expect((await post(pages(2))).data.a1.triggers.nodes).toHaveLength(1000);
});

const payload = { text: "x".repeat(250_000) };

/** The schedule is paused, since running 400 events would only take time. */
const FILL = `mutation {
  pauseSchedule(name: "a") { __typename }
  backfillSchedule(name: "a", from: "${minute(-400)}", to: "${minute(0)}") { __typename }
}`;

/** A server with 400 events that each have 250 KB to read, and a query for some of them. */
async function withLargeEvents() {
  const server = await listen();
  await server.post(SAVE, schedule("a", { cadence: { every: "1m" }, payload }));
  await server.post(FILL);
  const read = (count: number) => `{ events(first: ${count}) { nodes { payload } } }`;
  return { ...server, read };
}

test("a reply past 64 MiB is refused, and one within it arrives whole", async () => {
  const { post, read } = await withLargeEvents();
  const over = await post(read(400));
  expect(codesOf(over)).toEqual(["TOO_MANY_ROWS"]);
  expect(over.errors[0].message).toContain("64 MiB");
  expect(over).not.toHaveProperty("data");
  expect((await post(read(8))).data.events.nodes).toEqual(Array(8).fill({ payload }));
});

test("many fields of many rows count towards a reply's size", async () => {
  const { post } = await listen();
  await post(SAVE, schedule("a", { cadence: { every: "1s" } }));
  const fields = Array.from({ length: 90 }, (_, n) => `f${n}: outcome`).join(" ");
  const page = `triggers(to: "${minute(60)}", first: 1000) { nodes { ${fields} } }`;
  const reply = await post(`{ schedule(name: "a") { triggers(to: "${minute(60)}", first: 25) {
    nodes { schedule { ${page} } } } } }`);
  expect(reply.errors[0].message).toContain("64 MiB");
});

test("replies that are not read yet hold the server's share, until they are read or dropped", async () => {
  const { post, subscribe, read } = await withLargeEvents();
  const unread = (count: number) => subscribe(read(count), { accept: "application/json" });
  const [first, second] = [await unread(190), await unread(190)];
  expect([first.statusCode, second.statusCode]).toEqual([200, 200]);

  const busy = await post(read(40));
  expect([busy.status, codesOf(busy), busy.headers["retry-after"]]).toEqual([503, ["BUSY"], "1"]);
  expect((await post(read(1))).data.events.nodes).toEqual([{ payload }]);

  expect(JSON.parse(await text(first)).data.events.nodes).toHaveLength(190);
  second.destroy();
  // 240 fit only once both have let go.
  await expect.poll(async () => (await post(read(240))).status, { timeout: 20_000 }).toBe(200);
});

test("of large replies that are asked for at once, some are answered and the rest refused", async () => {
  const { post, read } = await withLargeEvents();
  const replies = await Promise.all([1, 2, 3, 4].map(() => post(read(200))));
  expect(new Set(replies.map(({ status }) => status))).toEqual(new Set([200, 503]));
});

test("a large result arrives whole as a server-sent event", async () => {
  const { subscribe, read } = await withLargeEvents();
  const [, data] = /^data: (.+)$/m.exec(await text(await subscribe(read(5))))!;
  expect(JSON.parse(data).data.events.nodes).toEqual(Array(5).fill({ payload }));
});

test("an iterator goes on with smaller pages", async () => {
  const duly = await startDuly();
  ok(await duly.client.saveSchedule(schedule("a", { cadence: { every: "1m" }, payload }) as any));
  await duly.graphql(FILL);
  const ids = new Set();
  for await (const { id } of duly.client.iterate.events({ first: 1000 })) ids.add(id);
  expect(ids.size).toBe(400);
});

test("a page of the record of changes is whole, though it is read in parts", async () => {
  const duly = await startDuly();
  const inputs = Array.from({ length: 120 }, (_, n) => schedule(`s${n}`).input);
  ok(await duly.client.saveSchedules({ inputs: inputs as any }));
  const { nodes, pageInfo } = await duly.client.changes({ first: 110 });
  expect(new Set(nodes.map(({ subject }) => subject)).size).toBe(110);
  expect((await duly.client.changes({ after: pageInfo.endCursor })).nodes).toHaveLength(10);
});
