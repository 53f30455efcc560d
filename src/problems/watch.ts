// Finds the schedules whose problems may have changed, and has them reviewed. A change marks its own
// schedule, and a review notes when time alone could matter. Three things happen without either, and
// the sweep searches for them: servers come and go, the clock moves back, and an event simply waits.
import { slicesOf, yieldWriteLock } from "../base/slices.js";
import { SCHEDULES_PER_SLICE, transact } from "../scheduler/change/change.js";
import type { Environment } from "../scheduler/environment.js";
import type { Pass } from "../scheduler/run/maintenance.js";
import { lockSchedules } from "../scheduler/store/schedules.js";
import { stopwatch } from "../time/clock.js";
import { review } from "./review.js";
import { BEHIND_AFTER_MS } from "./rule.js";
import * as store from "./store.js";

const REVIEW_REST_MS = 2000;
const SWEEP_REST_MS = 20_000;
const SCHEDULES_PER_SWEEP_SLICE = 1000;
const SLICES_BEFORE_A_READ = 10;

/** What to do about a schedule that another transaction has locked. */
type Lock = "skip" | "wait";

export class Watch {
  /** What the live servers could run at the last sweep, as JSON. Null to sweep again soon. */
  private sweptFor: string | null = null;
  private sweptAt = -Infinity;

  constructor(private readonly environment: Environment) {}

  /** The chore that reviews whatever is due. */
  async *reviewDue(lock: Lock = "skip"): Pass {
    const { db, clock } = this.environment;
    if (JSON.stringify(await this.provided()) !== this.sweptFor) yield* this.sweep(lock);
    // A busy schedule is marked again at once, and must not keep the pass going.
    for (const until = clock.now(); ; yield) {
      const ids = await store.findDueReviews(db.read, until, SCHEDULES_PER_SLICE);
      const reviewed = await this.reviewSlice(ids, lock);
      if (ids.length < SCHEDULES_PER_SLICE || reviewed === 0) return REVIEW_REST_MS;
    }
  }

  /** The chore that searches. It reads the stalled schedules, and those with pending events. */
  async *sweep(lock: Lock = "skip"): Pass {
    const { db, clock } = this.environment;
    const provided = await this.provided();
    const ids = await store.findStallChanges(db, provided, clock.now());
    const sweptFor = JSON.stringify(provided);
    let isWhole = true;
    if (sweptFor !== this.sweptFor) {
      for (const id of await store.findWithoutServer(db, provided)) ids.push(id);
    }
    for (const state of ["QUEUED", "WAITING"] as const) {
      for (let afterId = 0; ; yield) {
        const found = await store.findPendingSchedules(db.read, state, {
          afterId,
          limit: SCHEDULES_PER_SWEEP_SLICE,
          provided,
          now: clock.now(),
          longWaitMs: BEHIND_AFTER_MS,
        });
        for (const { id, needs_review } of found) if (needs_review) ids.push(id);
        const last = found[SCHEDULES_PER_SWEEP_SLICE - 1];
        if (!last) break;
        afterId = last.id;
      }
    }
    for (const slice of slicesOf(new Set(ids), SCHEDULES_PER_SLICE)) {
      if ((await this.reviewSlice(slice, lock)) < slice.length) isWhole = false;
      yield;
    }
    [this.sweptFor, this.sweptAt] = [isWhole ? sweptFor : null, stopwatch()];
    return SWEEP_REST_MS;
  }

  /** Lets a read see the changes before it. What is more than a few slices is left to the chores. */
  async catchUp(): Promise<void> {
    // A process that only serves requests has no chores.
    if (stopwatch() - this.sweptAt > 2 * SWEEP_REST_MS) this.sweptFor = null;
    const pass = this.reviewDue("wait");
    for (let slices = 1; !(await pass.next()).done && slices < SLICES_BEFORE_A_READ; slices++)
      await yieldWriteLock();
  }

  private async provided(): Promise<string[]> {
    const { db } = this.environment;
    return [...(await db.servers.provided(db.read))].sort();
  }

  /** Returns how many of them it could lock. */
  private async reviewSlice(ids: readonly number[], lock: Lock): Promise<number> {
    if (ids.length === 0) return 0;
    return transact(this.environment, async (change) => {
      const schedules = await lockSchedules(change.tx, { ids }, lock);
      await review(change, schedules);
      return schedules.length;
    });
  }
}
