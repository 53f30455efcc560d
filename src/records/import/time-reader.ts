// Reads a column of dates and times, and works out from its values in which order they are written.

import { type Held, ambiguous, invalid, outOfRange, quote } from "../../base/held.js";
import { DAY, SECOND, daysInMonth, epochDayOf } from "../../time/calendar.js";
import { isInstant } from "../../time/instant.js";
import { fromWallTime, offsetAt } from "../../time/zone.js";
import {
  BARE_NUMBER,
  type DateText,
  type TimeOfDay,
  isEpoch,
  parseDateText,
  parseTimeOfDay,
  separatorOf,
} from "./date-text.js";
import { type HeaderZone, zoneInHeader } from "./header-zone.js";
import {
  DATE_ORDERS,
  type DateOrder,
  FILE_FIELD,
  type ImportOptions,
  NUMERIC_TIME_UNITS,
} from "./options.js";
import { ZoneAbbreviations } from "./zone-abbreviations.js";

export interface RecordTime {
  time: number;
  dateOnly: boolean;
}

/** A value and its line, for messages. */
interface Cell {
  text: string;
  line: number;
}

/** What most programs write. It cannot be in doubt nor impossible, so the engine may read it. */
const USUAL_INSTANT =
  /^[12]\d{3}-(?:0[1-9]|1[0-2])-(?:0[1-9]|1\d|2[0-8])T(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d(?:\.\d{3})?(?:Z|[-+](?:0\d|1[01]):[0-5]\d)$/;
const ROUNDED_NUMBER = /^\d(?:[.,]\d+)?e\+?\d+$/i;
const DIGITS_DATE = /^((?:19|20)\d\d)(0[1-9]|1[0-2])(\d\d)(\d{6})?$/;
/** How a database writes a plain date. */
const AT_MIDNIGHT = /[T ](?:0?0:00(?::00(?:\.0+)?)?|12:00(?::00)? AM)$/;
const EXCEL_DAY_ZERO = epochDayOf(1899, 12, 30);
/** Excel counts a 29 February 1900 that never was, so earlier serials differ between programs. */
const FIRST_SURE_SERIAL = 61;
const ORDER_WORDS = { DMY: "the day", MDY: "the month", YMD: "the year" };

/** Reads the values of one column, and remembers what they have settled about it. */
export class TimeReader {
  /** The wall times that a clock change skipped or repeated. */
  readonly clockChanges = { count: 0, firstLine: 0 };
  /**
   * The orders that fit every date so far, with the date that last narrowed them down. They are kept
   * for each separator, because a date with slashes says nothing about one with dots.
   */
  private readonly possible = new Map<string, Cell & { orders: DateOrder[] }>();
  private readonly header: string;
  private readonly headerZone: HeaderZone | null;
  private abbreviations: ZoneAbbreviations | null = null;

  /** `headers` are those of the columns that the time comes from. */
  constructor(
    private readonly options: ImportOptions,
    ...headers: string[]
  ) {
    this.header = headers.find(zoneInHeader) ?? "";
    this.headerZone = zoneInHeader(this.header);
  }

  /** A Held for `options.dateOrder` is final only if no later value settles the order. */
  read(text: string, line: number): RecordTime | Held {
    if (USUAL_INSTANT.test(text)) return { time: Date.parse(text), dateOnly: false };
    const cell = { text, line };
    const read = BARE_NUMBER.test(text) ? this.readNumber(cell) : this.readText(text, cell);
    return this.checkYear(read, cell);
  }

  /** A date and a time of day from two columns. With no time of day, it is a plain date. */
  readApart(date: string, timeOfDay: string, line: number): RecordTime | Held {
    const plain = date.replace(AT_MIDNIGHT, "");
    const day = this.read(plain, line);
    if ("held" in day ? day.field === "options.timeZone" : !day.dateOnly) {
      return ambiguous(
        "options.timeOfDayField",
        `${at({ text: date, line })} has a time of day already. Leave out options.timeOfDayField, or name a column of plain dates with options.timeField.`,
      );
    }
    if ("held" in day || timeOfDay === "") return day;
    const cell = { text: timeOfDay, line };
    const clock = parseTimeOfDay(` ${timeOfDay}`);
    if (clock) return this.checkYear(this.readClock(day.time, clock, cell), cell);
    return invalid(
      "options.timeOfDayField",
      `${at(cell)} is not a time of day. Write it like 17:30, or name another column with options.timeOfDayField.`,
    );
  }

  private checkYear(read: RecordTime | Held, cell: Cell): RecordTime | Held {
    if ("held" in read || isInstant(read.time)) return read;
    return outOfRange(
      this.options.timeUnit ? "options.timeUnit" : FILE_FIELD,
      `${at(cell)} is outside the years 1 to 9999. Correct it, or check options.timeUnit.`,
    );
  }

  /** Whether the order of day and month is known for dates that are written like this one. */
  isOrderSettled(text: string): boolean {
    const known = this.possible.get(separatorOf(text));
    return this.options.dateOrder != null || known?.orders.length === 1;
  }

  /** Rules out the orders in which this value is no date. */
  settleOrder(text: string, line: number): void {
    const date = this.isOrderSettled(text) ? null : parseDateText(text);
    if (!date?.isOrderOpen) return;
    const before = this.possible.get(separatorOf(text))?.orders ?? DATE_ORDERS;
    const orders = ordersOf(date).filter((order) => before.includes(order));
    if (orders.length > 0 && orders.length < before.length)
      this.possible.set(separatorOf(text), { text, line, orders });
  }

  private readText(text: string, cell: Cell): RecordTime | Held {
    const date = parseDateText(text);
    if (!date) return unreadable(cell);
    const clock = date.rest === "" ? null : parseTimeOfDay(date.rest);
    if (date.rest !== "" && !clock) return unreadable(cell);
    const midnight = this.midnightOf(date, cell);
    if (typeof midnight !== "number") return midnight;
    return clock ? this.readClock(midnight, clock, cell) : { time: midnight, dateOnly: true };
  }

  private readClock(midnight: number, clock: TimeOfDay, cell: Cell): RecordTime | Held {
    const wall = midnight + clock.time;
    if (clock.offset !== null) {
      const time = wall - clock.offset;
      const doubt = clock.mayBeRange ? this.checkRange(time, clock.offset, cell) : null;
      return doubt ?? { time, dateOnly: false };
    }
    if (clock.abbreviation === null) return this.readWallTime(wall, cell);
    return this.readAbbreviated(wall, clock.abbreviation, cell);
  }

  /** Where the given zone has that very offset, a range would start at the same instant. */
  private checkRange(time: number, offset: number, cell: Cell): Held | null {
    const zone = this.options.timeZone;
    if (zone != null && isInstant(time) && offsetAt(zone, time) === offset) return null;
    return ambiguous(
      "options.timeZone",
      `${at(cell)} could be a range of times, or a time with an offset. For a range, keep only its start. For an offset, write it like 2026-03-10T09:00-05:00, or give options.timeZone a zone that has that offset.`,
    );
  }

  private midnightOf(date: DateText, cell: Cell): number | Held {
    const { firstYear } = this.options;
    if (!date.hasCentury && firstYear == null) {
      return ambiguous(
        "options.firstYear",
        `${at(cell)} has a two-digit year. Give options.firstYear, the first of the hundred years that such dates fall in: 1950 reads 49 as 2049 and 50 as 1950.`,
      );
    }
    const order = date.isOrderOpen ? this.orderFor(date, cell) : "MDY";
    if (typeof order !== "string") return order;
    const [written, month, day] = partsOf(date, order);
    const year =
      date.hasCentury || firstYear == null
        ? written
        : firstYear + ((written - (firstYear % 100) + 100) % 100);
    const exists = month >= 1 && month <= 12 && day >= 1 && day <= daysInMonth(year, month);
    return exists ? epochDayOf(year, month, day) * DAY : impossible(cell);
  }

  private orderFor(date: DateText, cell: Cell): DateOrder | Held {
    const fitting = ordersOf(date);
    if (fitting.length === 0) return impossible(cell);
    this.settleOrder(cell.text, cell.line);
    const given = this.options.dateOrder;
    const known = given ? null : this.possible.get(separatorOf(cell.text));
    const allowed = given ? [given] : (known?.orders ?? DATE_ORDERS);
    const orders = fitting.filter((order) => allowed.includes(order));
    const [first, ...others] = orders;
    if (!first) {
      const other = known
        ? `${quote(known.text)} on line ${known.line} has ${inWords(allowed)}. Write all the dates in one order`
        : `options.dateOrder says ${inWords(allowed)}. Correct the date or the option`;
      return invalid("options.dateOrder", `${at(cell)} has ${inWords(fitting)}, but ${other}.`);
    }
    // 04/04/2026 is the same day in either order.
    if (others.every((order) => partsOf(date, order).join() === partsOf(date, first).join()))
      return first;
    return ambiguous(
      "options.dateOrder",
      `${at(cell)} could have ${inWords(orders)}, and no other row ${this.possible.size > 1 ? "with that separator " : ""}settles it. Give options.dateOrder.`,
      orders,
    );
  }

  private readWallTime(wall: number, cell: Cell): RecordTime | Held {
    const zone = this.options.timeZone;
    if (zone == null) {
      return ambiguous(
        "options.timeZone",
        `${at(cell)} has no offset, so it could be in any zone. Give options.timeZone, such as UTC or Europe/Berlin.`,
      );
    }
    if (!isInstant(wall)) return { time: wall, dateOnly: false };
    const time = fromWallTime(zone, wall);
    if (this.headerZone?.allows(offsetAt(zone, time), time) === false) {
      return invalid(
        "options.timeZone",
        `${at(cell)} is in ${this.headerZone.written} by its header ${quote(this.header)}, but options.timeZone says ${zone}. Correct the option or the header.`,
      );
    }
    const later = offsetAt(zone, time + DAY);
    const isSkipped = time + offsetAt(zone, time) !== wall;
    const isRepeated = wall - later !== time && offsetAt(zone, wall - later) === later;
    if ((isSkipped || isRepeated) && this.clockChanges.count++ === 0) {
      this.clockChanges.firstLine = cell.line;
    }
    return { time, dateOnly: false };
  }

  private readAbbreviated(wall: number, abbreviation: string, cell: Cell): RecordTime | Held {
    const zone = this.options.timeZone;
    if (zone == null) {
      return ambiguous(
        "options.timeZone",
        `${at(cell)} names its zone as ${abbreviation}, and such letters mean different zones in different places. Give options.timeZone, such as America/Chicago.`,
      );
    }
    this.abbreviations ??= new ZoneAbbreviations(zone);
    const time = this.abbreviations.instantOf(wall, abbreviation);
    if (time !== null) return { time, dateOnly: false };
    return invalid(
      "options.timeZone",
      `${at(cell)} says ${abbreviation}, which is not a known name of ${zone} on that date. Correct options.timeZone, or write the time with an offset such as -05:00.`,
    );
  }

  private readNumber(cell: Cell): RecordTime | Held {
    const { text } = cell;
    const unit = this.options.timeUnit ?? (isEpoch(text) ? unitOfEpoch(text) : null);
    const [whole = "", fraction = ""] = text.split(/[.,]/);
    if (unit === "MILLISECONDS") return { time: Number(whole), dateOnly: false };
    if (unit === "SECONDS") {
      return { time: Number(whole + fraction.slice(0, 3).padEnd(3, "0")), dateOnly: false };
    }
    if (unit === "EXCEL_DAYS") return this.readSerial(Number(whole), fraction, cell);
    const [, year, month, day, clock] = DIGITS_DATE.exec(text) ?? [];
    if (year) return this.readText(`${year}-${month}-${day}${clock ? `T${clock}` : ""}`, cell);
    return ambiguous(
      "options.timeUnit",
      `${at(cell)} is a bare number. Give options.timeUnit to say what it counts; a spreadsheet's dates count days.`,
      NUMERIC_TIME_UNITS,
    );
  }

  private readSerial(days: number, fraction: string, cell: Cell): RecordTime | Held {
    if (days < FIRST_SURE_SERIAL) {
      return outOfRange(
        "options.timeUnit",
        `${at(cell)} is before March 1900, where spreadsheets count days differently. Write it as a date, or check options.timeUnit.`,
      );
    }
    const midnight = (EXCEL_DAY_ZERO + days) * DAY;
    const share = Number(`0.${fraction}`);
    if (share === 0) return { time: midnight, dateOnly: true };
    // Fewer than nine decimals of a day cannot tell milliseconds apart.
    const step = fraction.length < 9 ? SECOND : 1;
    return this.readWallTime(midnight + Math.round((share * DAY) / step) * step, cell);
  }
}

function unitOfEpoch(text: string): "SECONDS" | "MILLISECONDS" {
  return /^\d{13}/.test(text) ? "MILLISECONDS" : "SECONDS";
}

/** What the three numbers of a date mean in that order. The year is as it was written. */
function partsOf(date: DateText, order: DateOrder): [year: number, month: number, day: number] {
  const { month: first, day: second, year: third } = date;
  if (order === "YMD") return [first, second, third];
  return order === "DMY" ? [third, second, first] : [third, first, second];
}

/** The orders that give it a month up to 12 and a day up to 31. */
function ordersOf(date: DateText): DateOrder[] {
  return DATE_ORDERS.filter((order) => {
    const [, month, day] = partsOf(date, order);
    const fits = month >= 1 && month <= 12 && day >= 1 && day <= 31;
    return fits && (order !== "YMD" || date.mayStartWithYear);
  });
}

function inWords(orders: readonly DateOrder[]): string {
  return `${orders.map((order) => ORDER_WORDS[order]).join(" or ")} first`;
}

function at({ text, line }: Cell): string {
  return `Line ${line}: ${quote(text)}`;
}

function impossible(cell: Cell): Held {
  return invalid(FILE_FIELD, `${at(cell)} is not a date that exists. Correct it.`);
}

function unreadable(cell: Cell): Held {
  if (ROUNDED_NUMBER.test(cell.text)) {
    return invalid(
      FILE_FIELD,
      `${at(cell)} is a number that a spreadsheet may have rounded. Save the column with all its digits.`,
    );
  }
  return invalid(
    "options.timeField",
    `${at(cell)} is not a date or time. Write it like 2026-03-10 or 2026-03-10T09:30:00Z, or name another column with options.timeField.`,
  );
}
