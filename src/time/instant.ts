import { DAY, HOUR, MINUTE, SECOND, daysInMonth, epochDayOf } from "./calendar.js";

export const FIRST_INSTANT = epochDayOf(1, 1, 1) * DAY;
export const LAST_INSTANT = epochDayOf(10_000, 1, 1) * DAY - 1;

const DATE = /^(\d{4})-(\d\d)-(\d\d)$/;
const TIME =
  /^[T ]([01]\d|2[0-3]):([0-5]\d):([0-5]\d)(?:\.(\d+))?(?:Z|([+-])([01]\d|2[0-3]):([0-5]\d))$/i;

/** True for a whole millisecond in the years 0001 to 9999, which is what RFC 3339 can write. */
export function isInstant(time: number): boolean {
  return Number.isInteger(time) && time >= FIRST_INSTANT && time <= LAST_INSTANT;
}

/** The epoch day of a plain date such as 2026-03-10. */
export function parseDate(text: string): number | null {
  const match = DATE.exec(text);
  if (!match) return null;
  const year = Number(match[1]);
  const month = Number(match[2]);
  const day = Number(match[3]);
  if (year < 1 || month < 1 || month > 12 || day < 1) return null;
  return day > 28 && day > daysInMonth(year, month) ? null : epochDayOf(year, month, day);
}

/** RFC 3339 with an offset. Digits past the millisecond are dropped; a leap second is refused. */
export function parseInstant(text: string): number | null {
  const day = parseDate(text.slice(0, 10));
  const match = TIME.exec(text.slice(10));
  if (day === null || !match) return null;
  const [, hour, minute, second, fraction = "", sign, offsetHour = 0, offsetMinute = 0] = match;
  const timeOfDay = Number(hour) * HOUR + Number(minute) * MINUTE + Number(second) * SECOND;
  const milliseconds = Number(fraction.slice(0, 3).padEnd(3, "0"));
  const offset = Number(offsetHour) * HOUR + Number(offsetMinute) * MINUTE;
  const instant = day * DAY + timeOfDay + milliseconds - (sign === "-" ? -offset : offset);
  return isInstant(instant) ? instant : null;
}

const recentDates = new Map<number, string>();
const MOST_RECENT_DATES = 8;

function digits(value: number, width: number): string {
  return String(Math.floor(value)).padStart(width, "0");
}

/** As `toISOString`, which is slow enough to show in every attempt. Neighbours share their date. */
export function formatInstant(instant: number): string {
  const day = Math.floor(instant / DAY);
  let date = recentDates.get(day);
  if (date === undefined) {
    if (recentDates.size === MOST_RECENT_DATES) recentDates.clear();
    recentDates.set(day, (date = new Date(instant).toISOString().slice(0, -13)));
  }
  const time = instant - day * DAY;
  const minutes = `${digits(time / HOUR, 2)}:${digits((time % HOUR) / MINUTE, 2)}`;
  return `${date}${minutes}:${digits((time % MINUTE) / SECOND, 2)}.${digits(time % SECOND, 3)}Z`;
}

/** For a sentence: whole seconds are written without their fraction. */
export function instantInWords(instant: number): string {
  return formatInstant(instant).replace(".000Z", "Z");
}
