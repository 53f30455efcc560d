// Turns due triggers into events, a batch of schedules at a time. The dispatcher runs them.
import { stopwatch } from "../../time/clock.js";
import { transact } from "../change/change.js";
import { momentOf, settle } from "../change/settle.js";
import { CONTENDED_MS, type Environment, POLL_MS } from "../environment.js";
import { earliestTrigger, lockDue } from "../store/schedules.js";

/** Kept small, since a trigger that comes due during a batch waits for it and then for the next. */
const SCHEDULES_PER_BATCH = 500;
/** A batch ends after the schedule that passes this. A longer replay takes several. */
const EVENTS_PER_BATCH = 4000;
/** A longer gap between two batches is a frozen server, not a busy one. */
const LONGEST_BUSY_GAP_MS = 5000;

export class Planner {
  /**
   * When the planner began its unbroken run of batches. Lateness counts from then, so that a busy
   * planner misses no trigger.
   */
  private busySince: number | undefined;
  private lastBatchAt = -Infinity;
  /** The time that the last tick went to sleep for. */
  private awaitedAt = Infinity;

  constructor(private readonly environment: Environment) {}

  /** Plans one batch, and returns how long to sleep. */
  async tick(): Promise<number> {
    const { busySince, awaitedAt } = this;
    const { clock } = this.environment;
    [this.busySince, this.awaitedAt] = [undefined, Infinity];
    // Once that time has come, reading it again would only make its trigger later.
    const nextAt = awaitedAt <= clock.now() ? awaitedAt : await this.nextAt();
    if (nextAt <= clock.now()) return this.plan(busySince);
    this.awaitedAt = nextAt;
    return Math.min(nextAt - clock.now(), POLL_MS);
  }

  /** Plans until nothing is due. */
  async catchUp(): Promise<void> {
    while ((await this.nextAt()) <= this.environment.clock.now()) await this.plan(undefined);
  }

  /** Infinity if no trigger lies ahead. */
  async nextAt(): Promise<number> {
    return (await earliestTrigger(this.environment.db.read)) ?? Infinity;
  }

  private async plan(busySince: number | undefined): Promise<number> {
    const { environment } = this;
    const planned = await transact(
      environment,
      async (change) => {
        const schedules = await lockDue(change.tx, environment.clock.now(), SCHEDULES_PER_BATCH);
        const isUnbroken = stopwatch() - this.lastBatchAt < LONGEST_BUSY_GAP_MS;
        const moment = momentOf(environment, isUnbroken ? busySince : undefined);
        await settle(change, schedules, moment, EVENTS_PER_BATCH);
        return { work: schedules.length + change.unwrittenEvents, since: moment.noticedAt };
      },
      { repeated: true },
    );
    if (planned.work === 0) return CONTENDED_MS;
    this.lastBatchAt = stopwatch();
    // Only a full batch counts as being busy. A small one is quick, so a delay after it has another
    // cause.
    if (planned.work >= SCHEDULES_PER_BATCH) this.busySince = planned.since;
    return 0;
  }
}
