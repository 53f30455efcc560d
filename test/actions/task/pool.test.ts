import { fork, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { processesToAdd } from "../../../src/actions/task/pool.js";
import { entryScript } from "../../../src/base/package-files.js";
import { eventWith, folderWith, isRunning, open } from "./support.js";

const SOON = { timeout: 20_000 };
const PID = "export default () => process.pid";
const SPINS_WITH_A_CHILD = `
  import { spawn } from "node:child_process";
  export default () => {
    console.log(process.pid, spawn("sleep", ["60"], { stdio: "inherit" }).pid.toString());
    for (;;);
  }`;

describe("the pool of task processes", () => {
  test("reuses a process, and does not start one for each attempt of a burst", async () => {
    const { run } = await open(folderWith({ "pid.mjs": PID }), { maxProcesses: 64 });
    const outcomes = await Promise.all(Array.from({ length: 64 }, () => run("pid")));
    expect(outcomes.filter((outcome) => outcome.error)).toEqual([]);
    expect(new Set(outcomes.map((outcome) => outcome.output)).size).toBeLessThanOrEqual(8);
  });

  test("grows until slow attempts run side by side", async () => {
    const folder = folderWith({
      "meet.mjs": `import fs from "node:fs";
        export default async ({ payload }) => {
          fs.appendFileSync(payload, "x");
          while (fs.statSync(payload).size < 5) await new Promise((go) => setTimeout(go, 10));
          return process.pid;
        }`,
    });
    const { run } = await open(folder);
    const meet = () => run("meet", join(folder, "arrivals"));
    const outcomes = await Promise.all(Array.from({ length: 5 }, meet));
    expect(new Set(outcomes.map((outcome) => outcome.output)).size).toBe(5);
  });

  test("ends an idle process, and one whose place another task needs", async () => {
    const folder = folderWith({ "a.mjs": PID, "b.mjs": PID });
    const brief = await open(folder, { idleMs: 20 });
    const full = await open(folder, { maxProcesses: 1 });
    const outcomes = await Promise.all([brief.run("a"), full.run("a"), full.run("b")]);
    const alive = () => outcomes.map((outcome) => isRunning(Number(outcome.output)));
    await expect.poll(alive, SOON).toEqual([false, false, true]);
    await full.runner.close();
    expect(alive()).toEqual([false, false, false]);
  });

  test("keeps each task's process while they fit, and else ends the one unused for longest", async () => {
    const folder = folderWith({ "a.mjs": PID, "b.mjs": PID, "c.mjs": PID, "d.mjs": PID });
    const { run } = await open(folder, { maxProcesses: 1, maxKept: 3 });
    const pids = [];
    for (const task of "abcacdacb") pids.push((await run(task)).output);
    expect(pids.map((pid) => pids.indexOf(pid))).toEqual([0, 1, 2, 0, 2, 5, 0, 2, 8]);
  });

  test("keeps a task's last process past its idle time while other tasks are still starting", async () => {
    const slow = `import fs from "node:fs";
      while (fs.existsSync(new URL("wait", import.meta.url))) await new Promise((go) => setTimeout(go, 10));
      ${PID}`;
    const folder = folderWith({ "a.mjs": PID, "slow.mjs": slow });
    const { run } = await open(folder, { idleMs: 10 });
    writeFileSync(join(folder, "wait"), "");
    const starting = run("slow");
    const first = await run("a");
    await new Promise((go) => setTimeout(go, 50));
    expect(await run("a")).toEqual(first);
    rmSync(join(folder, "wait"));
    await starting;
    await expect.poll(() => isRunning(Number(first.output)), SOON).toBe(false);
  });

  test.each([
    ["fail-exit", /exited early, with code 0/],
    ["fail-late-rejection", /Unhandled rejection: nobody awaited this/],
    ["fail-heap-oom", /ran out of memory: the limit is 128 MiB/],
    ["fail-buffer-oom", /ran out of memory: the limit is 128 MiB/],
  ])("%s fails with a plain error", async (name, message) => {
    const source = readFileSync(`test/fixtures/tasks/${name}.mjs`, "utf8");
    const { run } = await open(folderWith({ "bad.mjs": source }), { maxMemoryBytes: 2 ** 27 });
    expect(await run("bad")).toEqual({ error: expect.stringMatching(message) });
  });

  test.each(["Promise.reject(new Error('late'))", "throw new Error('late')", "process.exit(1)"])(
    "an earlier attempt's %s is logged, and not blamed on the next",
    async (fault) => {
      const folder = folderWith({
        "late.mjs": `let nextBegan = false;
          export default async ({ payload }) => {
            if (payload === "next") {
              nextBegan = true;
              return new Promise((go) => setTimeout(go, 50, "fine"));
            }
            const timer = setInterval(() => { if (nextBegan) { clearInterval(timer); ${fault}; } }, 1);
          }`,
      });
      const { runner, run, log } = await open(folder);
      await runner.run("late", eventWith(null, "first"), new AbortController());
      expect(await run("late", "next")).toEqual({ error: null, output: '"fine"' });
      expect(log.lines).toMatchObject([{ level: "error", task: "late", event: "first" }]);
    },
  );

  test("moves an attempt away from a process that an earlier one left spinning", async () => {
    const folder = folderWith({
      "late.mjs": `export default ({ payload }) => {
        if (payload) setTimeout(() => { console.log("spinning"); for (;;); }, 50);
      }`,
    });
    const { run, log } = await open(folder);
    await run("late", true);
    await expect.poll(() => log.lines, SOON).toMatchObject([{ message: "spinning" }]);
    expect((await run("late", false)).error).toBeNull();
  });

  test("replaces a process before a leak reaches the memory limit", async () => {
    const leak = "const kept = []; export default () => { kept.push(Buffer.alloc(2 ** 25, 1)) }";
    const { run } = await open(folderWith({ "leak.mjs": leak }), { maxMemoryBytes: 2 ** 28 });
    for (let count = 0; count < 16; count++) expect((await run("leak")).error).toBeNull();
  });

  test.each([
    ["watchdog fails", null, false],
    [
      "server is gone before it is ready",
      { serverPid: process.pid, maxMemoryBytes: 2 ** 30 },
      true,
    ],
  ])("a process ends itself when its %s", async (_, settings, isGone) => {
    const child = fork(entryScript("actions/task/child"), [JSON.stringify(settings)], {
      detached: true,
      execArgv: [],
      stdio: ["ignore", "ignore", "ignore", "ipc"],
    });
    onTestFinished(() => void child.kill("SIGKILL"));
    if (isGone) child.disconnect();
    expect(await once(child, "exit")).toEqual([null, "SIGKILL"]);
  });

  test("an abort fires the task's signal", async () => {
    const folder = folderWith({
      "polite.mjs": `export default (_, { signal }) => new Promise((_, fail) => {
        signal.onabort = () => (console.log("heard", signal.reason.message), fail(signal.reason));
        console.log("waiting");
      })`,
    });
    const { run, log } = await open(folder);
    const controller = new AbortController();
    const outcome = run("polite", null, controller.signal);
    await expect.poll(() => log.lines.length, SOON).toBe(1);
    controller.abort(new Error("Too slow"));
    expect(await outcome).toEqual({ error: "Too slow" });
    expect(log.lines[1]).toMatchObject({ task: "polite", message: "heard Too slow" });
  });

  test("an abort kills a spinning task with its children, and ends a wait", async () => {
    const folder = folderWith({ "spin.mjs": SPINS_WITH_A_CHILD });
    const { run, log } = await open(folder, { maxProcesses: 1 });
    const controller = new AbortController();
    const outcomes = Promise.all([1, 2].map(() => run("spin", null, controller.signal)));
    await expect.poll(() => log.lines.length, SOON).toBe(1);
    controller.abort("Too slow");
    expect(await outcomes).toEqual([{ error: "Too slow" }, { error: "Too slow" }]);
    const [task, child] = log.lines[0].message.split(" ").map(Number);
    expect(isRunning(task)).toBe(false);
    await expect.poll(() => isRunning(child), SOON).toBe(false);
  });

  test("a file that was broken after the start fails its attempts until it is mended", async () => {
    const folder = folderWith({ "a.mjs": PID });
    const { run } = await open(folder);
    writeFileSync(join(folder, "a.mjs"), "throw new Error('half deployed')");
    expect((await run("a")).error).toBe("The task file does not load: half deployed");
    writeFileSync(join(folder, "a.mjs"), PID);
    expect((await run("a")).error).toBeNull();
  });

  test("passes the environment on, but not Duly's secrets", async () => {
    onTestFinished(() => void vi.unstubAllEnvs());
    const names = ["DULY_TOKEN", "DULY_READ_TOKEN", "DULY_NOTIFY_SECRET", "SHOP_URL"];
    for (const name of names) vi.stubEnv(name, "set");
    const task = "export default ({ payload }) => payload.filter((name) => process.env[name])";
    const { run } = await open(folderWith({ "env.mjs": task }));
    expect((await run("env", names)).output).toBe('["SHOP_URL"]');
  });
});

describe("when the server is signalled", () => {
  function startServer(folder) {
    const script = `
      import { openTasks } from "./src/actions/task/task-runner.ts";
      import { silentLogger as log } from "./src/base/logger.ts";
      process.on("SIGINT", () => {});
      const runner = await openTasks(process.argv[1], { log, maxProcesses: 1 });
      const event = { id: "1", payload: process.argv[1] };
      console.log(JSON.stringify(await runner.run("task", event, new AbortController())));
      await runner.close();`;
    const flags = ["--import=tsx", "--input-type=module", "--eval", script, folder];
    const server = spawn(process.execPath, flags, { detached: true });
    onTestFinished(() => void server.kill("SIGKILL"));
    return { server, nextOutput: async () => String(await once(server.stdout, "data")) };
  }

  test("SIGKILL leaves neither a spinning task nor its child behind", async () => {
    const { server, nextOutput } = startServer(folderWith({ "task.mjs": SPINS_WITH_A_CHILD }));
    const pids = (await nextOutput()).split(" ").map(Number);
    expect(pids.map(isRunning)).toEqual([true, true]);
    server.kill("SIGKILL");
    await expect.poll(() => pids.map(isRunning), SOON).toEqual([false, false]);
  });

  test("Ctrl-C lets a running attempt finish", async () => {
    const folder = folderWith({
      "task.mjs": `import { execSync } from "node:child_process";
        export default ({ payload }) => {
          execSync("touch began; until [ -e go ]; do sleep 0.02; done", { cwd: payload });
          return "drained";
        }`,
    });
    const { server, nextOutput } = startServer(folder);
    await expect.poll(() => existsSync(join(folder, "began")), SOON).toBe(true);
    process.kill(-Number(server.pid), "SIGINT");
    writeFileSync(join(folder, "go"), "");
    expect(JSON.parse(await nextOutput())).toEqual({ error: null, output: '"drained"' });
  });
});

test.each([
  ["the first attempt", { busy: 0 }, 1],
  ["a burst of quick attempts", { waiting: 60, typicalMs: 0.2 }, 0],
  ["a backlog of slow attempts", { waiting: 60, typicalMs: 50 }, 2],
  ["an attempt behind hanging ones", { stalledMs: 150 }, 1],
  ["a backlog with a process on its way", { waiting: 60, stalledMs: 150, starting: 1 }, 0],
  ["a large pool", { waiting: 60, busy: 30, stalledMs: 150 }, 8],
])("growth for %s", (_, demand, added) => {
  const calm = { waiting: 1, starting: 0, busy: 2, typicalMs: 0, stalledMs: 0 };
  expect(processesToAdd({ ...calm, ...demand })).toBe(added);
});
