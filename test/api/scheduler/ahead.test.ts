// Claims ahead of a free slot. The stopwatch stands still, so every attempt is quick and no claim
// runs out until a test lets time pass.
import { expect, onTestFinished, test, vi } from "vitest";
import { Broadcast } from "../../../src/db/broadcast.js";
import { ok, startDuly } from "../../support/harness.js";
import { events, failing, gate, save } from "../../support/schedules.js";

const patiently = { timeout: 30_000 };
const DAYS = 31;

/** A month of events on one slot. The first three succeed at once, and `work` has the others. */
async function backlog(work, changes = {}) {
  const begun = [];
  const task = (event, context) => (begun.push(event) > 3 ? work(event, context) : null);
  const duly = await startDuly({ tasks: { task }, clock: undefined, concurrency: 1 });
  const cadence = { cron: "0 0 * * *", timeZone: "UTC" };
  await save(duly, { action: { task: "task" }, cadence, overlap: "ALLOW", ...changes });
  await duly.client.pauseSchedule({ name: "job" });
  const range = { from: "2020-01-01T00:00:00Z", to: "2020-02-01T00:00:00Z" };
  ok(await duly.client.backfillSchedule({ name: "job", ...range }));
  let time = performance.now();
  const stopwatch = vi.spyOn(performance, "now").mockImplementation(() => time);
  onTestFinished(() => stopwatch.mockRestore());
  await duly.client.resumeSchedule({ name: "job" });
  const count = async (status) => (await events(duly, { status: [status] })).length;
  return { duly, begun, count, letTimePass: () => (time += 100) };
}

test("what cannot begin in time is handed back with no trace, and later runs once", async () => {
  const work = gate();
  const { duly, begun, count, letTimePass } = await backlog(work.task);
  await work.called(1);
  expect(await count("PENDING")).toBe(0);
  expect(begun).toHaveLength(4);

  letTimePass();
  await expect.poll(() => count("RUNNING"), patiently).toBe(1);
  const pending = await events(duly, { status: ["PENDING"] });
  expect(pending).toMatchObject(Array(DAYS - 4).fill({ actual: null, attempts: [] }));

  work.open();
  await expect.poll(() => count("SUCCEEDED"), patiently).toBe(DAYS);
  const stored = (await events(duly)).map(({ id, attempts }) => [id, 1, attempts[0].startedAt]);
  expect(begun.map(({ id, attempt, actual }) => [id, attempt, actual])).toEqual(stored);
});

test("nothing more begins after a failure that holds the schedule", async () => {
  const { begun, count } = await backlog(failing, { maxAttempts: 1, holdAfterFailures: 1 });
  await expect.poll(() => count("FAILED"), patiently).toBe(1);
  expect([begun.length, await count("PENDING")]).toEqual([4, DAYS - 4]);
});

test("a claim that is aborted while it waits never begins", async () => {
  const work = gate();
  const { duly, begun, count, letTimePass } = await backlog(work.task);
  await work.called(1);
  const { id } = (await events(duly)).at(-1);
  const published = vi.spyOn(Broadcast.prototype, "publish");
  onTestFinished(() => published.mockRestore());
  const aborting = duly.client.abortEvent({ id });
  // The reply waits for the event's end, so only this shows that the request is stored.
  await expect
    .poll(() => published.mock.calls.map(([topic]) => topic), patiently)
    .toContain("abort");
  letTimePass();
  expect(await aborting).toMatchObject({ status: "CANCELLED", cancelReason: "ABORTED" });
  work.open();
  await expect.poll(() => count("SUCCEEDED"), patiently).toBe(DAYS - 1);
  expect(begun.map((event) => event.id)).not.toContain(id);
});

test.each([
  ["the next event of a queue", { overlap: "QUEUE" }],
  [
    "a report",
    { window: { last: 1, unit: "DAY", includeCurrent: false, timeZone: "UTC" }, anchor: "ACTUAL" },
  ],
])("%s is not claimed ahead", async (_, changes) => {
  const work = gate();
  const { count } = await backlog(work.task, changes);
  await work.called(1);
  expect(await count("RUNNING")).toBe(1);
  work.open();
});
