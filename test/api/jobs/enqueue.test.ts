import * as v from "valibot";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { defineTask } from "../../../src/index.js";
import { CLOCKS, minute, ok, START, startDuly } from "../../support/harness.js";
import { failing, job } from "../../support/schedules.js";
import { stored } from "../../support/stored.js";
import { startWithTokens } from "../access/support.js";
import { heldBy, startWithJobs } from "./support.js";

test("a schedule on demand needs no catchUp, runs side by side, and never runs out", async () => {
  const duly = await startDuly();
  const input = { name: "mail", cadence: { onDemand: true } };
  const saved = {
    state: "ACTIVE",
    next: null,
    definition: { catchUp: "REPLAY", overlap: "ALLOW" },
  };
  expect(await duly.client.saveSchedule({ input })).toMatchObject(saved);
  await duly.advance(minute(60));
  ok(await duly.client.pauseSchedule({ name: "mail" }));
  ok(await duly.client.resumeSchedule({ name: "mail" }));
  expect(await duly.client.schedule({ name: "mail" })).toMatchObject(saved);
  expect(await duly.client.endSchedule({ name: "mail" })).toMatchObject({ state: "ENDED" });
  expect(await heldBy(duly.enqueue("mail"))).toMatchObject({ reason: "CONFLICT" });
  ok(await duly.client.resumeSchedule({ name: "mail" }));
  expect(await duly.client.schedule({ name: "mail" })).toMatchObject(saved);
  expect(await duly.enqueue("mail")).toMatchObject({ added: 1 });
});

test("jobs run at their times, and one from the past at once", async () => {
  const duly = await startWithJobs({ payload: "own", expireAfter: "1m" });
  const jobs = [
    { payload: "later", at: minute(30), key: "k" },
    { payload: "now" },
    { payload: "past", at: minute(-600) },
    { at: minute(20) },
  ];
  const { ids, ...counts } = ok(await duly.client.enqueue({ schedule: "mail", jobs }));
  expect(counts).toMatchObject({ added: 4, replaced: 0, kept: 0 });
  await duly.advance(minute(29));
  expect(duly.ran).toEqual(["past", "now", "own"]);
  await duly.advance(minute(60));
  const ran = { origin: "MANUAL", status: "SUCCEEDED" };
  expect(await Promise.all(ids.map((id) => duly.client.event({ id })))).toMatchObject([
    { ...ran, key: "k", payload: "later", scheduled: minute(30), actual: minute(30) },
    { ...ran, key: null, payload: "now", scheduled: START, actual: START },
    { ...ran, payload: "past", scheduled: minute(-600), actual: START },
    { ...ran, payload: "own", actual: minute(20) },
  ]);
});

test.each(CLOCKS)(
  "a large batch runs once each, in order under QUEUE (%s clock)",
  async (_, clock) => {
    const duly = await startWithJobs({ overlap: "QUEUE" }, { clock });
    const numbers = Array.from({ length: 120 }, (_, index) => index);
    const keyOf = (n: number) => (n % 3 === 0 ? `${1000 - n}` : undefined);
    await duly.enqueueMany(
      "mail",
      numbers.map((n) => ({ payload: n, key: keyOf(n) })),
    );
    await expect.poll(() => duly.ran).toEqual(numbers);
  },
);

test("a job has its schedule's retries, pause and pruning, and no row anywhere else", async () => {
  const options = { tasks: { send: failing }, keep: "1d" };
  const duly = await startWithJobs({ maxAttempts: 2, retryDelay: "1m" }, options);
  const changes = await duly.client.changes();
  ok(await duly.client.pauseSchedule({ name: "mail" }));
  await duly.enqueue("mail", { large: "x".repeat(5000) }, { key: "k" });
  expect((await duly.client.changes()).nodes).toHaveLength(changes.nodes.length + 1);
  expect(await stored(duly.db, "select * from {event_inputs}")).toEqual([]);
  await duly.advance(minute(10));
  ok(await duly.client.resumeSchedule({ name: "mail" }));
  await duly.advance(minute(20));
  const attempts = [{ startedAt: minute(10) }, { startedAt: minute(11) }];
  expect(await duly.jobs()).toMatchObject([{ status: "FAILED", attempts }]);
  ok(await duly.client.dismissEvents({ where: { key: "k" } }));
  await duly.advance(minute(2 * 1440));
  expect(await duly.enqueue("mail", "another", { key: "k" })).toMatchObject({ added: 1 });
});

