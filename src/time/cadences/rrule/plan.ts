// A rule's days and times from its start: INTERVAL, SKIP and BYSETPOS over the days of days.ts.

import {
  DAY,
  HOUR,
  MINUTE,
  SECOND,
  ascending,
  dateOf,
  daysInMonth,
  epochDayOf,
  modulo,
  range,
  weekdayOf,
} from "../../calendar.js";
import type { DayPlan } from "../day-plan.js";
import {
  type ClockFields,
  Combinations,
  type DayTimes,
  NO_TIMES,
  countBelow,
  listOf,
  listedTimes,
  rememberedTimes,
  timesWithin,
  unionOf,
} from "../day-times.js";
import { daysOfYears } from "./days.js";
import type { Frequency, Rule } from "./parts.js";

/** The frequencies whose periods are no longer than a day. */
export const PERIOD_LENGTHS: Partial<Record<Frequency, number>> = {
  SECONDLY: SECOND,
  MINUTELY: MINUTE,
  HOURLY: HOUR,
  DAILY: DAY,
};

/** What a rule does not say of the date and time, it takes from its start. */
export function withDefaults(rule: Rule, wallStart: number): Rule {
  const origin = Math.floor(wallStart / DAY);
  const { month, day } = dateOf(origin);
  const full = { ...rule };
  if (!rule.BYDAY && !rule.BYMONTHDAY && !rule.BYYEARDAY) {
    if (rule.FREQ === "WEEKLY" || rule.BYWEEKNO)
      full.BYDAY = [{ weekday: weekdayOf(origin), nth: 0 }];
    else if (!PERIOD_LENGTHS[rule.FREQ]) full.BYMONTHDAY = [day];
    if (rule.FREQ === "YEARLY" && !rule.BYWEEKNO) full.BYMONTH ??= [month];
  }
  const period = PERIOD_LENGTHS[rule.FREQ] ?? DAY;
  const time = wallStart - origin * DAY;
  if (period > HOUR) full.BYHOUR ??= [Math.floor(time / HOUR)];
  if (period > MINUTE) full.BYMINUTE ??= [Math.floor((time % HOUR) / MINUTE)];
  if (period > SECOND) full.BYSECOND ??= [Math.floor((time % MINUTE) / SECOND)];
  return full;
}

const SIXTY = range(0, 59);
const MONTHS = range(1, 12);

export function clockOf({ BYHOUR, BYMINUTE, BYSECOND }: Rule): ClockFields {
  return { hours: BYHOUR ?? range(0, 23), minutes: BYMINUTE ?? SIXTY, seconds: BYSECOND ?? SIXTY };
}

/** The indexes that BYSETPOS picks from so many. */
function picked(positions: readonly number[], size: number): number[] {
  const indexes = positions.map((position) => (position > 0 ? position - 1 : size + position));
  return ascending(indexes.filter((index) => index >= 0 && index < size));
}

/** The days of one year that have any time, in ascending order, and the times of each. */
interface Year {
  readonly start: number;
  readonly end: number;
  readonly days: readonly number[];
  readonly times: readonly DayTimes[];
}

/** It takes a rule `withDefaults`, and leaves COUNT, UNTIL and the times before the start to the caller. */
export class RulePlan implements DayPlan {
  private readonly origin: number;
  private readonly times: DayTimes;
  private readonly daysOf: (year: number) => number[];
  private readonly timesByPhase = new Map<number, DayTimes>();
  private recent: Year | null = null;

  constructor(
    private readonly rule: Rule,
    private readonly wallStart: number,
  ) {
    this.origin = Math.floor(wallStart / DAY);
    this.times = new Combinations(clockOf(rule), modulo(wallStart, SECOND));
    this.daysOf = daysOfYears(rule);
  }

  firstDay(from: number, to: number): number | null {
    for (let day = from; day < to;) {
      const { days, end } = this.yearAround(day);
      const found = days[countBelow(days, from)];
      if (found !== undefined) return found < to ? found : null;
      day = end;
    }
    return null;
  }

  lastDay(from: number, to: number): number | null {
    for (let day = to - 1; day >= from;) {
      const { days, start } = this.yearAround(day);
      const found = days[countBelow(days, to) - 1];
      if (found !== undefined) return found >= from ? found : null;
      day = start - 1;
    }
    return null;
  }

  timesOn(day: number): DayTimes {
    const { days, times } = this.yearAround(day);
    const index = countBelow(days, day);
    return (days[index] === day && times[index]) || NO_TIMES;
  }

  count(from: number, to: number): number {
    let count = 0;
    for (let day = from; day < to;) {
      const { days, times, end } = this.yearAround(day);
      for (const { size } of times.slice(countBelow(days, from), countBelow(days, to)))
        count += size;
      day = end;
    }
    return count;
  }

