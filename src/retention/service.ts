import type { AttemptOutcome, RetentionCheck, TaskEvent } from "../actions/kind.js";
import type { Database } from "../db/database.js";
import { messageOf } from "../base/errors.js";
import { busy, type Held, invalid, isHeld, missing, notFound, quote } from "../base/held.js";
import type { Logger } from "../base/logger.js";
import type { PageRequest } from "../base/page.js";
import type { Clock } from "../time/clock.js";
import { defineCheck, type RetentionCheckInput } from "./define.js";
import { verdictInWords } from "./report.js";
import { runCheck } from "./run-check.js";
import { findReports, listReports, pruneReports, saveReport, type StoredReport } from "./store.js";
import { Turns } from "./turns.js";

export interface RetentionOptions {
  db: Database;
  clock: Clock;
  log: Logger;
  tasks: { names: readonly string[]; fileOf(name: string): string | null };
}

const MOST_CHOICES = 20;

export function createRetention(options: RetentionOptions): Retention {
  return new Retention(options);
}

/** Runs one check at a time on this server, since each may take gigabytes, and keeps the reports. */
export class Retention {
  private readonly turns = new Turns();
  private readonly closing = new AbortController();

  constructor(private readonly options: RetentionOptions) {}

  define(input: RetentionCheckInput): RetentionCheck | Held {
    const check = defineCheck(input);
    if (isHeld(check)) return check;
    const file = this.fileOf(check.task);
    return isHeld(file) ? file : check;
  }

  /** A check that someone is waiting for, so it does not queue. */
  async check(input: RetentionCheckInput): Promise<StoredReport | Held> {
    const check = this.define(input);
    if (isHeld(check)) return check;
    if (this.turns.isTaken) {
      return busy(
        null,
        "Another retention check is running. Try again when it ends, within 2 minutes.",
      );
    }
    try {
      return await this.run(check, this.closing.signal);
    } catch (error) {
      if (!this.closing.signal.aborted) throw error;
      return busy(
        null,
        "The server shut down before the check ended. Check again once it is back.",
      );
    }
  }

  /** Waits its turn, and never rejects. */
  async runAsAction(
    check: RetentionCheck,
    event: TaskEvent,
    signal: AbortSignal,
  ): Promise<AttemptOutcome> {
    // AbortSignal.any would leave something on the long-lived signal for every attempt.
    const either = new AbortController();
    const sources = [signal, this.closing.signal];
    const abort = (): void => either.abort(sources.find((source) => source.aborted)?.reason);
    for (const source of sources) source.addEventListener("abort", abort);
    if (sources.some((source) => source.aborted)) abort();
    try {
      const report = await this.run(check, either.signal, event);
      if (isHeld(report)) return { error: report.message };
      if (report.withinAllowance) return { error: null, retentionReportId: report.id };
      const holder = report.retainers[0]?.path.join(" > ");
      const error = verdictInWords(report) + (holder ? ` Most is held by: ${holder}` : "");
      return { error, final: true, retentionReportId: report.id };
    } catch (error) {
      return { error: messageOf(error) };
    } finally {
      for (const source of sources) source.removeEventListener("abort", abort);
    }
  }

  reportsById(ids: readonly string[]): Promise<(StoredReport | null)[]> {
    return findReports(this.options.db, ids);
  }

  reports(task: string | null, page: PageRequest<[serial: number]>): Promise<StoredReport[]> {
    return listReports(this.options.db, task, page);
  }

  /** Removes one slice of the reports made before that instant, and returns how many. */
  prune(before: number): Promise<number> {
    return pruneReports(this.options.db, before);
  }

  /** Stops the running check and those that wait, and returns once their processes are gone. */
  async close(): Promise<void> {
    this.closing.abort(new Error("The server shut down before the check ended."));
    await this.turns.drained();
  }

  private async run(
    check: RetentionCheck,
    signal: AbortSignal,
    event?: TaskEvent,
  ): Promise<StoredReport | Held> {
    const { db, clock, log } = this.options;
    const file = this.fileOf(check.task);
    if (isHeld(file)) return file;
    return this.turns.take(signal, async () => {
      const report = await runCheck(check, { file, clock, event, signal });
      if (isHeld(report)) return report;
      const { task, retainedBytes, withinAllowance } = report;
      log.info({ task, retainedBytes, withinAllowance }, "retention checked");
      return saveReport(db, report);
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
