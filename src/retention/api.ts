/**
 * Retention checks: runs a task file for many cycles in a process of its own, reports what stayed
 * reachable and what holds it, and stores the reports. This is the feature's entry for a server;
 * `duly check` needs no database, and calls run-check.ts itself.
 *
 * A server runs one check at a time, since each may take gigabytes. A check counts JavaScript
 * objects, buffers, Blobs and open handles, never other native memory, and the task's side effects
 * really happen.
 */
import pLimit from "p-limit";
import { type Caller, operatorOf } from "../access/caller.js";
import type { RetentionCheck, TaskEvent } from "../actions/kind.js";
import type { Database } from "../db/database.js";
import { busy, type Held, invalid, isHeld, missing, notFound, quote } from "../base/held.js";
import type { Logger } from "../base/logger.js";
import type { PageRequest } from "../base/page.js";
import type { Clock } from "../time/clock.js";
import { defineCheck, type RetentionCheckInput } from "./define.js";
import { runCheck } from "./run-check.js";
import { findReports, listReports, pruneReports, saveReport, type StoredReport } from "./store.js";

export type { StoredReport };

export interface RetentionOptions {
  db: Database;
  clock: Clock;
  log: Logger;
  tasks: { names: readonly string[]; fileOf(name: string): string | null };
}

const MOST_CHOICES = 20;

export class Retention {
  private readonly queue = pLimit(1);
  private readonly closing = new AbortController();

  constructor(private readonly options: RetentionOptions) {}

  define(input: RetentionCheckInput): RetentionCheck | Held {
    const check = defineCheck(input);
    if (isHeld(check)) return check;
    const file = this.fileOf(check.task);
    return isHeld(file) ? file : check;
  }

  /** A check that someone is waiting for, so it does not queue. */
  async check(caller: Caller, input: RetentionCheckInput): Promise<StoredReport | Held> {
    operatorOf(caller, "checkRetention");
    const check = this.define(input);
    if (isHeld(check)) return check;
    if (this.queue.activeCount > 0) {
      return busy(
        null,
        "Another retention check is running. Try again when it ends, within 2 minutes.",
      );
    }
    try {
      return await this.enqueue(check, this.closing.signal);
    } catch (error) {
      if (!this.closing.signal.aborted) throw error;
      return busy(
        null,
        "The server shut down before the check ended. Check again once it is back.",
      );
    }
  }

  /** A schedule's check, which queues. Rejects when `signal` aborts or the server shuts down. */
  async run(
    check: RetentionCheck,
    signal: AbortSignal,
    event: TaskEvent,
  ): Promise<StoredReport | Held> {
    // AbortSignal.any would leave something on the long-lived signal for every attempt.
    const either = new AbortController();
    const sources = [signal, this.closing.signal];
    const abort = (): void => either.abort(sources.find((source) => source.aborted)?.reason);
    for (const source of sources) source.addEventListener("abort", abort);
    if (sources.some((source) => source.aborted)) abort();
    try {
      return await this.enqueue(check, either.signal, event);
    } finally {
      for (const source of sources) source.removeEventListener("abort", abort);
    }
  }

  /** Reports are about the server's own code, so a caller with a prefix finds none. */
  async reportsById(caller: Caller, ids: readonly string[]): Promise<(StoredReport | null)[]> {
    return caller.prefix === null ? findReports(this.options.db, ids) : ids.map(() => null);
  }

  async reports(
    caller: Caller,
    task: string | null,
    page: PageRequest<[serial: number]>,
  ): Promise<StoredReport[]> {
    return caller.prefix === null ? listReports(this.options.db, task, page) : [];
  }

  /** Removes one slice of the reports made before that instant, and returns how many. */
  prune(before: number): Promise<number> {
    return pruneReports(this.options.db, before);
  }

  /** Stops the running check and those that wait, and returns once their processes are gone. */
  async close(): Promise<void> {
    this.closing.abort(new Error("The server shut down before the check ended."));
    await this.queue(() => {});
  }

  /** An abort rejects at once while the check waits, and otherwise when its processes are gone. */
  private async enqueue(
    check: RetentionCheck,
    signal: AbortSignal,
    event?: TaskEvent,
  ): Promise<StoredReport | Held> {
    const { db, clock, log } = this.options;
    const file = this.fileOf(check.task);
    if (isHeld(file)) return file;
    signal.throwIfAborted();
    return new Promise((resolve, reject) => {
      const stopWaiting = (): void => reject(signal.reason);
      signal.addEventListener("abort", stopWaiting);
      this.queue(async () => {
        signal.removeEventListener("abort", stopWaiting);
        const report = await runCheck(check, { file, clock, event, signal });
        if (isHeld(report)) return report;
        const { task, retainedBytes, withinAllowance } = report;
        log.info({ task, retainedBytes, withinAllowance }, "retention checked");
        return saveReport(db, report);
      }).then(resolve, reject);
    });
  }

  private fileOf(task: string): string | Held {
    const { tasks } = this.options;
    const file = tasks.fileOf(task);
    if (file !== null) return file;
    if (tasks.names.includes(task)) {
      return invalid(
        "task",
        `The task ${quote(task)} is a function, and a check needs a file to run in a process of its own. Move it to a tasks folder, or use duly check FILE.`,
      );
    }
    const files = tasks.names.filter((name) => tasks.fileOf(name) !== null);
    const choices = files.length <= MOST_CHOICES ? files : [];
    if (task.trim() === "") return missing("task", "task is empty. Name a task file.", choices);
    return notFound(
      "task",
      `There is no task ${quote(task)}. Name a file in the tasks folder, without its extension.`,
      choices,
    );
  }
}
