import { expect, onTestFinished, test, vi } from "vitest";
import { openApp } from "../../../src/app/app.js";
import { createClient } from "../../../src/client/index.js";
import { minute, newDatabase, START, startDuly } from "../../support/harness.js";
import {
  describeTriggers,
  events,
  failing,
  job,
  ledger,
  minutesOf,
  save,
} from "../../support/schedules.js";

/** Every node of a root connection, two at a time. */
async function walk(duly, field, args, selection) {
  const nodes = [];
  for (let after = null, more = true; more;) {
    const { list } = await duly.graphql(
      `query ($after: String) { list: ${field}(${args} first: 2, after: $after) { edges { cursor node { ${selection} } } pageInfo { hasNextPage } } }`,
      { after },
    );
    nodes.push(...list.edges.map((edge) => edge.node));
    [after, more] = [list.edges.at(-1)?.cursor, list.pageInfo.hasNextPage];
  }
  return nodes;
}

test("schedules come by name in code point order, and a prefix is taken literally", async () => {
  const duly = await startDuly();
  const names = ["B", "a%", "a_", "ab", "a😀", "é"];
  await duly.client.saveSchedules({ inputs: names.toReversed().map((name) => job({ name })) });
  await duly.client.pauseSchedule({ name: "ab" });
  const listed = async (args) =>
    (await walk(duly, "schedules", args, "name")).map((node) => node.name);
  expect(await listed("")).toEqual(names);
  expect(await listed(`prefix: "a%"`)).toEqual(["a%"]);
  expect(await listed(`prefix: "a", state: ACTIVE`)).toEqual(["a%", "a_", "a😀"]);
  expect(await listed(`state: PAUSED`)).toEqual(["ab"]);
  expect((await duly.client.schedules({ prefix: "a", first: 1 })).totalCount).toBe(4);
});

test("triggers are listed across schedules, and by range and outcome", async () => {
  const duly = await startDuly();
  await save(duly, { name: "b", catchUp: "LATEST" });
  await save(duly, { name: "a", catchUp: "ASK" });
  await duly.advance(minute(30), true);
  const range = `from: "${minute(10)}", to: "${minute(50)}"`;
  const all = await walk(duly, "triggers", range, "schedule { name } scheduled outcome skipReason");
  expect(all.map((node) => node.schedule.name).join("")).toBe("aaaabbbb");
  expect(describeTriggers(all)).toEqual([
    "10 UNDECIDED",
    "20 UNDECIDED",
    "30 UNDECIDED",
    "40 UPCOMING",
    "10 SKIPPED SUPERSEDED",
    "20 REPLAYED",
    "30 ON_TIME",
    "40 UPCOMING",
  ]);
  expect(
    await walk(duly, "triggers", `${range}, outcome: REPLAYED, prefix: "b"`, "scheduled"),
  ).toEqual([{ scheduled: minute(20) }]);
  expect(
    await ledger(duly, `from: "${minute(20)}", to: "${minute(41)}", order: NEWEST_FIRST`, "b"),
  ).toEqual(["40 UPCOMING", "30 ON_TIME", "20 REPLAYED"]);
});

test("events are filtered, counted and paged in both orders", async () => {
  const duly = await startDuly({ tasks: { failing } });
  await save(duly, { name: "good" });
  await save(duly, { name: "bad", action: { task: "failing" }, maxAttempts: 2, retryDelay: "12m" });
  await duly.advance(minute(30));
  const listed = async (args) =>
    (await walk(duly, "events", args, "schedule { name } scheduled")).map(
      (node) => `${node.schedule.name} ${minutesOf(node.scheduled)}`,
    );
  const oldestFirst = ["good 10", "bad 10", "good 20", "bad 20", "good 30", "bad 30"];
  expect(await listed("")).toEqual(oldestFirst);
  expect(await listed("order: NEWEST_FIRST")).toEqual(oldestFirst.toReversed());
  expect(await listed("where: { status: [PENDING, FAILED] }")).toEqual([
    "bad 10",
    "bad 20",
    "bad 30",
  ]);
  expect(await listed(`where: { from: "${minute(20)}", to: "${minute(30)}" }`)).toEqual([
    "good 20",
    "bad 20",
  ]);
  expect(await listed(`where: { lateBy: "1m" }`)).toEqual(["bad 20"]);
  await duly.advance(minute(32));
  expect(await events(duly, { lateBy: "1m", status: ["PENDING"] })).toMatchObject([
    { scheduled: 20 },
    { scheduled: 30 },
  ]);
  const { schedules } = await duly.graphql(
    `{ schedules { nodes { events(where: { status: [PENDING] }) { totalCount } } } }`,
  );
  expect(schedules.nodes.map((node) => node.events.totalCount)).toEqual([2, 0]);
});

test.each([
  ["events(first: 1001)", "BAD_PAGING"],
  ["events(first: -1)", "BAD_PAGING"],
  [`events(after: "nonsense")`, "BAD_PAGING"],
  [`events(where: { lateBy: "soon" })`, "BAD_USER_INPUT"],
])("%s is an error with the code %s", async (field, code) => {
  const duly = await startDuly();
  expect((await duly.post(`{ ${field} { totalCount } }`)).errors).toMatchObject([
    { extensions: { code } },
  ]);
});

test("nested lists take as many queries for 30 schedules as for 3", async () => {
  const app = await openApp({ db: newDatabase(), clock: START });
  onTestFinished(() => app.close());
  const client = createClient({ url: "http://localhost/graphql", fetch: app.handler.trustedFetch });
  await client.saveSchedules({
    inputs: Array.from({ length: 30 }, (_, index) => job({ name: `job ${index}`, payload: index })),
  });
  await client.advanceClock({ to: minute(20) });
  await app.services.scheduler.close({});
  const run = vi.spyOn(app.services.db.read, "run");
  const queriesFor = async (first) => {
    run.mockClear();
    await client.request(`{ schedules(first: ${first}) { nodes {
      events { totalCount nodes { payload schedule { name } } } triggers { nodes { event { id } } } } } }`);
    return run.mock.calls.length;
  };
  const few = await queriesFor(3);
  expect(few).toBeGreaterThan(3);
  expect(await queriesFor(30)).toBe(few);
});

test("subscribers hear of their own schedule's events, and of its deletion", async () => {
  const duly = await startDuly();
  await save(duly, { name: "other" });
  await save(duly);
  const listen = async (subscribe) => {
    let onConnect;
    const connected = new Promise((resolve) => (onConnect = resolve));
    const changes = subscribe({ onConnect });
    const first = changes.next();
    await connected;
    return async () => (await first.finally(() => changes.return())).value;
  };
  const event = await listen((options) => duly.client.eventChanged({ schedule: "job" }, options));
  await duly.advance(minute(10));
  expect(await event()).toMatchObject({ schedule: { name: "job" }, scheduled: minute(10) });
  const change = await listen((options) => duly.client.scheduleChanged({ name: "job" }, options));
  await duly.client.pauseSchedule({ name: "other" });
  await duly.client.deleteSchedule({ name: "job", withHistory: true });
  expect(await change()).toMatchObject({ name: "job", schedule: null });
});
