import { stopwatch } from "../../time/clock.js";
import { transact } from "../change/change.js";
import { momentOf, settle } from "../change/settle.js";
import { type Environment, POLL_MS } from "../environment.js";
import { earliestTrigger, lockDue } from "../store/schedules.js";

const SCHEDULES_PER_BATCH = 1000;
/** A batch ends after the schedule that passes this. */
const EVENTS_PER_BATCH = 20_000;
/** A longer gap between two batches is a frozen server, not a busy one. */
const LONGEST_BUSY_GAP_MS = 5000;
const CONTENDED_MS = 20;

/** Turns due triggers into events. */
export class Planner {
  /** Since when it has been working through due schedules without a break. */
  private busy: { since: number; lastBatchAt: number } | null = null;

  constructor(private readonly environment: Environment) {}

  /** Plans one batch, and returns how long to sleep. */
  async tick(): Promise<number> {
    const { db, clock } = this.environment;
    const busy = this.busy;
    this.busy = null;
    const wait = ((await earliestTrigger(db.read)) ?? Infinity) - clock.now();
    if (wait > 0) return Math.min(wait, POLL_MS);

    const planned = await transact(this.environment, async (change) => {
      const schedules = await lockDue(change.tx, clock.now(), SCHEDULES_PER_BATCH);
      const isUnbroken =
        busy && !this.environment.isManual && stopwatch() - busy.lastBatchAt < LONGEST_BUSY_GAP_MS;
      const moment = momentOf(this.environment, isUnbroken ? busy.since : undefined);
      await settle(change, schedules, moment, EVENTS_PER_BATCH);
      return { work: schedules.length + change.unwrittenEvents, since: moment.noticedAt };
    });
    if (planned.work === 0) return CONTENDED_MS;
    // A small batch takes no time, so any delay after it is not this planner's own doing.
    if (planned.work >= SCHEDULES_PER_BATCH)
      this.busy = { since: planned.since, lastBatchAt: stopwatch() };
    return 0;
  }

  /** Plans until nothing is due. */
  async catchUp(): Promise<void> {
    const { db, clock } = this.environment;
    while (((await earliestTrigger(db.read)) ?? Infinity) <= clock.now()) await this.tick();
  }
}
