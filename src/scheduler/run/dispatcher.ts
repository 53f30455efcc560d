// Runs events on this server. Each tick is at most one transaction (`round.ts`), and an attempt
// begins only after the commit that claimed it. At most one tick runs at a time.
import { setTimeout as sleep } from "node:timers/promises";
import { stopwatch } from "../../time/clock.js";
import { transact } from "../change/change.js";
import { type Load, SLOW_ATTEMPT_MS, Slots } from "../decide/slots.js";
import { type Environment, POLL_MS } from "../environment.js";
import { earliestRun } from "../store/schedules.js";
import { RunningAttempt } from "./attempt.js";
import type { Claim } from "./claim.js";
import type { Result } from "./finish.js";
import { finishAndClaim, runnableOn } from "./round.js";

/** How often a full server checks whether slow attempts have lent their slots. */
const FULL_MS = 100;
const LONGEST_CONTENDED_MS = 50;
/** How long a shutdown waits to store the attempts that it stopped. */
const RELEASE_MS = 5000;

export class Dispatcher {
  readonly running = new Set<RunningAttempt>();
  /** Ended, and leased to this server until they are stored. */
  results: Result[] = [];
  /** Set by whoever calls `tick`, to have it called again. */
  wake: () => void = () => {};
  private isClosed = false;
  private fruitlessTicks = 0;
  private idleWaiters: { resolve(): void; reject(error: unknown): void }[] = [];

  constructor(
    private readonly environment: Environment,
    private concurrency: number,
  ) {}

  /** Returns how long to sleep. */
  async tick(): Promise<number> {
    // Whoever begins to wait during this tick may have added work that it does not see.
    const waiting = this.idleWaiters.length;
    try {
      const wait = this.results.length > 0 ? 0 : await this.timeUntilWork();
      if (wait <= 0) return await this.runRound();
      if (this.isEmpty())
        for (const waiter of this.idleWaiters.splice(0, waiting)) waiter.resolve();
      return wait;
    } catch (error) {
      for (const waiter of this.idleWaiters.splice(0)) waiter.reject(error);
      throw error;
    }
  }

  /** Resolves once nothing runs here, nothing is left to store, and nothing can start. */
  idle(): Promise<void> {
    if (this.isClosed) return Promise.resolve();
    return new Promise((resolve, reject) => {
      this.idleWaiters.push({ resolve, reject });
      this.wake();
    });
  }

  report(result: Result): void {
    this.results.push(result);
    this.wake();
  }

  /** Claims no more, waits up to `graceMs` for running attempts, and releases the rest. */
  async drain(graceMs: number): Promise<void> {
    this.concurrency = 0;
    await this.idleWithin(graceMs);
    for (const attempt of this.running) {
      attempt.stop({
        error: "The server shut down before this attempt finished.",
        interrupted: "SHUTDOWN",
      });
    }
    await this.idleWithin(RELEASE_MS);
    this.isClosed = true;
    for (const waiter of this.idleWaiters.splice(0)) waiter.resolve();
  }

  private async idleWithin(milliseconds: number): Promise<void> {
    const cancel = new AbortController();
    const timeUp = sleep(milliseconds, true, cancel).catch(() => true);
    // A failing database is worth waiting for only while there is something to store.
    const idle = (): Promise<boolean> =>
      this.idle().then(
        () => true,
        () => this.isEmpty(),
      );
    while (!(await Promise.race([idle(), timeUp])));
    cancel.abort();
  }

  private isEmpty(): boolean {
    return this.running.size + this.results.length === 0;
  }

  private load(): Load {
    const slowBefore = stopwatch() - SLOW_ATTEMPT_MS;
    const attempts = [...this.running].map(({ claim, startedAt }) => ({
      scheduleId: claim.schedule.id,
      isSlow: startedAt < slowBefore,
    }));
    return { concurrency: this.concurrency, attempts };
  }

  private async timeUntilWork(): Promise<number> {
    const { db, clock } = this.environment;
    const slots = new Slots(this.load());
    const runAt =
      slots.available === 0
        ? null
        : await earliestRun(db.read, runnableOn(this.environment, slots));
    return Math.min((runAt ?? Infinity) - clock.now(), slots.free === 0 ? FULL_MS : POLL_MS);
  }

  private async runRound(): Promise<number> {
    const [results, load] = [[...this.results], this.load()];
    const round = await transact(this.environment, (change) =>
      finishAndClaim(change, results, load),
    );
    this.results = [...round.deferred, ...this.results.slice(results.length)];
    for (const claim of round.claims) void this.runAttempt(claim);
    const isFruitful = round.progressed || round.deferred.length < results.length;
    this.fruitlessTicks = isFruitful ? 0 : this.fruitlessTicks + 1;
    return Math.min(2 * this.fruitlessTicks, LONGEST_CONTENDED_MS);
  }

  private async runAttempt(claim: Claim): Promise<void> {
    const attempt = new RunningAttempt(this.environment, claim);
    this.running.add(attempt);
    const ending = await attempt.run();
    this.running.delete(attempt);
    this.report({ event: claim.event, ending, endedAt: this.environment.clock.now() });
  }
}
