// Reads a cron line in one dialect. Which of its fields is which, and what they mean, is all here.

import { daysInMonth, range } from "../../calendar.js";
import { quote } from "../../../base/held.js";
import type { ClockFields } from "../day-times.js";
import type { CronDialect } from "../kind.js";
import {
  DATES,
  type DateItem,
  type Field,
  HOURS,
  MINUTES,
  MONTHS,
  type Notes,
  SECONDS,
  type WeekdayItem,
  readDates,
  readNumbers,
  readWeekdays,
  weekdayField,
  yearField,
} from "./fields.js";

/** What a line matches on a wall clock, however it was spelled. Each list is in ascending order. */
export interface CronMatches extends ClockFields {
  readonly months: readonly number[];
  /** Null for every year. */
  readonly years: readonly number[] | null;
  /** The matching days in each of the 28 shapes of month. Read it with `daysInMonthLike`. */
  readonly dayMasks: readonly number[];
  /**
   * It names certain times of day, which a clock change neither drops nor repeats: it leaves out
   * some hour, and neither its minute nor its hour starts with `*`.
   */
  readonly isFixed: boolean;
}

export interface CronLine extends Readonly<Notes> {
  readonly matches: CronMatches;
  /** The fields as they were written, in capitals. */
  readonly written: readonly string[];
  readonly dateField: string;
  readonly weekdayField: string;
  readonly dates: readonly DateItem[];
  readonly weekdays: readonly WeekdayItem[];
  /** A day matches if either day field does. */
  readonly isEitherDay: boolean;
}

interface Dialect {
  /** For each number of fields, whether the first is the seconds. One more than the rest is the year. */
  readonly hasSeconds: Readonly<Record<number, boolean>>;
  readonly layout: string;
  readonly sunday: 0 | 1;
  /** What it makes of a line that restricts both day fields. */
  readonly bothDays: "either" | "both" | "refuse";
}

const FIVE = "five fields (minute, hour, day of the month, month, day of the week)";
const UNIX: Dialect = {
  hasSeconds: { 5: false, 6: true },
  layout: `${FIVE}, or six with seconds first`,
  sunday: 0,
  bothDays: "either",
};

const DIALECTS: Record<CronDialect, Dialect> = {
  UNIX,
  NODE_CRON: { ...UNIX, bothDays: "both" },
  QUARTZ: {
    hasSeconds: { 6: true, 7: true },
    layout: "six fields with seconds first, or seven with the year last",
    sunday: 1,
    bothDays: "refuse",
  },
  EVENTBRIDGE: {
    hasSeconds: { 6: false },
    layout: "six fields with minutes first and the year last",
    sunday: 1,
    bothDays: "refuse",
  },
  TEMPORAL: {
    hasSeconds: { 5: false, 6: false, 7: true },
    layout: `${FIVE}, six with the year last, or seven with seconds too`,
    sunday: 0,
    bothDays: "both",
  },
};

export const NICKNAMES = new Map([
  ["@yearly", "0 0 1 1 *"],
  ["@annually", "0 0 1 1 *"],
  ["@monthly", "0 0 1 * *"],
  ["@weekly", "0 0 * * 0"],
  ["@daily", "0 0 * * *"],
  ["@midnight", "0 0 * * *"],
  ["@hourly", "0 * * * *"],
]);

