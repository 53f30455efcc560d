// Where a cadence begins and ends: at two instants, or after a number of triggers.

import { DAY } from "../calendar.js";
import { FIRST_INSTANT, LAST_INSTANT } from "../instant.js";
import type { Cadence } from "./kind.js";

export const MOST_TRIGGERS = 100_000;

/** The triggers in [first, last]. It takes any number, and asks only about whole ones near that range. */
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

/** So few triggers are quicker to step through than to count. */
const FEW = 32;

/** The time of trigger number `n`, from 1, or null if there are fewer. */
export function nthTrigger(triggers: Cadence, first: number, n: number): number | null {
  const cadence = new Bounded(triggers, Math.max(first, FIRST_INSTANT), LAST_INSTANT);
  let time: number | null = first - 1;
  let left = n;
  // Passes over ever longer spans until one has too many, then over ever shorter ones.
  for (let width = DAY, growth = 2; left > FEW && time < LAST_INSTANT;) {
    const inside = cadence.count(time, time + width);
    if (inside < left) [time, left, width] = [time + width, left - inside, width * growth];
    else [width, growth] = [Math.ceil(width / 2), 1];
  }
  for (; left > 0 && time !== null; left--) time = cadence.next(time);
  return time;
}
