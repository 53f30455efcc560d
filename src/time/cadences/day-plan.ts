// Where a cadence falls on a wall clock that never changes. wall-clock.ts adds the zone.

import { DAY, SECOND } from "../calendar.js";
import { FIRST_INSTANT, LAST_INSTANT } from "../instant.js";
import { type DayTimes, NO_TIMES, timesWithin } from "./day-times.js";

/** Days are epoch days, and each range is [from, to). The cost is by the day at worst. */
export interface DayPlan {
  /** The first day in the range that has any time. */
  firstDay(from: number, to: number): number | null;
  lastDay(from: number, to: number): number | null;
  timesOn(day: number): DayTimes;
  /** How many times those days have in all. */
  count(from: number, to: number): number;
}

// A wall time is within a day of its instant.
export const FIRST_DAY = FIRST_INSTANT / DAY - 1;
export const END_DAY = (LAST_INSTANT + 1) / DAY + 1;

/** The first wall time at or after `wall`. */
export function firstMatch(plan: DayPlan, wall: number): number | null {
  const today = Math.floor(wall / DAY);
  const times = plan.timesOn(today);
  const passed = times.before(wall - today * DAY);
  if (passed < times.size) return today * DAY + times.at(passed);
  const day = plan.firstDay(today + 1, END_DAY);
  return day === null ? null : day * DAY + plan.timesOn(day).at(0);
}

/** The last wall time at or before `wall`. */
export function lastMatch(plan: DayPlan, wall: number): number | null {
  const today = Math.floor(wall / DAY);
  const times = plan.timesOn(today);
  const passed = times.before(wall - today * DAY + 1);
  if (passed > 0) return today * DAY + times.at(passed - 1);
  const day = plan.lastDay(FIRST_DAY, today);
  if (day === null) return null;
  const earlier = plan.timesOn(day);
  return day * DAY + earlier.at(earlier.size - 1);
}

/** How many wall times are in [from, to). */
export function countMatches(plan: DayPlan, from: number, to: number): number {
  const fromDay = Math.floor(from / DAY);
  const toDay = Math.floor(to / DAY);
  return (
    plan.count(fromDay, toDay) -
    plan.timesOn(fromDay).before(from - fromDay * DAY) +
    plan.timesOn(toDay).before(to - toDay * DAY)
  );
}

/** Between two consecutive wall times, the earlier of which is on a day in [from, to). */
export function shortestGapIn(plan: DayPlan, from: number, to: number): number {
  const seen = new Set<string>();
  let gap = Infinity;
  for (let day = plan.firstDay(from, to); day !== null; day = plan.firstDay(day + 1, to)) {
    const times = plan.timesOn(day);
    // No plan has times closer than a second, so a dense day is not read to its end.
    for (let index = 1; !seen.has(times.key) && index < times.size && gap > SECOND; index++)
      gap = Math.min(gap, times.at(index) - times.at(index - 1));
    seen.add(times.key);
    const last = day * DAY + times.at(times.size - 1);
    gap = Math.min(gap, (firstMatch(plan, last + 1) ?? Infinity) - last);
  }
  return gap;
}

/** `count` for a plan that has no quicker way. */
export function countByDay(plan: DayPlan, from: number, to: number): number {
  let count = 0;
  for (let day = plan.firstDay(from, to); day !== null; day = plan.firstDay(day + 1, to)) {
    count += plan.timesOn(day).size;
  }
  return count;
}

/** Only the wall times in [first, last]. Either may be infinite. */
export function clipped(plan: DayPlan, first: number, last: number): DayPlan {
  const [firstOfDays, lastOfDays] = [Math.floor(first / DAY), Math.floor(last / DAY)];
  const timesOn = (day: number): DayTimes => {
    if (day < firstOfDays || day > lastOfDays) return NO_TIMES;
    if (day > firstOfDays && day < lastOfDays) return plan.timesOn(day);
    const midnight = day * DAY;
    return timesWithin(
      plan.timesOn(day),
      Math.max(0, first - midnight),
      Math.min(DAY, last + 1 - midnight),
    );
  };
  // The day of either end may have no time left.
  const isEmpty = (day: number): boolean => Number.isFinite(day) && timesOn(day).size === 0;
  const fromDay = isEmpty(firstOfDays) ? firstOfDays + 1 : firstOfDays;
  const toDay = isEmpty(lastOfDays) ? lastOfDays : lastOfDays + 1;
  return {
    timesOn,
    firstDay: (from, to) => plan.firstDay(Math.max(from, fromDay), Math.min(to, toDay)),
    lastDay: (from, to) => plan.lastDay(Math.max(from, fromDay), Math.min(to, toDay)),
    count(from, to) {
      const [fromWall, toWall] = [Math.max(from * DAY, first), Math.min(to * DAY, last + 1)];
      return fromWall < toWall ? countMatches(plan, fromWall, toWall) : 0;
    },
  };
}
