// The ways in which an event ends other than by running its attempts out.
import { describe, expect, test } from "vitest";
import { minute, ok, START, startDuly } from "../../support/harness.js";
import { events, failing, gate, job, pauseBetween, save, status } from "../../support/schedules.js";

const action = { task: "work" };
const statuses = async (duly, where = {}) => (await events(duly, where)).map((each) => each.status);

test.each([
  [{ expireAfter: "0s" }, "OUT_OF_RANGE", "expireAfter"],
  [{ expireAfter: "later" }, "INVALID", "expireAfter"],
  [{ expireAfter: "1m", jitter: "60s" }, "INVALID", "expireAfter"],
  [{ holdAfterFailures: 0 }, "OUT_OF_RANGE", "holdAfterFailures"],
])("%j is held as %s", async (changes, reason, field) => {
  const { client } = await startDuly();
  expect(await client.saveSchedule({ input: job(changes) })).toMatchObject({ reason, field });
});

describe("expireAfter", () => {
  test("cancels a waiting retry at its time, which frees the queue", async () => {
    const work = ({ scheduled }) => scheduled !== minute(10) || failing();
    const duly = await startDuly({ tasks: { work } });
    await save(duly, { action, retryDelay: "15m", expireAfter: "15m" });
    await duly.advance(minute(29));
    expect((await duly.client.events()).nodes).toMatchObject([
      { status: "CANCELLED", cancelReason: "EXPIRED", finishedAt: minute(25), attempts: [{}] },
      { status: "SUCCEEDED", cancelReason: null, actual: minute(25) },
    ]);
  });

  test("cancels the stale part of a replay, on the manual clock without advancing it", async () => {
    const duly = await startDuly();
    await save(duly, { expireAfter: "15m" });
    await pauseBetween(duly, 5, 42);
    await duly.client.resumeSchedule({ name: "job" });
    await expect
      .poll(() => statuses(duly), { timeout: 30_000 })
      .toEqual(["CANCELLED", "CANCELLED", "SUCCEEDED", "SUCCEEDED"]);
  });

  test("counts from when a backfilled or manual event was made, also during a pause", async () => {
    const duly = await startDuly();
    await save(duly, { expireAfter: "5m" });
    await pauseBetween(duly, 1, 2);
    ok(await duly.client.backfillSchedule({ name: "job", from: minute(-10), to: minute(-5) }));
    await duly.client.runSchedule({ name: "job" });
    await duly.advance(minute(6.9));
    expect(await statuses(duly)).toEqual(["PENDING", "PENDING"]);
    await duly.advance(minute(7));
    expect(await statuses(duly)).toEqual(["CANCELLED", "CANCELLED"]);
  });

  test("spares an event that is retried by hand", async () => {
    const duly = await startDuly();
    await save(duly, { expireAfter: "1m" });
    await duly.advance(minute(15), true);
    const [{ id, status }] = await events(duly);
    expect(status).toBe("CANCELLED");
    await duly.client.retryEvent({ id });
    await duly.advance(minute(16));
    expect(await duly.client.event({ id })).toMatchObject({
      status: "SUCCEEDED",
      cancelReason: null,
    });
  });

  test.each([
    [null, "5m", minute(15)],
    ["2m", "5m", minute(15)],
    ["2m", null, null],
  ])("edited from %s to %s applies to pending events", async (before, after, finishedAt) => {
    const duly = await startDuly({ tasks: { work: failing } });
    const fixed = { action, cadence: { once: minute(10) }, retryDelay: "1h" };
    await save(duly, { ...fixed, expireAfter: before });
    await duly.advance(minute(11));
    await save(duly, { ...fixed, expireAfter: after });
    await duly.advance(minute(30));
    expect((await duly.client.events()).nodes).toMatchObject([{ finishedAt }]);
  });
});

test("holdAfterFailures counts events in a row that fail for good, and anew after a resume", async () => {
  const work = ({ scheduled }) => scheduled === minute(20) || failing();
  const duly = await startDuly({ tasks: { work } });
  await save(duly, { action, maxAttempts: 2, holdAfterFailures: 2, catchUp: "FUTURE_ONLY" });
  await duly.advance(minute(35));
  expect((await status(duly)).state).toBe("ACTIVE");
  await duly.advance(minute(65));
  expect(await statuses(duly)).toEqual(["FAILED", "SUCCEEDED", "FAILED", "FAILED"]);
  expect(await status(duly)).toMatchObject({ state: "HELD", hold: { reason: "TASK_FAILED" } });
  await duly.client.resumeSchedule({ name: "job" });
  await duly.advance(minute(75));
  expect((await status(duly)).state).toBe("ACTIVE");
  await duly.advance(minute(85));
  expect((await status(duly)).state).toBe("HELD");
});

