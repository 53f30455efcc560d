import { setTimeout as sleep } from "node:timers/promises";
import { type Change, transact } from "../change/change.js";
import type { Ending } from "../decide/retry.js";
import type { Capacity } from "../decide/slots.js";
import { type Environment, POLL_MS } from "../environment.js";
import type { Schedule } from "../model.js";
import {
  earliestRun,
  findSchedules,
  lockRunnable,
  lockSchedules,
  type Runnable,
} from "../store/schedules.js";
import { RunningAttempt } from "./attempt.js";
import { type Claim, type Claimed, claimEvents } from "./claim.js";
import { storeAndClaim } from "./finish-beside.js";
import type { Result } from "./finish.js";
import { Workload } from "./workload.js";

/** How often a full server checks whether slow attempts have made room for idle schedules. */
const FULL_MS = 100;
const LONGEST_CONTENDED_MS = 50;
const HAND_BACK_MS = 5000;
const SCHEDULES_PER_BATCH = 1000;
const NO_CAPACITY: Capacity = { free: 0, freeForIdle: 0 };

type Claimer = (change: Change, locked: Schedule[]) => Promise<Claim[]>;

interface Round extends Claimed {
  /** Results whose schedule another server has locked. */
  deferred: Result[];
}

/** Stores finished attempts and claims new ones, both under one lock, and runs what it claimed. */
export class Dispatcher {
  readonly workload: Workload;
  /** Ended, and leased to this server until they are stored. */
  results: Result[] = [];
  /** Set by whoever calls `tick`, to have it called again. */
  wake: () => void = () => {};
  private isClaiming = true;
  private isClosed = false;
  private fruitlessTicks = 0;
  /** Set while a tick or `whileIdle` decides how to fill the slots. */
  private claiming: Promise<unknown> | null = null;
  private idleWaiters: { resolve(): void; reject(error: unknown): void }[] = [];

  constructor(
    private readonly environment: Environment,
    concurrency: number,
  ) {
    this.workload = new Workload(concurrency);
  }

  /** Returns how long to sleep. */
  async tick(): Promise<number> {
    const waiters = [...this.idleWaiters];
    try {
      while (this.claiming) await this.claiming;
      const { delay, isIdle } = await this.alone(this.work());
      if (isIdle) for (const waiter of this.idleWaiters.splice(0, waiters.length)) waiter.resolve();
      return delay;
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

  /** If this server has nothing else to do, lets another's transaction claim, and runs the claims. */
  async whileIdle(transaction: (claim: Claimer) => Promise<Claim[]>): Promise<void> {
    if (this.claiming || !this.isClaiming || this.workload.size + this.results.length > 0) return;
    const capacity = this.workload.capacity();
    const claim: Claimer = async (change, schedules) =>
      (
        await claimEvents(
          change,
          schedules.slice(0, capacity.free),
          capacity,
          this.workload.runningOf,
        )
      ).claims;
    await this.alone(transaction(claim).then((claims) => this.start(claims)));
  }

  report(result: Result): void {
    this.results.push(result);
    this.wake();
  }

  /** Claims no more, waits up to `graceMs` for running attempts, and hands back the rest. */
  async drain(graceMs: number): Promise<void> {
    this.isClaiming = false;
    const settled = async (milliseconds: number): Promise<void> => {
      const cancel = new AbortController();
      const timeUp = sleep(milliseconds, true, cancel).catch(() => true);
      // A failing database is worth waiting for only while there is something to store.
      const idle = (): Promise<boolean> =>
        this.idle().then(
          () => true,
          () => this.workload.size + this.results.length === 0,
        );
      while (!(await Promise.race([idle(), timeUp])));
      cancel.abort();
    };
    await settled(graceMs);
    for (const attempt of this.workload.all()) {
      attempt.stop({
        error: "The server shut down before this attempt finished.",
        interrupted: "SHUTDOWN",
      });
    }
    await settled(HAND_BACK_MS);
    this.isClosed = true;
    for (const waiter of this.idleWaiters.splice(0)) waiter.resolve();
  }

  private async work(): Promise<{ delay: number; isIdle: boolean }> {
    const { db, clock, actions } = this.environment;
    const capacity = this.isClaiming ? this.workload.capacity() : NO_CAPACITY;
    const runnable = {
      tasks: actions.provides,
      except: capacity.free === 0 ? this.workload.busySchedules() : [],
    };
    if (this.results.length === 0) {
      const runAt = capacity.freeForIdle === 0 ? null : await earliestRun(db.read, runnable);
      const wait = (runAt ?? Infinity) - clock.now();
      const isIdle = this.workload.size + this.results.length === 0;
      if (wait > 0)
        return { delay: Math.min(wait, capacity.free === 0 ? FULL_MS : POLL_MS), isIdle };
    }

    const results = [...this.results];
    const round = await transact(this.environment, (change) =>
      this.round(change, results, capacity, runnable),
    );
    this.results = [...round.deferred, ...this.results.slice(results.length)];
    this.start(round.claims);
    this.fruitlessTicks =
      round.progressed || round.deferred.length < results.length ? 0 : this.fruitlessTicks + 1;
    return { delay: Math.min(2 * this.fruitlessTicks, LONGEST_CONTENDED_MS), isIdle: false };
  }

  /** It never waits for a lock, so a frozen server holds up only the schedules that it has locked. */
  private async round(
    change: Change,
    results: Result[],
    capacity: Capacity,
    runnable: Runnable,
  ): Promise<Round> {
    const { tx } = change;
    const ids = [...new Set(results.map(({ event }) => event.schedule_id))];
    const finishing = ids.length === 0 ? [] : await lockSchedules(tx, { ids }, "skip");
    const locked = new Map<number, Schedule>(finishing.map((schedule) => [schedule.id, schedule]));
    const passedOver = ids.filter((id) => !locked.has(id));
    // The others were deleted, and their results go with them.
    const lockedElsewhere = new Set(
      passedOver.length === 0
        ? []
        : (await findSchedules(tx, { ids: passedOver })).map(({ id }) => id),
    );
    const claimed = await storeAndClaim(change, locked, results, async () => {
      const limit = Math.min(capacity.freeForIdle, SCHEDULES_PER_BATCH);
      const waiting =
        limit === 0 ? [] : await lockRunnable(tx, runnable, this.environment.clock.now(), limit);
      const schedules = [...finishing, ...waiting.filter(({ id }) => !locked.has(id))];
      return claimEvents(change, schedules, capacity, this.workload.runningOf);
    });
    return {
      ...claimed,
      deferred: results.filter(({ event }) => lockedElsewhere.has(event.schedule_id)),
    };
  }

  private alone<Outcome>(work: Promise<Outcome>): Promise<Outcome> {
    const done = work.finally(() => (this.claiming = null));
    this.claiming = done.catch(() => {});
    return done;
  }

  private start(claims: Claim[]): void {
    for (const claim of claims) {
      const attempt = new RunningAttempt(this.environment, claim, this.onEnd);
      this.workload.add(attempt);
      attempt.start();
    }
  }

  private onEnd = (attempt: RunningAttempt, ending: Ending): void => {
    this.workload.delete(attempt);
    this.report({ event: attempt.claim.event, ending, endedAt: this.environment.clock.now() });
  };
}
