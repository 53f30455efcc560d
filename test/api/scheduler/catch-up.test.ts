import { describe, expect, test, vi } from "vitest";
import { silentLogger } from "../../../src/base/logger.js";
import { minute, ok, START, startDuly } from "../../support/harness.js";
import {
  describeTriggers,
  events,
  job,
  ledger,
  pauseBetween,
  save,
  status,
} from "../../support/schedules.js";

describe("every 10 minutes, paused at :05", () => {
  test("REPLAY runs :10 and :20 at :25, with their own scheduled times", async () => {
    const seen = [];
    const duly = await startDuly({ tasks: { note: (event) => void seen.push(event) } });
    await save(duly, { action: { task: "note" }, payload: { plan: "gold" } });
    await pauseBetween(duly, 5, 25);
    expect(await status(duly)).toMatchObject({
      state: "PAUSED",
      next: null,
      tally: { undecided: 2 },
    });
    expect(await ledger(duly)).toEqual(["10 UNDECIDED", "20 UNDECIDED"]);

    expect(await duly.client.resumeSchedule({ name: "job" })).toMatchObject({
      mode: "REPLAY",
      replayed: 2,
      skipped: 0,
      resumedAt: minute(25),
      next: minute(30),
    });
    await duly.advance(minute(30));
    expect(await events(duly)).toMatchObject([
      { scheduled: 10, actual: 25, origin: "REPLAY", status: "SUCCEEDED" },
      { scheduled: 20, actual: 25, origin: "REPLAY", status: "SUCCEEDED" },
      { scheduled: 30, actual: 30, origin: "ON_TIME", status: "SUCCEEDED" },
    ]);
    expect(seen[0]).toEqual({
      id: (await events(duly))[0].id,
      schedule: "job",
      origin: "REPLAY",
      scheduled: minute(10),
      actual: minute(25),
      attempt: 1,
      payload: { plan: "gold" },
      window: null,
      snapshot: null,
    });
  });

  test.each([
    [25, 30, [10, 20]],
    [30, 40, [10, 20, 30]],
  ])("FUTURE_ONLY resumed at :%i goes on at :%i", async (resume, next, skipped) => {
    const duly = await startDuly();
    await save(duly, { catchUp: "FUTURE_ONLY" });
    await pauseBetween(duly, 5, resume);
    expect(await duly.client.resumeSchedule({ name: "job" })).toMatchObject({
      skipped: skipped.length,
      next: minute(next),
    });
    expect(await ledger(duly)).toEqual(skipped.map((time) => `${time} SKIPPED FUTURE_ONLY`));
    expect(await events(duly)).toEqual([]);
  });

  test.each([
    [
      { catchUp: "LATEST" },
      ["10 SKIPPED SUPERSEDED", "20 SKIPPED SUPERSEDED", "30 SKIPPED SUPERSEDED", "40 REPLAYED"],
    ],
    [
      { catchUp: "LATEST", catchUpWindow: "4m" },
      [
        "10 SKIPPED SUPERSEDED",
        "20 SKIPPED SUPERSEDED",
        "30 SKIPPED SUPERSEDED",
        "40 SKIPPED OUTSIDE_WINDOW",
      ],
    ],
    [
      { catchUpWindow: "25m" },
      ["10 SKIPPED OUTSIDE_WINDOW", "20 REPLAYED", "30 REPLAYED", "40 REPLAYED"],
    ],
    [
      { catchUpWindow: "25m", catchUpLimit: 2 },
      ["10 SKIPPED OUTSIDE_WINDOW", "20 SKIPPED OVER_LIMIT", "30 REPLAYED", "40 REPLAYED"],
    ],
  ])("%j: the preview, the resume and the ledger agree", async (changes, expected) => {
    const duly = await startDuly();
    await save(duly, changes);
    await pauseBetween(duly, 5, 45);
    expect(
      describeTriggers(ok(await duly.client.previewResume({ name: "job" })).triggers.nodes),
    ).toEqual(expected);
    expect((await status(duly)).tally.undecided).toBe(4);
    expect(
      describeTriggers(ok(await duly.client.resumeSchedule({ name: "job" })).triggers.nodes),
    ).toEqual(expected);
    expect(await ledger(duly)).toEqual(expected);
  });
});

test("a save without a mode is held, and stores nothing", async () => {
  const duly = await startDuly();
  expect(await duly.client.saveSchedule({ input: job({ catchUp: null }) })).toMatchObject({
    __typename: "Held",
    reason: "MISSING",
    field: "catchUp",
    choices: ["REPLAY", "FUTURE_ONLY", "LATEST", "ASK"],
  });
  expect(await status(duly)).toBeNull();
});

test("a trigger at the moment of the pause fires, and a second pause changes nothing", async () => {
  const duly = await startDuly();
  await save(duly);
  await duly.advance(minute(10));
  await duly.client.pauseSchedule({ name: "job", note: "first" });
  await duly.advance(minute(15));
  await duly.client.pauseSchedule({ name: "job", note: "second" });
  expect(await status(duly)).toMatchObject({
    note: "first",
    pausedAt: minute(10),
    tally: { onTime: 1, undecided: 0 },
  });
  ok(await duly.client.resumeSchedule({ name: "job" }));
  expect(await duly.client.resumeSchedule({ name: "job" })).toMatchObject({ reason: "CONFLICT" });
  expect(await duly.client.resumeSchedule({ name: "other" })).toMatchObject({
    reason: "NOT_FOUND",
  });
});

