// Attempts that a webhook or a task leaves open, to be finished from outside.
import { expect, test } from "vitest";
import { folderWith } from "../../actions/task/support.js";
import { minute, ok } from "../../support/harness.js";
import { ledger } from "../../support/schedules.js";
import { receiverAnswering, SOON, startWithLog } from "./support.js";

const LONG = { cadence: { every: "1d" }, timeout: "2h", retryDelay: "10m" };

/** A task that always defers, and the tokens that it was given. */
async function deferring(settings = {}, options = {}) {
  const tokens: string[] = [];
  const work = ({ token }, { defer }) => (tokens.push(token), defer());
  const duly = await startWithLog({ tasks: { work }, ...options });
  await duly.save("job", { task: "work" }, { ...LONG, ...settings });
  const run = async (name = "job") => {
    const { id } = ok(await duly.client.runSchedule({ name }));
    await duly.advance((await duly.client.clock()).now);
    return id;
  };
  const statuses = async (name = "job") => (await duly.eventsOf(name)).map(({ status }) => status);
  return { duly, tokens, run, statuses };
}

test("a webhook's 202 leaves its attempt open across a restart, until it is finished", async () => {
  const receiver = await receiverAnswering(202, 204);
  const first = await startWithLog({ allowHosts: ["127.0.0.1"] });
  await first.save("job", { webhook: { url: receiver.url, deferred: true } }, LONG);
  for (const _ of [1, 2]) ok(await first.client.runSchedule({ name: "job" }));
  await first.advance(minute(60));
  await first.close();

  const duly = await startWithLog({ db: first.db, clock: minute(100), allowHosts: ["127.0.0.1"] });
  const { events } = await duly.graphql("{ events { nodes { status waitingFor } } }");
  expect(events.nodes).toMatchObject([
    { status: "RUNNING", waitingFor: expect.stringContaining("2026-01-01T02:00:00") },
    { status: "PENDING" },
  ]);
  const { token } = receiver.deliveries[0].body.data;
  const finished = { status: "SUCCEEDED", output: { frames: 3 }, finishedAt: minute(100) };
  expect(await duly.client.finishAttempt({ token, output: { frames: 3 } })).toMatchObject(finished);
  expect(await duly.client.finishAttempt({ token, error: "again" })).toMatchObject(finished);
  await duly.advance(minute(300));
  expect(await duly.eventsOf("job")).toMatchObject([
    { status: "SUCCEEDED", attempts: [{ error: null, httpStatus: 202 }] },
    { status: "SUCCEEDED", attempts: [{ error: null, httpStatus: 204 }] },
  ]);
});

test("without `deferred`, a 202 is a success and the receiver gets no token", async () => {
  const receiver = await receiverAnswering(202);
  const duly = await startWithLog({ allowHosts: ["127.0.0.1"] });
  await duly.save("job", { webhook: { url: receiver.url } });
  await duly.advance(minute(10));
  expect(await duly.eventsOf("job")).toMatchObject([{ status: "SUCCEEDED" }]);
  expect(receiver.deliveries[0].body.data).not.toHaveProperty("token");
});

test.each([
  ["", "SUCCEEDED"],
  ["/fail", "FAILED"],
])("a finish at /ping/TOKEN%s may come before the 202", async (suffix, status) => {
  const duly = await startWithLog({ allowHosts: ["127.0.0.1"] });
  const receiver = await receiverAnswering(async (response, { body }) => {
    const url = `http://localhost/ping/${body.data.token}${suffix}`;
    await duly.fetch(new Request(url, { method: "POST", body: "quick" }));
    response.writeHead(202).end();
  });
  const webhook = { url: receiver.url, deferred: true };
  await duly.save("job", { webhook }, { ...LONG, maxAttempts: 1 });
  ok(await duly.client.runSchedule({ name: "job" }));
  await duly.advance(minute(600));
  expect(await duly.eventsOf("job")).toMatchObject([{ status }]);
  expect(await duly.attemptsOf("job")).toMatchObject([[{ log: "quick" }]]);
});

test("a failure and a timeout are retried, and an earlier attempt's token changes nothing", async () => {
  const { duly, tokens, run } = await deferring();
  await run();
  ok(await duly.client.finishAttempt({ token: tokens[0], error: "no luck" }));
  await duly.advance(minute(135));
  expect(await duly.client.finishAttempt({ token: tokens[1] })).toMatchObject({
    reason: "CONFLICT",
  });
  await duly.advance(minute(150));
  expect((await duly.fetch(new Request(`http://localhost/ping/${tokens[0]}`))).status).toBe(409);
  ok(await duly.client.finishAttempt({ token: tokens[2] }));
  expect(await duly.eventsOf("job")).toMatchObject([
    {
      status: "SUCCEEDED",
      attempts: [
        { startedAt: minute(0), error: "no luck" },
        { startedAt: minute(10), error: expect.stringContaining("timed out after 2h") },
        { startedAt: minute(150), error: null },
      ],
    },
  ]);
});

