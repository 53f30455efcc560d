// A group limits all the schedules that name it: how many attempts run at once, and how many start
// in a span of time. These are its pure rules; `run/groups.ts` applies them under the group's lock.
import { type Held, isHeld, missing, outOfRange } from "../../base/held.js";
import { checkName, grouped } from "../../base/limits.js";
import { parseDuration } from "../../time/duration.js";
import { milliseconds } from "./durations.js";

export interface GroupDefinition {
  name: string;
  concurrency: number | null;
  rate: number | null;
  /** Set exactly when `rate` is. Kept as it was written. */
  per: string | null;
}

export type GroupInput = Pick<GroupDefinition, "name"> & Partial<GroupDefinition>;

/** Starts are spaced from one instant, so that rounding to milliseconds never adds up. */
export interface Pace {
  pacedFrom: number;
  pacedStarts: number;
  lastStartAt: number | null;
}

export type Group = GroupDefinition & Pace;

const HIGHEST_LIMIT = 1_000_000;
const LONGEST_PER_MS = 366 * 86_400_000;
/** A last start further in the future than this was made by a wrong clock. */
const CLOCK_SLACK_MS = 60_000;

export function defineGroup(input: GroupInput): GroupDefinition | Held {
  const { name, concurrency = null, rate = null, per = null } = input;
  const refusal =
    checkName("name", name) ?? checkLimit("concurrency", concurrency) ?? checkLimit("rate", rate);
  if (refusal) return refusal;
  if (rate === null && per !== null) return missing("rate", "Say how many may start in `per`.");
  if (rate !== null && per === null)
    return missing("per", "Say in what span of time `rate` may start, such as 1s or 1m.");
  if (rate === null && concurrency === null) {
    return missing(
      "concurrency",
      "The group would limit nothing. Give `concurrency`, or `rate` and `per`, or all three.",
    );
  }
  const perMs = per === null ? 1 : parseDuration("per", per);
  if (isHeld(perMs)) return perMs;
  if (perMs <= 0 || perMs > LONGEST_PER_MS)
    return outOfRange("per", "per must be more than zero and within the limit of 366d.");
  return { name, concurrency, rate, per };
}

function checkLimit(field: string, value: number | null): Held | null {
  if (value === null || (value >= 1 && value <= HIGHEST_LIMIT)) return null;
  return outOfRange(
    field,
    `${field} must be from 1 to the limit of ${grouped(HIGHEST_LIMIT)}. To start nothing, pause the schedules.`,
  );
}

/** A new rate counts from the last start. */
export function redefineGroup(stored: Group | undefined, definition: GroupDefinition): Group {
  if (stored?.rate === definition.rate && stored.per === definition.per)
    return { ...stored, ...definition };
  const lastStartAt = stored?.lastStartAt ?? null;
  const pacedStarts = lastStartAt === null ? 0 : 1;
  return { ...definition, lastStartAt, pacedFrom: lastStartAt ?? 0, pacedStarts };
}

/** Spreads a group's starts evenly, so that no span of `per` has more than `rate` of them. */
export class Pacer {
  /** Real timers fire late. Starts that are no later than this keep their rhythm. */
  private readonly toleranceMs: number;
  /** The time over which `rate` starts are spread. */
  private readonly spanMs: number;

  constructor(
    private readonly group: Group,
    isManual: boolean,
  ) {
    const perMs = group.per === null ? 0 : milliseconds(group.per);
    // A receiver counts arrivals, and some requests take longer to arrive than others.
    const marginMs = isManual ? 0 : Math.min(Math.ceil(0.07 * perMs), 750);
    this.toleranceMs = isManual ? 0 : Math.min(Math.ceil(0.05 * perMs), 250);
    this.spanMs = perMs + this.toleranceMs + marginMs;
  }

  /** When the group may next start an event. Infinity until one of its attempts ends. */
  opensAt(running: number, now: number): number {
    if (running >= (this.group.concurrency ?? Infinity)) return Infinity;
    return this.group.rate === null ? now : this.nextStart(this.paceAt(now));
  }

  /** How many events may start now. */
  allowance(running: number, now: number): number {
    const { concurrency, rate } = this.group;
    const { pacedFrom, pacedStarts } = this.paceAt(now);
    const byRate =
      rate === null
        ? Infinity
        : Math.floor(((now - pacedFrom) * rate) / this.spanMs) + 1 - pacedStarts;
    return Math.max(0, Math.min(byRate, (concurrency ?? Infinity) - running));
  }

  afterStarts(count: number, now: number): Pace {
    const { pacedFrom, pacedStarts } = this.paceAt(now);
    return { pacedFrom, pacedStarts: pacedStarts + count, lastStartAt: now };
  }

  /** After a receiver asked for a wait. */
  notBefore(time: number): Pace {
    const { lastStartAt } = this.group;
    return { pacedFrom: Math.max(time, this.nextStart(this.group)), pacedStarts: 0, lastStartAt };
  }

  private nextStart({ pacedFrom, pacedStarts }: Pace): number {
    return pacedFrom + Math.ceil((pacedStarts * this.spanMs) / (this.group.rate ?? 1));
  }

  /** Time in which nothing started is not saved up. */
  private paceAt(now: number): Pace {
    const { group } = this;
    const earliest = now - this.toleranceMs;
    const isStale =
      this.nextStart(group) < earliest || (group.lastStartAt ?? now) > now + CLOCK_SLACK_MS;
    return isStale ? { pacedFrom: earliest, pacedStarts: 0, lastStartAt: null } : group;
  }
}
