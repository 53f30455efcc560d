import { expect, test } from "vitest";
import { minute, ok, START } from "../../support/harness.js";
import { gate } from "../../support/schedules.js";
import { heldBy, startWithJobs } from "./support.js";

const key = "trial/ada";
const KEPT = { added: 0, replaced: 0, kept: 1 };
const REPLACED = { added: 0, replaced: 1, kept: 0 };

test("the same job again is kept, also after it ran", async () => {
  const duly = await startWithJobs();
  const { id } = await duly.enqueue("mail", { a: 1, b: 2 }, { key, in: "10m" });
  await duly.advance(minute(5));
  for (const options of [{}, { at: minute(10) }, { in: "10m" }, { ifExists: "REPLACE" }])
    expect(await duly.enqueue("mail", { b: 2, a: 1 }, { key, ...options })).toMatchObject({
      ...KEPT,
      id,
    });
  await duly.advance(minute(20));
  expect(await duly.enqueue("mail", { a: 1, b: 2 }, { key })).toMatchObject({ ...KEPT, id });
  expect(await duly.client.runSchedule({ name: "mail", key })).toMatchObject({ id });
  await duly.advance(minute(30));
  expect(duly.ran).toHaveLength(1);
});

test("another payload or time needs a choice, and holds the whole call", async () => {
  const duly = await startWithJobs();
  const { id } = await duly.enqueue("mail", "old", { key, in: "10m" });
  for (const other of [{ payload: "new" }, { payload: "old", at: minute(11) }]) {
    const jobs = [{ key: "before" }, { key, ...other }, {}];
    expect(await heldBy(duly.enqueueMany("mail", jobs))).toMatchObject({
      reason: "CONFLICT",
      field: "ifExists",
      choices: ["KEEP", "REPLACE"],
    });
  }
  expect(await duly.enqueue("mail", "new", { key, ifExists: "KEEP" })).toMatchObject({
    ...KEPT,
    id,
  });
  expect(await duly.jobs()).toMatchObject([{ payload: "old" }]);
});

test("REPLACE puts a job off, and a replaced job cannot come back", async () => {
  const duly = await startWithJobs();
  const putOff = () => duly.enqueue("mail", "x", { key, in: "10m", ifExists: "REPLACE" });
  const first = await putOff();
  await duly.advance(minute(5));
  expect(await putOff()).toMatchObject(REPLACED);
  await duly.advance(minute(12));
  expect(await putOff()).toMatchObject(REPLACED);
  expect(await duly.client.retryEvent({ id: first.id })).toMatchObject({
    message: expect.stringMatching(/taken/),
  });
  expect(await duly.client.retryEvents({ where: { status: ["CANCELLED"] } })).toMatchObject({
    changed: 0,
  });
  await duly.advance(minute(60));
  const replaced = { key, status: "CANCELLED", cancelReason: "REPLACED" };
  expect(await duly.jobs({ key })).toMatchObject([replaced, replaced, { key, actual: minute(22) }]);
});

test("a job that has begun is neither replaced nor cancelled, and no other job of the call is", async () => {
  const { task, called, open } = gate();
  const duly = await startWithJobs({}, { tasks: { send: task } });
  await duly.enqueueMany("mail", [{ key: "a", in: "1d" }, { key }]);
  await called(1);
  const jobs = ["a", key, "z"].map((each) => ({ key: each, payload: "new" }));
  expect(await heldBy(duly.enqueueMany("mail", jobs, { ifExists: "REPLACE" }))).toMatchObject({
    reason: "CONFLICT",
    field: "jobs.1.key",
  });
  expect(await duly.cancel("mail", key)).toBe(false);
  expect(await duly.jobs()).toMatchObject([{ status: "RUNNING" }, { status: "PENDING" }]);
  open();
});

test.each([
  ["the library", async (duly) => Number(await duly.cancel("mail", key))],
  [
    "the API",
    async (duly) => (await duly.client.cancelEvents({ where: { schedule: "mail", key } })).changed,
  ],
])("%s cancels one job by its key, which is then free", async (_, cancel) => {
  const duly = await startWithJobs();
  await duly.enqueueMany("mail", [
    { key, payload: "cancelled", in: "10m" },
    { key: "other", payload: "other", in: "20m" },
  ]);
  expect([await cancel(duly), await cancel(duly)]).toEqual([1, 0]);
  expect(await duly.enqueue("mail", "again", { key })).toMatchObject({ added: 1, replaced: 0 });
  await duly.advance(minute(30));
  expect(duly.ran).toEqual(["again", "other"]);
  expect(await duly.jobs({ key, status: ["CANCELLED"] })).toMatchObject([{ cancelReason: null }]);
});

test("a key that comes twice in one call is judged as across two", async () => {
  const duly = await startWithJobs();
  const twice = [{ key, payload: 1 }, { payload: 2 }, { key, payload: 3 }, { key, payload: 3 }];
  expect(await heldBy(duly.enqueueMany("mail", twice))).toMatchObject({ field: "ifExists" });
  const { ids, ...counts } = await duly.enqueueMany("mail", twice, { ifExists: "REPLACE" });
  expect(counts).toEqual({ added: 2, replaced: 1, kept: 1 });
  expect(ids).toEqual([ids[0], ids[1], ids[0], ids[0]]);
  await duly.advance(START);
  expect(duly.ran).toEqual([3, 2]);
});

test("calls that race on the same keys leave one job for each", async () => {
  const duly = await startWithJobs();
  const jobs = ["a", "b", "c"].map((each) => ({ key: each, payload: each }));
  const results = await Promise.all([
    duly.enqueueMany("mail", jobs),
    duly.enqueueMany("mail", jobs.toReversed()),
    duly.client.runSchedule({ name: "mail", key: "b", payload: "b" }).then(ok),
  ]);
  expect(results[1].ids.toReversed()).toEqual(results[0].ids);
  expect(results[2].id).toBe(results[0].ids[1]);
  await duly.advance(START);
  expect(duly.ran.map(String).sort()).toEqual(["a", "b", "c"]);
});

test("a key belongs to its schedule, and is found without one", async () => {
  const duly = await startWithJobs({}, { schedules: { mail: {}, sms: {} } });
  await duly.enqueue("mail", 1, { key });
  expect(await duly.enqueue("sms", 2, { key })).toMatchObject({ added: 1 });
  await duly.enqueue("sms", 3, { key: `${key}m` });
  expect(await duly.client.events({ where: { key } })).toMatchObject({
    totalCount: 2,
    nodes: [{ payload: 1 }, { payload: 2 }],
  });
  expect(await duly.jobs({ key: "\0" })).toEqual([]);
});
