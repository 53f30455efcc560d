import { describe, expect, test } from "vitest";
import { minute, ok, startDuly } from "../../support/harness.js";
import { events, job, ledger, pauseBetween, save, status } from "../../support/schedules.js";

const name = "job";

describe("since", () => {
  test("begins the ledger in the past, once", async () => {
    const duly = await startDuly({ clock: minute(35) });
    const created = await save(duly, { since: minute(10), payload: { customer: 7 } });
    expect(created).toMatchObject({ tally: { replayed: 2 }, definition: { since: minute(10) } });
    await duly.advance(minute(40));
    expect(await ledger(duly)).toEqual(["20 REPLAYED", "30 REPLAYED", "40 ON_TIME"]);
    expect((await events(duly))[0]).toMatchObject({
      payload: { customer: 7 },
      status: "SUCCEEDED",
    });

    for (const [since, warnings] of [
      [minute(10), []],
      [null, []],
      [minute(0), [{ code: "SINCE_IGNORED" }]],
    ]) {
      const inputs = [job({ since, payload: { customer: 7 } })];
      expect(await duly.client.saveSchedules({ inputs })).toMatchObject({
        unchanged: 1,
        warnings: [warnings, { code: "NO_ACTION" }].flat(),
      });
    }
    expect(await status(duly)).toMatchObject({ tally: { replayed: 2, onTime: 1 } });
  });

  test("lets a `once` that has passed fire, and holds the schedule under ASK", async () => {
    const duly = await startDuly({ clock: minute(35) });
    const since = minute(0);
    expect(await save(duly, { since, cadence: { once: minute(5) } })).toMatchObject({
      state: "ENDED",
      tally: { replayed: 1 },
    });
    expect(await save(duly, { name: "ask", since, catchUp: "ASK" })).toMatchObject({
      state: "HELD",
      tally: { undecided: 3 },
    });
    expect(
      await save(duly, { name: "none missed", since: minute(31), catchUp: "ASK" }),
    ).toMatchObject({ state: "ACTIVE" });
  });

  test("is held in the future, and where the save would replay too many", async () => {
    const duly = await startDuly();
    expect(await duly.client.saveSchedule({ input: job({ since: minute(1) }) })).toMatchObject({
      reason: "OUT_OF_RANGE",
      field: "since",
    });
    const long = { cadence: { every: "1m" }, since: minute(-60_000) };
    expect(
      await duly.client.saveSchedules({ inputs: [job(long), job({ ...long, name: "other" })] }),
    ).toMatchObject({ reason: "OUT_OF_RANGE", field: "inputs.1.since" });
    expect(await status(duly)).toBeNull();
  });
});

describe("endSchedule", () => {
  test("skips what is undecided, outlasts a save, and reopens with no trigger for the time between", async () => {
    const duly = await startDuly();
    await save(duly, { catchUp: "ASK" });
    await pauseBetween(duly, 15, 35);
    expect(await duly.client.endSchedule({ name })).toMatchObject({
      state: "ENDED",
      endedAt: minute(35),
      next: null,
      pausedAt: null,
    });
    await duly.advance(minute(65));
    expect(await save(duly, { catchUp: "ASK", cadence: { every: "5m" } })).toMatchObject({
      state: "ENDED",
      tally: { undecided: 0 },
      warnings: [{ code: "STILL_ENDED" }],
    });
    const decided = ["10 ON_TIME", "20 SKIPPED FUTURE_ONLY", "30 SKIPPED FUTURE_ONLY"];
    expect(await ledger(duly, `to: "${minute(100)}"`)).toEqual(decided);

    const reopening = { replayed: 0, skipped: 0, next: minute(70) };
    expect(await duly.client.previewResume({ name })).toMatchObject(reopening);
    expect(await duly.client.resumeSchedule({ name })).toMatchObject({
      ...reopening,
      schedule: { state: "ACTIVE" },
    });
    await duly.advance(minute(70));
    expect(await ledger(duly)).toEqual([...decided, "70 ON_TIME"]);
  });

  test.each([
    [true, "CANCELLED"],
    [false, "SUCCEEDED"],
  ])("asks about pending events: cancelPending %s", async (cancelPending, expected) => {
    const duly = await startDuly();
    await save(duly);
    await pauseBetween(duly, 0, 1);
    ok(await duly.client.runSchedule({ name }));
    expect(await duly.client.endSchedule({ name })).toMatchObject({
      reason: "MISSING",
      field: "cancelPending",
    });
    ok(await duly.client.endSchedule({ name, cancelPending }));
    await duly.advance(minute(30));
    expect(await events(duly)).toMatchObject([{ status: expected }]);
  });

  test("pausing and resuming an ended schedule does not reopen it", async () => {
    const duly = await startDuly();
    await save(duly);
    ok(await duly.client.endSchedule({ name }));
    await pauseBetween(duly, 5, 25);
    expect(await duly.client.resumeSchedule({ name })).toMatchObject({
      replayed: 0,
      next: null,
      schedule: { state: "ENDED" },
    });
  });
});

