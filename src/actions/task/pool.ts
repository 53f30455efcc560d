// The child processes that run task files: started as attempts wait, reused, and ended when idle.
import { EventEmitter } from "node:events";
import { availableParallelism, totalmem } from "node:os";
import pLimit from "p-limit";
import type { AttemptOutcome } from "../kind.js";
import { messageOf } from "../../base/errors.js";
import type { Logger } from "../../base/logger.js";
import { stopwatch } from "../../time/clock.js";
import type { Growth } from "./growth.js";
import { abortedOutcome } from "./outcome.js";
import { type Job, TaskProcess } from "./task-process.js";

/** Roughly how long a process takes to start. Attempts that expect a shorter wait get no new process. */
const START_COST_MS = 100;
const MOST_STARTED_AT_ONCE = 8;
const REVIEW_EVERY_MS = 25;
const SHUT_DOWN = "was stopped because Duly is shutting down";
const IDLE_PROCESS_BYTES = 48 * 1024 * 1024;

export interface PoolOptions {
  log: Logger;
  maxProcesses: number;
  maxKept: number;
  maxMemoryBytes: number;
  idleMs: number;
}

export type PoolActivity = EventEmitter<{ growing: [Growth] }>;

/** An attempt that waits for a process. It is handed one, or the outcome that ends its wait. */
type Waiter = (result: TaskProcess | AttemptOutcome) => void;

/** One task's waiting attempts, and its processes. */
interface TaskQueue {
  task: string;
  file: string;
  waiters: Waiter[];
  /** The most recently used is last and is taken first, so that the spare ones time out. */
  idle: { process: TaskProcess; expiry: NodeJS.Timeout }[];
  starting: number;
  busy: number;
  typicalMs: number;
  lastTakenAt: number;
}

/** A process serves one task only, so no task inherits another's globals, timers or leaks. */
export class TaskPool {
  readonly activity: PoolActivity = new EventEmitter();
  private readonly queues = new Map<string, TaskQueue>();
  private readonly processes = new Set<TaskProcess>();
  /** Starts one process for each core at a time. More would only slow the server and the running tasks. */
  private readonly booting = pLimit(availableParallelism());
  private waitingToBoot = 0;
  private review: NodeJS.Timeout | null = null;
  private closed = false;

  constructor(private readonly options: PoolOptions) {}

  async run(task: string, file: string, job: Job): Promise<AttemptOutcome> {
    const { signal } = job.context;
    const queue = this.queueOf(task, file);
    for (;;) {
      const process = await this.acquire(queue, signal);
      if (!(process instanceof TaskProcess)) return process;
      const outcome = signal.aborted ? abortedOutcome(signal) : await process.run(job);
      queue.busy--;
      queue.typicalMs += (process.lastTookMs - queue.typicalMs) / 8;
      if (process.isFull) this.reportFull(queue, process);
      this.release(queue, process);
      if (outcome) return outcome;
    }
  }

  async close(): Promise<void> {
    this.closed = true;
    if (this.review) clearTimeout(this.review);
    for (const queue of this.queues.values()) {
      for (const waiter of queue.waiters.splice(0)) waiter({ error: `The task ${SHUT_DOWN}.` });
      for (const { expiry } of queue.idle.splice(0)) clearTimeout(expiry);
    }
    await Promise.all([...this.processes].map((process) => process.kill(SHUT_DOWN)));
  }

  private queueOf(task: string, file: string): TaskQueue {
    let queue = this.queues.get(task);
    if (!queue) {
      const counts = { starting: 0, busy: 0, typicalMs: 0, lastTakenAt: 0 };
      queue = { task, file, waiters: [], idle: [], ...counts };
      this.queues.set(task, queue);
    }
    return queue;
  }

  private acquire(queue: TaskQueue, signal: AbortSignal): Promise<TaskProcess | AttemptOutcome> {
    return new Promise((resolve) => {
      if (this.closed) return resolve({ error: `The task ${SHUT_DOWN}.` });
      if (signal.aborted) return resolve(abortedOutcome(signal));
      const waiter: Waiter = (result) => {
        signal.removeEventListener("abort", giveUp);
        resolve(result);
      };
      const giveUp = (): void => {
        queue.waiters.splice(queue.waiters.indexOf(waiter), 1);
        waiter(abortedOutcome(signal));
      };
      signal.addEventListener("abort", giveUp);
      queue.waiters.push(waiter);

      const process = takeIdle(queue);
      if (process) handOver(queue, process);
      else if (queue.busy === 0) this.grow(queue);
      this.reviewSoon();
    });
  }

  private release(queue: TaskQueue, process: TaskProcess): void {
    if (!process.usable) {
      this.retire(process);
      this.grow(queue);
    } else if (queue.waiters.length > 0) {
      handOver(queue, process);
    } else {
      const expiry = setTimeout(() => {
        // During a backlog over many tasks, keep each task's last process. Otherwise it could
        // expire between its turns, and every turn would start a new one.
        const isBacklog = [...this.queues.values()].some(({ starting }) => starting > 0);
        if (isBacklog && queue.idle.length + queue.busy === 1) return void expiry.refresh();
        queue.idle = queue.idle.filter((entry) => entry.process !== process);
        this.retire(process);
      }, this.options.idleMs);
      queue.idle.push({ process, expiry });
    }
  }

