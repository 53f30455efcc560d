// Limits the rate of pings on one server. Anyone who can reach it may send them, so a flood must
// cost little, and must not keep the pings of real jobs out.
import { LRUCache } from "lru-cache";
import { type Clock, stopwatch } from "../time/clock.js";

const PINGS_PER_MINUTE = 60;
const UNKNOWN_PER_SECOND = 100;

/** Counts in fixed windows of time. */
class Counter {
  private window = NaN;
  private count = 0;

  constructor(private readonly windowMs: number) {}

  add(now: number, amount = 1): number {
    const window = Math.floor(now / this.windowMs);
    this.count = (window === this.window ? this.count : 0) + amount;
    this.window = window;
    return this.count;
  }
}

export class PingRate {
  /** By each secret that has proved right. */
  private readonly known = new LRUCache<string, Counter>({ max: 10_000 });
  private readonly unknown = new Counter(1000);

  /** On the schedules' clock, so that a test may ping for a month in a moment. */
  constructor(private readonly clock: Clock) {}

  /** During a flood of wrong secrets, only those that have been right before are looked up. */
  mayLookUp(secret: string): boolean {
    const counter = this.known.get(secret);
    return counter
      ? counter.add(this.clock.now(), 0) < PINGS_PER_MINUTE
      : this.unknown.add(stopwatch(), 0) < UNKNOWN_PER_SECOND;
  }

  noteWrong(secret: string): void {
    this.known.delete(secret);
    this.unknown.add(stopwatch());
  }

  /** Counts a ping with a right secret. False if that secret has had too many. */
  admit(secret: string): boolean {
    const counter = this.known.get(secret) ?? new Counter(60_000);
    this.known.set(secret, counter);
    return counter.add(this.clock.now()) <= PINGS_PER_MINUTE;
  }
}
