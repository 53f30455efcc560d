// Keeps each running event with one server. A server renews the leases of its own attempts, stops
// those that it cannot renew, and ends as interrupted the attempts whose leases nobody renews.
import { stopwatch } from "../../time/clock.js";
import { transact } from "../change/change.js";
import { onInterruptOf, ABORTED, CUT_OFF, LOST_LEASE } from "../decide/retry.js";
import { type Environment, POLL_MS } from "../environment.js";
import { inScheduledOrder, keyText } from "../event.js";
import { findAborted } from "../store/endings.js";
import { findLapsed, renewLeases } from "../store/queue.js";
import { lockSchedules } from "../store/schedules.js";
import type { RunningAttempt } from "./attempt.js";
import type { Dispatcher } from "./dispatcher.js";
import { storeResults } from "./finish.js";
import { GIVE_UP_MS, LEASE_MS, RENEW_AFTER_MS } from "./lease-times.js";

/** A new server cannot know whether the database has just been away, so it lets the others reconnect first. */
const NEWCOMER_WAIT_MS = 8000;

export class Leases {
  private readonly startedAt = stopwatch();

  constructor(
    private readonly environment: Environment,
    private readonly dispatcher: Dispatcher,
  ) {}

  /** Renews, takes over, and obeys `abortEvent`. Returns how long to sleep. */
  async tick(): Promise<number> {
    const { realClock, servers } = this.environment.db;
    await this.renew();
    // If this server lost the database, assume that the others did too, and give their leases that
    // much longer.
    if (stopwatch() - this.startedAt >= NEWCOMER_WAIT_MS)
      await this.takeOver(realClock.now() - servers.recentOutageMs());
    await this.stopAborted();
    return POLL_MS;
  }

  /**
   * Stops the attempts that another server will soon take over. It needs no database, so it runs in
   * a loop of its own, which a statement that hangs cannot delay. Returns how long to sleep.
   */
  async stopUnrenewed(): Promise<number> {
    const { dialect, servers } = this.environment.db;
    let wait = GIVE_UP_MS - RENEW_AFTER_MS;
    for (const attempt of this.dispatcher.running) {
      const timeLeft = attempt.renewedAt + GIVE_UP_MS - stopwatch();
      const wouldRunAgain = onInterruptOf(attempt.claim.schedule.definition) === "RETRY";
      if (timeLeft > 0) wait = Math.min(wait, timeLeft);
      else if (wouldRunAgain && dialect === "postgres" && servers.hadOthers) attempt.stop(CUT_OFF);
    }
    return wait;
  }

  /** Ends as interrupted the other servers' attempts whose leases ran out by `until`. */
  async takeOver(until: number): Promise<void> {
    const { db, clock } = this.environment;
    if ((await findLapsed(db.read, until)).length === 0) return;
    await transact(this.environment, async (change) => {
      const own = new Set(this.ownAttempts().map(({ claim }) => keyText(claim.event)));
      const lapsed = await findLapsed(change.tx, until, { lock: true });
      const events = lapsed.filter((event) => !own.has(keyText(event)));
      const ids = events.map(({ schedule_id }) => schedule_id);
      const schedules = await lockSchedules(change.tx, { ids }, "skip");
      await storeResults(
        change,
        new Map(schedules.map((schedule) => [schedule.id, schedule])),
        events.map((event) => ({ event, ending: LOST_LEASE, endedAt: clock.now() })),
      );
      for (const schedule of schedules) change.offerWork(schedule);
    });
  }

  private async stopAborted(): Promise<void> {
    // List the attempts before the query, so that an abort of one attempt never stops its retry.
    const attempts = [...this.dispatcher.running];
    if (attempts.length === 0) return;
    const aborted = new Set((await findAborted(this.environment.db.read)).map(keyText));
    for (const attempt of attempts)
      if (aborted.has(keyText(attempt.claim.event))) attempt.stop(ABORTED);
  }

  /** An attempt that has ended keeps its lease until its result is stored. */
  private ownAttempts(): RunningAttempt[] {
    return [...this.dispatcher.running, ...this.dispatcher.results.map(({ attempt }) => attempt)];
  }

  private async renew(): Promise<void> {
    const { db } = this.environment;
    const askedAt = stopwatch();
    // In the order in which `storeResults` writes, or the two could deadlock.
    const due = this.ownAttempts()
      .filter(({ renewedAt }) => askedAt - renewedAt >= RENEW_AFTER_MS)
      .sort((left, right) => inScheduledOrder(left.claim.event, right.claim.event));
    if (due.length === 0) return;
    const kept = await db.write(
      (tx) => {
        const lease_until = db.realClock.now() + LEASE_MS;
        return renewLeases(
          tx,
          due.map((attempt) => ({ ...attempt.claim.event, lease_until, attempt })),
        );
      },
      { byIndex: true },
    );
    const stillOwn = new Set(kept.map(({ attempt }) => attempt));
    for (const attempt of due) {
      if (stillOwn.has(attempt)) attempt.renewedAt = askedAt;
      else attempt.stop(LOST_LEASE);
    }
  }
}
