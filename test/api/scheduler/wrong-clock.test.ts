import { expect, test } from "vitest";
import { minute, ok, startDuly } from "../../support/harness.js";
import { events, ledger, save, status } from "../../support/schedules.js";
import { stored } from "../../support/stored.js";
import { recordingLog } from "../../actions/task/support.js";
import { SOON } from "../actions/support.js";

const prefix = "";

/** It ran to :15, jumped to :55, and now has the right time again. */
async function afterWrongClock(changes = {}) {
  const before = await startDuly();
  await save(before, changes);
  await before.advance(minute(15));
  await before.advance(minute(55), true);
  return before.restart({ clock: minute(25) });
}

test("a schedule that is ahead of the clock is STALLED, and its skipped triggers come back", async () => {
  const duly = await afterWrongClock({ catchUp: "FUTURE_ONLY" });
  const read = () => duly.client.schedule({ name: "job" });
  expect(await read()).toMatchObject({
    health: "STALLED",
    healthInWords: expect.stringContaining("rewindSchedules"),
  });
  expect(await duly.client.rewindSchedules({ prefix: "other" })).toMatchObject({ changed: 0 });
  expect(await duly.client.rewindSchedules({ prefix })).toMatchObject({ changed: 1, held: [] });
  expect(await read()).toMatchObject({
    problems: [
      { code: "MISSED", message: expect.stringContaining(`1 trigger, due at ${minute(20)}`) },
    ],
    next: minute(30),
    tally: { onTime: 1, skipped: 1 },
  });
  await duly.advance(minute(30));
  expect(await ledger(duly)).toEqual(["10 ON_TIME", "20 SKIPPED FUTURE_ONLY", "30 ON_TIME"]);
  expect(await duly.client.rewindSchedules({ prefix })).toMatchObject({ changed: 0 });
});

test("future events that are discarded fire at their time under new ids", async () => {
  const duly = await afterWrongClock();
  const early = await events(duly);
  expect(await duly.client.rewindSchedules({ prefix })).toMatchObject({
    reason: "MISSING",
    field: "discardEvents",
    message: expect.stringMatching(/^3 future triggers/),
  });
  ok(await duly.client.rewindSchedules({ prefix, discardEvents: true }));
  await duly.advance(minute(40));
  const [, , again] = await events(duly);
  expect(again).toMatchObject({ scheduled: 30, actual: 30, origin: "ON_TIME" });
  expect(early.map(({ id }) => id)).not.toContain(again.id);
  expect(await duly.client.event({ id: again.id })).toMatchObject({ scheduled: minute(30) });
  const { triggers } = (
    await duly.graphql(`{ schedule(name: "job") { triggers { nodes { event { id } } } } }`)
  ).schedule;
  expect(triggers.nodes[2].event.id).toBe(again.id);
  expect(
    await duly.client.backfillSchedule({ name: "job", from: minute(1), to: minute(40) }),
  ).toMatchObject({ created: 0 });
  expect((await status(duly)).tally).toEqual({ onTime: 3, replayed: 1, skipped: 0, undecided: 0 });
});

test("future events that are kept do not fire twice, whatever the cadence becomes", async () => {
  const duly = await afterWrongClock({ catchUpLimit: 2 });
  ok(await duly.client.rewindSchedules({ prefix, discardEvents: false }));
  expect(await ledger(duly, `to: "${minute(61)}"`)).toEqual([
    "10 ON_TIME",
    "20 SKIPPED OVER_LIMIT",
    "30 UPCOMING",
    "40 REPLAYED",
    "50 REPLAYED",
    "60 UPCOMING",
  ]);
  await save(duly, { cadence: { every: "7m" } });
  await save(duly, { cadence: { every: "5m" }, catchUp: "FUTURE_ONLY", grace: "0s" });
  await duly.advance(minute(35));
  expect(await status(duly)).toMatchObject({ next: 45 });
  await duly.advance(minute(57), true);
  expect((await ledger(duly)).slice(2)).toEqual([
    "30 ON_TIME",
    "35 ON_TIME",
    "40 REPLAYED",
    "45 SKIPPED FUTURE_ONLY",
    "50 REPLAYED",
    "55 SKIPPED FUTURE_ONLY",
  ]);
  expect((await status(duly)).tally).toEqual({ onTime: 3, replayed: 2, skipped: 3, undecided: 0 });
});

test("a rewind frees a queue that waits for a time of the wrong clock", async () => {
  const tasks = {
    second: ({ attempt }) => (attempt > 1 ? null : Promise.reject(new Error("first"))),
  };
  const before = await startDuly({ tasks });
  await save(before, { action: { task: "second" }, retryDelay: "1m" });
  await before.advance(minute(55), true);
  const duly = await before.restart({ clock: minute(15) });
  ok(await duly.client.rewindSchedules({ prefix, discardEvents: true }));
  await duly.advance(minute(15));
  expect(await events(duly)).toMatchObject([{ scheduled: 10, status: "SUCCEEDED" }]);
});

test("after a gap of more than a day, pruning waits an hour, also over a restart", async () => {
  const past = await startDuly({ clock: "2020-01-01T00:00:00Z" });
  await save(past, { cadence: { once: "2020-01-01T00:10:00Z" } });
  await past.advance("2020-01-01T01:00:00Z");
  const log = recordingLog();
  const first = await past.restart({ clock: undefined, keep: "1s", log });
  await expect.poll(() => JSON.stringify(log), SOON).toContain("pruning waits an hour");
  const second = await first.restart();
  // Closing waits for the janitor's first slice.
  await new Promise(setImmediate);
  await second.close();
  expect(await stored(past.db, "select scheduled from {events}")).toHaveLength(1);

  await stored(past.db, "update {clock_marks} set jumped_at = jumped_at - 3600000");
  const later = await second.restart();
  await expect.poll(() => events(later), SOON).toEqual([]);
});