describe("abortEvent", () => {
  test("through one server stops the attempt on another, and the queue moves on", async () => {
    const work = gate();
    const worker = await startDuly({ tasks: { work: work.task }, clock: undefined });
    const { client } = await startDuly({ db: worker.db, clock: undefined });
    await save(worker, { action, cadence: { once: "2999-01-01T00:00:00Z" } });
    const { id } = ok(await worker.client.runSchedule({ name: "job" }));
    await worker.client.runSchedule({ name: "job" });
    await work.called(1);
    expect(await client.abortEvent({ id })).toMatchObject({
      status: "CANCELLED",
      cancelReason: "ABORTED",
      attempts: [{ error: "The attempt was aborted." }],
    });
    expect(work.calls[0].signal.reason.name).toBe("AbortError");
    await work.called(2);
    work.open();
  });

  test("does not carry over to a retry by hand, and is held unless the event runs", async () => {
    const work = gate();
    const duly = await startDuly({ tasks: { work: work.task } });
    const { client } = duly;
    await save(duly, { action });
    const { id } = ok(await client.runSchedule({ name: "job" }));
    const waiting = ok(await client.runSchedule({ name: "job" }));
    await work.called(1);
    expect(await client.abortEvent({ id: waiting.id })).toMatchObject({
      reason: "CONFLICT",
      message: expect.stringContaining("cancelEvent"),
    });
    expect(await client.abortEvent({ id: "evt_1" })).toMatchObject({ reason: "NOT_FOUND" });
    ok(await client.abortEvent({ id }));
    work.open();
    await client.retryEvent({ id });
    await duly.advance(START);
    expect(await statuses(duly)).toEqual(["SUCCEEDED", "SUCCEEDED"]);
  });
});

test("retryEvent with `now` starts a waiting retry at once, and gives it no more attempts", async () => {
  const duly = await startDuly({ tasks: { work: failing } });
  await save(duly, { action, cadence: { once: minute(10) }, retryDelay: "1h", maxAttempts: 2 });
  await duly.advance(minute(12));
  const [{ id }] = await events(duly);
  expect(await duly.client.retryEvent({ id })).toMatchObject({ reason: "CONFLICT" });
  ok(await duly.client.retryEvent({ id, now: true }));
  await duly.advance(minute(13));
  expect(await events(duly)).toMatchObject([{ status: "FAILED", startedAt: [10, 12] }]);
  ok(await duly.client.retryEvent({ id, now: true }));
  await duly.advance(minute(14));
  expect(await events(duly)).toMatchObject([{ status: "PENDING", startedAt: [10, 12, 13] }]);
});

test("a dismissed failure stays FAILED, and is dismissed no longer once it is retried", async () => {
  const duly = await startDuly({ tasks: { work: failing } });
  const { client } = duly;
  await save(duly, { action, maxAttempts: 1 });
  await duly.advance(minute(35));
  expect(await client.dismissEvents({ where: {} })).toMatchObject({ reason: "MISSING" });
  expect(await client.dismissEvents({ where: { status: ["PENDING"] } })).toMatchObject({
    reason: "CONFLICT",
  });
  const where = { schedule: "job", to: minute(25) };
  expect(await client.dismissEvents({ where })).toMatchObject({ changed: 2 });
  expect(await client.dismissEvents({ where })).toMatchObject({ changed: 0 });
  const { nodes } = await client.events({ where: { dismissed: true } });
  expect(nodes).toMatchObject(Array(2).fill({ status: "FAILED", dismissedAt: minute(35) }));
  await client.retryEvent({ id: nodes[0].id });
  await duly.advance(minute(36));
  expect(await events(duly, { status: ["FAILED"], dismissed: false })).toMatchObject([
    { scheduled: 10 },
    { scheduled: 30 },
  ]);
});

test("attempted tells an event that waits for a retry from one that waits for its turn", async () => {
  const duly = await startDuly({ tasks: { work: failing } });
  await save(duly, { action, retryDelay: "1h" });
  await duly.advance(minute(25));
  const pending = (attempted: boolean) => events(duly, { status: ["PENDING"], attempted });
  expect(await pending(true)).toMatchObject([{ scheduled: 10 }]);
  expect(await pending(false)).toMatchObject([{ scheduled: 20 }]);
});
