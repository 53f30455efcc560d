import type { AttemptOutcome, TaskEvent } from "../kind.js";
import { messageOf } from "../../base/errors.js";
import type { Logger } from "../../base/logger.js";
import { stopwatch } from "../../time/clock.js";
import { processesToAdd } from "./growth.js";
import { abortedOutcome } from "./outcome.js";
import { TaskProcess } from "./task-process.js";

const REVIEW_EVERY_MS = 25;
const SHUT_DOWN = "was stopped because Duly is shutting down";

export interface PoolOptions {
  log: Logger;
  maxProcesses: number;
  maxMemoryBytes: number;
  idleMs: number;
}

/** An attempt that waits for a process. It is handed one, or the outcome that ends its wait. */
type Waiter = (result: TaskProcess | AttemptOutcome) => void;

interface Lane {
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
  private readonly lanes = new Map<string, Lane>();
  private readonly processes = new Set<TaskProcess>();
  private review: NodeJS.Timeout | null = null;
  private closed = false;

  constructor(private readonly options: PoolOptions) {}

  async run(
    task: string,
    file: string,
    event: TaskEvent,
    signal: AbortSignal,
  ): Promise<AttemptOutcome> {
    const lane = this.laneOf(task, file);
    for (;;) {
      const process = await this.acquire(lane, signal);
      if (!(process instanceof TaskProcess)) return process;
      const outcome = signal.aborted ? abortedOutcome(signal) : await process.run(event, signal);
      lane.busy--;
      lane.typicalMs += (process.lastTookMs - lane.typicalMs) / 8;
      this.release(lane, process);
      if (outcome) return outcome;
    }
  }

  async close(): Promise<void> {
    this.closed = true;
    if (this.review) clearTimeout(this.review);
    for (const lane of this.lanes.values()) {
      for (const waiter of lane.waiters.splice(0)) waiter({ error: `The task ${SHUT_DOWN}.` });
      for (const { expiry } of lane.idle.splice(0)) clearTimeout(expiry);
    }
    await Promise.all([...this.processes].map((process) => process.kill(SHUT_DOWN)));
  }

  private laneOf(task: string, file: string): Lane {
    let lane = this.lanes.get(task);
    if (!lane) {
      const counts = { starting: 0, busy: 0, typicalMs: 0, lastTakenAt: 0 };
      lane = { task, file, waiters: [], idle: [], ...counts };
      this.lanes.set(task, lane);
    }
    return lane;
  }

  private acquire(lane: Lane, signal: AbortSignal): Promise<TaskProcess | AttemptOutcome> {
    return new Promise((resolve) => {
      if (this.closed) return resolve({ error: `The task ${SHUT_DOWN}.` });
      if (signal.aborted) return resolve(abortedOutcome(signal));
      const waiter: Waiter = (result) => {
        signal.removeEventListener("abort", giveUp);
        resolve(result);
      };
      const giveUp = (): void => {
        lane.waiters.splice(lane.waiters.indexOf(waiter), 1);
        waiter(abortedOutcome(signal));
      };
      signal.addEventListener("abort", giveUp);
      lane.waiters.push(waiter);

      const process = takeIdle(lane);
      if (process) handOver(lane, process);
      else if (lane.busy === 0) this.grow(lane);
      this.reviewSoon();
    });
  }

  private release(lane: Lane, process: TaskProcess): void {
    if (!process.usable) {
      this.retire(process);
      this.grow(lane);
    } else if (lane.waiters.length > 0) {
      handOver(lane, process);
    } else {
      const expiry = setTimeout(() => {
        lane.idle = lane.idle.filter((entry) => entry.process !== process);
        this.retire(process);
      }, this.options.idleMs);
      lane.idle.push({ process, expiry });
    }
  }

  private retire(process: TaskProcess): void {
    this.processes.delete(process);
    void process.kill();
  }

  private reviewSoon(): void {
    if (this.review || this.closed) return;
    const needy = (): Lane[] => [...this.lanes.values()].filter((lane) => lane.waiters.length > 0);
    if (needy().length === 0) return;
    // Replies are read before an immediate runs, so a busy server is not taken for slow tasks.
    this.review = setTimeout(setImmediate, REVIEW_EVERY_MS, () => {
      this.review = null;
      for (const lane of needy().sort((a, b) => a.busy - b.busy)) this.grow(lane);
      this.reviewSoon();
    });
  }

  private grow(lane: Lane): void {
    const stalledMs = stopwatch() - lane.lastTakenAt;
    let wanted = processesToAdd({ ...lane, waiting: lane.waiters.length, stalledMs });
    while (wanted-- > 0 && this.makeRoom()) void this.startProcess(lane);
  }

  private makeRoom(): boolean {
    if (this.processes.size < this.options.maxProcesses) return true;
    for (const lane of this.lanes.values()) {
      const spare = takeIdle(lane);
      if (!spare) continue;
      this.retire(spare);
      return true;
    }
    return false;
  }

  private async startProcess(lane: Lane): Promise<void> {
    lane.starting++;
    try {
      const process = new TaskProcess({ ...this.options, task: lane.task });
      this.processes.add(process);
      void process.ended.then(() => this.processes.delete(process));
      const problem = await process.load(lane.file);
      if (problem === null && process.usable) return this.release(lane, process);
      this.retire(process);
      throw new Error(problem ?? "its process ended");
    } catch (error) {
      lane.waiters.shift()?.({ error: `The task file does not load: ${messageOf(error)}` });
    } finally {
      lane.starting--;
    }
  }
}

function takeIdle(lane: Lane): TaskProcess | null {
  for (let entry = lane.idle.pop(); entry; entry = lane.idle.pop()) {
    clearTimeout(entry.expiry);
    if (entry.process.usable) return entry.process;
  }
  return null;
}

function handOver(lane: Lane, process: TaskProcess): void {
  lane.busy++;
  lane.lastTakenAt = stopwatch();
  lane.waiters.shift()?.(process);
}
