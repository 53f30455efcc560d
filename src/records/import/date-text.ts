// What a date looks like. What it means, given the rest of its column, is for time-reader.ts.

import { usualForm } from "../../base/fold-text.js";
import { HOUR, MINUTE, SECOND } from "../../time/calendar.js";
import { monthNamed } from "./month-names.js";

export interface DateText {
  year: number;
  hasCentury: boolean;
  /** With `isOrderOpen`, `month` is just the number that was written first and `day` the second. */
  month: number;
  day: number;
  isOrderOpen: boolean;
  /** It is three numbers of two digits, as in 26/05/03, of which the first may be the year. */
  mayStartWithYear: boolean;
  /** What follows the date: nothing, or a time of day. */
  rest: string;
}

export interface TimeOfDay {
  /** Milliseconds since midnight. */
  time: number;
  offset: number | null;
  /** Such as EST, where that stands in place of an offset. */
  abbreviation: string | null;
  /** The offset could as well be the end of a range, as in 09:00-10:00. */
  mayBeRange?: boolean;
}

const MAX_LENGTH = 100;
const WEEKDAY = /^(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?\.?,?\s+/i;
const YEAR_FIRST = /^(\d{4})([-/.])(\d\d?)\2(\d\d?)(?!\d)/;
const YEAR_LAST = /^(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?!\d)/;
/** With a dot after the last number too: 2026. 03. 19. in Hungary, and 19.03.2026. in Croatia. */
const DOTTED = /^(\d{4}\. ?\d\d?\. ?\d\d?|\d\d?\. ?\d\d?\. ?\d{4})\.(?= |$)/;
const COMPACT = /^((?:19|20)\d\d)()(\d\d)(\d\d)(?=T\d| \d)/;
const EAST_ASIAN = /^(\d{4})([年년]) ?(\d\d?)[月월] ?(\d\d?)[日일]/;
const NAMED = [
  /^(?<day>\d\d?)(?:st|nd|rd|th|er)?[-/.\s]*(?:de |of )?(?<month>\p{L}{3,10})[-/.,\s]*(?:de )?(?<year>\d{4}|\d\d(?!:))(?!\d)/iu,
  /^(?<month>\p{L}{3,10})[-/.\s]+(?<day>\d\d?)(?:st|nd|rd|th)?[-/,\s]+(?<year>\d{4}|\d\d(?!:))(?!\d)/iu,
  /^(?<year>\d{4})[-/\s](?<month>\p{L}{3,10})[-/\s](?<day>\d\d?)(?!\d)/u,
];
/** As `date` prints it: Mar  4 10:15:00 UTC 2026. */
const YEAR_AFTER_TIME = /^([a-z]{3}\s+\d\d?) (\d\d:\d\d:\d\d(?: \S+)?) (\d{4})$/i;

const CLOCK =
  /^(?:[T:_]|,?\s+(?:at\s+|-\s+)?)(\d\d?)(?::(\d\d)(?::(\d\d)(?:[.,](\d+))?)?)?(?:\s*([ap])\.?m\b\.?)?\s*(.*)$/i;
const COMPACT_CLOCK = /^[T ](\d\d)(\d\d)(\d\d)?(?:[.,](\d+))?()\s*(\D.*|)$/i;
const OFFSET =
  /^(?:UTC|GMT)?\s*([-+−])(\d\d?)(?::?([0-5]\d))?(?:\s*\([^)]*\)|\[[\w/+-]+\]| [A-Z]{3,5})?$/i;
/** A start with no T and no seconds, joined to an end that is written the same way. */
const RANGE =
  /^[^T](?:[^\d]*\d\d?(?::\d\d)?(?:\s*[ap]\.?m\.?)?[-−]\d\d?(?::\d\d)?|\d{4}[-−]\d{4})(?![\d:])/i;
const WESTMOST_OFFSET = -12 * HOUR;
const UNIVERSAL = /^(?:Z|UTC?|GMT|Z\[UTC\])$/i;
const ABBREVIATION = /^[A-Z]{2,5}$/;
export const DIGITS_DATE = /^(?:19|20)\d\d(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\d|3[01])/;
export const BARE_NUMBER = /^-?\d+(?:[.,]\d+)?$/;
const EPOCH = /^(?:\d{10}|\d{13})(?:\.\d+)?$/;