describe("pauses", () => {
  test("`until` resumes by the schedule's own mode, and under ASK holds it", async () => {
    const duly = await startDuly();
    await save(duly, { catchUp: "LATEST" });
    await save(duly, { name: "ask", catchUp: "ASK" });
    expect(await duly.client.pauseSchedule({ name, until: minute(0) })).toMatchObject({
      reason: "OUT_OF_RANGE",
      field: "until",
    });
    ok(await duly.client.pauseSchedule({ name, until: minute(5) }));
    expect(await duly.client.pauseSchedule({ name, until: minute(25) })).toMatchObject({
      resumesAt: minute(25),
    });
    ok(await duly.client.pauseSchedule({ name: "ask", until: minute(25) }));
    await duly.advance(minute(30));
    expect(await ledger(duly)).toEqual(["10 SKIPPED SUPERSEDED", "20 REPLAYED", "30 ON_TIME"]);
    expect((await events(duly)).map(({ actual }) => actual)).toEqual([25, 30]);
    expect(await duly.client.schedule({ name: "ask" })).toMatchObject({
      state: "HELD",
      resumesAt: null,
    });
  });

  test("by prefix, a resume takes only those with the same note, and lists those that need a decision", async () => {
    const duly = await startDuly();
    const many = Array.from({ length: 450 }, (_, index) =>
      job({ name: `billing/${index}`, catchUp: "FUTURE_ONLY" }),
    );
    const others = [
      job({ name: "billing/ask", catchUp: "ASK" }),
      job({ name: "billing/own" }),
      job(),
    ];
    ok(await duly.client.saveSchedules({ inputs: [...many, ...others] }));
    ok(await duly.client.pauseSchedule({ name: "billing/own", note: "Disputed" }));
    const all = { prefix: "billing/", note: "Migrating" };
    expect(await duly.client.pauseSchedules({ ...all, note: " " })).toMatchObject({
      reason: "MISSING",
      field: "note",
    });
    expect(await duly.client.pauseSchedules(all)).toMatchObject({ changed: 451, held: [] });
    await duly.advance(minute(15));
    expect(await duly.client.resumeSchedules(all)).toMatchObject({
      changed: 450,
      held: ["billing/ask"],
    });
    expect(await duly.client.resumeSchedules({ ...all, mode: "REPLAY" })).toMatchObject({
      changed: 1,
      held: [],
    });
    expect((await duly.client.schedules({ state: "PAUSED" })).nodes).toMatchObject([
      { name: "billing/own", note: "Disputed" },
    ]);
    expect(await ledger(duly, "first: 5", "billing/ask")).toEqual(["10 REPLAYED"]);
    expect(await ledger(duly)).toEqual(["10 ON_TIME"]);
  });

  test("a resume counts the events that were waiting", async () => {
    const duly = await startDuly();
    await save(duly);
    await pauseBetween(duly, 0, 15);
    ok(await duly.client.runSchedule({ name }));
    ok(await duly.client.runSchedule({ name }));
    expect(await duly.client.previewResume({ name, mode: "FUTURE_ONLY" })).toMatchObject({
      replayed: 0,
      waiting: 2,
    });
    expect(await duly.client.resumeSchedule({ name })).toMatchObject({ replayed: 1, waiting: 2 });
  });
});

test("a backfill after a cadence edit is held until repeats are allowed, and its preview changes nothing", async () => {
  const duly = await startDuly();
  await save(duly);
  await duly.advance(minute(35));
  await save(duly, { cadence: { every: "15m" } });
  const range = { name, from: minute(1), to: minute(35) };
  const expected = {
    created: 1,
    existing: 1,
    underOtherCadence: 2,
    warnings: [{ code: "OTHER_CADENCE" }],
  };
  expect(await duly.client.previewBackfill(range)).toMatchObject(expected);
  const held = { reason: "AMBIGUOUS", field: "allowRepeats" };
  expect(await duly.client.backfillSchedule(range)).toMatchObject(held);
  // The events at 10 and 20 are outside this range, but their work is that of the trigger at 15.
  const narrow = { name, from: minute(14), to: minute(16) };
  expect(await duly.client.backfillSchedule(narrow)).toMatchObject(held);
  expect(await events(duly)).toHaveLength(3);
  expect(await duly.client.backfillSchedule({ ...range, allowRepeats: true })).toMatchObject(
    expected,
  );
  expect(await duly.client.backfillSchedule(range)).toMatchObject({ created: 0 });
  expect(await duly.client.previewBackfill({ ...range, to: minute(36) })).toMatchObject({
    reason: "OUT_OF_RANGE",
  });
});

test("runSchedule gives one event a payload of its own", async () => {
  const duly = await startDuly({ tasks: { echo: ({ payload }) => payload } });
  await save(duly, { action: { task: "echo" }, payload: "usual" });
  const run = (payload, key = "a") => duly.client.runSchedule({ name, key, payload });
  const first = ok(await run({ once: 1 }));
  expect(await run({ once: 1 })).toMatchObject({ id: first.id });
  expect(await run({ once: 2 })).toMatchObject({ reason: "CONFLICT", field: "key" });
  expect(await run("x".repeat(300_000), "b")).toMatchObject({
    reason: "OUT_OF_RANGE",
    field: "payload",
  });
  ok(await run(false, "b"));
  await duly.advance(minute(10));
  expect((await events(duly)).map(({ output }) => output)).toEqual([{ once: 1 }, false, "usual"]);
});
