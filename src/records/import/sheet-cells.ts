// A sheet's cells as the text that a CSV of it would have, with dates and numbers in one spelling.

import Big from "big.js";
import { DAY, HOUR, SECOND, epochDayOf } from "../../time/calendar.js";

/** A number is text already. A date's fields in UTC are those that the sheet shows. */
export type Cell = string | boolean | Date | null;

/** A spreadsheet shows no more, and stores 19.99 as 19.989999999999998. */
const SHOWN_DIGITS = 15;
const DAY_ZERO = epochDayOf(1899, 12, 30) * DAY;
const DAY_ZERO_OF_1904 = epochDayOf(1904, 1, 1) * DAY;
/** A "date" this near to day zero is a time of day or a duration. */
const LONGEST_DURATION = 61 * DAY;

/** A whole number keeps every digit, since it may be an id. */
export function numberText(stored: string): string {
  if (/^-?\d+$/.test(stored)) return stored;
  if (!/^-?\d*\.?\d+(?:e[-+]?\d{1,3})?$/i.test(stored)) return stored;
  const number = new Big(stored);
  return (number.e < SHOWN_DIGITS ? number.prec(SHOWN_DIGITS) : number).toFixed();
}

/** `settings` is the workbook's own XML, which says from when it counts days. */
export function* sheetRows(rows: Cell[][], settings: string): Generator<string[]> {
  const flag = /\bdate1904=["'](1|true)["']/.exec(settings)?.[1];
  const zero = flag ? DAY_ZERO_OF_1904 : DAY_ZERO;
  // The library knows this flag only as "1", and LibreOffice writes "true".
  const shift = flag === "true" ? DAY_ZERO_OF_1904 - DAY_ZERO : 0;
  const wallOf = (date: Date): number => withoutRoundingError(date.getTime() + shift);
  // Midnight is a plain date only in a column that has no other time.
  const timed = new Set<number>();
  for (const row of rows)
    for (const [column, cell] of row.entries())
      if (cell instanceof Date && wallOf(cell) % DAY !== 0) timed.add(column);

  for (const row of rows) {
    yield row.map((cell, column) => {
      if (typeof cell === "boolean") return cell ? "TRUE" : "FALSE";
      if (!(cell instanceof Date)) return cell ?? "";
      return dateText(wallOf(cell), zero, timed.has(column));
    });
  }
}

/** A time is stored as a fraction of a day, which can fall just short of its second. */
function withoutRoundingError(time: number): number {
  const second = Math.round(time / SECOND) * SECOND;
  return Math.abs(second - time) <= 1 ? second : time;
}

function dateText(wall: number, zero: number, hasTime: boolean): string {
  // As a spreadsheet shows a date that is out of its range.
  if (Number.isNaN(wall)) return "########";
  const [date = "", time = ""] = new Date(wall).toISOString().split("T");
  const clock = time.replace(/(\.000)?Z$/, "");
  if (wall < zero || wall >= zero + LONGEST_DURATION) return hasTime ? `${date} ${clock}` : date;
  return String(Math.floor((wall - zero) / HOUR)).padStart(2, "0") + clock.slice(2);
}
