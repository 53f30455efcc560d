import { stopwatch } from "../../time/clock.js";
import { type Environment, POLL_MS } from "../environment.js";
import { eventId, inScheduledOrder } from "../event.js";
import { findAborted } from "../store/endings.js";
import { findExpired, type UnfinishedEvent, renewLeases } from "../store/queue.js";
import { ABORTED, LOST_LEASE, type RunningAttempt } from "./attempt.js";
import { LEASE_MS } from "./claim.js";
import type { Dispatcher } from "./dispatcher.js";

const RENEW_MS = LEASE_MS / 5;

/** Renews this server's leases, gives up on those that nobody renews, and obeys `abortEvent`. */
export class Leases {
  private renewedAt = stopwatch();

  constructor(
    private readonly environment: Environment,
    private readonly dispatcher: Dispatcher,
  ) {}

  async tick(): Promise<number> {
    if (stopwatch() - this.renewedAt >= RENEW_MS) await this.renew();
    await this.takeOver(this.environment.db.realClock.now());
    await this.stopAborted();
    return POLL_MS;
  }

  /** Ends the attempts whose leases run out by `until`. Their events then start again. */
  async takeOver(until: number): Promise<void> {
    const { db, clock } = this.environment;
    const expired = await findExpired(db.read, until);
    if (expired.length === 0) return;
    const nameOf = (event: UnfinishedEvent): string =>
      [event.schedule_id, event.scheduled, event.serial, event.attempts].join();
    const own = new Set(this.ownLeases().map(({ event }) => nameOf(event)));
    for (const event of expired) {
      if (!own.has(nameOf(event)))
        this.dispatcher.report({ event, ending: LOST_LEASE, endedAt: clock.now() });
    }
  }

  private async stopAborted(): Promise<void> {
    const { db } = this.environment;
    // Taken first, so that an answer about one attempt never stops the next.
    const attempts = [...this.dispatcher.running];
    if (attempts.length === 0) return;
    const ids = new Set((await findAborted(db.read)).map((key) => eventId(db.installation, key)));
    for (const attempt of attempts) if (ids.has(attempt.id)) attempt.stop(ABORTED);
  }

  private ownLeases(): { event: UnfinishedEvent; attempt?: RunningAttempt }[] {
    const running = [...this.dispatcher.running].map((attempt) => ({
      event: attempt.claim.event,
      attempt,
    }));
    return [...running, ...this.dispatcher.results];
  }

  private async renew(): Promise<void> {
    const { db } = this.environment;
    const startedAt = stopwatch();
    // A quick attempt is gone before it needs this. The order is that of `storeResults`, or the two could deadlock.
    const dueBefore = db.realClock.now() + LEASE_MS - RENEW_MS;
    const own = this.ownLeases()
      .filter(({ event }) => (event.lease_until ?? 0) <= dueBefore)
      .sort((left, right) => inScheduledOrder(left.event, right.event));
    if (own.length > 0) {
      const kept = await db.write(
        (tx) => {
          const lease_until = db.realClock.now() + LEASE_MS;
          return renewLeases(
            tx,
            own.map(({ event, attempt }) => ({ ...event, lease_until, attempt })),
          );
        },
        { byIndex: true },
      );
      const stillOwn = new Set(kept.map(({ attempt }) => attempt));
      for (const { attempt } of own) if (!stillOwn.has(attempt)) attempt?.stop(LOST_LEASE);
    }
    this.renewedAt = startedAt;
  }
}