test("a schedule that ran out, or that a deploy ended, still takes jobs", async () => {
  const before = await startWithJobs();
  const after = await before.restart({ schedules: {} });
  ok(await after.client.saveSchedule({ input: job({ cadence: { once: minute(1) } }) }));
  await after.advance(minute(2));
  await Promise.all([after.enqueue("mail", "old"), after.enqueue("job")]);
  await after.advance(minute(3));
  const { nodes } = await after.client.events({ where: { origin: ["MANUAL"] } });
  expect(nodes.map(({ status }) => status)).toEqual(["SUCCEEDED", "SUCCEEDED"]);
});

test("an enqueue follows an edit or a deletion of its schedule", async () => {
  const duly = await startWithJobs({ payload: "first" });
  await duly.enqueue("mail");
  const input = { name: "mail", cadence: { onDemand: true }, payload: "second" };
  ok(await duly.client.saveSchedule({ input }));
  await duly.enqueue("mail");
  expect(await duly.jobs()).toMatchObject([{ payload: "first" }, { payload: "second" }]);
  ok(await duly.client.deleteSchedule({ name: "mail", withHistory: true }));
  expect(await heldBy(duly.enqueue("mail"))).toMatchObject({ reason: "NOT_FOUND" });
  expect(await heldBy(duly.enqueueMany("mail", []))).toMatchObject({ reason: "NOT_FOUND" });
});

test("a subscriber hears of a job for later", async () => {
  const duly = await startWithTokens({ schedules: { mail: {} } });
  const reader = await duly.tenant("all", { prefix: null });
  const stream = await duly.listen(reader.secret, "subscription { eventChanged { key } }");
  await duly.enqueue("mail", null, { key: "heard", in: "1d" });
  expect(await stream.until("heard")).toContain('"key":"heard"');
});

test("a tenant enqueues only where its token may run the action", async () => {
  const schedules = { "acme/own": { task: "own" }, "acme/other": { task: "other" }, secret: {} };
  const duly = await startWithTokens({ tasks: { own() {}, other() {} }, schedules });
  const acme = await duly.tenant("acme", { tasks: ["own"] });
  for (const name of Object.keys(schedules)) await duly.enqueue(name, null, { key: "k" });
  const enqueue = (schedule: string) => acme.enqueue({ schedule, jobs: [{}] });
  expect(await enqueue("acme/own")).toMatchObject({ added: 1 });
  expect(await enqueue("acme/other")).toMatchObject({ field: "action.task" });
  expect(await enqueue("secret")).toMatchObject({ reason: "NOT_FOUND", field: "schedule" });
  expect(await acme.events({ where: { key: "k" } })).toMatchObject({
    totalCount: 2,
    nodes: [{}, {}],
  });
});

