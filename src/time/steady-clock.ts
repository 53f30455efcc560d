import type { Logger } from "../base/logger.js";
import { type Clock, stopwatch } from "./clock.js";

/** A forward step of more than this is more likely a fault than a correction. */
const LONGEST_STEP_MS = 86_400_000;
const DOUBT_MS = 60_000;

/**
 * Follows another clock, but believes a long forward step only once it has lasted a minute. Until
 * then it counts on from the last good reading, so a brief fault runs nothing early and nothing late.
 */
export class SteadyClock implements Clock {
  /** The source's time less the stopwatch's, at the last reading that was believed. */
  private offset: number | null = null;
  private doubtedSince: number | null = null;

  constructor(
    private readonly source: Clock,
    private readonly log: Pick<Logger, "warn">,
    private readonly elapsed: () => number = stopwatch,
  ) {}

  now(): number {
    const [reading, elapsed] = [this.source.now(), this.elapsed()];
    const expected = this.offset === null ? reading : Math.floor(elapsed + this.offset);
    if (reading - expected > LONGEST_STEP_MS) {
      if (this.doubtedSince === null) {
        this.doubtedSince = elapsed;
        this.log.warn(
          { days: Math.round((reading - expected) / 86_400_000) },
          "The clock stepped forward by more than a day. Duly will follow it if it stays there for a minute",
        );
      }
      if (elapsed - this.doubtedSince < DOUBT_MS) return expected;
    }
    this.doubtedSince = null;
    this.offset = reading - elapsed;
    return reading;
  }
}