/** The line, or what is wrong with it as the end of a sentence. It has no prefix for a zone. */
export function readLine(text: string, name: CronDialect): CronLine | string {
  const nickname = NICKNAMES.get(text.toLowerCase());
  if (nickname !== undefined) return readLine(nickname, "UNIX");
  const dialect = DIALECTS[name];
  const written = bare(text.toUpperCase(), name).split(/\s+/);
  const hasSeconds = dialect.hasSeconds[written.length];
  if (hasSeconds === undefined) return `is not a cron line. Write ${dialect.layout}.`;
  const [second = "", minute = "", hour = "", date = "", month = "", weekday = "", year = "*"] =
    hasSeconds ? written : ["0", ...written];

  const notes = { wraps: false };
  // Temporal has no `?`, so a line with one is not offered that dialect.
  const starred = (field: string): string =>
    name === "TEMPORAL" ? field : field.replace(/^\?/, "*");
  const weekdayRange = weekdayField(dialect.sunday);
  const yearRange = yearField(name === "TEMPORAL" ? 2000 : 1970);
  const lastWeekday = dialect.sunday === 1 || name === "TEMPORAL" ? 7 : 6;
  const seconds = readNumbers(SECONDS, second, notes);
  if (!seconds) return mistakeIn(SECONDS, second);
  const minutes = readNumbers(MINUTES, minute, notes);
  if (!minutes) return mistakeIn(MINUTES, minute);
  const hours = readNumbers(HOURS, hour, notes);
  if (!hours) return mistakeIn(HOURS, hour);
  const dates = readDates(starred(date), notes);
  if (!dates) return mistakeIn(DATES, date);
  const months = readNumbers(MONTHS, month, notes);
  if (!months) return mistakeIn(MONTHS, month);
  // Alone, L is the last day of a week that begins with 1 for Sunday.
  const weekdays = readWeekdays(
    weekdayRange,
    lastWeekday,
    dialect.sunday === 1 && weekday === "L" ? "7" : starred(weekday),
    notes,
  );
  if (!weekdays) return mistakeIn(weekdayRange, weekday);
  const yearNotes = { ...notes, wraps: false };
  const years = readNumbers(yearRange, year, yearNotes);
  if (!years || yearNotes.wraps) return mistakeIn(yearRange, year);
  if (dialect.bothDays === "refuse" && (date === "?") === (weekday === "?")) {
    return `must have ? in exactly one of its two day fields, as ${name} asks. Put it in the one that does not matter.`;
  }

  const isStar = (field: string): boolean => /^[*?]/.test(field);
  const isEitherDay = dialect.bothDays === "either" && !isStar(date) && !isStar(weekday);
  const dayMasks = range(0, 27).map((shape) => {
    const [length, firstWeekday] = [28 + Math.floor(shape / 7), shape % 7];
    const [byDate, byWeekday] = [
      dateMask(dates, length, firstWeekday),
      weekdayMask(weekdays, length, firstWeekday),
    ];
    return isEitherDay ? byDate | byWeekday : byDate & byWeekday;
  });
  const isFixed = hours.length < 24 && !isStar(minute) && !isStar(hour);
  const matches = {
    seconds,
    minutes,
    hours,
    months,
    years: year === "*" ? null : years,
    dayMasks,
    isFixed,
  };
  return {
    ...notes,
    matches,
    written,
    dateField: date,
    weekdayField: weekday,
    dates,
    weekdays,
    isEitherDay,
  };
}

/** Without what a dialect allows around the fields, and with Quartz's `/5` as `*\/5`. */
function bare(line: string, name: CronDialect): string {
  if (name === "EVENTBRIDGE") return /^CRON\((.*)\)$/.exec(line)?.[1]?.trim() ?? line;
  if (name === "TEMPORAL") return line.replace(/\s#.*/, "").trim();
  return name === "QUARTZ" ? line.replace(/(?<=^|\s)\//g, "*/") : line;
}

function mistakeIn({ name, takes }: Field, text: string): string {
  const step = text.includes("/") ? ", with each step from 1 to the field's size" : "";
  return `has ${quote(text)} as its ${name}. Write ${takes}${step}.`;
}

/** Bit 0 is the 1st. */
function dateMask(dates: readonly DateItem[], length: number, firstWeekday: number): number {
  let mask = 0;
  for (const { day, isWorkday } of dates) {
    let index = day > 0 ? day - 1 : length + day;
    if (index < 0 || index >= length) continue;
    const weekday = (firstWeekday + index) % 7;
    if (isWorkday && weekday === 6) index += index === 0 ? 2 : -1;
    if (isWorkday && weekday === 0) index += index === length - 1 ? -2 : 1;
    mask |= 1 << index;
  }
  return mask;
}

function weekdayMask(
  weekdays: readonly WeekdayItem[],
  length: number,
  firstWeekday: number,
): number {
  let mask = 0;
  for (const { weekday, nth } of weekdays) {
    for (
      let index = (weekday - firstWeekday + 7) % 7, count = 1;
      index < length;
      index += 7, count++
    ) {
      if (nth === null || nth === count || (nth === -1 && index + 7 >= length)) mask |= 1 << index;
    }
  }
  return mask;
}

/** The matching days of a month of that length and first weekday. Bit 0 is the 1st. */
export function daysInMonthLike(
  { dayMasks }: CronMatches,
  length: number,
  firstWeekday: number,
): number {
  return dayMasks[(length - 28) * 7 + firstWeekday] ?? 0;
}

/** Every month, at each of its lengths, begins on every weekday sooner or later. */
export function hasAnyDay(matches: CronMatches): boolean {
  const lengths = matches.months.flatMap((month) => [
    daysInMonth(2000, month),
    daysInMonth(2001, month),
  ]);
  return lengths.some((length) =>
    range(0, 6).some((day) => daysInMonthLike(matches, length, day) !== 0),
  );
}
