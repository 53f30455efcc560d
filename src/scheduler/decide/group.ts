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

export interface RecentStarts {
  /** Starts are spaced from one instant, so that rounding to milliseconds never adds up. */
  pacedFrom: number;
  pacedStarts: number;
  lastStartAt: number | null;
  /** Those of the last `per`, oldest first. */
  recentStarts: [at: number, count: number][];
}

export type Group = GroupDefinition & RecentStarts;

const HIGHEST_LIMIT = 1_000_000;
const LONGEST_PER_MS = 366 * 86_400_000;
/** A last start further in the future than this was made by a wrong clock. */
const CLOCK_SLACK_MS = 60_000;
/** A server that is no later than this makes up the starts that it missed. */
const CATCH_UP_MS = 250;
/** Starts that are close together share an entry, which keeps the list about this short. */
const RECENT_ENTRIES = 50;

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
  const recentStarts = stored?.recentStarts ?? [];
  return { ...definition, lastStartAt, pacedFrom: lastStartAt ?? 0, pacedStarts, recentStarts };
}

/**
 * Applies a rate by two rules. Spacing spreads the starts evenly. Real servers run late and must be
 * able to catch up, so a count of the recent starts then keeps any span of `per` within the rate.
 */
export class Pacer {
  /** The time over which `rate` starts are spread. */
  private readonly spreadMs: number;
  /** How long a start counts. Zero on the manual clock, where the spacing is exact. */
  private readonly countedMs: number;

  constructor(
    private readonly group: Group,
    private readonly isManual: boolean,
  ) {
    const perMs = group.per === null ? 0 : milliseconds(group.per);
    // A receiver counts arrivals, and some requests take longer to arrive than others.
    const marginMs = isManual ? 0 : Math.min(Math.ceil(0.12 * perMs), 1000);
    this.spreadMs = perMs + marginMs;
    this.countedMs = isManual ? 0 : perMs + Math.ceil((2 * marginMs) / 3);
  }

  /** When the group may next start an event. Infinity until one of its attempts ends. */
  opensAt(running: number, now: number): number {
    const { concurrency, rate } = this.group;
    if (running >= (concurrency ?? Infinity)) return Infinity;
    if (rate === null) return now;
    const pace = this.paceAt(now);
    let newer = 0;
    const [fillsAt = -Infinity] = pace.recentStarts.findLast(([, n]) => (newer += n) >= rate) ?? [];
    return Math.max(this.nextStart(pace), fillsAt + this.countedMs);
  }

  /** How many events may start now. */
  allowance(running: number, now: number): number {
    const { concurrency, rate } = this.group;
    const byConcurrency = Math.max(0, (concurrency ?? Infinity) - running);
    if (rate === null) return byConcurrency;
    const { pacedFrom, pacedStarts, recentStarts } = this.paceAt(now);
    const bySpacing = Math.floor(((now - pacedFrom) * rate) / this.spreadMs) + 1 - pacedStarts;
    const byCount = recentStarts.reduce((left, [, count]) => left - count, rate);
    return Math.max(0, Math.min(byConcurrency, bySpacing, byCount));
  }

  afterStarts(count: number, now: number): RecentStarts {
    const { pacedFrom, pacedStarts, recentStarts } = this.paceAt(now);
    const entryOf = (at: number): number => Math.floor((at * RECENT_ENTRIES) / this.countedMs);
    const [lastAt = -Infinity, lastCount = 0] = recentStarts.at(-1) ?? [];
    // Servers' clocks differ a little, so the last start may seem later than this one.
    if (entryOf(now) <= entryOf(lastAt))
      recentStarts.splice(-1, 1, [Math.max(lastAt, now), lastCount + count]);
    else if (this.countedMs > 0) recentStarts.push([now, count]);
    return { pacedFrom, pacedStarts: pacedStarts + count, lastStartAt: now, recentStarts };
  }

  /** The pacing that lets nothing start before `time`, for when a receiver has asked for a wait. */
  notBefore(time: number): Pick<RecentStarts, "pacedFrom" | "pacedStarts"> {
    return { pacedFrom: Math.max(time, this.nextStart(this.group)), pacedStarts: 0 };
  }

  private nextStart({
    pacedFrom,
    pacedStarts,
  }: Pick<RecentStarts, "pacedFrom" | "pacedStarts">): number {
    return pacedFrom + Math.ceil((pacedStarts * this.spreadMs) / (this.group.rate ?? 1));
  }

  /** Time in which nothing started is not saved up. */
  private paceAt(now: number): Omit<RecentStarts, "lastStartAt"> {
    const { group } = this;
    if ((group.lastStartAt ?? now) > now + CLOCK_SLACK_MS)
      return { pacedFrom: now, pacedStarts: 0, recentStarts: [] };
    const recentStarts = group.recentStarts.filter(([at]) => at + this.countedMs > now);
    const isStale = now - this.nextStart(group) > (this.isManual ? 0 : CATCH_UP_MS);
    return isStale ? { pacedFrom: now, pacedStarts: 0, recentStarts } : { ...group, recentStarts };
  }
}
