// Runs events on this server. Each tick is at most one transaction (`round.ts`), and an attempt
// begins only after the commit that claimed it. At most one tick runs at a time, and between two
// the planner may claim in a transaction of its own.
import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "../../base/errors.js";
import { DatabaseUnavailable } from "../../db/engine.js";
import { stopwatch } from "../../time/clock.js";
import { type Change, transact } from "../change/change.js";
import { NONE_AHEAD } from "../decide/pace.js";
import { Rotation } from "../decide/rotation.js";
import { type Load, SLOW_ATTEMPT_MS, Slots } from "../decide/slots.js";
import { type Environment, POLL_MS } from "../environment.js";
import { eventId } from "../event.js";
import type { Schedule } from "../model.js";
import { earliestRun } from "../store/runnable.js";
import { ClaimsAhead } from "./ahead.js";
import { RunningAttempt } from "./attempt.js";
import type { Claim } from "./claim.js";
import { FALLBACKS, type Result } from "./finish.js";
import { findOpenings, type Opening } from "./groups.js";
import {
  claimRecorded,
  type Demand,
  finishAndClaim,
  roomIn,
  type Round,
  runnableOn,
} from "./round.js";

const GROUPS_PER_ROUND = 100;
const GROUP_LOOK_MS = 100;
const LOOK_AROUND_MS = 25;
const LONGEST_CONTENDED_MS = 50;
/** How long a shutdown waits to store the attempts that it stopped. A command has 5 s to exit. */
const RELEASE_MS = 7000;

export class Dispatcher {
  readonly running = new Set<RunningAttempt>();
  /** Ended, and leased to this server until they are stored. */
  results: Result[] = [];
  /** Set by whoever calls `tick`, to have it called again. */
  wake: () => void = () => {};
  private readonly rotation = new Rotation();
  private readonly ahead = new ClaimsAhead();
  private isClaiming = true;
  private isClosed = false;
  /** A busy server on which no group has a queue does not look for one in every round. */
  private nextGroupLookAt = -Infinity;
  /** Nor does one that is alone with a backlog look for other schedules in every round. */
  private nextLookAroundAt = -Infinity;
  private fruitlessTicks = 0;
  /** Its last tick found nothing to store or start, and no other has begun. */
  private isResting = false;
  /** The planner's transaction that claims in place of a tick. */
  private standIn: Promise<unknown> | null = null;
  private idleWaiters: { resolve(): void; reject(error: unknown): void }[] = [];

  constructor(
    private readonly environment: Environment,
    private readonly concurrency: number,
  ) {}

  /** Returns how long to sleep. */
  async tick(): Promise<number> {
    this.isResting = false;
    await this.standIn;
    // Rounds wait for the claims that are ahead, so that each stores many results.
    const timeLeft = this.ahead.timeLeft();
    if (timeLeft > 0) return timeLeft;
    // Whoever begins to wait during this tick may have added work that it does not see.
    const waiting = this.idleWaiters.length;
    try {
      const { wait, groups } = await this.lookForWork();
      if (wait <= 0 || this.results.length + this.ahead.size > 0)
        return await this.runRound(groups);
      if (this.isEmpty())
        for (const waiter of this.idleWaiters.splice(0, waiting)) waiter.resolve();
      this.isResting = true;
      return wait;
    } catch (error) {
      for (const waiter of this.idleWaiters.splice(0)) waiter.reject(error);
      throw error;
    }
  }

