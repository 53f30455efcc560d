import { transact } from "../change/change.js";
import { type Environment, POLL_MS } from "../environment.js";
import { inScheduledOrder } from "../event.js";
import { expireEvents, findExpiring } from "../store/endings.js";
import { lockSchedules } from "../store/schedules.js";

const EVENTS_PER_BATCH = 1000;
const CONTENDED_MS = 20;

/** Cancels the pending events that have passed their schedule's `expireAfter`, paused or not. */
export class Expirer {
  constructor(private readonly environment: Environment) {}

  /** Cancels one batch, and returns how long to sleep. */
  async tick(): Promise<number> {
    const wait = (await this.nextAt()) - this.environment.clock.now();
    if (wait > 0) return Math.min(wait, POLL_MS);
    return (await this.expire()) > 0 ? 0 : CONTENDED_MS;
  }

  /** Cancels until none is left. */
  async catchUp(): Promise<void> {
    while ((await this.nextAt()) <= this.environment.clock.now()) await this.expire();
  }

  async nextAt(): Promise<number> {
    const [first] = await findExpiring(this.environment.db.read, 1);
    return first?.expires_at ?? Infinity;
  }

  private expire(): Promise<number> {
    const { clock, activity, log } = this.environment;
    return transact(this.environment, async (change) => {
      const now = clock.now();
      const found = await findExpiring(change.tx, EVENTS_PER_BATCH, now);
      const ids = [...new Set(found.map((event) => event.schedule_id))];
      const schedules = await lockSchedules(change.tx, { ids }, "skip");
      const locked = new Set(schedules.map(({ id }) => id));
      const own = found.filter((event) => locked.has(event.schedule_id)).sort(inScheduledOrder);
      const expired = await expireEvents(change.tx, own, now);
      for (const key of expired) change.announceEvent(key);
      // An expired event may have been blocking its queue.
      for (const schedule of schedules) change.offerWork(schedule, now);
      change.afterCommit(() => {
        expired.forEach(() => activity.emit("finished", "CANCELLED"));
        const names = schedules.slice(0, 10).map(({ name }) => name);
        if (expired.length > 0)
          log.warn(
            { events: expired.length, schedules: names },
            "Events expired and were cancelled",
          );
      });
      return expired.length;
    });
  }
}
