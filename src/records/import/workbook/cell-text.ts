// A stored cell as the text that a CSV of its sheet would have, with dates and numbers in one spelling.
// Content keys are made from this text, so it must stay the same from release to release.

import Big from "big.js";
import { DAY, HOUR, SECOND, epochDayOf } from "../../../time/calendar.js";
import type { StoredCell } from "./workbook.js";

/** A spreadsheet shows no more, and stores 19.99 as 19.989999999999998. */
const SHOWN_DIGITS = 15;
const NUMBER = /^-?(?:\d{1,400}(?:\.\d{0,400})?|\.\d{1,400})(?:e[-+]?\d{1,3})?$/i;
/** A "date" this near to day zero is a time of day. */
const LONGEST_TIME = 61 * DAY;
const LAST_DATE = epochDayOf(9999, 12, 31) * DAY + DAY;

export function isNumberCell({ type, value, format }: StoredCell): boolean {
  return type === "n" && format.kind === "number" && NUMBER.test(value);
}

export class CellTexts {
  /** The day from which the workbook counts, in days since 1970. */
  private readonly dayZero: number;
  /** Midnight is a plain date only in a column that has no other time. */
  private readonly timedColumns = new Set<number>();

  constructor(countsFrom1904: boolean) {
    this.dayZero = countsFrom1904 ? epochDayOf(1904, 1, 1) : epochDayOf(1899, 12, 30);
  }

  /** Every cell must be noted before the first is read. */
  note(cell: StoredCell): void {
    if ((this.wallTimeOf(cell) ?? 0) % DAY !== 0) this.timedColumns.add(cell.column);
  }

  read(cell: StoredCell): string {
    const { type, value } = cell;
    if (type === "e") return "";
    if (type === "b") return value === "1" || value === "true" ? "TRUE" : "FALSE";
    if (isNumberCell(cell)) return numberText(value);
    const wall = this.wallTimeOf(cell);
    if (wall === null) return value;
    // As a spreadsheet shows a date that is out of its range.
    if (Math.abs(wall) >= LAST_DATE) return "########";
    const elapsed = wall - this.dayZero * DAY;
    if (cell.format.kind === "duration" || (elapsed >= 0 && elapsed < LONGEST_TIME)) {
      const hours = String(Math.floor(Math.abs(elapsed) / HOUR)).padStart(2, "0");
      return (elapsed < 0 ? "-" : "") + hours + dateAndClock(Math.abs(elapsed))[1].slice(2);
    }
    const [date, clock] = dateAndClock(wall);
    return this.timedColumns.has(cell.column) ? `${date} ${clock}` : date;
  }

  /** What a date cell shows, as milliseconds since 1970 in no zone. Null for any other cell. */
  private wallTimeOf({ type, value, format }: StoredCell): number | null {
    if (type === "d") {
      // A time with no date fails here, and then stays the text that it is.
      const wall = Date.parse(/T[\d:.]+$/.test(value) ? `${value}Z` : value);
      return /^\d{4}-/.test(value) && !Number.isNaN(wall) ? wall : null;
    }
    if (type !== "n" || format.kind === "number" || !NUMBER.test(value)) return null;
    const wall = Math.floor((Number(value) + this.dayZero) * DAY);
    // A time is stored as a fraction of a day, which can fall just short of its second.
    const second = Math.round(wall / SECOND) * SECOND;
    return Math.abs(second - wall) <= 1 ? second : wall;
  }
}

function dateAndClock(wall: number): [date: string, clock: string] {
  const [date = "", time = ""] = new Date(wall).toISOString().split("T");
  return [date, time.replace(/(\.000)?Z$/, "")];
}

/** A whole number keeps every digit, since it may be an id. */
function numberText(stored: string): string {
  if (/^-?\d+$/.test(stored)) return stored;
  const number = new Big(stored);
  return (number.e < SHOWN_DIGITS ? number.prec(SHOWN_DIGITS) : number).toFixed();
}
