import { readdirSync } from "node:fs";
import { join } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { scratchFolder } from "../support/harness.js";
import { cleanUp, startCommand } from "../support/process.js";
import { check, FIXTURES, isRunning, pidsIn, spawningTask, writeTask } from "./support.js";

afterEach(cleanUp);

const expectGone = (pids: number[]) =>
  vi.waitFor(() => expect(pids.filter(isRunning)).toEqual([]), { timeout: 10_000 });

function prepare(then: string) {
  const pidFile = join(scratchFolder(), "pids");
  return { pidFile, file: writeTask({ "task.mjs": spawningTask(pidFile, then) }) };
}

test.each([
  ["buffer-oom", "memory cap of 256 MiB", 50_000],
  ["heap-oom", "memory cap of 256 MiB", 50_000],
  ["busy-loop", "timed out after 1s", 1000],
  ["exit", "exited with status 0 in run 1 of 110", 50_000],
  ["late-rejection", "left a rejection unhandled in run 1: nobody awaited this", 50_000],
  ["never-settles", "a promise that never settles in run 1", 50_000],
  ["throws", "threw in run 30: cycle 30 failed", 50_000],
])("fail-%s is held, and the message says why", async (name, why, timeoutMs) => {
  const caps = { timeoutMs, maxMemoryBytes: 256 * 1024 ** 2 };
  expect(await check(join(FIXTURES, `fail-${name}.mjs`), {}, caps)).toMatchObject({
    reason: "TASK_FAILED",
    message: expect.stringContaining(why),
  });
});

test("a file that is not a task is held", async () => {
  expect(await check(writeTask({ "task.mjs": "export default 7;" }))).toMatchObject({
    reason: "TASK_FAILED",
    message: expect.stringContaining("while it was loading: it has no function"),
  });
});

test.each([
  ["a report", "", { withinAllowance: true }],
  ["a failure", "process.exit(3);", { reason: "TASK_FAILED" }],
])("no process is left after %s", async (_, then, outcome) => {
  const { file, pidFile } = prepare(then);
  expect(await check(file, { cycles: 1 })).toMatchObject(outcome);
  await expectGone(await pidsIn(pidFile));
});

test("no process or file is left when the caller is killed", async () => {
  const { file, pidFile } = prepare("for (;;);");
  const TMPDIR = scratchFolder();
  const flags = ["--cycles=1", "--allowed-bytes=0", "--measure=buffers"];
  const command = startCommand(["check", file, ...flags], { env: { TMPDIR } });
  const pids = await pidsIn(pidFile);
  expect(pids.filter(isRunning)).toHaveLength(4);
  await command.stop("SIGKILL");
  await expectGone(pids);
  expect(readdirSync(TMPDIR)).toEqual([]);
});
