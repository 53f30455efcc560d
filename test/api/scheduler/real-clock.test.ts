// The manual clock is stepped by `advanceClock`. Here the loops must wake by themselves.
import { expect, onTestFinished, test, vi } from "vitest";
import { ok, startDuly } from "../../support/harness.js";
import { events, failing, gate, save } from "../../support/schedules.js";

const action = { task: "work" };
const never = { once: "2999-01-01T00:00:00Z" };
const statuses = async (duly) => (await events(duly)).map(({ status }) => status);
const patiently = { timeout: 30_000 };

test("`actual` is when the event was claimed, which is after the trigger was recorded", async () => {
  const work = gate();
  const duly = await startDuly({ tasks: { work: work.task }, clock: undefined });
  const { next } = await save(duly, { action, cadence: { every: "1s" } });
  // Keeps the server busy from just before the trigger until well after it.
  const due = Date.parse(next) + 1000;
  work.open();
  setTimeout(
    () => {
      while (Date.now() < due + 100);
    },
    due - 10 - Date.now(),
  );
  await work.called(2);
  const { scheduled, actual } = work.calls[1].event;
  expect(Date.parse(scheduled)).toBe(due);
  // PostgreSQL's clock is followed to within a reply's delay.
  expect(Date.parse(actual)).toBeGreaterThan(due + 50);
});

test("functions that block the thread are each timed by themselves", async () => {
  const work = () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 60);
  const duly = await startDuly({ tasks: { work }, clock: undefined });
  await save(duly, { action, cadence: never, overlap: "ALLOW" });
  await duly.client.pauseSchedule({ name: "job" });
  for (const key of "abc") await duly.client.runSchedule({ name: "job", key });
  await duly.client.resumeSchedule({ name: "job" });
  await expect.poll(() => statuses(duly), patiently).toEqual(Array(3).fill("SUCCEEDED"));
  const spans = (await duly.client.events()).nodes.map(({ actual, attempts: [first] }) => {
    expect(actual).toBe(first.startedAt);
    return [Date.parse(actual), Date.parse(first.finishedAt)];
  });
  const times = spans.sort(([a], [b]) => a - b).flat();
  expect(times).toEqual(times.toSorted((a, b) => a - b));
});

test("a retry starts once its delay has passed, and its queue follows", async () => {
  const order = [];
  const work = ({ attempt }) => order.push(attempt) > 1 || failing();
  const duly = await startDuly({ tasks: { work }, clock: undefined });
  await save(duly, { action, cadence: never, retryDelay: "1s" });
  await duly.client.runSchedule({ name: "job" });
  await duly.client.runSchedule({ name: "job" });
  await expect.poll(() => statuses(duly), patiently).toEqual(["SUCCEEDED", "SUCCEEDED"]);
  const [first, second] = (await events(duly))[0].attempts;
  expect(Date.parse(second.startedAt) - Date.parse(first.startedAt)).toBeGreaterThanOrEqual(1000);
  expect(order).toEqual([1, 2, 1]);
});

test("a resume starts what waited, each attempt once, in large batches", async () => {
  const ids = [];
  const work = ({ id }) => void ids.push(id);
  const duly = await startDuly({ tasks: { work }, clock: undefined, concurrency: 300 });
  await save(duly, { action, cadence: { every: "1d" }, overlap: "ALLOW" });
  await duly.client.pauseSchedule({ name: "job" });
  const range = { from: "2020-01-01T00:00:00Z", to: "2022-01-01T00:00:00Z" };
  ok(await duly.client.backfillSchedule({ name: "job", ...range }));
  expect(ids).toEqual([]);
  await duly.client.resumeSchedule({ name: "job" });
  await expect.poll(() => statuses(duly), patiently).toEqual(Array(731).fill("SUCCEEDED"));
  expect([ids.length, new Set(ids).size]).toEqual([731, 731]);
});

const STOPS = {
  "a pause": ({ client }) => client.pauseSchedule({ name: "job" }),
  "a cancel": ({ client }) => client.cancelEvents({ where: { schedule: "job" } }),
  "an end": ({ client }) => client.endSchedule({ name: "job", cancelPending: true }),
};

test.each(Object.keys(STOPS))("nothing of a backlog begins after %s has returned", async (name) => {
  let begun = 0;
  const work = () => new Promise((resolve) => setTimeout(resolve, 2, ++begun));
  const duly = await startDuly({ tasks: { work }, clock: undefined, concurrency: 1 });
  await save(duly, { action, cadence: { every: "1d" }, overlap: "ALLOW" });
  const range = { from: "2020-01-01T00:00:00Z", to: "2022-01-01T00:00:00Z" };
  ok(await duly.client.backfillSchedule({ name: "job", ...range }));
  await expect.poll(() => begun, patiently).toBeGreaterThan(10);
  ok(await STOPS[name](duly));
  const atStop = begun;
  await expect.poll(() => statuses(duly), patiently).not.toContain("RUNNING");
  expect(begun).toBe(atStop);
  expect((await events(duly)).filter(({ attempts }) => attempts.length > 0)).toHaveLength(begun);
});

test("an idle server whose stopwatch stood still, as in a suspend, is on time", async () => {
  const duly = await startDuly({ clock: undefined });
  await save(duly, { cadence: { every: "2s" } });
  const real = performance.now.bind(performance);
  const stopwatch = vi.spyOn(performance, "now").mockImplementation(() => real() - 600_000);
  onTestFinished(() => stopwatch.mockRestore());
  // Reads alone, since any write would show the server the database's time.
  await expect.poll(() => statuses(duly), patiently).toContain("SUCCEEDED");
});

test("triggers on an idle server keep to its slots and queues", async () => {
  const work = gate();
  const duly = await startDuly({ tasks: { work: work.task }, clock: undefined, concurrency: 2 });
  const triggers = async (name: string) => (await duly.client.schedule({ name })).tally.onTime;
  const start = (name: string, overlap: string) =>
    save(duly, { name, action, overlap, cadence: { every: "1s" }, grace: "1h" });
  await start("queue", "QUEUE");
  await expect.poll(() => triggers("queue"), patiently).toBeGreaterThan(1);
  await work.called(1);
  expect(work.calls).toHaveLength(1);

  await start("side-by-side", "ALLOW");
  await expect.poll(() => triggers("side-by-side"), patiently).toBeGreaterThan(2);
  await work.called(2);
  expect(work.calls.map(({ event }) => event.schedule)).toEqual(["queue", "side-by-side"]);
  work.open();
});