  private yearAround(day: number): Year {
    if (this.recent !== null && day >= this.recent.start && day < this.recent.end)
      return this.recent;
    const number = dateOf(day).year;
    const [start, end] = [epochDayOf(number, 1, 1), epochDayOf(number + 1, 1, 1)];
    const days: number[] = [];
    const times: DayTimes[] = [];
    for (const [each, timesOfDay] of this.daysAndTimes(number)) {
      if (each < start || each >= end) continue;
      // SKIP can bring a day of one month onto a day of the next.
      const earlier = days.at(-1) === each ? times.pop() : undefined;
      if (earlier === undefined) days.push(each);
      times.push(earlier ? unionOf([earlier, timesOfDay]) : timesOfDay);
    }
    return (this.recent = { start, end, days, times });
  }

  private daysAndTimes(year: number): (readonly [number, DayTimes])[] {
    const { FREQ, BYSETPOS } = this.rule;
    const length = PERIOD_LENGTHS[FREQ];
    if (length) {
      const timesOn = (day: number): DayTimes => this.timesInShortPeriods(day, length);
      return this.daysOf(year)
        .filter((day) => timesOn(day).size > 0)
        .map((day) => [day, timesOn(day)]);
    }
    return this.periodsOf(year).flatMap((days) =>
      BYSETPOS ? this.pickedFrom(days, BYSETPOS) : days.map((day) => [day, this.times] as const),
    );
  }

  /** The days of each week, month or year that INTERVAL keeps. */
  private periodsOf(year: number): number[][] {
    const { FREQ, INTERVAL, WKST, BYSETPOS } = this.rule;
    if (FREQ === "WEEKLY") {
      const weekOf = (day: number): number => Math.floor((day + 4 - WKST) / 7);
      // Positions count in the whole week, which may reach into the year before or after.
      const days = BYSETPOS
        ? [
            ...this.daysOf(year - 1).slice(-6),
            ...this.daysOf(year),
            ...this.daysOf(year + 1).slice(0, 6),
          ]
        : this.daysOf(year);
      const weeks: number[][] = [];
      for (const day of days.filter(
        (each) => (weekOf(each) - weekOf(this.origin)) % INTERVAL === 0,
      )) {
        const week = weeks.at(-1);
        if (week && weekOf(week[0] ?? NaN) === weekOf(day)) week.push(day);
        else weeks.push([day]);
      }
      return weeks;
    }
    const origin = dateOf(this.origin);
    const isKept = (month: number): boolean =>
      (FREQ === "YEARLY" ? year - origin.year : (year - origin.year) * 12 + month - origin.month) %
        INTERVAL ===
      0;
    const kept = MONTHS.filter(isKept);
    const days = kept.length > 0 ? this.daysOf(year) : [];
    const months = kept.map((month) => {
      const [start, end] = [epochDayOf(year, month, 1), epochDayOf(year, month + 1, 1)];
      const inMonth = days.slice(countBelow(days, start), countBelow(days, end));
      const skipped = this.skippedDays(year, month, start, end);
      return skipped.length > 0 ? ascending([...inMonth, ...skipped]) : inMonth;
    });
    return FREQ === "YEARLY" ? [ascending(months.flat())] : months;
  }

  /** Where SKIP puts the days that this month is too short for. */
  private skippedDays(year: number, month: number, start: number, end: number): number[] {
    const { SKIP, BYMONTH, BYMONTHDAY = [], BYDAY } = this.rule;
    if (SKIP === "OMIT" || BYMONTH?.includes(month) === false) return [];
    return BYMONTHDAY.filter((date) => Math.abs(date) > daysInMonth(year, month))
      .map((date) => (date > 0 ? end : start) - (SKIP === "BACKWARD" ? 1 : 0))
      .filter((day) => BYDAY?.some(({ weekday }) => weekday === weekdayOf(day)) ?? true);
  }

  private pickedFrom(days: readonly number[], positions: readonly number[]): [number, DayTimes][] {
    const { size } = this.times;
    const byDay = new Map<number, number[]>();
    for (const index of picked(positions, days.length * size)) {
      const day = days[Math.floor(index / size)] ?? NaN;
      byDay.set(day, [...(byDay.get(day) ?? []), this.times.at(index % size)]);
    }
    return [...byDay].map(([day, times]) => [day, listedTimes(times, times.join())]);
  }

  /** Days differ only in their phase: how many periods after midnight INTERVAL keeps the first. */
  private timesInShortPeriods(day: number, length: number): DayTimes {
    const { INTERVAL, BYSETPOS } = this.rule;
    const phase = modulo(Math.floor(this.wallStart / length) - day * (DAY / length), INTERVAL);
    if (phase * length >= DAY) return NO_TIMES;
    if (!BYSETPOS && (INTERVAL === 1 || length === DAY)) return this.times;
    let times = this.timesByPhase.get(phase);
    if (times === undefined) {
      times = rememberedTimes([this.times.key, length, INTERVAL, phase, BYSETPOS].join("/"), () =>
        range(phase * length, DAY - 1, INTERVAL * length).flatMap((start) => {
          const inPeriod = timesWithin(this.times, start, start + length);
          return BYSETPOS
            ? picked(BYSETPOS, inPeriod.size).map((index) => inPeriod.at(index))
            : listOf(inPeriod);
        }),
      );
      this.timesByPhase.set(phase, times);
    }
    return times;
  }
}
