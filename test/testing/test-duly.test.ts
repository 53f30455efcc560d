// Through the built package, as a user imports it.
import { execFile } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { promisify } from "node:util";
import { createDuly } from "duly";
import { createTestDuly } from "duly/testing";
import { expect, onTestFinished, test, vi } from "vitest";
import { packageFile } from "../../src/base/package-files.js";
import { minute, ok, scratchFolder, START } from "../support/harness.js";

const save = async ({ client }, changes = {}) => {
  const input = {
    name: "a",
    cadence: { every: "10m" },
    catchUp: "REPLAY",
    action: { task: "job" },
  };
  ok(await client.saveSchedule({ input: { ...input, ...changes } }));
};

test("advance and outage return what ran, in a fixed order", async (t) => {
  const job = async ({ schedule }) => {
    if (schedule === "a") await new Promise((resolve) => setTimeout(resolve, 5));
    return { by: schedule };
  };
  const duly = await createTestDuly({ tasks: { job } }, t);
  await save(duly, { name: "b", catchUp: "LATEST" });
  await save(duly, { payload: 7 });
  expect(await duly.advance("15m")).toMatchObject([
    { schedule: "a", at: minute(10), payload: 7, output: { by: "a" }, error: null },
    { schedule: "b", origin: "ON_TIME" },
  ]);
  const runs = await duly.outage("20 minutes");
  expect(runs.map(({ schedule, scheduled, at }) => [schedule, scheduled, at])).toEqual([
    ["a", minute(20), minute(35)],
    ["a", minute(30), minute(35)],
    ["b", minute(30), minute(35)],
  ]);
  await duly.client.runSchedule({ name: "b" });
  expect(await duly.advance("0s")).toMatchObject([{ origin: "MANUAL" }]);
  expect(await duly.advance(minute(36))).toEqual([]);
  expect(await duly.advance(new Date(minute(40)))).toHaveLength(2);
  expect(duly.now()).toBe(minute(40));

  await expect(duly.advance("1 month")).rejects.toThrow("no fixed length");
  await expect(duly.advance(5 as any)).rejects.toThrow("not a duration");
  await expect(duly.advance("2026-02-01")).rejects.toThrow("with an offset");
  await expect(duly.outage(START)).rejects.toThrow("never moves back");
});

test("an expect inside a task fails the test, even where a retry succeeds", async (t) => {
  const duly = await createTestDuly(
    {
      tasks: {
        job: ({ attempt }) => {
          expect(attempt).toBe(2);
        },
      },
    },
    t,
  );
  await save(duly, { maxAttempts: 2, retryDelay: "1m" });
  await expect(duly.advance("25m")).rejects.toMatchObject({
    message: expect.stringContaining(
      `Attempt 1 of "a", due ${minute(10)}, failed (the first of 2 failures)`,
    ),
    cause: { actual: 1, expected: 2 },
  });
  expect(await duly.advance("10m", { allowFailures: true })).toMatchObject([
    { attempt: 1, error: expect.stringContaining("expected 1 to be 2") },
    { attempt: 2, error: null },
  ]);
});

test("a timeout is a failure, an abort is none, and closing reports what is left", async () => {
  let started = () => {};
  const job = () => new Promise(() => started());
  const duly = await createTestDuly({
    tasks: { job, fail: () => Promise.reject(new Error("no")) },
  });
  await save(duly, { cadence: { every: "1d" }, maxAttempts: 1 });
  const running = new Promise<void>((resolve) => (started = resolve));
  const { id } = ok(await duly.client.runSchedule({ name: "a" }));
  await running;
  await duly.client.abortEvent({ id });
  expect(await duly.advance("0s")).toMatchObject([{ error: "The attempt was aborted." }]);

  await save(duly, { timeout: "1s", cadence: { every: "1d" }, maxAttempts: 1 });
  await expect(duly.advance("1d")).rejects.toThrow("timed out");

  await save(duly, { action: { task: "fail" } });
  await duly.client.advanceClock({ to: minute(24 * 60 + 10) });
  await expect(duly.close()).rejects.toMatchObject({ cause: { message: "no" } });
  await duly.close();
});

test("its client refuses an unknown argument, and the library's does not", async (t) => {
  const { client } = await createTestDuly({}, t);
  const misspelt = { prefx: "a" } as any;
  const refusal = {
    code: "BAD_USER_INPUT",
    message: expect.stringMatching(/"prefx" is not an argument/),
  };
  await expect(client.schedules(misspelt)).rejects.toThrow(/Use one of: .*prefix/);
  await expect(client.iterate.schedules(misspelt).next()).rejects.toMatchObject(refusal);
  await expect(client.scheduleChanged(misspelt).next()).rejects.toMatchObject(refusal);
  await expect(client.request("{ tasks }", misspelt)).rejects.toMatchObject(refusal);
  await expect(client.request("{")).rejects.toMatchObject({ code: "GRAPHQL_PARSE_FAILED" });
  await expect(createTestDuly({ taks: {} } as any)).rejects.toThrow("not an option");

  const plain = await createDuly({ db: ":memory:" });
  onTestFinished(plain.close);
  expect((await plain.client.schedules(misspelt)).nodes).toEqual([]);
});

test("functions, task files and webhooks run under fake timers", async (t) => {
  const receiver = createServer((_, response) => response.end()).listen(0, "127.0.0.1");
  await once(receiver, "listening");
  onTestFinished(() => void receiver.close());
  const folder = scratchFolder();
  writeFileSync(join(folder, "job.mjs"), "export default () => 1;");
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());

  const duly = await createTestDuly({ tasks: folder }, t);
  await save(duly);
  const url = `http://127.0.0.1:${(receiver.address() as any).port}`;
  await save(duly, { name: "b", action: { webhook: { url } } });
  expect(await duly.advance("30m")).toHaveLength(6);

  const job = vi.fn(() => void vi.advanceTimersByTime(3_600_000));
  const plain = await createDuly({ db: ":memory:", clock: START, tasks: { job } });
  await save(plain);
  await plain.client.advanceClock({ to: minute(20) });
  await plain.close();
  expect(job).toHaveBeenCalledTimes(2);
});

test("it closes with a test of Vitest", async () => {
  const onFinished = vi.fn();
  const duly = await createTestDuly({}, { onTestFinished: onFinished });
  await onFinished.mock.calls[0][0]();
  await expect(duly.client.schedules()).rejects.toThrow("closed");
});

test("under node:test a task's failure fails the test, and the process exits", async () => {
  const script = `
    import { test } from "node:test";
    import { createTestDuly } from "duly/testing";
    test("bills", async (t) => {
      const { client } = await createTestDuly({ tasks: { job: () => Promise.reject(new Error("no card")) } }, t);
      const input = { name: "a", cadence: { every: "10m" }, catchUp: "REPLAY", action: { task: "job" } };
      await client.saveSchedule({ input });
      await client.advanceClock({ to: "${minute(10)}" });
    });`;
  const run = promisify(execFile)(process.execPath, ["--input-type=module", "-e", script], {
    cwd: packageFile(""),
  });
  await expect(run).rejects.toMatchObject({ code: 1, stdout: expect.stringContaining("no card") });
});
