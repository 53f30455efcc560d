import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { FIXTURES, isRunning, pidsIn, spawningTask, writeTask } from "../../retention/support.js";
import { minute, ok, scratchFolder, startDuly } from "../../support/harness.js";
import { SECRET, startReceiver } from "../../support/receiver.js";

const CHECK = { cycles: 50, allowedBytes: 50, measure: "BUFFERS" } as const;

function checking(task: string, changes = {}) {
  const action = { retentionCheck: { task, ...CHECK, ...changes } };
  return { name: task, cadence: { every: "1h" }, catchUp: "LATEST" as const, action };
}

const EVENTS = `{
  events {
    nodes { schedule { name } status attempts { error } retentionReport { task retainedBytes } }
  }
}`;

test("checks that fall due together take turns, and the one over its allowance fails and alerts", async () => {
  const receiver = await startReceiver();
  onTestFinished(() => receiver.close());
  const duly = await startDuly({ tasks: FIXTURES, notify: receiver.url, notifySecret: SECRET });
  ok(
    await duly.client.saveSchedules({
      inputs: [checking("buffer-clean"), checking("buffer-leak")],
    }),
  );
  await duly.advance(minute(90));

  const { nodes } = (await duly.graphql(EVENTS)).events;
  expect(nodes.toSorted((a, b) => a.schedule.name.localeCompare(b.schedule.name))).toMatchObject([
    { status: "SUCCEEDED", retentionReport: { task: "buffer-clean", retainedBytes: 0 } },
    {
      status: "FAILED",
      attempts: [{ error: expect.stringMatching(/kept 100 bytes, over .* keptBuffers/) }],
      retentionReport: { task: "buffer-leak", retainedBytes: 100 },
    },
  ]);
  await expect
    .poll(() => receiver.deliveries)
    .toMatchObject([{ verified: true, body: { type: "duly.event.failed" } }]);
});

test("a check over its allowance of handles fails, naming the line", async () => {
  const tasks = scratchFolder();
  writeTask({ "poll.mjs": "export default () => void setInterval(() => {}, 1e6);" }, tasks);
  const duly = await startDuly({ tasks });
  ok(await duly.client.saveSchedule({ input: checking("poll", { allowedHandles: 49 }) }));
  await duly.advance(minute(90));
  const error = expect.stringContaining("Left open: 50 timers, opened at poll.mjs:1.");
  expect((await duly.graphql(EVENTS)).events.nodes).toMatchObject([
    { status: "FAILED", attempts: [{ error }], retentionReport: { retainedBytes: 0 } },
  ]);
});

test("a schedule with an incomplete check is held, naming the field", async () => {
  const { client } = await startDuly({ tasks: FIXTURES });
  expect(
    await client.saveSchedule({ input: checking("buffer-leak", { allowedBytes: null }) }),
  ).toMatchObject({
    reason: "MISSING",
    field: "action.retentionCheck.allowedBytes",
  });
  expect(await client.saveSchedule({ input: checking("absent") })).toMatchObject({
    reason: "NOT_FOUND",
    field: "action.retentionCheck.task",
  });
});

test("a task that fails is retried, and gives no report", async () => {
  const duly = await startDuly({ tasks: FIXTURES });
  ok(await duly.client.saveSchedule({ input: { ...checking("fail-exit"), maxAttempts: 2 } }));
  await duly.advance(minute(90));
  const attempt = { error: expect.stringContaining("exited with status 0") };
  expect((await duly.graphql(EVENTS)).events.nodes).toMatchObject([
    { status: "FAILED", attempts: [attempt, attempt], retentionReport: null },
  ]);
});

test("the schedule's timeout ends the check's processes", async () => {
  const tasks = scratchFolder();
  const pidFile = join(tasks, "pids");
  writeTask({ "spin.mjs": spawningTask(pidFile, "for (;;);") }, tasks);
  const duly = await startDuly({ tasks });
  ok(
    await duly.client.saveSchedule({
      input: { ...checking("spin"), timeout: "5s", maxAttempts: 1 },
    }),
  );
  await duly.advance(minute(60));
  expect((await duly.graphql(EVENTS)).events.nodes).toMatchObject([{ status: "FAILED" }]);
  const pids = await pidsIn(pidFile);
  await vi.waitFor(() => expect(pids.filter(isRunning)).toEqual([]), { timeout: 10_000 });
});

test("a report is pruned with the rest of the history", async () => {
  const duly = await startDuly({ tasks: FIXTURES, keep: "1d" });
  const input = { task: "empty-clean", ...CHECK };
  const { id } = ok(await duly.client.checkRetention({ input }));
  await duly.advance(minute(23 * 60));
  expect(await duly.client.retentionReport({ id })).toMatchObject({ id });
  await duly.advance(minute(48 * 60));
  await expect.poll(() => duly.client.retentionReport({ id })).toBeNull();
});
