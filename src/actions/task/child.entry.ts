// A task process: it loads a task file, then runs one attempt at a time.
import { AsyncLocalStorage } from "node:async_hooks";
import type { ChildProcess } from "node:child_process";
import { subscribe } from "node:diagnostics_channel";
import { writeSync } from "node:fs";
import { setImmediate as nextTurn } from "node:timers/promises";
import { Worker } from "node:worker_threads";
import type { AttemptOutcome, Task } from "../kind.js";
import { withUnlistedToken } from "../../base/attempt-token.js";
import type { Json } from "../../base/limits.js";
import { entryScript } from "../../base/package-files.js";
import { stopwatch } from "../../time/clock.js";
import { killGroup } from "../processes.js";
import { checkAgainst, payloadSchemaOf } from "./define-task.js";
import { loadTask } from "./load-task.js";
import { defer, describeError, outcomeOfReturn, outcomeOfThrow, stackOf } from "./outcome.js";
import { endOutput, frameOutput } from "./output.js";
import type { FromChild, ToChild, WatchdogSettings } from "./protocol.js";

interface Attempt {
  number: number;
  eventId: string;
  controller: AbortController;
  startedAt: number;
}

const settings = JSON.parse(process.argv[2] ?? "") as WatchdogSettings;
const channel = process.send?.bind(process);
const exit = process.exit.bind(process);
/** Follows timers and promises, to tell which attempt an uncaught error belongs to. */
const startedBy = new AsyncLocalStorage<Attempt>();
/** The running programs that tasks have started. */
const programs = new Set<ChildProcess>();
let task: Task | undefined;
let current: Attempt | null = null;
let loading = false;
let tainted = false;

function end(): void {
  killGroup(process.pid);
}

function send(message: FromChild): void {
  // With no callback, a closed channel would raise an exception, whose report would raise the next.
  channel?.(message, (error: Error | null) => error && end());
}

function loaded(error: string | null): void {
  const hasSchema = payloadSchemaOf(task) !== undefined;
  send({ type: "loaded", error, residentBytes: process.memoryUsage.rss(), hasSchema });
}

async function load(file: string): Promise<void> {
  loading = true;
  try {
    task = await loadTask(file);
    await nextTurn();
    loaded(null);
  } catch (error) {
    loaded(describeError(error));
  }
  loading = false;
}

async function check(json: Json): Promise<void> {
  const misfit = await checkAgainst(payloadSchemaOf(task), { json, changed: [] });
  send({ type: "checked", misfit });
}

async function run({
  number,
  event,
  traceparent,
}: Extract<ToChild, { type: "run" }>): Promise<void> {
  const attempt = {
    number,
    eventId: event.id,
    controller: new AbortController(),
    startedAt: stopwatch(),
  };
  current = attempt;
  send({ type: "began" });
  let outcome: AttemptOutcome;
  let stack: string | undefined;
  try {
    const context = { signal: attempt.controller.signal, traceparent, log: console.log, defer };
    outcome = outcomeOfReturn(
      await startedBy.run(attempt, () => task?.(withUnlistedToken(event), context)),
    );
  } catch (error) {
    outcome = outcomeOfThrow(error);
    stack = stackOf(error);
  }
  // Node reports a rejection that nobody awaited only at the end of the turn.
  await nextTurn();
  finish(attempt, outcome, stack);
}

function finish(attempt: Attempt, outcome: AttemptOutcome, stack: string | undefined): void {
  if (current !== attempt) return;
  current = null;
  const tookMs = stopwatch() - attempt.startedAt;
  const residentBytes = process.memoryUsage.rss();
  const reusable = endOutput() && !tainted;
  const hasLeftovers = [...programs].some(({ stdout, stderr }) => !stdout || !stderr);
  send({ type: "finished", outcome, stack, tookMs, reusable, residentBytes, hasLeftovers });
}

function blame(kind: string, thrown: unknown): void {
  tainted = true;
  const error = `${kind}: ${describeError(thrown)}`;
  const stack = stackOf(thrown);
  const culprit = startedBy.getStore();
  if (loading) loaded(error);
  else if (current && culprit === current) finish(current, { error }, stack);
  else send({ type: "stray", eventId: culprit?.eventId ?? null, error, stack });
}

new Worker(entryScript("actions/task/watchdog"), {
  workerData: settings,
  execArgv: [],
  env: {},
})
  .on("error", (error) => {
    // Without the watchdog nothing limits the task's memory, so the process ends.
    try {
      writeSync(process.stderr.fd, `The watchdog failed: ${describeError(error)}\n`);
    } finally {
      end();
    }
  })
  .unref();

frameOutput(() => {
  const attempt = startedBy.getStore() ?? current;
  return attempt && [attempt.number, attempt.eventId];
});
subscribe("child_process", (message) => {
  const { process: program } = message as { process: ChildProcess };
  program.once("spawn", () => programs.add(program)).once("exit", () => programs.delete(program));
});

// A library that finds process.send takes it for its own supervisor's channel.
delete process.send;
process.exit = (code) => {
  const caller = startedBy.getStore();
  if (caller && caller !== current) throw new Error("process.exit was called after the attempt");
  return exit(code);
};
process.on("uncaughtException", (error) => blame("Uncaught exception", error));
process.on("unhandledRejection", (reason) => blame("Unhandled rejection", reason));
process.on("disconnect", end);
// A service manager signals every process of the service. The server decides when tasks stop.
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => {});

process.on("message", (message: ToChild) => {
  if (message.type === "load") void load(message.file);
  else if (message.type === "run") void run(message);
  else if (message.type === "check") void check(message.payload);
  else current?.controller.abort(new DOMException(message.reason, "AbortError"));
});
send({ type: "ready" });