describe("an outage", () => {
  test("misses only the triggers that are older than the grace", async () => {
    const duly = await startDuly();
    await save(duly, { catchUp: "FUTURE_ONLY", grace: "15m" });
    await duly.advance(minute(45), true);
    expect(await ledger(duly)).toEqual([
      "10 SKIPPED FUTURE_ONLY",
      "20 SKIPPED FUTURE_ONLY",
      "30 ON_TIME",
      "40 ON_TIME",
    ]);
    expect(await events(duly)).toMatchObject([{ actual: 45 }, { actual: 45 }]);
  });

  test("is settled at a restart, and an earlier clock repeats nothing", async () => {
    let duly = await startDuly();
    await save(duly);
    duly = await duly.restart({ clock: minute(25) });
    await duly.advance(minute(25));
    expect(await ledger(duly)).toEqual(["10 REPLAYED", "20 REPLAYED"]);
    const log = { ...silentLogger, warn: vi.fn() };
    duly = await duly.restart({ clock: START, log });
    expect(log.warn).toHaveBeenCalledWith({ decidedUntil: minute(25) }, expect.any(String));
    await duly.advance(minute(30));
    expect(await ledger(duly)).toEqual(["10 REPLAYED", "20 REPLAYED", "30 ON_TIME"]);
  });

  test("holds an ASK schedule, with the triggers inside the grace, until a mode is named", async () => {
    const duly = await startDuly();
    await save(duly, { catchUp: "ASK", catchUpLimit: 1 });
    await duly.advance(minute(20), true);
    expect(await status(duly)).toMatchObject({
      state: "HELD",
      hold: { reason: "MISSING", field: "mode" },
      tally: { undecided: 2 },
    });
    expect(await duly.client.pauseSchedule({ name: "job" })).toMatchObject({ state: "HELD" });
    expect(await duly.client.resumeSchedule({ name: "job" })).toMatchObject({
      reason: "MISSING",
      choices: ["REPLAY", "FUTURE_ONLY", "LATEST"],
    });
    ok(await duly.client.resumeSchedule({ name: "job", mode: "REPLAY" }));
    expect(await ledger(duly)).toEqual(["10 SKIPPED OVER_LIMIT", "20 REPLAYED"]);
    expect(await status(duly)).toMatchObject({ state: "ACTIVE", hold: null, next: 30 });
    await duly.client.pauseSchedule({ name: "job" });
    expect(await duly.client.resumeSchedule({ name: "job" })).toMatchObject({ reason: "MISSING" });
  });

  test("holds a replay of more than 100,000 events", async () => {
    const duly = await startDuly();
    await save(duly, { cadence: { every: "1s" } });
    await duly.advance(minute(2 * 24 * 60), true);
    expect(await status(duly)).toMatchObject({
      state: "HELD",
      hold: { reason: "OUT_OF_RANGE" },
      tally: { undecided: 172_800 },
    });
    expect(await duly.client.resumeSchedule({ name: "job" })).toMatchObject({
      reason: "OUT_OF_RANGE",
      message: expect.stringContaining("100,000"),
    });
    expect(await duly.client.resumeSchedule({ name: "job", mode: "LATEST" })).toMatchObject({
      replayed: 1,
      skipped: 172_799,
    });
  });

  test.each([{ every: "1s" }, { cron: "* * * * * *", timeZone: "Europe/Berlin" }])(
    "of a year is paged from either end: %j",
    async (cadence) => {
      const duly = await startDuly();
      await save(duly, { cadence, catchUp: "FUTURE_ONLY", grace: "1s" });
      await duly.advance("2027-01-01T00:00:00Z", true);
      expect((await status(duly)).tally).toEqual({
        onTime: 2,
        replayed: 0,
        skipped: 365 * 86_400 - 2,
        undecided: 0,
      });
      const twoPages = async (order) => {
        const query = `query ($after: String) { schedule(name: "job") {
        triggers(outcome: SKIPPED, order: ${order}, first: 1, after: $after) { nodes { scheduled } pageInfo { endCursor } } } }`;
        const first = (await duly.graphql(query)).schedule.triggers;
        const second = (await duly.graphql(query, { after: first.pageInfo.endCursor })).schedule
          .triggers;
        return [first.nodes[0].scheduled, second.nodes[0].scheduled];
      };
      expect(await twoPages("OLDEST_FIRST")).toEqual([
        "2026-01-01T00:00:01.000Z",
        "2026-01-01T00:00:02.000Z",
      ]);
      expect(await twoPages("NEWEST_FIRST")).toEqual([
        "2026-12-31T23:59:58.000Z",
        "2026-12-31T23:59:57.000Z",
      ]);
    },
  );
});

test("the clock is held in the past, too far ahead, and when it is the real one", async () => {
  const duly = await startDuly();
  await save(duly, { cadence: { every: "1s" } });
  expect(await duly.client.advanceClock({ to: minute(-1) })).toMatchObject({
    reason: "OUT_OF_RANGE",
    field: "to",
  });
  expect(await duly.client.advanceClock({ to: "2062-01-01T00:00:00Z" })).toMatchObject({
    reason: "OUT_OF_RANGE",
  });
  const real = await startDuly({ clock: undefined });
  expect(await real.client.advanceClock({ to: "2062-01-01T00:00:00Z" })).toMatchObject({
    reason: "CONFLICT",
  });
});
