// Finds a server's tasks at the start, checks that each loads, and runs them by name.
import { EventEmitter } from "node:events";
import { statSync } from "node:fs";
import { basename, extname, resolve } from "node:path";
import { format } from "node:util";
import type { AttemptContext, AttemptOutcome, Task, TaskContext, TaskEvent } from "../kind.js";
import { hideTokens, withUnlistedToken } from "../../base/attempt-token.js";
import { SetupError } from "../../base/errors.js";
import type { Held } from "../../base/held.js";
import type { Logger } from "../../base/logger.js";
import { checkUnchanged, type Payload } from "../../base/payload.js";
import type { Print } from "../logs/attempt-logs.js";
import { listFolder } from "../processes.js";
import { checkAgainst, payloadSchemaOf } from "./define-task.js";
import { defer, outcomeOfReturn, outcomeOfThrow, stackOf } from "./outcome.js";
import { PayloadChecker } from "./payload-checker.js";
import { type PoolActivity, type PoolOptions, TaskPool } from "./pool.js";
import { TaskProcess } from "./task-process.js";

const DEFAULT_MEMORY_BYTES = 1024 ** 3;
const DEFAULT_IDLE_MS = 30_000;

export interface TaskRunner {
  names: string[];
  /** For alerts and metrics. Only a file is watched for growth. */
  activity: PoolActivity;
  /** Null for a function, and for an unknown name. */
  fileOf(name: string): string | null;
  /** Held if the task would not get this payload as it is meant. Never rejects. */
  checkPayload(name: string, payload: Payload): Promise<Held | null>;
  /** Never rejects. The caller owns the timeout, and aborts the context's signal. */
  run(
    name: string,
    event: TaskEvent,
    context: AttemptContext,
    print?: Print,
  ): Promise<AttemptOutcome>;
  close(): Promise<void>;
}

export interface TaskOptions {
  log: Logger;
  /** How many processes may start or run attempts at once. */
  maxProcesses: number;
  /** Up to this many processes in all, a task keeps its last one while it is unused. */
  maxKept?: number;
  /** The most that one task process may have resident. */
  maxMemoryBytes?: number;
  /** How long an unused process is kept. */
  idleMs?: number;
}

/** Takes a folder of task files, or functions by name. Throws a SetupError for a faulty one. */
export async function openTasks(
  source: string | Record<string, Task> | undefined,
  options: TaskOptions,
): Promise<TaskRunner> {
  if (typeof source !== "string") return openFunctions(source ?? {}, options.log);
  const { maxMemoryBytes = DEFAULT_MEMORY_BYTES, idleMs = DEFAULT_IDLE_MS } = options;
  return openFolder(source, { maxKept: 0, ...options, maxMemoryBytes, idleMs });
}

function openFunctions(source: Record<string, Task>, log: Logger): TaskRunner {
  const tasks = new Map(Object.entries(source));
  for (const [name, task] of tasks) {
    if (typeof task !== "function") throw new SetupError(`The task "${name}" is not a function.`);
  }
  return {
    names: [...tasks.keys()].sort(),
    activity: new EventEmitter(),
    fileOf: () => null,
    checkPayload: (name, payload) => checkAgainst(payloadSchemaOf(tasks.get(name)), payload),
    async run(name, event, attempt, print = () => {}) {
      const task = tasks.get(name);
      if (!task) return unknownTask(name);
      const context: TaskContext = {
        // A signal is costly to make, so the attempt makes its own only when it is read.
        get signal() {
          return attempt.signal;
        },
        traceparent: attempt.traceparent,
        defer,
        log(...values) {
          const line = hideTokens(format(...values));
          print(`${line}\n`);
          log.info({ task: name, event: event.id }, line);
        },
      };
      try {
        return outcomeOfReturn(await task(withUnlistedToken(event), context));
      } catch (error) {
        const stack = stackOf(error);
        log.warn({ task: name, event: event.id, stack }, "A task threw");
        if (stack) print(`${stack}\n`);
        return outcomeOfThrow(error);
      }
    },
    close: () => Promise.resolve(),
  };
}

async function openFolder(folder: string, options: PoolOptions): Promise<TaskRunner> {
  const files = findTasks(folder);
  if (files.size === 0)
    options.log.warn({ folder }, "The tasks folder has no .js, .mjs or .ts file");
  const checkers =
    files.size === 0 ? new Map<string, PayloadChecker>() : await loadAll(files, options);
  const pool = new TaskPool(options);
  return {
    names: [...files.keys()].sort(),
    activity: pool.activity,
    fileOf: (name) => files.get(name) ?? null,
    // A task file's schema gets only JSON, so it cannot show that it would restore a Date.
    checkPayload: async (name, payload) =>
      checkUnchanged(payload) ?? checkers.get(name)?.check(payload.json) ?? null,
    async run(name, event, context, print = () => {}) {
      const file = files.get(name);
      return file ? pool.run(name, file, { event, context, print }) : unknownTask(name);
    },
    async close() {
      await Promise.all([pool, ...checkers.values()].map((part) => part.close()));
    },
  };
}

/** The absolute path of each task file in the folder, by task name. */
function findTasks(folder: string): Map<string, string> {
  const files = new Map<string, string>();
  for (const entry of listFolder(folder, "task").filter(isTaskFileName)) {
    const file = resolve(folder, entry);
    if (statSync(file, { throwIfNoEntry: false })?.isDirectory()) continue;
    const name = basename(entry, extname(entry));
    const twin = files.get(name);
    if (twin) {
      throw new SetupError(
        `${basename(twin)} and ${entry} in ${folder} would both be the task "${name}". Rename or remove one.`,
      );
    }
    files.set(name, file);
  }
  return files;
}

function isTaskFileName(name: string): boolean {
  return /^[^._].*\.(js|mjs|ts)$/.test(name) && !name.endsWith(".d.ts");
}

/** Throws for a file that does not load. Returns a checker for each task that has a payload schema. */
async function loadAll(
  files: Map<string, string>,
  options: PoolOptions,
): Promise<Map<string, PayloadChecker>> {
  const checkers = new Map<string, PayloadChecker>();
  const start = (): TaskProcess => new TaskProcess({ ...options, task: null });
  let process = start();
  let isShared = false;
  try {
    for (const [name, file] of files) {
      let problem = await process.load(file);
      if (problem !== null && isShared) {
        // One process for all files is quick, but a file is only at fault if it fails alone.
        await process.kill();
        process = start();
        problem = await process.load(file);
      }
      if (problem !== null) {
        const line = problem.replace(/\s*\n\s*/g, " ");
        throw new SetupError(`The task file ${file} does not load: ${line}`);
      }
      if (process.hasSchema) checkers.set(name, new PayloadChecker(file, options));
      isShared = true;
    }
    return checkers;
  } finally {
    await process.kill();
  }
}

function unknownTask(name: string): AttemptOutcome {
  return { error: `This server has no task "${name}".` };
}
