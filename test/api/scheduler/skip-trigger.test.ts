import { expect, test } from "vitest";
import { minute, ok, startDuly } from "../../support/harness.js";
import { describeTriggers, ledger, pauseBetween, save, status } from "../../support/schedules.js";

const skip = (duly, minutes: number) =>
  duly.client.skipTrigger({ name: "job", scheduled: minute(minutes) });
const unskip = (duly, minutes: number) =>
  duly.client.unskipTrigger({ name: "job", scheduled: minute(minutes) });

test("a marked trigger is skipped, across a restart, and the others fire", async () => {
  const first = await startDuly();
  await save(first);
  const skipped = { scheduled: minute(10), outcome: "SKIPPED", skipReason: "BY_HAND" };
  expect(await skip(first, 10)).toMatchObject(skipped);
  expect(await skip(first, 10)).toMatchObject(skipped);
  expect(await status(first)).toMatchObject({ next: 20, tally: { skipped: 0 } });
  expect(await ledger(first, `to: "${minute(25)}"`)).toEqual(["10 SKIPPED BY_HAND", "20 UPCOMING"]);

  const duly = await first.restart();
  await duly.advance(minute(10));
  expect(await status(duly)).toMatchObject({ tally: { skipped: 1, undecided: 0 } });
  await duly.advance(minute(20));
  expect(await ledger(duly)).toEqual(["10 SKIPPED BY_HAND", "20 ON_TIME"]);
  const { changes } = await duly.graphql("{ changes { nodes { operation } } }");
  expect(changes.nodes.filter(({ operation }) => operation === "skipTrigger")).toHaveLength(1);
});

test.each([
  ["REPLAY", ["10 REPLAYED", "20 SKIPPED BY_HAND", "30 REPLAYED", "40 REPLAYED"]],
  [
    "LATEST",
    ["10 SKIPPED SUPERSEDED", "20 SKIPPED BY_HAND", "30 SKIPPED SUPERSEDED", "40 REPLAYED"],
  ],
  [
    "FUTURE_ONLY",
    [
      "10 SKIPPED FUTURE_ONLY",
      "20 SKIPPED BY_HAND",
      "30 SKIPPED FUTURE_ONLY",
      "40 SKIPPED FUTURE_ONLY",
    ],
  ],
])("under %s, it stays skipped by hand in an outage and in a pause", async (catchUp, expected) => {
  const down = await startDuly();
  const paused = await startDuly();
  for (const duly of [down, paused]) {
    await save(duly, { catchUp });
    ok(await skip(duly, 20));
  }
  await down.advance(minute(45), true);
  await pauseBetween(paused, 5, 45);
  expect(await status(paused)).toMatchObject({ tally: { undecided: 3, skipped: 1 } });
  const { resumeSchedule } = await paused.graphql(`mutation { resumeSchedule(name: "job") {
    ... on Resumption { triggers { nodes { scheduled outcome skipReason } } }
  } }`);
  expect(describeTriggers(resumeSchedule.triggers.nodes)).toEqual(expected);
  expect([await ledger(down), await ledger(paused)]).toEqual([expected, expected]);
});

test("an outage over a marked trigger alone asks nobody, and is no problem", async () => {
  const duly = await startDuly();
  await save(duly, { catchUp: "ASK", succeedWithin: "1m" });
  ok(await skip(duly, 10));
  await duly.advance(minute(15), true);
  expect(await duly.client.schedule({ name: "job" })).toMatchObject({
    state: "ACTIVE",
    health: "OK",
    problems: [],
    tally: { skipped: 1 },
  });
});

test("a mark can be taken back until its time", async () => {
  const duly = await startDuly();
  await save(duly);
  ok(await skip(duly, 10));
  ok(await skip(duly, 20));
  expect(await unskip(duly, 20)).toMatchObject({ outcome: "UPCOMING", skipReason: null });
  await duly.advance(minute(20));
  expect(await unskip(duly, 10)).toMatchObject({ reason: "OUT_OF_RANGE", field: "scheduled" });
  expect(await ledger(duly)).toEqual(["10 SKIPPED BY_HAND", "20 ON_TIME"]);
});

test("only an upcoming trigger can be marked, and only so many", async () => {
  const duly = await startDuly();
  await save(duly);
  await duly.advance(minute(10));
  expect(await skip(duly, 10)).toMatchObject({ reason: "OUT_OF_RANGE", field: "scheduled" });
  expect(await skip(duly, 25)).toMatchObject({
    reason: "NOT_FOUND",
    choices: [minute(20), minute(30)],
  });
  expect(await duly.client.skipTrigger({ name: "other", scheduled: minute(20) })).toMatchObject({
    reason: "NOT_FOUND",
    field: "name",
  });
  for (let count = 1; count <= 100; count++) ok(await skip(duly, 10 + 10 * count));
  expect(await skip(duly, 2000)).toMatchObject({ reason: "OUT_OF_RANGE" });
});

test("a schedule whose only trigger is marked ends at that time", async () => {
  const duly = await startDuly();
  await save(duly, { cadence: { once: minute(10) } });
  ok(await skip(duly, 10));
  expect(await status(duly)).toMatchObject({ state: "ACTIVE", next: null });
  await duly.advance(minute(10));
  expect(await status(duly)).toMatchObject({ state: "ENDED", tally: { skipped: 1, onTime: 0 } });
});

test.each([
  ["0 5 * * *", 0, ["300 SKIPPED BY_HAND", "1740 ON_TIME"]],
  ["0 1 * * *", 120, ["60 SKIPPED BY_HAND", "1500 ON_TIME"]],
])("a mark follows its period to %s", async (cron, editedAt, expected) => {
  const duly = await startDuly();
  await save(duly, { cadence: { cron: "0 3 * * *", timeZone: "UTC" } });
  ok(await skip(duly, 180));
  await duly.advance(minute(editedAt));
  await save(duly, { cadence: { cron, timeZone: "UTC" } });
  await duly.advance(minute(2000));
  expect(await ledger(duly)).toEqual(expected);
});

test("an edit that leaves a mark no trigger says so", async () => {
  const duly = await startDuly();
  await save(duly);
  ok(await skip(duly, 10));
  ok(await skip(duly, 20));
  expect((await save(duly, { cadence: { every: "20m" } })).warnings).toMatchObject([
    { code: "CADENCE_CHANGED" },
    { code: "SKIP_DROPPED", message: expect.stringContaining("00:10:00Z") },
  ]);
  await duly.advance(minute(40));
  expect(await ledger(duly)).toEqual(["20 SKIPPED BY_HAND", "40 ON_TIME"]);
});

test("a mark that came due in a pause is recorded by an edit", async () => {
  const duly = await startDuly();
  await save(duly);
  ok(await skip(duly, 10));
  await pauseBetween(duly, 5, 15);
  await save(duly, { cadence: { every: "1h" } });
  expect(await ledger(duly)).toEqual(["10 SKIPPED BY_HAND"]);
  expect(await status(duly)).toMatchObject({ tally: { skipped: 1, undecided: 0 } });
});

test("a rewind gives back a mark that a wrong clock had used up", async () => {
  const ahead = await startDuly();
  await save(ahead, { catchUp: "FUTURE_ONLY" });
  ok(await skip(ahead, 20));
  await ahead.advance(minute(45), true);
  const duly = await ahead.restart({ clock: minute(5) });
  expect(await duly.client.rewindSchedules({ prefix: "" })).toMatchObject({ changed: 1 });
  await duly.advance(minute(30));
  expect(await ledger(duly)).toEqual(["10 ON_TIME", "20 SKIPPED BY_HAND", "30 ON_TIME"]);
});
