import { modulo } from "../calendar.js";

/** A set of trigger times. */
export interface Cadence {
  /** The first trigger strictly after `after`. */
  next(after: number): number | null;
  /** The last trigger strictly before `before`. */
  previous(before: number): number | null;
  /** How many triggers are in (after, upTo], without stepping through them. */
  count(after: number, upTo: number): number;
}

/** `origin` plus every multiple of `interval`, in both directions. */
export class Repeating implements Cadence {
  constructor(
    private readonly interval: number,
    private readonly origin: number,
  ) {}

  next(after: number): number {
    return this.latestUpTo(after) + this.interval;
  }

  previous(before: number): number {
    return this.latestUpTo(before - 1);
  }

  count(after: number, upTo: number): number {
    return (this.latestUpTo(upTo) - this.latestUpTo(after)) / this.interval;
  }

  private latestUpTo(time: number): number {
    return time - modulo(time - this.origin, this.interval);
  }
}

export class Once implements Cadence {
  constructor(private readonly time: number) {}

  next(after: number): number | null {
    return this.time > after ? this.time : null;
  }

  previous(before: number): number | null {
    return this.time < before ? this.time : null;
  }

  count(after: number, upTo: number): number {
    return this.time > after && this.time <= upTo ? 1 : 0;
  }
}

/** The triggers in [first, last]. It takes any number, and hands on whole ones near that range. */
export class Bounded implements Cadence {
  constructor(
    private readonly all: Cadence,
    private readonly first: number,
    private readonly last: number,
  ) {}

  next(after: number): number | null {
    const from = Math.max(Math.floor(after), this.first - 1);
    const time = from < this.last ? this.all.next(from) : null;
    return time !== null && time <= this.last ? time : null;
  }

  previous(before: number): number | null {
    const to = Math.min(Math.ceil(before), this.last + 1);
    const time = to > this.first ? this.all.previous(to) : null;
    return time !== null && time >= this.first ? time : null;
  }

  count(after: number, upTo: number): number {
    const from = Math.max(Math.floor(after), this.first - 1);
    const to = Math.min(Math.floor(upTo), this.last);
    return from < to ? this.all.count(from, to) : 0;
  }
}
