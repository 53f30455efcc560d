import { describe, expect, test } from "vitest";
import { minute, ok, START, startDuly } from "../../support/harness.js";
import {
  events,
  failing,
  gate,
  ledger,
  pauseBetween,
  save,
  status,
} from "../../support/schedules.js";

const action = { task: "work" };

describe("retries", () => {
  test("double their wait up to an hour, under one id, and then the event fails", async () => {
    const ids = new Set();
    const duly = await startDuly({ tasks: { work: (event) => ids.add(event.id) && failing() } });
    await save(duly, { cadence: { once: minute(1) }, action, retryDelay: "20m" });
    await duly.advance(minute(600));
    expect(await events(duly)).toMatchObject([
      { status: "FAILED", actual: 1, startedAt: [1, 21, 61, 121, 181] },
    ]);
    expect((await events(duly))[0].attempts[0].error).toContain("no luck");
    expect(ids.size).toBe(1);
    expect((await status(duly)).state).toBe("ENDED");
  });

  test("use the current action and the payload of the moment of recording", async () => {
    const duly = await startDuly({ tasks: { work: failing, mended: (event) => event.payload } });
    await save(duly, { action, payload: "old", retryDelay: "5m" });
    await duly.advance(minute(10));
    await save(duly, { action: { task: "mended" }, payload: "new" });
    await duly.advance(minute(20));
    expect(await events(duly)).toMatchObject([
      { payload: "old", output: "old", startedAt: [10, 15] },
      { payload: "new", output: "new" },
    ]);
  });

  test("wait while the schedule is paused, as manual events do", async () => {
    const duly = await startDuly({
      tasks: { work: (event) => event.attempt > 1 || event.origin === "MANUAL" || failing() },
    });
    await save(duly, { action, catchUp: "FUTURE_ONLY", retryDelay: "1m" });
    await pauseBetween(duly, 10, 12);
    await duly.client.runSchedule({ name: "job" });
    await duly.advance(minute(15));
    expect(await events(duly)).toMatchObject([
      { status: "PENDING", startedAt: [10] },
      { status: "PENDING", startedAt: [] },
    ]);
    await duly.client.resumeSchedule({ name: "job" });
    await duly.advance(minute(15));
    expect(await events(duly)).toMatchObject([
      { status: "SUCCEEDED", startedAt: [10, 15] },
      { status: "SUCCEEDED", startedAt: [15] },
    ]);
  });

  test("an error with a NUL in it is stored", async () => {
    const duly = await startDuly({ tasks: { work: () => Promise.reject(new Error("a\0b")) } });
    await save(duly, { action, maxAttempts: 1 });
    await duly.advance(minute(10));
    expect(await events(duly)).toMatchObject([
      { status: "FAILED", attempts: [{ error: expect.stringMatching(/a.*b/) }] },
    ]);
  });
});

describe("overlap", () => {
  const firstFailsOnce = (event) =>
    event.scheduled !== minute(10) || event.attempt > 1 || failing();

  test.each([
    ["QUEUE", [[10, 35], [35], [35], [40]]],
    ["ALLOW", [[10, 35], [20], [30], [40]]],
    ["SKIP", [[10, 35], [40]]],
  ])("%s beside an event that waits for a retry", async (overlap, startedAt) => {
    const duly = await startDuly({ tasks: { work: firstFailsOnce } });
    await save(duly, { action, overlap, retryDelay: "25m" });
    await duly.advance(minute(40));
    expect((await events(duly)).map((event) => event.startedAt)).toEqual(startedAt);
  });

  test("a retry that is due with a trigger goes first, so SKIP finds nothing unfinished", async () => {
    const duly = await startDuly({ tasks: { work: firstFailsOnce } });
    await save(duly, { action, overlap: "SKIP", retryDelay: "20m" });
    await duly.advance(minute(30));
    expect(await ledger(duly)).toEqual(["10 ON_TIME", "20 SKIPPED OVERLAP", "30 ON_TIME"]);
  });

  test.each([
    ["QUEUE", 1],
    ["SKIP", 1],
    ["ALLOW", 3],
  ])("%s runs %i of a replay at once, with a concurrency of 3", async (overlap, most) => {
    const order = [];
    let [running, peak] = [0, 0];
    const work = async (event) => {
      order.push(event.scheduled);
      peak = Math.max(peak, ++running);
      await new Promise(setImmediate);
      running--;
    };
    const duly = await startDuly({ tasks: { work }, concurrency: 3 });
    await save(duly, { action, overlap });
    await duly.advance(minute(85), true);
    expect(peak).toBe(most);
    expect(order).toEqual([10, 20, 30, 40, 50, 60, 70, 80].map(minute));
  });
});

