import type { Client, Trigger } from "../../client/index.js";
import { TimelinePageDocument, type TimelinePageQueryVariables } from "../generated/graphql.js";
import {
  clockText,
  DAY,
  dayText,
  HOUR,
  iso,
  milliseconds,
  MINUTE,
  monthText,
  zoned,
} from "../lib/time.js";

/** The timeline pages by triggers, not by time, so that it suits a second's cadence and a year's. */
export interface TimelineRange {
  size: number;
  from?: string | undefined;
  until?: string | undefined;
}

export interface TimelinePage {
  triggers: Trigger[];
  hasEarlier: boolean;
  hasLater: boolean;
}

const END_OF_TIME = "9999-12-31T23:59:59.999Z";

export async function loadTimeline(
  client: Client,
  name: string,
  { size, from, until }: TimelineRange,
): Promise<TimelinePage> {
  async function load(
    variables: Omit<TimelinePageQueryVariables, "name">,
  ): Promise<[Trigger[], boolean]> {
    const { schedule } = await client.request(TimelinePageDocument, { name, ...variables });
    return [schedule?.triggers.nodes ?? [], schedule?.triggers.pageInfo.hasNextPage ?? false];
  }
  if (from) {
    const [triggers, hasLater] = await load({
      from,
      to: END_OF_TIME,
      order: "OLDEST_FIRST",
      first: size,
    });
    return { triggers, hasEarlier: true, hasLater };
  }
  const [newestFirst, hasEarlier] = await load({ to: until, order: "NEWEST_FIRST", first: size });
  const past = newestFirst.toReversed();
  if (until) return { triggers: past, hasEarlier, hasLater: true };

  const last = past.at(-1);
  const after = last && justAfter(last.scheduled);
  const [upcoming, hasLater] = await load({
    from: after,
    to: END_OF_TIME,
    order: "OLDEST_FIRST",
    first: 4,
  });
  return { triggers: [...past, ...upcoming], hasEarlier, hasLater };
}

export function justAfter(instant: string): string {
  return iso(milliseconds(instant) + 1);
}

/** The times to draw: every trigger, and the starts and `now` unless they would squeeze them. */
export function extent(triggers: Trigger[], now: number): [number, number] {
  const due = triggers.map((trigger) => milliseconds(trigger.scheduled));
  const [first, last] = [Math.min(...due), Math.max(...due)];
  const reach = due.length > 1 ? last - first : Infinity;
  const starts = triggers.flatMap(({ event }) =>
    event?.actual ? [milliseconds(event.actual)] : [],
  );
  const near = [now, ...starts].filter((time) => time >= first - reach && time <= last + reach);
  const [from, to] = [Math.min(first, ...near), Math.max(last, ...near)];
  const margin = (to - from) * 0.025 || MINUTE;
  return [from - margin, to + margin];
}

export interface Run {
  first: Trigger;
  last: Trigger;
  length: number;
}

/** Neighbours that are undecided, or were skipped for the same reason. */
export function missedRuns(triggers: Trigger[]): Run[] {
  const runs: Run[] = [];
  triggers.forEach((trigger, index) => {
    if (trigger.outcome !== "SKIPPED" && trigger.outcome !== "UNDECIDED") return;
    const run = runs.at(-1);
    if (run && run.last === triggers[index - 1] && run.last.skipReason === trigger.skipReason) {
      run.last = trigger;
      run.length += 1;
    } else runs.push({ first: trigger, last: trigger, length: 1 });
  });
  return runs;
}

const STEPS = [
  ...[1, 2, 5, 10, 30].map((seconds) => seconds * 1000),
  ...[1, 2, 5, 10, 30].map((minutes) => minutes * MINUTE),
  ...[1, 2, 3, 6, 12].map((hours) => hours * HOUR),
  ...[1, 2, 4, 7, 14].map((days) => days * DAY),
];

/** About `most` round wall times in [from, to]. */
export function ticks(
  from: number,
  to: number,
  zone: string,
  most: number,
): { at: number; label: string }[] {
  const least = (to - from) / most;
  const step = STEPS.find((candidate) => candidate >= least);
  const result = [];
  const midnight = zoned(from, zone).startOfDay();
  if (step !== undefined && step < DAY) {
    const origin = midnight.epochMilliseconds;
    for (let at = origin + Math.ceil((from - origin) / step) * step; at <= to; at += step) {
      const time = zoned(at, zone);
      const clock = clockText(time);
      result.push({ at, label: clock === "00:00" ? dayText(time) : clock });
    }
    return result;
  }
  const months = Math.ceil(least / (30 * DAY));
  const stride = step
    ? { days: step / DAY }
    : { months: months > 6 ? Math.ceil(months / 12) * 12 : months };
  for (
    let time = step ? midnight : midnight.with({ month: 1, day: 1 });
    time.epochMilliseconds <= to;
    time = time.add(stride)
  ) {
    const label = step ? dayText(time) : `${monthText(time)} ${time.year}`;
    if (time.epochMilliseconds >= from) result.push({ at: time.epochMilliseconds, label });
  }
  return result;
}