  private reportFull({ task, file }: TaskQueue, process: TaskProcess): void {
    const growth = process.residentSizes.growth(task, file);
    if (!growth) return;
    const { message: _, ...figures } = growth;
    this.options.log.warn(figures, "A task keeps growing, so its process was replaced");
    this.activity.emit("growing", growth);
  }

  private retire(process: TaskProcess): void {
    this.processes.delete(process);
    void process.kill();
  }

  private reviewSoon(): void {
    if (this.review || this.closed) return;
    const needy = (): TaskQueue[] =>
      [...this.queues.values()].filter((queue) => queue.waiters.length > 0);
    if (needy().length === 0) return;
    // The immediate lets replies that have already arrived be read first. Otherwise a busy server
    // would think that its tasks are slow, and start processes that it does not need.
    this.review = setTimeout(setImmediate, REVIEW_EVERY_MS, () => {
      this.review = null;
      for (const queue of needy().sort((a, b) => a.busy - b.busy)) this.grow(queue);
      this.reviewSoon();
    });
  }

  private grow(queue: TaskQueue): void {
    const stalledMs = stopwatch() - queue.lastTakenAt;
    let wanted = processesToAdd({ ...queue, waiting: queue.waiters.length, stalledMs });
    while (wanted-- > 0 && this.makeRoom()) void this.startProcess(queue);
  }

  /**
   * Whether another process may start, if need be after ending an idle one. A task's spare process
   * is ended before any task's last one, because that task would need a new one for its next event.
   */
  private makeRoom(): boolean {
    const { maxProcesses, maxKept } = this.options;
    const count = this.processes.size + this.waitingToBoot;
    if (count < maxProcesses) return true;
    const resting = [...this.queues.values()].filter(({ idle }) => idle.length > 0);
    const withSpare = resting.find(({ idle, busy }) => idle.length + busy > 1);
    if (!withSpare && count < maxKept) return count - resting.length < maxProcesses;
    const queue = withSpare ?? resting.sort((a, b) => a.lastTakenAt - b.lastTakenAt)[0];
    const process = queue && takeIdle(queue);
    if (process) this.retire(process);
    return Boolean(process);
  }

  /** Null if no attempt waits for it any more. */
  private boot(queue: TaskQueue): Promise<TaskProcess | null> {
    this.waitingToBoot++;
    return this.booting(async () => {
      this.waitingToBoot--;
      if (queue.waiters.length === 0) return null;
      const process = new TaskProcess({ ...this.options, task: queue.task });
      this.processes.add(process);
      void process.ended.then(() => this.processes.delete(process));
      await process.ready;
      return process;
    });
  }

  private async startProcess(queue: TaskQueue): Promise<void> {
    queue.starting++;
    try {
      const process = await this.boot(queue);
      if (!process) return;
      const problem = await process.load(queue.file);
      if (problem === null && process.usable) return this.release(queue, process);
      this.retire(process);
      throw new Error(problem ?? "its process ended");
    } catch (error) {
      queue.waiters.shift()?.({ error: `The task file does not load: ${messageOf(error)}` });
    } finally {
      queue.starting--;
    }
  }
}

function takeIdle(queue: TaskQueue): TaskProcess | null {
  for (let entry = queue.idle.pop(); entry; entry = queue.idle.pop()) {
    clearTimeout(entry.expiry);
    if (entry.process.usable) return entry.process;
  }
  return null;
}

function handOver(queue: TaskQueue, process: TaskProcess): void {
  queue.busy++;
  queue.lastTakenAt = stopwatch();
  queue.waiters.shift()?.(process);
}

/** How many unused processes fit in a quarter of the machine's, or the container's, memory. */
export function processesThatFit(): number {
  const bytes = Math.min(totalmem(), process.constrainedMemory() || Infinity);
  return Math.floor(bytes / 4 / IDLE_PROCESS_BYTES);
}

export interface Demand {
  waiting: number;
  starting: number;
  busy: number;
  /** How long this task's attempts have been taking. */
  typicalMs: number;
  /** How long ago a process last took an attempt of this task. */
  stalledMs: number;
}

/** How many more processes a task should get now. Their number at most doubles at each step. */
export function processesToAdd({ waiting, starting, busy, typicalMs, stalledMs }: Demand): number {
  if (waiting === 0 || starting > 0) return 0;
  if (busy === 0) return 1;
  const expectedWaitMs = Math.max(stalledMs, (waiting * typicalMs) / busy);
  return expectedWaitMs < START_COST_MS ? 0 : Math.min(waiting, busy, MOST_STARTED_AT_ONCE);
}
