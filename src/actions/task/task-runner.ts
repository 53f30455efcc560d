// Finds a server's tasks at the start, checks that each loads, and runs them by name.
import { EventEmitter } from "node:events";
import { statSync } from "node:fs";
import { basename, extname, resolve } from "node:path";
import type { AttemptOutcome, Task, TaskContext, TaskEvent } from "../kind.js";
import { SetupError } from "../../base/errors.js";
import type { Logger } from "../../base/logger.js";
import type { Print } from "../logs/attempt-logs.js";
import { listFolder } from "../processes.js";
import { outcomeOfReturn, outcomeOfThrow, stackOf } from "./outcome.js";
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
  /** Never rejects. The caller owns the timeout, and aborts the context's signal. Only a file prints. */
  run(name: string, event: TaskEvent, context: TaskContext, print?: Print): Promise<AttemptOutcome>;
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
    async run(name, event, context) {
      const task = tasks.get(name);
      if (!task) return unknownTask(name);
      try {
        return outcomeOfReturn(await task(event, context));
      } catch (error) {
        log.warn({ task: name, event: event.id, stack: stackOf(error) }, "A task threw");
        return outcomeOfThrow(error);
      }
    },
    close: () => Promise.resolve(),
  };
}

async function openFolder(folder: string, options: PoolOptions): Promise<TaskRunner> {
  const files = findTasks(folder);
  if (files.size > 0) await checkThatAllLoad(files.values(), options);
  else options.log.warn({ folder }, "The tasks folder has no .js, .mjs or .ts file");
  const pool = new TaskPool(options);
  return {
    names: [...files.keys()].sort(),
    activity: pool.activity,
    fileOf: (name) => files.get(name) ?? null,
    async run(name, event, context, print = () => {}) {
      const file = files.get(name);
      return file ? pool.run(name, file, { event, context, print }) : unknownTask(name);
    },
    close: () => pool.close(),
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

async function checkThatAllLoad(files: Iterable<string>, options: PoolOptions): Promise<void> {
  const start = (): TaskProcess => new TaskProcess({ ...options, task: null });
  let process = start();
  let isShared = false;
  try {
    for (const file of files) {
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
      isShared = true;
    }
  } finally {
    await process.kill();
  }
}

function unknownTask(name: string): AttemptOutcome {
  return { error: `This server has no task "${name}".` };
}
