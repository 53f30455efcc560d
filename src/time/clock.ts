/** Instants are milliseconds since the Unix epoch, everywhere in Duly. */
export interface Clock {
  now(): number;
}

export const systemClock: Clock = { now: () => Date.now() };

/** Milliseconds from an arbitrary start, for measuring how long something takes. */
export function stopwatch(): number {
  return performance.now();
}

/** Stands still until it is set. */
export class ManualClock implements Clock {
  constructor(private time: number) {}

  now(): number {
    return this.time;
  }

  set(time: number): void {
    this.time = time;
  }
}

/** Another machine's clock, followed by this one's stopwatch between readings. */
export class RemoteClock implements Clock {
  private offset: number | null = null;

  now(): number {
    return this.offset === null ? systemClock.now() : Math.floor(stopwatch() + this.offset);
  }

  /** A slow reply says little, so the offset moves only as far as the reading proves it wrong. */
  observe(reading: number, askedAt: number): void {
    const least = reading - stopwatch();
    const most = reading - askedAt;
    const isAhead = this.offset !== null && this.offset > most;
    this.offset = this.offset === null || isAhead ? least : Math.max(this.offset, least);
  }
}
