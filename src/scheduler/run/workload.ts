import { stopwatch } from "../../time/clock.js";
import { type Capacity, capacityOf, SLOW_ATTEMPT_MS } from "../decide/slots.js";
import type { RunningAttempt } from "./attempt.js";

/** The attempts that run on this server, by schedule. */
export class Workload {
  size = 0;
  private readonly bySchedule = new Map<number, Set<RunningAttempt>>();

  constructor(private readonly concurrency: number) {}

  add(attempt: RunningAttempt): void {
    const { id } = attempt.claim.schedule;
    this.bySchedule.set(id, (this.bySchedule.get(id) ?? new Set()).add(attempt));
    this.size++;
  }

  delete(attempt: RunningAttempt): void {
    const { id } = attempt.claim.schedule;
    const attempts = this.bySchedule.get(id);
    attempts?.delete(attempt);
    if (attempts?.size === 0) this.bySchedule.delete(id);
    this.size--;
  }

  runningOf = (scheduleId: number): number => this.bySchedule.get(scheduleId)?.size ?? 0;

  all(): RunningAttempt[] {
    return [...this.bySchedule.values()].flatMap((attempts) => [...attempts]);
  }

  busySchedules(): number[] {
    return [...this.bySchedule.keys()];
  }

  capacity(): Capacity {
    let slowExtras = 0;
    if (this.size >= this.concurrency) {
      const slowBefore = stopwatch() - SLOW_ATTEMPT_MS;
      for (const attempts of this.bySchedule.values()) {
        slowExtras += Math.max(
          0,
          [...attempts].filter(({ startedAt }) => startedAt < slowBefore).length - 1,
        );
      }
    }
    return capacityOf(this.concurrency, this.size, slowExtras);
  }
}
