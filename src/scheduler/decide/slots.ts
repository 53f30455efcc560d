/** An attempt that has run this long is slow, and may lend its slot. */
export const SLOW_ATTEMPT_MS = 500;

/** What one server is running. */
export interface Load {
  concurrency: number;
  attempts: readonly { scheduleId: number; isSlow: boolean }[];
}

/**
 * Counts out a server's slots. Each slow attempt beyond its schedule's first lends its slot to a
 * schedule with nothing running, so that one hanging ALLOW schedule cannot stop all others.
 */
export class Slots {
  /** For any schedule. */
  free: number;
  /** The free ones and the lent ones. */
  available: number;
  private readonly busy: Set<number>;

  constructor({ concurrency, attempts }: Load) {
    const slow = attempts.filter(({ isSlow }) => isSlow).map(({ scheduleId }) => scheduleId);
    const lent = slow.length - new Set(slow).size;
    this.free = Math.max(0, concurrency - attempts.length);
    this.available = Math.max(0, concurrency - attempts.length + lent);
    this.busy = new Set(attempts.map(({ scheduleId }) => scheduleId));
  }

  isBusy(scheduleId: number): boolean {
    return this.busy.has(scheduleId);
  }

  /** The schedules that `take` would refuse although a slot is available. */
  refused(): number[] {
    return this.free > 0 ? [] : [...this.busy];
  }

  /** Takes a slot for this schedule, if it may have one. */
  take(scheduleId: number): boolean {
    if (this.available === 0 || (this.free === 0 && this.isBusy(scheduleId))) return false;
    this.free = Math.max(0, this.free - 1);
    this.available--;
    this.busy.add(scheduleId);
    return true;
  }
}
