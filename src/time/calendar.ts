// The Gregorian calendar on plain numbers. An epoch day counts from 1970-01-01, and has no zone.

export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

export const MONTH_NAMES = [
  "January",
  "February",
  "March",
  "April",
  "May",
  "June",
  "July",
  "August",
  "September",
  "October",
  "November",
  "December",
] as const;

/** In the order of `weekdayOf`. */
export const WEEKDAY_NAMES = [
  "Sunday",
  "Monday",
  "Tuesday",
  "Wednesday",
  "Thursday",
  "Friday",
  "Saturday",
] as const;

export const WEEKDAYS = [
  "MONDAY",
  "TUESDAY",
  "WEDNESDAY",
  "THURSDAY",
  "FRIDAY",
  "SATURDAY",
  "SUNDAY",
] as const;
export type Weekday = (typeof WEEKDAYS)[number];

/** As `weekdayOf` numbers it. */
export function weekdayNumber(weekday: Weekday): number {
  return (WEEKDAYS.indexOf(weekday) + 1) % 7;
}

/** Dates and weekdays repeat exactly after 400 years. */
export const DAYS_IN_400_YEARS = 146_097;

export interface CalendarDate {
  readonly year: number;
  /** 1 is January. */
  readonly month: number;
  readonly day: number;
}

/** A remainder that is never negative, for times before 1970. */
export function modulo(value: number, divisor: number): number {
  const remainder = value % divisor;
  return remainder < 0 ? remainder + divisor : Math.abs(remainder);
}

/** A month outside 1-12 carries into the year. */
export function epochDayOf(year: number, month: number, day: number): number {
  // Date.UTC reads the years 0-99 as 1900-1999, so count from one cycle later.
  return Date.UTC(year + 400, month - 1, day) / DAY - DAYS_IN_400_YEARS;
}

export function dateOf(epochDay: number): CalendarDate {
  const date = new Date(epochDay * DAY);
  return { year: date.getUTCFullYear(), month: date.getUTCMonth() + 1, day: date.getUTCDate() };
}

/** 0 is Sunday. */
export function weekdayOf(epochDay: number): number {
  return modulo(epochDay + 4, 7);
}

export function daysInMonth(year: number, month: number): number {
  return epochDayOf(year, month + 1, 1) - epochDayOf(year, month, 1);
}

/** Clamps: 31 March less a month is the end of February. */
export function addMonths(epochDay: number, months: number): number {
  const { year, month, day } = dateOf(epochDay);
  return epochDayOf(year, month + months, Math.min(day, daysInMonth(year, month + months)));
}

/** Years with the same shape, from 0 to 13, have the same calendar. */
export function shapeOfYear(year: number): number {
  return weekdayOf(epochDayOf(year, 1, 1)) + (daysInMonth(year, 2) === 29 ? 7 : 0);
}

/** A year for each shape. They are after 2100, when every zone's rules are yearly too. */
export const MODEL_YEARS = new Map(range(2101, 2128).map((year) => [shapeOfYear(year), year]));

/** The whole numbers from `first` to `last`. */
export function range(first: number, last: number, step = 1): number[] {
  return Array.from(
    { length: Math.floor((last - first) / step) + 1 },
    (_, index) => first + index * step,
  );
}

/** Each number once, in ascending order. */
export function ascending(numbers: Iterable<number>): number[] {
  return [...new Set(numbers)].sort((left, right) => left - right);
}
