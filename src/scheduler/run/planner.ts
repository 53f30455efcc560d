import { setImmediate as yieldToOthers, setTimeout as sleep } from "node:timers/promises";
import { type Clock, stopwatch } from "../../time/clock.js";
import { transact } from "../change/change.js";
import { momentOf, settle } from "../change/settle.js";
import { type Environment, POLL_MS } from "../environment.js";
import { earliestTrigger, lockDue } from "../store/schedules.js";
import type { Dispatcher } from "./dispatcher.js";

const SCHEDULES_PER_BATCH = 1000;
/** A batch ends after the schedule that passes this. */
const EVENTS_PER_BATCH = 20_000;
/** A longer gap between two batches is a frozen server, not a busy one. */
const LONGEST_BUSY_GAP_MS = 5000;
const CONTENDED_MS = 20;
/** How early an idle server begins a trigger's transaction. */
const LEAD_MS = 20;
/** That holds locks while it waits, so it is only done after this long without a batch. */
const QUIET_MS = 10 * LEAD_MS;

/** Turns due triggers into events. */
export class Planner {
  /** Since when it has been working through due schedules without a break. */
  private busySince: number | undefined;
  private lastBatchAt = -Infinity;

  constructor(
    private readonly environment: Environment,
    private readonly dispatcher: Dispatcher,
  ) {}

  /** Plans one batch, and returns how long to sleep. */
  async tick(): Promise<number> {
    const { db, clock } = this.environment;
    const { busySince } = this;
    this.busySince = undefined;
    const due = (await earliestTrigger(db.read)) ?? Infinity;
    const wait = due - clock.now();
    if (wait > LEAD_MS) return Math.min(wait - LEAD_MS, POLL_MS);
    if (wait <= 0) return this.plan(busySince);
    const isQuiet = !this.environment.isManual && stopwatch() - this.lastBatchAt > QUIET_MS;
    if (isQuiet) await this.planAhead(due);
    return due - clock.now();
  }

  /** Plans until nothing is due. */
  async catchUp(): Promise<void> {
    const { db, clock } = this.environment;
    while (((await earliestTrigger(db.read)) ?? Infinity) <= clock.now())
      await this.plan(undefined);
  }

  private async plan(busySince: number | undefined): Promise<number> {
    const planned = await transact(this.environment, async (change) => {
      const schedules = await lockDue(change.tx, this.environment.clock.now(), SCHEDULES_PER_BATCH);
      const isUnbroken = stopwatch() - this.lastBatchAt < LONGEST_BUSY_GAP_MS;
      const moment = momentOf(this.environment, isUnbroken ? busySince : undefined);
      await settle(change, schedules, moment, EVENTS_PER_BATCH);
      return { work: schedules.length + change.unwrittenEvents, since: moment.noticedAt };
    });
    if (planned.work === 0) return CONTENDED_MS;
    this.lastBatchAt = stopwatch();
    // A small batch takes no time, so any delay after it is not this planner's own doing.
    if (planned.work >= SCHEDULES_PER_BATCH) this.busySince = planned.since;
    return 0;
  }

  /**
   * Records and claims the triggers at `due` as if it were that time, and commits once it is, so
   * that only the commit delays their start. A pause meanwhile waits for the lock, and comes after.
   */
  private async planAhead(due: number): Promise<void> {
    const { clock } = this.environment;
    const ahead = { ...this.environment, clock: { now: () => Math.max(due, clock.now()) } };
    await this.dispatcher.whileIdle((claim) =>
      transact(ahead, async (change) => {
        const schedules = await lockDue(change.tx, due, SCHEDULES_PER_BATCH);
        if (schedules.length === 0) return [];
        await settle(change, schedules, momentOf(ahead), EVENTS_PER_BATCH);
        await change.flush();
        const claims = await claim(change, schedules);
        await change.flush();
        await reach(clock, due);
        this.lastBatchAt = stopwatch();
        return claims;
      }),
    );
  }
}

async function reach(clock: Clock, time: number): Promise<void> {
  for (let wait; (wait = time - clock.now()) > 0;) {
    if (wait > 2 * LEAD_MS) throw new Error("The clock moved back.");
    // A timer may be a millisecond late.
    await (wait > 2 ? sleep(wait - 2) : yieldToOthers());
  }
}
