// The times of day at which a cadence fires on one day, as milliseconds on a wall clock.

import { LRUCache } from "lru-cache";
import { HOUR, MINUTE, SECOND } from "../calendar.js";

export interface DayTimes {
  /** Equal keys mean equal times. */
  readonly key: string;
  readonly size: number;
  /** How many come before `timeOfDay`. */
  before(timeOfDay: number): number;
  /** They are numbered from 0, in ascending order. */
  at(index: number): number;
}

/** Each list is in ascending order. */
export interface ClockFields {
  readonly hours: readonly number[];
  readonly minutes: readonly number[];
  readonly seconds: readonly number[];
}

export function countBelow(ascending: ArrayLike<number>, limit: number): number {
  let low = 0;
  let high = ascending.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((ascending[middle] ?? Infinity) < limit) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Every combination of an hour, a minute and a second, without listing them. */
export class Combinations implements DayTimes {
  readonly size: number;
  private knownKey: string | undefined;

  constructor(
    private readonly fields: ClockFields,
    private readonly millisecond = 0,
  ) {
    this.size = fields.hours.length * fields.minutes.length * fields.seconds.length;
  }

  get key(): string {
    const { hours, minutes, seconds } = this.fields;
    return (this.knownKey ??= [hours, minutes, seconds, this.millisecond].join(":"));
  }

  before(timeOfDay: number): number {
    const { hours, minutes, seconds } = this.fields;
    const hour = Math.floor(timeOfDay / HOUR);
    const minute = Math.floor((timeOfDay % HOUR) / MINUTE);
    const earlierHours = countBelow(hours, hour);
    const inEarlierHours = earlierHours * minutes.length * seconds.length;
    if (hours[earlierHours] !== hour) return inEarlierHours;
    const earlierMinutes = countBelow(minutes, minute);
    const inEarlierMinutes = inEarlierHours + earlierMinutes * seconds.length;
    if (minutes[earlierMinutes] !== minute) return inEarlierMinutes;
    return (
      inEarlierMinutes + countBelow(seconds, ((timeOfDay % MINUTE) - this.millisecond) / SECOND)
    );
  }

  at(index: number): number {
    const { hours, minutes, seconds } = this.fields;
    const minuteIndex = Math.floor(index / seconds.length);
    const hour = hours[Math.floor(minuteIndex / minutes.length)] ?? 0;
    const minute = minutes[minuteIndex % minutes.length] ?? 0;
    const second = seconds[index % seconds.length] ?? 0;
    return hour * HOUR + minute * MINUTE + second * SECOND + this.millisecond;
  }
}

export function listedTimes(ascending: ArrayLike<number>, key: string): DayTimes {
  return {
    key,
    size: ascending.length,
    before: (timeOfDay) => countBelow(ascending, timeOfDay),
    at: (index) => ascending[index] ?? 0,
  };
}

export const NO_TIMES = listedTimes([], "");

export function listOf(times: DayTimes): number[] {
  return Array.from({ length: times.size }, (_, index) => times.at(index));
}

/** The times in [from, to). */
export function timesWithin(times: DayTimes, from: number, to: number): DayTimes {
  const skipped = times.before(from);
  const size = Math.max(0, times.before(to) - skipped);
  if (size === times.size) return times;
  return {
    key: `(${times.key})[${skipped}+${size}]`,
    size,
    before: (timeOfDay) => Math.min(size, Math.max(0, times.before(timeOfDay) - skipped)),
    at: (index) => times.at(skipped + index),
  };
}

/** How many times of day are kept in lists, for all cadences together: about 16 MB. */
export const MOST_LISTED_TIMES = 4_000_000;

const lists = new LRUCache<string, DayTimes>({
  maxSize: MOST_LISTED_TIMES,
  sizeCalculation: ({ size, key }) => size + key.length + 100,
});

/** A list can hold a time for every second, so it is made once and shared. */
export function rememberedTimes(key: string, list: () => Iterable<number>): DayTimes {
  let times = lists.get(key);
  if (times === undefined) {
    times = listedTimes(Int32Array.from(new Set(list())).sort(), key);
    lists.set(key, times);
  }
  return times;
}

/** A time that several of them have is there once. */
export function unionOf(all: readonly DayTimes[]): DayTimes {
  const distinct = [...new Set(all)].filter(({ size }) => size > 0);
  if (distinct.length <= 1) return distinct[0] ?? NO_TIMES;
  return rememberedTimes(`(${distinct.map(({ key }) => key).join("|")})`, () =>
    distinct.flatMap(listOf),
  );
}
