// Where a cron line matches on a wall clock that never changes. wall-clock.ts adds the zone.

import { DAY, HOUR, MINUTE, SECOND, dateOf, epochDayOf, weekdayOf } from "../calendar.js";
import { type CronLine, daysInMonthLike } from "./cron-line.js";

/** The first matching wall time at or after `wall`. */
export function firstMatch(line: CronLine, wall: number): number {
  const today = Math.floor(wall / DAY);
  const passed = timesBefore(line, wall - today * DAY);
  const day = firstDay(line, passed < timesPerDay(line) ? today : today + 1);
  return day * DAY + timeAt(line, day === today ? passed : 0);
}

/** The last matching wall time at or before `wall`. */
export function lastMatch(line: CronLine, wall: number): number {
  const today = Math.floor(wall / DAY);
  const passed = timesBefore(line, wall - today * DAY + 1);
  const day = lastDay(line, passed > 0 ? today : today - 1);
  return day * DAY + timeAt(line, (day === today ? passed : timesPerDay(line)) - 1);
}

/** The matching wall times in [from, to). It costs by the month, not by the match. */
export function countMatches(line: CronLine, from: number, to: number): number {
  const fromDay = Math.floor(from / DAY);
  const toDay = Math.floor(to / DAY);
  return (
    countDays(line, fromDay, toDay) * timesPerDay(line) -
    countDays(line, fromDay, fromDay + 1) * timesBefore(line, from - fromDay * DAY) +
    countDays(line, toDay, toDay + 1) * timesBefore(line, to - toDay * DAY)
  );
}

function timesPerDay({ hours, minutes, seconds }: CronLine): number {
  return hours.length * minutes.length * seconds.length;
}

/** How many of a matching day's times come before `timeOfDay`. */
function timesBefore({ hours, minutes, seconds }: CronLine, timeOfDay: number): number {
  const hour = Math.floor(timeOfDay / HOUR);
  const minute = Math.floor((timeOfDay % HOUR) / MINUTE);
  const earlierHours = countBelow(hours, hour);
  const inEarlierHours = earlierHours * minutes.length * seconds.length;
  if (hours[earlierHours] !== hour) return inEarlierHours;
  const earlierMinutes = countBelow(minutes, minute);
  const inEarlierMinutes = inEarlierHours + earlierMinutes * seconds.length;
  if (minutes[earlierMinutes] !== minute) return inEarlierMinutes;
  return inEarlierMinutes + countBelow(seconds, (timeOfDay % MINUTE) / SECOND);
}

function countBelow(ascending: readonly number[], limit: number): number {
  let count = 0;
  while ((ascending[count] ?? Infinity) < limit) count++;
  return count;
}

/** A matching day's times, numbered from 0. */
function timeAt({ hours, minutes, seconds }: CronLine, index: number): number {
  const minuteIndex = Math.floor(index / seconds.length);
  const hour = hours[Math.floor(minuteIndex / minutes.length)] ?? 0;
  const minute = minutes[minuteIndex % minutes.length] ?? 0;
  const second = seconds[index % seconds.length] ?? 0;
  return hour * HOUR + minute * MINUTE + second * SECOND;
}

/** The epoch days [start, end), with bit 0 of `matches` standing for `start`. */
interface Month {
  readonly start: number;
  readonly end: number;
  readonly matches: number;
}

function monthAround(line: CronLine, epochDay: number): Month {
  const { year, month, day } = dateOf(epochDay);
  const start = epochDay - day + 1;
  const end = epochDayOf(year, month + 1, 1);
  const isListed = line.months.includes(month);
  const matches = isListed ? daysInMonthLike(line, end - start, weekdayOf(start)) : 0;
  return { start, end, matches };
}

function matchesWithin({ start, end, matches }: Month, fromDay: number, toDay: number): number {
  const daysBefore = (day: number): number => 2 ** (Math.min(day, end) - start) - 1;
  return matches & daysBefore(toDay) & ~daysBefore(Math.max(fromDay, start));
}

function highestBit(bits: number): number {
  return 31 - Math.clz32(bits);
}

// These two searches end because parseCron refuses a line that can never fire.

function firstDay(line: CronLine, fromDay: number): number {
  for (let month = monthAround(line, fromDay); ; month = monthAround(line, month.end)) {
    const days = matchesWithin(month, fromDay, month.end);
    if (days !== 0) return month.start + highestBit(days & -days);
  }
}

function lastDay(line: CronLine, upToDay: number): number {
  for (let month = monthAround(line, upToDay); ; month = monthAround(line, month.start - 1)) {
    const days = matchesWithin(month, month.start, upToDay + 1);
    if (days !== 0) return month.start + highestBit(days);
  }
}

function countDays(line: CronLine, fromDay: number, toDay: number): number {
  let count = 0;
  for (let day = fromDay; day < toDay;) {
    const month = monthAround(line, day);
    for (let days = matchesWithin(month, day, toDay); days !== 0; days &= days - 1) count++;
    day = month.end;
  }
  return count;
}