export function parseDateText(cell: string): DateText | null {
  if (cell.length > MAX_LENGTH) return null;
  const written = usualForm(cell).trim();
  const dotted = DOTTED.exec(written);
  if (dotted)
    return parseDateText(dotted[1]!.replaceAll(" ", "") + written.slice(dotted[0].length));
  const iso = YEAR_FIRST.exec(written);
  if (iso) return dateText(written, iso, iso[1]!, Number(iso[3]), Number(iso[4]), false);
  const text = written.replace(WEEKDAY, "").replace(YEAR_AFTER_TIME, "$1 $3 $2");
  const open = YEAR_LAST.exec(text);
  if (open) return dateText(text, open, open[4]!, Number(open[1]), Number(open[3]), true);
  const fixed = YEAR_FIRST.exec(text) ?? COMPACT.exec(text) ?? EAST_ASIAN.exec(text);
  if (fixed) return dateText(text, fixed, fixed[1]!, Number(fixed[3]), Number(fixed[4]), false);
  for (const pattern of NAMED) {
    const match = pattern.exec(text);
    const month = match && monthNamed(match.groups!.month!);
    if (month) return dateText(text, match, match.groups!.year!, month, +match.groups!.day!, false);
  }
  return null;
}

function dateText(
  text: string,
  match: RegExpExecArray,
  year: string,
  month: number,
  day: number,
  isOrderOpen: boolean,
): DateText {
  const rest = text.slice(match[0].length);
  const hasCentury = year.length === 4;
  const mayStartWithYear = isOrderOpen && !hasCentury && match[1]!.length === 2;
  return { year: Number(year), hasCentury, month, day, isOrderOpen, mayStartWithYear, rest };
}

/** Digits past the millisecond are dropped. 24:00 is the end of the day. */
export function parseTimeOfDay(rest: string): TimeOfDay | null {
  if (rest.length > MAX_LENGTH) return null;
  const match = (rest.charAt(3) === ":" ? null : COMPACT_CLOCK.exec(rest)) ?? CLOCK.exec(rest);
  if (!match) return null;
  const [, hours, minutes, seconds = "0", fraction, half, zone = ""] = match;
  let hour = Number(hours);
  if (half ? hour < 1 || hour > 12 : minutes === undefined) return null;
  if (half) hour = (hour % 12) + (half.toLowerCase() === "p" ? 12 : 0);
  const minute = Number(minutes ?? 0);
  const millisecond = fraction ? Number(fraction.slice(0, 3).padEnd(3, "0")) : 0;
  const time = hour * HOUR + minute * MINUTE + Number(seconds) * SECOND + millisecond;
  if (minute > 59 || Number(seconds) > 59 || time > 24 * HOUR) return null;

  if (zone === "") return { time, offset: null, abbreviation: null };
  if (zone === "Z" || UNIVERSAL.test(zone)) return { time, offset: 0, abbreviation: null };
  const signed = OFFSET.exec(zone);
  if (!signed) return ABBREVIATION.test(zone) ? { time, offset: null, abbreviation: zone } : null;
  const size = Number(signed[2]) * HOUR + Number(signed[3] ?? 0) * MINUTE;
  if (size >= 24 * HOUR) return null;
  const offset = signed[1] === "+" ? size : -size;
  const mayBeRange = offset < WESTMOST_OFFSET || RANGE.test(rest);
  return { time, offset, abbreviation: null, mayBeRange };
}

/** The mark between the day and the month. Each has its own custom: 3/14/2026, but 14.3.2026. */
export function separatorOf(text: string): string {
  return /\d([-/.])/.exec(usualForm(text))?.[1] ?? "";
}

/** Shaped like a date, though it may be an impossible one. */
export function isDateText(text: string): boolean {
  const date = parseDateText(text);
  return date !== null && (date.rest === "" || /^(?:[T:_]|,?\s+(?:at |- )?)\d/i.test(date.rest));
}

/** A time with no date, such as 17:30 or 5:30 PM. */
export function isTimeOfDay(text: string): boolean {
  return /^\d\d?:\d\d/.test(text) && parseTimeOfDay(` ${text}`) !== null;
}

/** Ten digits of seconds or thirteen of milliseconds: the years 2001 to 2286. */
export function isEpoch(text: string): boolean {
  return EPOCH.test(text) && !text.startsWith("0");
}

/** An epoch, or a date in digits such as 20260314, with or without six digits of time. */
export function isTimeNumber(text: string): boolean {
  return isEpoch(text) || (/^\d{8}(\d{6})?$/.test(text) && DIGITS_DATE.test(text));
}

/** Written like the ISO date or time `whole`, but only up to the middle of one of its numbers. */
export function stopsInsideNumber(text: string, whole: string): boolean {
  const shapeOf = (written: string): string => written.replace(/\d/g, "0").replaceAll("+", "-");
  return shapeOf(whole).startsWith("0000-00-00") && shapeOf(whole).startsWith(`${shapeOf(text)}0`);
}
