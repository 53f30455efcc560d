import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { FIXTURES, isRunning, pidsIn, spawningTask, writeTask } from "../../retention/support.js";
import { ok, scratchFolder, START, startDuly } from "../../support/harness.js";

const CHECK = { cycles: 50, allowedBytes: 50, measure: "BUFFERS" } as const;

test("reports are exact, stored, and listed newest first", async () => {
  const first = await startDuly({ tasks: FIXTURES });
  const run = async (task) => ok(await first.client.checkRetention({ input: { task, ...CHECK } }));
  const leak = await run("buffer-leak");
  expect(leak).toMatchObject({
    task: "buffer-leak",
    retainedBytes: 100,
    settlingBytes: 100,
    withinAllowance: false,
    totalRuns: 110,
    checkedAt: START,
    nodeVersion: process.version,
    inWords: expect.stringMatching(/Counted: .* Not counted: /),
    retainers: [{ objects: 50, bytes: 100, path: expect.arrayContaining(["keptBuffers (Array)"]) }],
  });
  const clean = await run("buffer-clean");
  expect(clean).toMatchObject({ retainedBytes: 0, withinAllowance: true, retainers: [] });

  const { client } = await first.restart();
  expect(await client.retentionReport({ id: leak.id })).toEqual(leak);
  expect(await client.retentionReport({ id: "no\0such" })).toBeNull();
  const page = await client.retentionReports({ first: 1 });
  expect(page.nodes).toEqual([clean]);
  expect((await client.retentionReports({ after: page.pageInfo.endCursor })).nodes).toEqual([leak]);
  expect((await client.retentionReports({ task: "buffer-leak" })).nodes).toEqual([leak]);
  expect((await client.retentionReports({ task: "\0" })).nodes).toEqual([]);
});

test("an incomplete check is held before anything runs, and a failed one stores nothing", async () => {
  const tasks = scratchFolder();
  const trace = join(tasks, "ran");
  const source = `import { writeFileSync } from "node:fs";
    export default () => { writeFileSync(${JSON.stringify(trace)}, ""); throw new Error("no luck"); };`;
  writeTask({ "traced.mjs": source }, tasks);
  const { client } = await startDuly({ tasks });
  const run = (change) => client.checkRetention({ input: { task: "traced", ...CHECK, ...change } });
  for (const [change, reason] of [
    [{ allowedBytes: null }, "MISSING"],
    [{ cycles: null }, "MISSING"],
    [{ measure: null }, "MISSING"],
    [{ measure: "LISTED_BUFFERS" }, "INVALID"],
    [{ cycles: 100_001 }, "OUT_OF_RANGE"],
    [{ allowedBytes: -1 }, "OUT_OF_RANGE"],
    [{ payload: "x".repeat(300_000) }, "OUT_OF_RANGE"],
    [{ task: "./traced.mjs" }, "NOT_FOUND"],
  ]) {
    expect(await run(change)).toMatchObject({ reason, field: Object.keys(change)[0] });
  }
  expect(existsSync(trace)).toBe(false);

  expect(await run({})).toMatchObject({
    reason: "TASK_FAILED",
    message: expect.stringContaining("no luck"),
  });
  expect(existsSync(trace)).toBe(true);
  expect((await client.retentionReports({})).nodes).toEqual([]);
});

test("a function cannot be checked", async () => {
  const { client } = await startDuly({ tasks: { inline: () => {} } });
  expect(await client.checkRetention({ input: { task: "inline", ...CHECK } })).toMatchObject({
    reason: "INVALID",
    field: "task",
  });
});

test("a second check is busy, and a shutdown ends the first with all its processes", async () => {
  const tasks = scratchFolder();
  const pidFile = join(tasks, "pids");
  writeTask({ "spin.mjs": spawningTask(pidFile, "for (;;);") }, tasks);
  const duly = await startDuly({ tasks });
  const run = () => duly.client.checkRetention({ input: { task: "spin", ...CHECK } });
  const running = run();
  const pids = await pidsIn(pidFile);
  expect(await run()).toMatchObject({
    reason: "BUSY",
    message: expect.stringContaining("Another"),
  });

  await duly.close();
  expect(await running).toMatchObject({
    reason: "BUSY",
    message: expect.stringContaining("shut down"),
  });
  await vi.waitFor(() => expect(pids.filter(isRunning)).toEqual([]), { timeout: 10_000 });
});
