// Long changes go in several transactions, and must come out as if they had been one.
import { expect, test } from "vitest";
import { minute, ok, startDuly } from "../../support/harness.js";
import { events, job, pauseBetween, save, status } from "../../support/schedules.js";
import { stored } from "../../support/stored.js";

const name = "job";
const everySecond = { cadence: { every: "1s" } };

test("a backfill, a cancel, a retry and an end each reach all of 4,200 events", async () => {
  const duly = await startDuly();
  const { client } = duly;
  await save(duly, everySecond);
  ok(await client.pauseSchedule({ name }));
  const count = async (status) =>
    (await client.events({ where: { status: [status] }, first: 0 })).totalCount;
  const range = { name, from: minute(-70), to: minute(0) };
  expect(await client.backfillSchedule({ ...range, to: minute(-69) })).toMatchObject({
    created: 60,
  });
  expect(await client.backfillSchedule(range)).toMatchObject({ created: 4140, existing: 60 });
  expect(await client.cancelEvents({ where: { schedule: name, lateBy: "10m" } })).toMatchObject({
    changed: 3600,
  });
  expect(await count("PENDING")).toBe(600);
  expect(await client.retryEvents({ where: { status: ["CANCELLED"] } })).toMatchObject({
    changed: 3600,
  });
  await save(duly, { cadence: { every: "1h" } });
  expect(await client.previewBackfill(range)).toMatchObject({
    created: 0,
    existing: 1,
    underOtherCadence: 4199,
  });
  ok(await client.endSchedule({ name, cancelPending: true }));
  expect(await count("CANCELLED")).toBe(4200);
});

test("a long resume keeps to its limit, and reports the whole", async () => {
  const duly = await startDuly();
  await save(duly, { ...everySecond, catchUpLimit: 11_500 });
  await pauseBetween(duly, 0, 200);
  expect(await duly.client.resumeSchedule({ name })).toMatchObject({
    replayed: 11_500,
    skipped: 500,
    schedule: { state: "ACTIVE", tally: { replayed: 11_500, skipped: 500, undecided: 0 } },
  });
});

test("a long `since` is settled before its save returns", async () => {
  const duly = await startDuly({ clock: minute(40) });
  expect(await save(duly, { ...everySecond, since: minute(0), catchUpLimit: 2300 })).toMatchObject({
    state: "ACTIVE",
    note: null,
    resumesAt: null,
    tally: { replayed: 2300, skipped: 100, undecided: 0 },
  });
});

test("a save of schedules that are far behind first settles them under their old definitions", async () => {
  const duly = await startDuly({ clock: minute(1500) });
  const inputs = (changes) =>
    ["a", "b", "c"].map((each) => job({ name: each, cadence: { every: "1m" }, ...changes }));
  ok(await duly.client.saveSchedules({ inputs: inputs({ overlap: "ALLOW", jitter: "1000d" }) }));
  // As after an outage, before the planner has come to them.
  await stored(
    duly.db,
    `update {schedules} set decided_until = ${Date.parse(minute(0))}, next_at = ${Date.parse(minute(1))}`,
  );
  expect(
    await duly.client.saveSchedules({
      inputs: inputs({ catchUp: "FUTURE_ONLY", overlap: "ALLOW" }),
    }),
  ).toMatchObject({ changed: 3 });
  for (const each of ["a", "b", "c"])
    expect((await status(duly, each)).tally).toEqual({
      onTime: 2,
      replayed: 1498,
      skipped: 0,
      undecided: 0,
    });
});

test("pruning keeps the payloads of the events that stay", async () => {
  const duly = await startDuly({ keep: "25m" });
  for (let edit = 1; edit <= 6; edit++) {
    await save(duly, { payload: edit });
    ok(await duly.client.runSchedule({ name, payload: -edit }));
    await duly.advance(minute(10 * edit));
  }
  expect((await events(duly)).map(({ payload }) => payload)).toEqual([4, -5, 5, -6, 6]);
  expect(await stored(duly.db, "select payload from {event_inputs}")).not.toContainEqual({
    payload: "1",
  });
  await duly.advance(minute(200));
  expect(await stored(duly.db, "select payload from {event_inputs}")).toEqual([{ payload: "6" }]);
});
