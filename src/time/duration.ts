import { type Held, invalid, outOfRange, quote } from "../base/held.js";
import { DAY, HOUR, MINUTE, SECOND } from "./calendar.js";

/** A hundred years, which keeps every sum of an instant and a duration exact. */
const LONGEST_DAYS = 36_525;
const LONGEST_TEXT = 100;

const UNITS = [
  { length: 7 * DAY, name: /^(w|wks?|weeks?)$/i },
  { length: DAY, name: /^(d|days?)$/i },
  { length: HOUR, name: /^(h|hrs?|hours?)$/i },
  { length: MINUTE, name: /^(m|mins?|minutes?)$/i },
  { length: SECOND, name: /^(s|secs?|seconds?)$/i },
  { length: 1, name: /^(ms|msecs?|milliseconds?)$/i },
];

const WRITTEN_UNITS = [
  { length: DAY, symbol: "d", word: "day" },
  { length: HOUR, symbol: "h", word: "hour" },
  { length: MINUTE, symbol: "m", word: "minute" },
  { length: SECOND, symbol: "s", word: "second" },
  { length: 1, symbol: "ms", word: "millisecond" },
];

const TERM = /(\d+(?:\.\d+)?) *([a-z]+)(?:,? +(?:and +)?(?=\d))?/giy;
const ISO = /^P(?!$)([\d.]+W)?([\d.]+D)?(?:T(?!$)([\d.]+H)?([\d.]+M)?([\d.]+S)?)?$/i;
/** A capital M is a month in date math and in ISO 8601, so it is never read as minutes. */
const CALENDAR_UNIT = /\d *M(?![a-zA-Z])/;
const CALENDAR_WORD = /\d *(mo|mos|months?|q|quarters?|y|yrs?|years?)(?![a-z])|^P[^T]*\dM/i;

/** Milliseconds in `90s`, `1h30m`, `10 minutes` or `PT10M`. A day is 24 hours. Zero is allowed. */
export function parseDuration(field: string, text: string): number | Held {
  if (text.length > LONGEST_TEXT) return unreadable(field, text);
  if (countsMonths(text)) return noFixedLength(field, text);
  const total = sumOfTerms(termsOf(text));
  if (total === null) return unreadable(field, text);
  if (total > LONGEST_DAYS * DAY) {
    return outOfRange(field, `${field} is over the limit of 100 years. Shorten it.`);
  }
  const whole = Math.round(total);
  if (Math.abs(total - whole) <= total * 4 * Number.EPSILON) return whole;
  return invalid(field, `${field} ${quote(text)} splits a millisecond. Round it to a whole one.`);
}

function termsOf(text: string): string {
  return ISO.exec(text.trim())?.slice(1).join("").toLowerCase() ?? text.trim();
}

export function countsMonths(text: string): boolean {
  if (text.length > LONGEST_TEXT) return false;
  return [CALENDAR_UNIT, CALENDAR_WORD].some((pattern) => pattern.test(termsOf(text)));
}

/** Units run from long to short, each once: `1m1m` is more likely a slip than two minutes. */
function sumOfTerms(text: string): number | null {
  let total = 0;
  let read = 0;
  let previousLength = Infinity;
  for (const [term, amount, name = ""] of text.matchAll(TERM)) {
    const unit = UNITS.find((candidate) => candidate.name.test(name));
    if (!unit || unit.length >= previousLength) return null;
    previousLength = unit.length;
    total += Number(amount) * unit.length;
    read += term.length;
  }
  return read > 0 && read === text.length ? total : null;
}

function unreadable(field: string, text: string): Held {
  return invalid(
    field,
    `${field} ${quote(text)} is not a duration. Write it like 90s, 10m, 1h30m, 7d, 10 minutes or PT10M.`,
  );
}

function noFixedLength(field: string, text: string): Held {
  return invalid(
    field,
    `${field} ${quote(text)} counts months or years, which have no fixed length. Write days, as in 30d, or minutes with a small m.`,
  );
}

function partsOf(duration: number): { amount: number; symbol: string; word: string }[] {
  let left = duration;
  return WRITTEN_UNITS.flatMap(({ length, symbol, word }) => {
    const amount = Math.floor(left / length);
    left -= amount * length;
    return amount > 0 ? [{ amount, symbol, word }] : [];
  });
}

/** The short spelling, such as `1h30m`. */
export function formatDuration(duration: number): string {
  const terms = partsOf(duration).map(({ amount, symbol }) => `${amount}${symbol}`);
  return terms.join("") || "0s";
}

/** Such as `1 hour 30 minutes`. */
export function durationInWords(duration: number): string {
  const terms = partsOf(duration).map(({ amount, word }) => counted(amount, word));
  return terms.join(" ") || "0 seconds";
}

export function counted(amount: number, word: string): string {
  return `${amount} ${word}${amount === 1 ? "" : "s"}`;
}
