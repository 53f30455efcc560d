// The process in which a task is measured. Whatever this file keeps from run to run reads as the task's leak.
import type { ChildProcess } from "node:child_process";
import { subscribe } from "node:diagnostics_channel";
import { readFileSync, writeFileSync } from "node:fs";
import { setImmediate as nextTurn } from "node:timers/promises";
import type { Task, TaskEvent } from "../actions/kind.js";
import { messageOf } from "../base/errors.js";
import { defer } from "../actions/task/outcome.js";
import { loadTask } from "../actions/task/load-task.js";
import { linkBlobSlices } from "./blob-slices.js";
import { checkpoint, watchSignalTimeouts, writeSources } from "./checkpoint.js";
import { openFiles, watchFiles } from "./handles/files.js";
import { openResources, watchResources } from "./handles/resources.js";
import { watchServers } from "./handles/servers.js";
import { TASK_HOLDER } from "./heap/walk.js";
import { signalGroup } from "./processes.js";
import {
  type CheckJob,
  CHILD_FD,
  type ChildMessage,
  runsPerReport,
  WARM_UP_RUNS,
} from "./protocol.js";

/** How long a run may wait with nothing but unreferenced timers left to wake it. */
const IDLE_GRACE_MS = 2000;
const LONGEST_ERROR = 1000;

const job = JSON.parse(readFileSync(CHILD_FD.job, "utf8")) as CheckJob;
const eventText = JSON.stringify(job.event);
const progressEvery = runsPerReport(job.cycles);
const exit = process.exit.bind(process);
let run = 0;
let idleTimer: NodeJS.Timeout | undefined;

function send(message: ChildMessage): void {
  writeFileSync(CHILD_FD.messages, `${JSON.stringify(message)}\n`);
}

function fail(what: string, error?: unknown): never {
  const when = run === 0 ? "while it was loading" : `in run ${run}`;
  const cause = error === undefined ? "" : `: ${messageOf(error).slice(0, LONGEST_ERROR)}`;
  send({ type: "failed", what: `${what} ${when}${cause}` });
  return exit(1);
}

/** A process that the task detaches leaves this one's group, so the supervisor must hear of it. */
function reportDetached(message: unknown): void {
  const child = (message as { process: ChildProcess }).process;
  const report = (): void => {
    if (child.pid) send({ type: "group", pid: child.pid, alive: signalGroup(child.pid, 0) });
  };
  // It has no pid yet, and by its "spawn" event the task may be spinning or gone.
  const spawning = child as ChildProcess & { spawn(options: unknown): unknown };
  const spawn = spawning.spawn.bind(child);
  spawning.spawn = (options) => {
    const result = spawn(options);
    report();
    return result;
  };
  child.once("exit", report);
}

function countHandles(): void {
  send({ type: "handles", open: [...openFiles(), ...openResources()] });
}

/** Ids and times differ from run to run, as a real schedule's do, since a task may key on them. */
function nextEvent(): TaskEvent {
  const event = JSON.parse(eventText) as TaskEvent;
  event.id = `${event.id}-${String(run).padStart(6, "0")}`;
  event.scheduled = new Date(Date.parse(event.scheduled) + run - 1).toISOString();
  event.actual = new Date(Date.parse(event.actual) + run - 1).toISOString();
  return event;
}

async function runOnce(task: Task): Promise<void> {
  run++;
  try {
    await task(nextEvent(), { signal: new AbortController().signal, log: () => {}, defer });
  } catch (error) {
    fail("threw", error ?? "no error");
  }
}

async function runRound(task: Task, runs: number): Promise<void> {
  for (let done = 0; done < runs; done++) {
    if (done % progressEvery === 0) send({ type: "progress", stage: "running", runs: run });
    await runOnce(task);
    clearTimeout(idleTimer);
    idleTimer = undefined;
    await nextTurn();
  }
}

process.on("unhandledRejection", (error) => fail("left a rejection unhandled", error));
process.on("uncaughtException", (error) => fail("threw from a callback", error));
process.on("beforeExit", () => {
  if (idleTimer) fail("hung on a promise that never settles");
  idleTimer = setTimeout(() => {}, IDLE_GRACE_MS);
});
subscribe("child_process", reportDetached);

// Output that waits in a queue for a slow pipe would be counted.
for (const stream of [process.stdout, process.stderr]) {
  (stream as { _handle?: { setBlocking?(on: boolean): void } })._handle?.setBlocking?.(true);
}

// Before the task loads, since its packages may keep their own references to these functions.
watchFiles();
watchResources();
watchServers();
linkBlobSlices();

const holder = {
  [Symbol.toStringTag]: TASK_HOLDER,
  task: await loadTask(job.file, job.exportName).catch((error: unknown) => fail("failed", error)),
};
const fireTimeouts = watchSignalTimeouts();
for (const [index, runs] of [WARM_UP_RUNS, job.cycles, job.cycles].entries()) {
  await runRound(holder.task, runs);
  send({ type: "progress", stage: "snapshot", runs: run });
  await checkpoint(CHILD_FD.snapshots[index]!, fireTimeouts, countHandles);
  send({ type: "snapshot", index });
}
await writeSources(CHILD_FD.sources);
send({ type: "finished" });
exit(0);
