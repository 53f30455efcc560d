// A job for later is in nobody's way, and keeps its time through what an operator does.
import { describe, expect, test } from "vitest";
import { minute, ok, START } from "../../support/harness.js";
import { failing, ledger } from "../../support/schedules.js";
import { startWithJobs } from "./support.js";

const EVERY_TEN = { cadence: { every: "10m" }, catchUp: "REPLAY", payload: "trigger" };

describe.each(["QUEUE", "SKIP", "ALLOW"])("under %s", (overlap) => {
  test("it holds up no trigger and no other job", async () => {
    const duly = await startWithJobs({ ...EVERY_TEN, overlap });
    await duly.enqueue("mail", "later", { in: "25m" });
    await duly.enqueue("mail", "sooner", { in: "15m" });
    await duly.advance(minute(20));
    expect((await duly.client.schedule({ name: "mail" })).lastEvent).toMatchObject({
      scheduled: minute(20),
    });
    await duly.advance(minute(30));
    expect(duly.ran).toEqual(["trigger", "sooner", "trigger", "later", "trigger"]);
    expect(await ledger(duly, "first: 3", "mail")).toEqual([
      "10 ON_TIME",
      "20 ON_TIME",
      "30 ON_TIME",
    ]);
  });

  test("a person can run it now, ahead of many that are due sooner", async () => {
    const duly = await startWithJobs({ overlap });
    const jobs = Array.from({ length: 40 }, (_, n) => ({
      payload: n,
      in: `${n + 1}d`,
      key: `${n}`,
    }));
    const { ids } = await duly.enqueueMany("mail", jobs);
    ok(await duly.client.retryEvent({ id: ids[39], now: true }));
    await duly.cancel("mail", "38");
    ok(await duly.client.retryEvent({ id: ids[38], now: true }));
    await duly.advance(START);
    expect(duly.ran.map(Number).sort((a, b) => a - b)).toEqual([38, 39]);
  });
});

test("a cancelled job that is retried waits for its time again", async () => {
  const duly = await startWithJobs();
  const { id } = await duly.enqueue("mail", "x", { key: "k", in: "10m" });
  await duly.cancel("mail", "k");
  expect(await duly.client.retryEvent({ id })).toMatchObject({ nextAttemptAt: minute(10) });
  await duly.advance(minute(20));
  expect(await duly.jobs()).toMatchObject([{ actual: minute(10) }]);
});

test("cancelling a job that waits for its retry frees its queue", async () => {
  const tasks = { send: ({ payload }) => payload ?? failing() };
  const duly = await startWithJobs({ overlap: "QUEUE", retryDelay: "1h" }, { tasks });
  await duly.enqueueMany("mail", [{ key: "stuck" }, { payload: "next" }]);
  await duly.advance(minute(5));
  expect(await duly.cancel("mail", "stuck")).toBe(true);
  await duly.advance(minute(6));
  expect(await duly.jobs()).toMatchObject([{ status: "CANCELLED" }, { actual: minute(5) }]);
});

test("cancelling the job whose attempt failed ends its schedule's FAILING", async () => {
  const duly = await startWithJobs({ retryDelay: "1h" }, { tasks: { send: failing } });
  const health = async () => (await duly.client.schedule({ name: "mail" })).health;
  await duly.enqueue("mail", 1, { key: "k" });
  await duly.advance(minute(1));
  expect(await health()).toBe("FAILING");
  await duly.cancel("mail", "k");
  await duly.advance(minute(2));
  expect(await health()).toBe("OK");
});

test("it keeps its time through a rewind, a restart and a pause", async () => {
  const wrong = await startWithJobs(EVERY_TEN, { clock: minute(600) });
  await wrong.enqueueMany("mail", [
    { payload: "first", at: minute(700) },
    { payload: "second", at: minute(800) },
  ]);
  const duly = await wrong.restart({ clock: START });
  expect(await duly.client.rewindSchedules({ prefix: "" })).toMatchObject({ changed: 1 });
  ok(await duly.client.pauseSchedule({ name: "mail", until: minute(750) }));
  await duly.advance(minute(900));
  const { nodes } = await duly.client.events({ where: { origin: ["MANUAL"] } });
  expect(nodes.map(({ actual }) => actual)).toEqual([minute(750), minute(800)]);
});

test("expireAfter counts from its time, or from the enqueue if that is later, also after an edit", async () => {
  const before = await startWithJobs();
  ok(await before.client.pauseSchedule({ name: "mail" }));
  await before.enqueueMany("mail", [{ at: minute(-600) }, { at: minute(30) }]);
  const duly = await before.restart({ schedules: { mail: { task: "send", expireAfter: "10m" } } });
  await duly.advance(minute(60));
  expect((await duly.client.events()).nodes).toMatchObject([
    { cancelReason: "EXPIRED", finishedAt: minute(10) },
    { cancelReason: "EXPIRED", finishedAt: minute(40) },
  ]);
});
