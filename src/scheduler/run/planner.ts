import { setTimeout as sleep } from "node:timers/promises";
import { stopwatch } from "../../time/clock.js";
import { type Change, transact } from "../change/change.js";
import { momentOf, settle } from "../change/settle.js";
import { type Environment, POLL_MS } from "../environment.js";
import type { Schedule } from "../model.js";
import { earliestTrigger, lockDue } from "../store/schedules.js";
import type { Dispatcher } from "./dispatcher.js";

const SCHEDULES_PER_BATCH = 1000;
/** A batch ends after the schedule that passes this. A longer replay takes several. */
const EVENTS_PER_BATCH = 4000;
/** A longer gap between two batches is a frozen server, not a busy one. */
const LONGEST_BUSY_GAP_MS = 5000;
const CONTENDED_MS = 20;
/** The last look for the next trigger comes this long before it, and so does not delay it. */
const LAST_LOOK_MS = 10;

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
    const { busySince } = this;
    this.busySince = undefined;
    const wait = await this.timeUntilTrigger();
    if (wait > LAST_LOOK_MS) return Math.min(wait - LAST_LOOK_MS, POLL_MS);
    if (wait <= 0) return this.plan(busySince);
    const dueAt = this.environment.clock.now() + wait;
    await sleep(wait);
    // A timer may fire a little early.
    if (this.environment.clock.now() < dueAt) await sleep(1);
    return this.plan(undefined);
  }

  /** Plans until nothing is due. */
  async catchUp(): Promise<void> {
    while ((await this.timeUntilTrigger()) <= 0) await this.plan(undefined);
  }

  private async timeUntilTrigger(): Promise<number> {
    const { db, clock, reader } = this.environment;
    await reader.lookAgain(db.read);
    return ((await earliestTrigger(db.read, reader.leftAlone)) ?? Infinity) - clock.now();
  }

  private async plan(busySince: number | undefined): Promise<number> {
    let planned = { work: 0, since: 0 };
    const record = async (change: Change): Promise<Schedule[]> => {
      const { clock, reader } = this.environment;
      const schedules = await lockDue(
        change.tx,
        reader.leftAlone,
        clock.now(),
        SCHEDULES_PER_BATCH,
      );
      const isUnbroken = stopwatch() - this.lastBatchAt < LONGEST_BUSY_GAP_MS;
      const moment = momentOf(this.environment, isUnbroken ? busySince : undefined);
      await settle(change, schedules, moment, EVENTS_PER_BATCH);
      planned = { work: schedules.length + change.unwrittenEvents, since: moment.noticedAt };
      return schedules;
    };
    if (!(await this.dispatcher.claimAfter(record)))
      await transact(this.environment, record, { repeated: true });
    if (planned.work === 0) return CONTENDED_MS;
    this.lastBatchAt = stopwatch();
    // A small batch takes no time, so any delay after it is not this planner's own doing.
    if (planned.work >= SCHEDULES_PER_BATCH) this.busySince = planned.since;
    return 0;
  }
}