describe("fairness", () => {
  test("a backlog takes turns with another schedule", async () => {
    const order = [];
    const duly = await startDuly({
      tasks: { work: (event) => void order.push(event.schedule) },
      concurrency: 1,
    });
    await save(duly, { action, cadence: { every: "1m" } });
    await save(duly, { action, name: "other", cadence: { once: minute(50) } });
    await duly.advance(minute(50), true);
    expect(order).toHaveLength(51);
    expect(order.indexOf("other")).toBeLessThan(3);
  });

  test("a hanging ALLOW schedule that fills every slot does not stop another", async () => {
    const [hanging, other] = [gate(), gate()];
    const duly = await startDuly({
      tasks: { hang: hanging.task, work: other.task },
      concurrency: 2,
    });
    await save(duly, { action: { task: "hang" }, overlap: "ALLOW" });
    await save(duly, { action, name: "other" });
    for (let runs = 0; runs < 5; runs++) await duly.client.runSchedule({ name: "job" });
    await hanging.called(2);
    await duly.client.runSchedule({ name: "other" });
    await other.called(1);
    expect(hanging.calls).toHaveLength(2);
    hanging.open();
    other.open();
  });
});

test("a function that passes its timeout is signalled, and its late result is ignored", async () => {
  const slow = gate();
  const duly = await startDuly({ tasks: { work: slow.task } });
  await save(duly, { action, timeout: "1s", maxAttempts: 1 });
  await duly.advance(minute(10));
  expect(slow.calls[0].signal.aborted).toBe(true);
  slow.calls[0].finish("late");
  await duly.advance(minute(10));
  expect(await events(duly)).toMatchObject([
    { status: "FAILED", output: null, attempts: [{ error: "The attempt timed out after 1s." }] },
  ]);
});

test("a pause lets the running attempt finish and starts no other", async () => {
  const work = gate();
  const duly = await startDuly({ tasks: { work: work.task } });
  await save(duly, { action });
  await duly.client.runSchedule({ name: "job" });
  await duly.client.runSchedule({ name: "job" });
  await work.called(1);
  await duly.client.pauseSchedule({ name: "job" });
  work.open();
  await duly.advance(START);
  expect(await events(duly)).toMatchObject([{ status: "SUCCEEDED" }, { status: "PENDING" }]);
});

test.each(["QUEUE", "ALLOW"])(
  "jitter under %s delays the start by a stable amount, and leaves `scheduled`",
  async (overlap) => {
    const run = async () => {
      const duly = await startDuly();
      await save(duly, { jitter: "5m", overlap });
      await duly.advance(minute(59));
      return (await events(duly)).map(({ scheduled, actual }) => ({
        scheduled,
        delay: actual - scheduled,
      }));
    };
    const first = await run();
    expect(first.map((event) => event.scheduled)).toEqual([10, 20, 30, 40, 50]);
    expect(first.every(({ delay }) => delay > 0 && delay < 5)).toBe(true);
    expect(new Set(first.map((event) => event.delay)).size).toBe(5);
    expect(await run()).toEqual(first);
  },
);

test("an event waits for a server that has its task", async () => {
  let duly = await startDuly({ tasks: { work: () => "done" } });
  await save(duly, { action });
  duly = await duly.restart({ tasks: {} });
  await save(duly, { action, description: "Edited where the task is missing" });
  await duly.advance(minute(10));
  expect(await events(duly)).toMatchObject([{ status: "PENDING" }]);
  duly = await duly.restart({ tasks: { work: () => "done" }, clock: minute(11) });
  await duly.advance(minute(11));
  expect(await events(duly)).toMatchObject([{ status: "SUCCEEDED", output: "done" }]);
});

test("on the real clock a trigger runs without anyone asking, and never early", async () => {
  const work = gate();
  work.open();
  const early = [];
  const task = (event, context) => {
    if (Date.now() < Date.parse(event.scheduled)) early.push(event);
    return work.task(event, context);
  };
  const duly = await startDuly({ tasks: { work: task }, clock: undefined });
  ok(await save(duly, { action, cadence: { every: "1s" } }));
  await work.called(2);
  const [first, second] = work.calls.map(({ event }) => event);
  expect(Date.parse(second.scheduled) - Date.parse(first.scheduled)).toBe(1000);
  expect(first.actual >= first.scheduled).toBe(true);
  expect(early).toEqual([]);
});