test("an open attempt takes no slot, but counts for overlap and for its group", async () => {
  const { duly, tokens, run, statuses } = await deferring({ overlap: "ALLOW" }, { concurrency: 1 });
  for (const _ of [1, 2, 3]) await run();
  expect(await statuses()).toEqual(["RUNNING", "RUNNING", "RUNNING"]);

  ok(await duly.client.saveGroup({ input: { name: "g", concurrency: 3 } }));
  await duly.save("job", { task: "work" }, { ...LONG, overlap: "ALLOW", group: "g" });
  const skipping = { ...LONG, cadence: { every: "10m" }, overlap: "SKIP", group: "g" };
  await duly.save("next", { task: "work" }, skipping);
  await duly.advance(minute(10));
  expect(await statuses("next")).toEqual(["PENDING"]);
  expect(await duly.client.group({ name: "g" })).toMatchObject({ running: 3, waiting: 1 });

  ok(await duly.client.finishAttempt({ token: tokens[0] }));
  await duly.advance(minute(20));
  expect(await statuses("next")).toEqual(["RUNNING"]);
  expect(await ledger(duly, "first: 2", "next")).toEqual(["10 ON_TIME", "20 SKIPPED OVERLAP"]);
  expect((await duly.client.events({ where: { status: ["RUNNING"] } })).totalCount).toBe(3);
});

test("a finish that races a second finish, an abort and the timeout has one outcome", async () => {
  const { duly, tokens, run } = await deferring({ overlap: "ALLOW", maxAttempts: 1 });
  const ids = [];
  for (let count = 0; count < 12; count++) ids.push(await run());
  const [, ...replies] = await Promise.all([
    duly.advance(minute(120), true),
    ...ids.map((id, index) => {
      const calls = [
        () => duly.client.finishAttempt({ token: tokens[index], output: index }),
        () => duly.client.finishAttempt({ token: tokens[index], error: "no luck" }),
        () => duly.client.abortEvent({ id }),
      ];
      return Promise.all([0, 1, 2].map((turn) => calls[(index + turn) % 3]()));
    }),
  ]);
  for (const [index, id] of ids.entries()) {
    const event = await duly.client.event({ id });
    const { status, output } = event;
    expect(event.finishedAt).not.toBeNull();
    expect(event.attempts).toHaveLength(1);
    for (const reply of replies[index])
      expect(reply).toMatchObject(
        reply.__typename === "Held" ? { reason: "CONFLICT" } : { status, output },
      );
  }
});

test("an abort ends an open attempt at once", async () => {
  const { duly, tokens, run } = await deferring();
  expect(await duly.client.abortEvent({ id: await run() })).toMatchObject({
    status: "CANCELLED",
    cancelReason: "ABORTED",
  });
  expect(await duly.client.finishAttempt({ token: tokens[0] })).toMatchObject({
    reason: "CONFLICT",
  });
});

test("bad input to finishAttempt is held, and the attempt stays open", async () => {
  const { duly, tokens, run, statuses } = await deferring();
  await run();
  const [token] = tokens;
  const forged = token.replace(/_1_(?=\w{32}$)/, "_2_");
  for (const [field, input] of [
    ["token", { token: "" }],
    ["token", { token: forged }],
    ["error", { token, error: " " }],
    ["output", { token, error: "no", output: 1 }],
    ["output", { token, output: "x".repeat(300_000) }],
  ] as const)
    expect(await duly.client.finishAttempt(input)).toMatchObject({ __typename: "Held", field });
  expect(await statuses()).toEqual(["RUNNING"]);
});

test("a task file defers too, and times out on the real clock", async () => {
  const tasks = folderWith({ "work.mjs": "export default (_, { defer }) => defer()" });
  const duly = await startWithLog({ tasks, clock: undefined });
  await duly.save("job", { task: "work" }, { ...LONG, timeout: "2s", maxAttempts: 1 });
  ok(await duly.client.runSchedule({ name: "job" }));
  await expect
    .poll(() => duly.eventsOf("job"), SOON)
    .toMatchObject([
      { status: "FAILED", attempts: [{ error: expect.stringMatching(/deferred/) }] },
    ]);
});

function careless(event, { log }) {
  log(event.token);
  if (event.attempt === 1) throw new Error(event.token);
  return event.token;
}

test.each([
  ["function", () => ({ work: careless })],
  ["file", () => folderWith({ "work.mjs": `export default ${String(careless)}` })],
])("a token that a %s prints, throws or returns is blanked", async (_, tasks) => {
  const duly = await startWithLog({ tasks: tasks() });
  await duly.save("job", { task: "work" });
  await duly.advance(minute(15));
  for (const shown of [await duly.eventsOf("job"), await duly.attemptsOf("job"), duly.log.lines]) {
    expect(JSON.stringify(shown)).toContain("[hidden]");
    expect(JSON.stringify(shown)).not.toContain("att_");
  }
});
