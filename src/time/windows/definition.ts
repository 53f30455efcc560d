import { type Weekday, weekdayNumber } from "../calendar.js";
import { type LocalCalendar, UNITS, type Unit } from "./units.js";

export const WINDOW_UNITS = ["MINUTE", "HOUR", "DAY", "WEEK", "MONTH", "QUARTER", "YEAR"] as const;
export type WindowUnit = (typeof WINDOW_UNITS)[number];

/** Either `last`, `unit` and `includeCurrent` are set, or `from` and `to`. */
export interface WindowDefinition {
  readonly last: number | null;
  readonly unit: WindowUnit | null;
  readonly includeCurrent: boolean | null;
  readonly from: string | null;
  readonly to: string | null;
  readonly timeZone: string;
  readonly weekStart: Weekday;
  readonly fiscalYearStartMonth: number;
}

export type WindowInput = {
  readonly [Field in keyof WindowDefinition]?: WindowDefinition[Field] | null;
};

/** Quarters and years in `last` follow the fiscal year. */
export const UNIT_OF: Record<WindowUnit, Unit> = {
  MINUTE: UNITS.m,
  HOUR: UNITS.h,
  DAY: UNITS.d,
  WEEK: UNITS.w,
  MONTH: UNITS.M,
  QUARTER: UNITS.fQ,
  YEAR: UNITS.fy,
};

export function calendarOf(definition: WindowDefinition): LocalCalendar {
  const { timeZone, weekStart, fiscalYearStartMonth } = definition;
  return { timeZone, firstWeekday: weekdayNumber(weekStart), fiscalYearStartMonth };
}
