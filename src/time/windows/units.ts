// Hours and shorter are elapsed time. Days and longer are steps on the zone's calendar.

import { DAY, HOUR, MINUTE, SECOND, addMonths, dateOf, epochDayOf, modulo } from "../calendar.js";
import { FIRST_INSTANT, LAST_INSTANT } from "../instant.js";
import {
  type TriggerTime,
  epochDayAt,
  firstInstantAt,
  fromWallTime,
  offsetAt,
  startOfDay,
  toWallTime,
} from "../zone.js";

export interface Unit {
  readonly counts: "milliseconds" | "days" | "months";
  readonly size: number;
  readonly word: string;
  /** It begins with the fiscal year, not in January. */
  readonly isFiscal?: true;
}

export const UNITS = {
  s: { counts: "milliseconds", size: SECOND, word: "second" },
  m: { counts: "milliseconds", size: MINUTE, word: "minute" },
  h: { counts: "milliseconds", size: HOUR, word: "hour" },
  d: { counts: "days", size: 1, word: "day" },
  w: { counts: "days", size: 7, word: "week" },
  M: { counts: "months", size: 1, word: "month" },
  Q: { counts: "months", size: 3, word: "quarter" },
  y: { counts: "months", size: 12, word: "year" },
  fQ: { counts: "months", size: 3, word: "fiscal quarter", isFiscal: true },
  fy: { counts: "months", size: 12, word: "fiscal year", isFiscal: true },
} as const satisfies Record<string, Unit>;

export interface LocalCalendar {
  readonly timeZone: string;
  /** 0 is Sunday. */
  readonly firstWeekday: number;
  readonly fiscalYearStartMonth: number;
}

/** An instant, and the day that it stands for. They part only where a gap pushed it past midnight. */
export interface Position {
  readonly instant: number;
  readonly day: number;
  /** Only in a scheduled window: the wall time that it stands for, which the clocks may have skipped. */
  readonly wall?: number;
}

/** What a window counts from: any instant, or the trigger of a scheduled window. */
export type WindowAnchor = number | TriggerTime;

/** Units numbered in order: which one a position is in, and where any of them starts. */
export interface NumberedUnits {
  readonly current: number;
  startOf(number: number): number;
}

const EPOCH_WEEKDAY = 4;

/** The least and the most time that one unit takes, leaving clock changes aside. */
export function lengthOf({ counts, size }: Unit): { shortest: number; longest: number } {
  if (counts === "milliseconds") return { shortest: size, longest: size };
  if (counts === "days") return { shortest: size * DAY, longest: size * DAY };
  return { shortest: size * 28 * DAY, longest: size * 31 * DAY };
}

/** True when so many units lead outside the years 0001 to 9999 from anywhere. */
export function isTooMany(amount: number, unit: Unit): boolean {
  const limit = unit.counts === "months" ? 9999 * 12 : LAST_INSTANT - FIRST_INSTANT;
  return Math.abs(amount) * (unit.counts === "days" ? unit.size * DAY : unit.size) > limit;
}

export function positionAt(zone: string, anchor: WindowAnchor): Position {
  if (typeof anchor === "number") return { instant: anchor, day: epochDayAt(zone, anchor) };
  const { instant, wall } = anchor;
  // The cadence may have another zone than the window, and then its wall time means nothing here.
  return wall !== null && firstInstantAt(zone, wall) === instant
    ? { instant, day: Math.floor(wall / DAY), wall }
    : { instant, day: epochDayAt(zone, instant), wall: toWallTime(zone, instant) };
}

export function step(zone: string, from: Position, amount: number, unit: Unit): Position {
  // Going through the wall time would move the second pass of a repeated hour to its first.
  if (amount === 0) return from;
  const distance = amount * unit.size;
  const isScheduled = from.wall !== undefined;
  if (unit.counts === "milliseconds") {
    const instant = from.instant + distance;
    return positionAt(zone, isScheduled ? { instant, wall: null } : instant);
  }
  const wall = from.wall ?? toWallTime(zone, from.instant);
  const today = Math.floor(wall / DAY);
  const move = (day: number): number =>
    unit.counts === "days" ? day + distance : addMonths(day, distance);
  const moved = move(today) * DAY + modulo(wall, DAY);
  // A trigger at a skipped time fires at the end of the gap, so its neighbours' windows must meet there.
  return isScheduled
    ? { instant: firstInstantAt(zone, moved), day: move(from.day), wall: moved }
    : { instant: fromWallTime(zone, moved), day: move(from.day) };
}

export function numberUnits(calendar: LocalCalendar, at: Position, unit: Unit): NumberedUnits {
  const { timeZone } = calendar;
  const { counts, size } = unit;
  if (counts === "milliseconds") {
    const offset = offsetAt(timeZone, at.instant);
    return {
      current: Math.floor((at.instant + offset) / size),
      startOf: (number) => number * size - offset,
    };
  }
  if (counts === "days") {
    const origin = calendar.firstWeekday - EPOCH_WEEKDAY;
    return {
      current: Math.floor((at.day - origin) / size),
      startOf: (number) => startOfDay(timeZone, origin + number * size),
    };
  }
  const origin = unit.isFiscal ? calendar.fiscalYearStartMonth : 1;
  const { year, month } = dateOf(at.day);
  return {
    current: Math.floor((year * 12 + month - origin) / size),
    startOf: (number) => startOfDay(timeZone, epochDayOf(0, origin + number * size, 1)),
  };
}

/** Numbered units, such as days: [from, to). */
export interface UnitRange {
  readonly from: number;
  readonly to: number;
}

/** The last `count` units at unit `current`: with it, 7 on the 12th are the 6th through the 12th. */
export function lastUnits(current: number, count: number, includeCurrent: boolean): UnitRange {
  const to = includeCurrent ? current + 1 : current;
  return { from: to - count, to };
}
