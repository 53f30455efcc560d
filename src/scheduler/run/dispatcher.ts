// Runs events on this server. Each tick is one transaction (`round.ts`), which claims no more events
// than there are slots, and their attempts begin as soon as it has committed.
import { once } from "node:events";
import { messageOf } from "../../base/errors.js";
import { DatabaseUnavailable } from "../../db/engine.js";
import { stopwatch } from "../../time/clock.js";
import { transact } from "../change/change.js";
import type { Ending } from "../decide/retry.js";
import { type Load, nextLendingAt } from "../decide/slots.js";
import { CONTENDED_MS, type Environment, POLL_MS } from "../environment.js";
import { RunningAttempt } from "./attempt.js";
import { FALLBACKS, type Result } from "./finish.js";
import { runRound, storeOnly } from "./round.js";

interface OwnResult extends Result {
  attempt: RunningAttempt;
}

export class Dispatcher {
  readonly running = new Set<RunningAttempt>();
  /** Of attempts that have ended, until a round has stored them. */
  results: OwnResult[] = [];
  /** When an event may next start, as of the last round. Infinity if none lies ahead. */
  nextAt = Infinity;
  /** Set by whoever calls `tick`, to have it called again. */
  wake: () => void = () => {};
  isClaiming = true;
  private lastLine = "";
  private contendedTicks = 0;
  private idleWaiters: { resolve(): void; reject(error: unknown): void }[] = [];

  constructor(
    private readonly environment: Environment,
    private readonly concurrency: number,
  ) {}

  /** Returns how long to sleep. */
  async tick(): Promise<number> {
    // Whoever begins to wait during this tick may have added work that it does not see.
    const waiters = this.idleWaiters.length;
    const results = [...this.results];
    const askedAt = stopwatch();
    try {
      const { hasMore, isContended } = await this.commit(results, askedAt).catch((error: unknown) =>
        this.storeOneByOne(results, error),
      );
      this.contendedTicks = isContended && !hasMore ? this.contendedTicks + 1 : 0;
      if (hasMore) return 0;
      if (isContended) return Math.min(2 * this.contendedTicks, CONTENDED_MS);
      if (waiters > 0 && this.isEmpty()) {
        // A result may have given other schedules work, which only the next round sees.
        if (results.length > 0) return 0;
        for (const waiter of this.idleWaiters.splice(0, waiters)) waiter.resolve();
      }
      const untilDue = this.nextAt - this.environment.clock.now();
      return Math.min(untilDue, nextLendingAt(this.loadAt(askedAt)) - stopwatch(), POLL_MS);
    } catch (error) {
      for (const waiter of this.idleWaiters.splice(0)) waiter.reject(error);
      throw error;
    }
  }

  /** Resolves once nothing runs here, nothing is left to store and nothing can start, or at `giveUp`. */
  async idle(giveUp: AbortSignal): Promise<void> {
    if (giveUp.aborted) return;
    const done = new AbortController();
    const isIdle = new Promise<void>((resolve, reject) =>
      this.idleWaiters.push({ resolve, reject }),
    );
    this.wake();
    await Promise.race([isIdle, once(giveUp, "abort", { signal: done.signal })]).finally(() =>
      done.abort(),
    );
  }

  isEmpty(): boolean {
    return this.running.size + this.results.length === 0;
  }

  private loadAt(at: number): Load {
    const attempts = [...this.running].map(({ claim, startedAt }) => ({
      scheduleId: claim.schedule.id,
      target: claim.target,
      startedAt,
    }));
    return { concurrency: this.concurrency, attempts, at };
  }

  private async commit(
    results: OwnResult[],
    askedAt: number,
  ): Promise<{ hasMore: boolean; isContended: boolean }> {
    if (!this.isClaiming) return { hasMore: false, isContended: !(await this.store(results)) };
    const demand = { load: this.loadAt(askedAt), lastLine: this.lastLine };
    const round = await transact(this.environment, (change) => runRound(change, results, demand), {
      repeated: true,
    });
    this.forget(results.filter((result) => !round.deferred.includes(result)));
    [this.lastLine, this.nextAt] = [round.lastLine, round.nextAt];
    for (const claim of round.claims)
      void this.follow(new RunningAttempt(this.environment, claim, askedAt));
    return round;
  }

  /** Stores results and claims nothing. Returns false if some must wait for another transaction. */
  private async store(results: OwnResult[]): Promise<boolean> {
    if (results.length === 0) return true;
    const deferred = await transact(this.environment, (change) => storeOnly(change, results));
    this.forget(results.filter((result) => !deferred.includes(result)));
    return deferred.length === 0;
  }

  /** After the database refused a batch, each result gets a transaction of its own, so that one blocks no other. */
  private async storeOneByOne(
    results: OwnResult[],
    refusal: unknown,
  ): ReturnType<Dispatcher["commit"]> {
    if (refusal instanceof DatabaseUnavailable || results.length === 0) throw refusal;
    for (const result of results) await this.storeAlone(result);
    return { hasMore: true, isContended: false };
  }

  private async storeAlone(result: OwnResult): Promise<void> {
    for (const fallback of [undefined, ...FALLBACKS]) {
      try {
        await this.store([Object.assign(result, { fallback })]);
        return;
      } catch (error) {
        if (error instanceof DatabaseUnavailable) throw error;
        const data = { id: result.attempt.id, fallback, error: messageOf(error) };
        this.environment.log.warn(data, "The database refused an attempt's result");
      }
    }
    // Give the result up. Its lease then runs out, and the attempt ends as interrupted.
    this.forget([result]);
  }

  private forget(results: readonly OwnResult[]): void {
    const done = new Set(results);
    this.results = this.results.filter((result) => !done.has(result));
  }

  private async follow(attempt: RunningAttempt): Promise<void> {
    const report = (ending: Ending, isLate = false): void => {
      const endedAt = this.environment.clock.now();
      this.results.push({ attempt, event: attempt.claim.event, ending, endedAt, isLate });
      this.wake();
    };
    this.running.add(attempt);
    const ending = await attempt.ended();
    this.running.delete(attempt);
    report(ending);
    // A function cannot be killed, so one that was interrupted may still finish its work.
    const late = ending.interrupted && (await attempt.outcome);
    if (late?.error === null) report(late, true);
  }
}
