// The days and times of one or several cron lines. It costs by the month, not by the match.

import { dateOf, epochDayOf, weekdayOf } from "../../calendar.js";
import type { DayPlan } from "../day-plan.js";
import { Combinations, type DayTimes, NO_TIMES, unionOf } from "../day-times.js";
import type { WallTimes } from "../kind.js";
import { type CronMatches, daysInMonthLike } from "./line.js";

export function wallTimesOf(lines: readonly CronMatches[]): WallTimes {
  const all = new CronPlan(lines);
  const paced = lines.filter(({ isFixed }) => !isFixed);
  if (paced.length === 0) return { all };
  if (paced.length === lines.length) return { all, paced: all };
  return {
    all,
    fixed: new CronPlan(lines.filter(({ isFixed }) => isFixed)),
    paced: new CronPlan(paced),
  };
}

/** The epoch days [start, end). In each mask, bit 0 stands for `start`. */
interface Month {
  /** Months since the start of the year 0. */
  readonly number: number;
  readonly start: number;
  readonly end: number;
  readonly byLine: readonly number[];
  readonly any: number;
}

function daysWithin({ start, end, any }: Month, from: number, to: number): number {
  const daysBefore = (day: number): number =>
    2 ** (Math.min(Math.max(day, start), end) - start) - 1;
  return any & daysBefore(to) & ~daysBefore(from);
}

const highestBit = (bits: number): number => 31 - Math.clz32(bits);
const lowestBit = (bits: number): number => highestBit(bits & -bits);

class CronPlan implements DayPlan {
  private readonly times: readonly DayTimes[];
  /** By which lines match a day, as one bit for each. */
  private readonly timesOfLines = new Map<number, DayTimes>();
  private recent: Month | null = null;

  constructor(private readonly lines: readonly CronMatches[]) {
    this.times = lines.map((line) => new Combinations(line));
  }

  firstDay(from: number, to: number): number | null {
    for (let month = this.monthAround(from); month.start < to; month = this.monthBeside(month, 1)) {
      const days = daysWithin(month, from, to);
      if (days !== 0) return month.start + lowestBit(days);
      if (this.lines.every(({ years }) => (years?.at(-1) ?? Infinity) * 12 + 12 <= month.number))
        break;
    }
    return null;
  }

  lastDay(from: number, to: number): number | null {
    for (
      let month = this.monthAround(to - 1);
      month.end > from;
      month = this.monthBeside(month, -1)
    ) {
      const days = daysWithin(month, from, to);
      if (days !== 0) return month.start + highestBit(days);
      if (this.lines.every(({ years }) => (years?.[0] ?? -Infinity) * 12 > month.number)) break;
    }
    return null;
  }

  timesOn(day: number): DayTimes {
    const { start, byLine } = this.monthAround(day);
    const matching = byLine.reduce(
      (bits, days, line) => bits | (((days >> (day - start)) & 1) << line),
      0,
    );
    if (matching === 0) return NO_TIMES;
    let times = this.timesOfLines.get(matching);
    if (times === undefined) {
      times = unionOf(this.times.filter((_, line) => (matching >> line) & 1));
      this.timesOfLines.set(matching, times);
    }
    return times;
  }

  count(from: number, to: number): number {
    let count = 0;
    for (let month = this.monthAround(from); month.start < to; month = this.monthBeside(month, 1)) {
      for (let days = daysWithin(month, from, to); days !== 0; days &= days - 1) {
        count += this.timesOn(month.start + lowestBit(days)).size;
      }
    }
    return count;
  }

  private monthAround(day: number): Month {
    if (this.recent !== null && day >= this.recent.start && day < this.recent.end)
      return this.recent;
    const { year, month } = dateOf(day);
    return this.month(year * 12 + month - 1);
  }

  /** The nearest in that direction that a line lists. */
  private monthBeside({ number }: Month, direction: 1 | -1): Month {
    let beside = number + direction;
    const isListed = ({ months }: CronMatches): boolean =>
      months.includes(((beside + 24) % 12) + 1);
    while (!this.lines.some(isListed)) beside += direction;
    return this.month(beside);
  }

  private month(number: number): Month {
    const year = Math.floor(number / 12);
    const month = number - year * 12 + 1;
    const [start, end] = [epochDayOf(year, month, 1), epochDayOf(year, month + 1, 1)];
    const byLine = this.lines.map((line) => {
      const isListed = line.months.includes(month) && (line.years?.includes(year) ?? true);
      return isListed ? daysInMonthLike(line, end - start, weekdayOf(start)) : 0;
    });
    return (this.recent = {
      number,
      start,
      end,
      byLine,
      any: byLine.reduce((any, days) => any | days),
    });
  }
}
