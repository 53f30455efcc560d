import { describe, expect, test } from "vitest";
import { minute, ok, START, startDuly } from "../../support/harness.js";
import { events, failing, ledger, pauseBetween, save, status } from "../../support/schedules.js";

test("runSchedule gives one extra event for each key, outside the ledger", async () => {
  const duly = await startDuly();
  await save(duly);
  await duly.advance(minute(10));
  const run = async (key?) => ok(await duly.client.runSchedule({ name: "job", key })).id;
  const ids = await Promise.all([run("a"), run("a"), run("b"), run(), run()]);
  expect(ids[0]).toBe(ids[1]);
  expect(new Set(ids).size).toBe(4);
  expect(await events(duly, { origin: ["MANUAL"] })).toHaveLength(4);
  expect(await ledger(duly)).toEqual(["10 ON_TIME"]);
});

describe("a backfill", () => {
  test("fills the gaps, also before the creation, and the ledger stays as it was", async () => {
    const duly = await startDuly();
    await save(duly, { catchUp: "FUTURE_ONLY" });
    await duly.advance(minute(15), true);
    await duly.advance(minute(25));
    const range = { name: "job", from: minute(-10), to: minute(25) };
    expect(await duly.client.backfillSchedule(range)).toMatchObject({ created: 3, existing: 1 });
    expect(await duly.client.backfillSchedule(range)).toMatchObject({ created: 0, existing: 4 });
    await duly.advance(minute(25));
    expect(await events(duly, { origin: ["BACKFILL"] })).toMatchObject(
      [-10, 0, 10].map((scheduled) => ({ scheduled, actual: 25 })),
    );
    const { schedule } = await duly.graphql(
      `{ schedule(name: "job") { triggers { nodes { outcome event { origin } } } } }`,
    );
    expect(schedule.triggers.nodes).toEqual([
      { outcome: "SKIPPED", event: { origin: "BACKFILL" } },
      { outcome: "ON_TIME", event: { origin: "ON_TIME" } },
    ]);
  });

  test("is held past now, over undecided triggers, backwards and over the limit", async () => {
    const duly = await startDuly();
    await save(duly);
    await pauseBetween(duly, 5, 25);
    const backfill = (from, to) =>
      duly.client.backfillSchedule({ name: "job", from: minute(from), to: minute(to) });
    expect(await backfill(0, 26)).toMatchObject({ reason: "OUT_OF_RANGE", field: "to" });
    expect(await backfill(0, 11)).toMatchObject({ reason: "CONFLICT" });
    expect(await backfill(5, 0)).toMatchObject({ reason: "INVALID" });
    expect(await backfill(-1_000_010, 0)).toMatchObject({
      reason: "OUT_OF_RANGE",
      message: expect.stringContaining("100,000"),
    });
    expect(await backfill(0, 10)).toMatchObject({ created: 1 });
  });
});

test("retryEvent gives a failed event `maxAttempts` more; cancelEvent frees its queue", async () => {
  const duly = await startDuly({
    tasks: { work: (event) => event.scheduled !== minute(10) || failing() },
  });
  await save(duly, { action: { task: "work" }, maxAttempts: 2, retryDelay: "4m" });
  await duly.advance(minute(14));
  const [{ id }] = await events(duly);
  expect(await duly.client.cancelEvent({ id })).toMatchObject({ reason: "CONFLICT" });
  expect(await duly.client.retryEvent({ id })).toMatchObject({ status: "PENDING" });
  await duly.advance(minute(19));
  expect(await events(duly)).toMatchObject([{ status: "FAILED", startedAt: [10, 14, 14, 18] }]);

  await duly.client.retryEvent({ id });
  await duly.advance(minute(21));
  expect(await duly.client.retryEvent({ id })).toMatchObject({ reason: "CONFLICT" });
  expect(await duly.client.cancelEvent({ id })).toMatchObject({
    status: "CANCELLED",
    finishedAt: minute(21),
  });
  await duly.advance(minute(21));
  expect((await events(duly))[1]).toMatchObject({ status: "SUCCEEDED", actual: 21 });
  expect(await duly.client.retryEvent({ id: `${id}0` })).toMatchObject({ reason: "NOT_FOUND" });
  expect(await duly.client.retryEvent({ id: "1" })).toMatchObject({ reason: "NOT_FOUND" });
});

test("cancelEvents and retryEvents change only what matches", async () => {
  const duly = await startDuly();
  for (const name of ["bills/a", "bills/b", "mail"]) {
    await save(duly, { name });
    await duly.client.pauseSchedule({ name });
    await duly.client.backfillSchedule({ name, from: minute(-20), to: START });
  }
  expect(await duly.client.cancelEvents({ where: {} })).toMatchObject({
    reason: "MISSING",
    field: "where",
  });
  expect(await duly.client.retryEvents({ where: { prefix: "", status: [] } })).toMatchObject({
    reason: "MISSING",
  });
  expect(await duly.client.retryEvents({ where: { status: ["SUCCEEDED"] } })).toMatchObject({
    reason: "CONFLICT",
  });
  expect(await duly.client.retryEvents({ where: { schedule: "typo" } })).toMatchObject({
    reason: "NOT_FOUND",
  });
  expect(await duly.client.cancelEvents({ where: { prefix: "bills/" } })).toMatchObject({
    changed: 4,
  });
  expect(await duly.client.retryEvents({ where: { prefix: "bills/" } })).toMatchObject({
    changed: 0,
  });
  expect(
    await duly.client.retryEvents({ where: { status: ["CANCELLED"], from: minute(-10) } }),
  ).toMatchObject({ changed: 2 });
  expect(await events(duly, { status: ["CANCELLED"] })).toMatchObject([
    { schedule: "bills/a", scheduled: -20 },
    { schedule: "bills/b", scheduled: -20 },
  ]);
});

test("`keep` prunes finished history, and neither a tally nor a pending event", async () => {
  const duly = await startDuly({ keep: "30m" });
  await save(duly, { catchUp: "FUTURE_ONLY", payload: "old" });
  await save(duly, { name: "paused", payload: "kept" });
  await duly.client.pauseSchedule({ name: "paused" });
  await duly.client.runSchedule({ name: "paused" });
  await save(duly, { name: "paused", payload: "newer" });
  await duly.advance(minute(25), true);
  await duly.advance(minute(75));
  expect(await ledger(duly)).toEqual(["50 ON_TIME", "60 ON_TIME", "70 ON_TIME"]);
  expect((await status(duly)).tally).toEqual({ onTime: 5, replayed: 0, skipped: 2, undecided: 0 });
  expect(await events(duly, { schedule: "paused" })).toMatchObject([
    { status: "PENDING", payload: "kept" },
  ]);
  expect(
    await duly.client.backfillSchedule({ name: "job", from: minute(40), to: minute(75) }),
  ).toMatchObject({ reason: "OUT_OF_RANGE", field: "from" });
  expect(
    await duly.client.backfillSchedule({ name: "job", from: minute(41), to: minute(75) }),
  ).toMatchObject({ created: 0, existing: 3 });
});