test("bad input is refused with its place, and stores nothing", async () => {
  const duly = await startWithJobs();
  const circular: any = {};
  circular.self = circular;
  const large = "x".repeat(250 * 1024);
  const after = (bad) => duly.enqueueMany("mail", [{ payload: "fine" }, bad]);
  const cases: [() => Promise<unknown>, string | null, RegExp][] = [
    [() => after({ payload: large + large }), "jobs.1.payload", /^In job 2: .*256 KiB/],
    [() => after({ payload: circular }), "jobs.1.payload", /32 levels/],
    [() => after({ payload: { id: 2 ** 60 } }), "jobs.1.payload", /Write it as text/],
    [() => after({ payload: { at: new Date() } }), "jobs.1.payload.at", /type Date/],
    [() => after({ payload: [1n] }), "jobs.1.payload.0", /type BigInt/],
    [() => after({ key: "k".repeat(201) }), "jobs.1.key", /200 characters/],
    [() => after({ key: " " }), "jobs.1.key", /empty/],
    [() => after({ key: "a\0" }), "jobs.1.key", /NUL/],
    [() => after({ key: 7 }), "jobs.1.key", /must be text/],
    [() => after({ at: "2026-03-10 09:00" }), "jobs.1.at", /with an offset/],
    [() => after({ at: new Date(NaN) }), "jobs.1.at", /not an instant/],
    [() => after({ in: 5000 }), "jobs.1.in", /5000/],
    [() => after({ in: "1d", at: START }), "jobs.1.in", /not both/],
    [() => after({ userId: 1 }), "jobs.1.userId", /not a field/],
    [() => after(null), "jobs.1", /Give an object/],
    [() => duly.enqueueMany("mail", Array(10_001).fill({})), "jobs", /10,000/],
    [() => duly.enqueueMany("mail", Array(70).fill({ payload: large })), "jobs", /16 MiB/],
    [() => duly.enqueue("mail", 1, { trx: {} }), "trx", /not a field/],
    [() => duly.enqueue("mail", 1, { ifExists: "keep" }), "ifExists", /not a value/],
    [() => duly.enqueue("mail", 1, { tx: {} }), "tx", /needs PostgreSQL|has no query/],
    [() => duly.enqueue("male", 1), "schedule", /no schedule called "male"/],
    [() => duly.cancel("male", "k"), "schedule", /no schedule called "male"/],
    [() => duly.cancel("mail", undefined), "key", /must be text/],
  ];
  for (const [call, field, message] of cases)
    expect(await heldBy(call())).toMatchObject({ field, message: expect.stringMatching(message) });
  const tooMany = await duly.client.enqueue({ schedule: "mail", jobs: Array(10_001).fill({}) });
  expect(tooMany).toMatchObject({ reason: "OUT_OF_RANGE", field: "jobs" });
  expect(await duly.jobs()).toEqual([]);
  const full = Array(10_000).fill({ in: "1d" });
  expect(await duly.enqueueMany("mail", full)).toMatchObject({ added: 10_000 });
});

describe.each([
  ["Zod", z.object({ n: z.number(), on: z.coerce.date().optional() })],
  [
    "Valibot",
    v.object({
      n: v.number(),
      on: v.optional(
        v.pipe(
          v.string(),
          v.transform((text) => new Date(text)),
        ),
      ),
    }),
  ],
])("a schema from %s", (_, payload) => {
  const tasks = { send: defineTask({ payload, run: ({ payload: { on } }) => on?.getTime() }) };

  test("is checked wherever a payload is stored", async () => {
    const duly = await startWithJobs({}, { tasks });
    const misfit = { n: "two" };
    const held = { reason: "INVALID", field: "payload.n" };
    expect(await heldBy(duly.enqueue("mail", misfit))).toMatchObject(held);
    expect(await heldBy(duly.enqueue("mail"))).toMatchObject({ field: "payload" });
    expect(await duly.client.runSchedule({ name: "mail", payload: misfit })).toMatchObject(held);
    const input = job({ action: { task: "send" }, payload: misfit });
    expect(await duly.client.saveSchedule({ input })).toMatchObject(held);
    expect(
      await duly.client.saveSchedules({ inputs: [{ ...input, payload: null }] }),
    ).toMatchObject({
      field: "inputs.0.payload",
    });
    expect(await duly.jobs()).toEqual([]);
  });

  test("lets through a Date that it reads back", async () => {
    const duly = await startWithJobs({}, { tasks });
    await duly.enqueue("mail", { n: 1, on: new Date(5000) });
    await duly.advance(START);
    expect(await duly.jobs()).toMatchObject([{ output: 5000 }]);
  });
});
