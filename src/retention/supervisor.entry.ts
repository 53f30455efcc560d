// Watches over one check. It leads a process group of its own, so it outlives a killed parent just long enough to clear up.
import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { openSync, unlinkSync, writeSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import { Worker } from "node:worker_threads";
import { messageOf } from "../base/errors.js";
import { grouped } from "../base/limits.js";
import { entryScript } from "../base/package-files.js";
import { formatDuration } from "../time/duration.js";
import { ProcessGroups, residentBytes } from "./processes.js";
import {
  type CheckEnd,
  type CheckJob,
  CHILD_FD,
  type ChildMessage,
  type SupervisorMessage,
  type Measurement,
  type Progress,
  runsPerReport,
  totalRuns,
} from "./protocol.js";
import type { ReaderRequest } from "./reader.entry.js";
import { sizeInWords } from "./sizes.js";

/** Without these, V8 compiles and discards code as it goes, and the heap never comes to rest. */
const STEADY_HEAP_FLAGS = [
  "--expose-gc",
  "--no-flush-bytecode",
  "--no-lazy-feedback-allocation",
  "--no-opt",
  "--no-sparkplug",
  "--no-maglev",
];
const MEMORY_POLL_MS = process.platform === "linux" ? 20 : 200;
const LAST_MESSAGES_MS = 250;

const groups = new ProcessGroups();
let childClosed: Promise<unknown> = Promise.resolve();
let ending = false;

function tell(message: SupervisorMessage, then: () => void = () => {}): void {
  process.send!(message, then);
}

/** Stops everything that the check started, and only then says how it ended. */
function end(outcome: CheckEnd): void {
  if (ending) return;
  ending = true;
  groups.killAll();
  const patience = new Promise((resolve) => setTimeout(resolve, LAST_MESSAGES_MS));
  void Promise.race([childClosed, patience]).then(() => {
    groups.killAll();
    tell(outcome, () => process.exit(0));
  });
}

/** A snapshot holds the task's secrets. With no name it cannot be found, nor left behind. */
function openNamelessFile(): number {
  const path = join(tmpdir(), `duly-check-${randomUUID()}`);
  const fd = openSync(path, "wx+", 0o600);
  unlinkSync(path);
  return fd;
}

function supervise(job: CheckJob): void {
  const jobFd = openNamelessFile();
  const sourcesFd = openNamelessFile();
  const snapshotFds = CHILD_FD.snapshots.map(openNamelessFile);
  writeSync(jobFd, JSON.stringify(job), 0);

  const heapCap = `--max-old-space-size=${Math.ceil(job.maxMemoryBytes / 1024 ** 2)}`;
  const flags = [...STEADY_HEAP_FLAGS, heapCap, "--disable-warning=MODULE_TYPELESS_PACKAGE_JSON"];
  const child = spawn(process.execPath, [...flags, entryScript("retention/measure")], {
    detached: true,
    stdio: ["ignore", "inherit", "inherit", "pipe", jobFd, sourcesFd, ...snapshotFds],
  });
  const pid = child.pid!;
  childClosed = new Promise((resolve) => child.once("close", resolve));
  const noteGroup = (group: { pid: number; alive: boolean }): void => {
    groups.note(group);
    tell({ type: "group", ...group });
  };
  noteGroup({ pid, alive: true });

  const reader = new Worker(entryScript("retention/reader"), { workerData: job.measure });
  const read = (request: ReaderRequest): void => reader.postMessage(request);
  reader.on("message", (measurement: Measurement) => end({ type: "measured", measurement }));

  let progress: Progress = { stage: "loading", runs: 0 };
  const advance = (next: Progress): void => {
    progress = next;
    tell({ type: "progress", ...next });
  };
  const fail = (what: string): void => end({ type: "failed", what });

  createInterface({ input: child.stdio[CHILD_FD.messages] as Readable }).on("line", (line) => {
    const message = JSON.parse(line) as ChildMessage;
    if (message.type === "progress") advance(message);
    else if (message.type === "group") noteGroup(message);
    else if (message.type === "failed") fail(message.what);
    else if (message.type === "snapshot")
      read({ type: "snapshot", fd: snapshotFds[message.index]! });
    else if (message.type === "handles") read(message);
    else {
      advance({ ...progress, stage: "reading" });
      read({ type: "sources", fd: sourcesFd });
    }
  });

  // Buffers lie outside the heap and ignore its cap.
  const memoryWatch = setInterval(() => {
    void residentBytes(pid).then((bytes) => {
      if (bytes > job.maxMemoryBytes) fail(overMemoryInWords(job, progress));
    });
  }, MEMORY_POLL_MS);
  setTimeout(() => fail(overTimeInWords(job, progress)), job.timeoutMs);

  child.on("exit", () => {
    clearInterval(memoryWatch);
    groups.killAll();
  });
  // Status 0 proves nothing, since a task can call process.exit(0).
  child.on("close", (status, signal) => {
    if (progress.stage !== "reading") fail(exitInWords(job, progress, status, signal));
  });
}

// Each …InWords function completes the sentence "The task …".

function whereItWas(job: CheckJob, { stage, runs }: Progress): string {
  if (stage === "loading") return "while it was loading";
  if (stage === "reading") return "while its heap snapshots were being read";
  if (stage === "snapshot") return "during a heap snapshot, which takes about nine times the heap";
  const when = runsPerReport(job.cycles) === 1 ? "in" : "in or soon after";
  return `${when} run ${grouped(runs + 1)} of ${grouped(totalRuns(job.cycles))}`;
}

function overTimeInWords(job: CheckJob, progress: Progress): string {
  const what = `timed out after ${formatDuration(job.timeoutMs)} ${whereItWas(job, progress)}`;
  return `${what}. It hangs, or needs more time than that for so many cycles`;
}

function overMemoryInWords(job: CheckJob, progress: Progress): string {
  return `passed the memory cap of ${sizeInWords(job.maxMemoryBytes)} ${whereItWas(job, progress)}`;
}

function exitInWords(
  job: CheckJob,
  progress: Progress,
  status: number | null,
  signal: NodeJS.Signals | null,
): string {
  const where = whereItWas(job, progress);
  if (signal === null) return `exited with status ${status} ${where}`;
  if (signal !== "SIGABRT" && signal !== "SIGTRAP") return `was killed by ${signal} ${where}`;
  const cap = sizeInWords(job.maxMemoryBytes);
  return `was aborted (${signal}), as happens when the heap passes the memory cap of ${cap} ${where}`;
}

const stop = (): void => end({ type: "fault", message: "The check was stopped." });
for (const event of ["disconnect", "SIGTERM", "SIGINT", "SIGHUP"]) process.on(event, stop);
process.on("uncaughtException", (error) => end({ type: "fault", message: messageOf(error) }));
process.once("message", (job: CheckJob) => {
  // The parent may have died while this process was starting, too early for the event.
  if (process.connected && !ending) supervise(job);
});