  /**
   * Runs `record`, which locks schedules and gives them events, and claims those in the same commit.
   * Returns false if that was not done: where other work may be waiting, a round must share the slots.
   */
  async claimAfter(record: (change: Change) => Promise<Schedule[]>): Promise<boolean> {
    const { isManual, log } = this.environment;
    const load = this.load();
    const hasRoom = new Slots(load).free > 0 && this.results.length === 0;
    if (!this.isResting || !this.isClaiming || !hasRoom || isManual) return false;
    const work = async (change: Change): Promise<Claim[]> =>
      claimRecorded(change, await record(change), load);
    const claiming = transact(this.environment, work, { repeated: true }).then((claims) => {
      for (const claim of claims) void this.runAttempt(claim);
    });
    this.standIn = claiming.catch(() => {});
    try {
      await claiming;
      return true;
    } catch (error) {
      if (error instanceof DatabaseUnavailable) throw error;
      log.warn({ error: messageOf(error) }, "Triggers are recorded alone, as claiming them failed");
      return false;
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

  /** When this server could next start an event. Infinity if it has none ahead. */
  async nextStartAt(): Promise<number> {
    return (await this.findStarts(new Slots(this.load()))).soonest;
  }

  report(result: Result): void {
    this.results.push(result);
    if (this.ahead.timeLeft() === 0) this.wake();
  }

  /** Claims no more, waits up to `graceMs` for running attempts, and releases the rest. */
  async drain(graceMs: number): Promise<void> {
    this.isClaiming = false;
    this.ahead.giveUp();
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
    return this.running.size + this.results.length + this.ahead.size === 0;
  }

  private load(): Load {
    const slowBefore = stopwatch() - SLOW_ATTEMPT_MS;
    const attempts = [...this.running].map(({ claim, startedAt }) => ({
      scheduleId: claim.schedule.id,
      target: claim.target,
      isSlow: startedAt < slowBefore,
    }));
    return { concurrency: this.concurrency, attempts };
  }

  /** How long until an event could start here, and the groups that could start one now. */
  private async lookForWork(): Promise<{ wait: number; groups: string[] }> {
    if (!this.isClaiming) return { wait: POLL_MS, groups: [] };
    // A round will follow, and finds all but a group's work by itself.
    if (this.results.length > 0 && stopwatch() < this.nextGroupLookAt)
      return { wait: 0, groups: [] };

    const slots = new Slots(this.load());
    const untilSlow = slots.free > 0 ? Infinity : this.timeUntilSlow();
    const { soonest, openings } = await this.findStarts(slots);
    this.nextGroupLookAt = stopwatch() + (openings.length > 0 ? 0 : GROUP_LOOK_MS);
    const now = this.environment.clock.now();
    const groups = openings.filter(({ at }) => at <= now).map(({ name }) => name);
    return {
      wait: Math.min(soonest - now, untilSlow, POLL_MS),
      groups: groups.slice(0, GROUPS_PER_ROUND),
    };
  }

  private async findStarts(slots: Slots): Promise<{ soonest: number; openings: Opening[] }> {
    const runnable = runnableOn(this.environment);
    const runAt = await earliestRun(this.environment.db.read, runnable, roomIn(slots));
    const openings = await findOpenings(this.environment, runnable, slots);
    return { soonest: openings.reduce((least, { at }) => Math.min(least, at), runAt), openings };
  }

  /** Until the next attempt becomes slow, and so may lend its slot. */
  private timeUntilSlow(): number {
    const slowBefore = stopwatch() - SLOW_ATTEMPT_MS;
    // They are in the order in which they started.
    for (const { startedAt } of this.running)
      if (startedAt >= slowBefore) return startedAt - slowBefore + 1;
    return Infinity;
  }

  private async runRound(groups: string[]): Promise<number> {
    const results = [...this.results];
    try {
      const round = await (this.isClaiming
        ? this.commitAndClaim(results, groups)
        : this.commit(results, null));
      const isFruitful = round.progressed || round.deferred.length < results.length;
      this.fruitlessTicks = isFruitful ? 0 : this.fruitlessTicks + 1;
    } catch (error) {
      if (error instanceof DatabaseUnavailable || results.length === 0) throw error;
      for (const result of results) await this.storeAlone(result);
    }
    return Math.min(2 * this.fruitlessTicks, LONGEST_CONTENDED_MS);
  }

  private async commitAndClaim(results: Result[], groups: string[]): Promise<Round> {
    const [load, startedAt] = [this.load(), stopwatch()];
    const { passedOver } = this.rotation;
    const { available } = new Slots(load);
    // Under a manual clock no time passes in a backlog, and the order should be the same in every run.
    const { isManual } = this.environment;
    // A round that passes over a backlog leaves what is known of its pace to the next.
    const claimsAhead = !isManual && passedOver.length === 0;
    const ahead = claimsAhead ? this.ahead.allowance(this.concurrency, this.running) : NONE_AHEAD;
    const looksAround = isManual || results.length === 0 || startedAt >= this.nextLookAroundAt;
    const round = await this.commit(results, { load, ahead, looksAround, groups, passedOver });
    if (looksAround && !round.hasOthers && passedOver.length === 0)
      this.nextLookAroundAt = stopwatch() + LOOK_AROUND_MS;
    if (available > 0 && looksAround && !isManual) {
      const targets = round.claims.map(({ target }) => target);
      const isFull = targets.length >= available;
      this.rotation.after({ targets, isFull, startedAt, endedAt: stopwatch() });
    }
    return round;
  }

  private async commit(results: Result[], demand: Demand | null): Promise<Round> {
    const round = await transact(
      this.environment,
      (change) => finishAndClaim(change, results, this.ahead.unwanted, demand),
      { repeated: true },
    );
    this.ahead.unwanted = round.unwanted;
    const done = new Set(results);
    for (const result of round.deferred) done.delete(result);
    this.results = this.results.filter((result) => !done.has(result));
    if (round.hasGroups) this.nextGroupLookAt = -Infinity;
    this.ahead.add(
      round.claims.filter(({ isAhead }) => isAhead),
      round.lockedAt,
    );
    for (const claim of round.claims) if (!claim.isAhead) void this.runAttempt(claim);
    this.fillSlots();
    return round;
  }

  private fillSlots(): void {
    const { clock, activity } = this.environment;
    if (!this.isClaiming) this.ahead.giveUp();
    while (this.running.size < this.concurrency) {
      const claim = this.ahead.take();
      if (!claim) return;
      const { event } = claim;
      event.actual = event.attempt_started_at = clock.now();
      activity.emit("started", event.actual - event.due_at);
      void this.runAttempt(claim);
    }
  }

  /** The database refused a batch. Each result gets a transaction of its own, so that one blocks no other. */
  private async storeAlone(result: Result): Promise<void> {
    const { db, log } = this.environment;
    for (const fallback of [undefined, ...FALLBACKS]) {
      try {
        await this.commit([Object.assign(result, { fallback })], null);
        return;
      } catch (error) {
        if (error instanceof DatabaseUnavailable) throw error;
        const data = {
          id: eventId(db.installation, result.event),
          fallback,
          error: messageOf(error),
        };
        log.warn(data, "The database refused an attempt's result");
      }
    }
    // Its lease runs out, and the event runs again.
    this.results = this.results.filter((each) => each !== result);
  }

  private async runAttempt(claim: Claim): Promise<void> {
    const attempt = new RunningAttempt(this.environment, claim);
    this.running.add(attempt);
    const ending = await attempt.run();
    this.running.delete(attempt);
    this.ahead.noteEnd(claim, stopwatch() - attempt.startedAt, ending.error !== null);
    const endedAt = this.environment.clock.now();
    this.fillSlots();
    this.report({ event: claim.event, ending, endedAt });
  }
}
