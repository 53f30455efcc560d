// Reads the text of an RFC 5545 rule strictly: a part that is misspelt, repeated or out of place
// is held, where most readers would pass over it.

import { type Held, invalid, outOfRange, quote } from "../../../base/held.js";
import { grouped } from "../../../base/limits.js";
import { DAY, ascending } from "../../calendar.js";
import { parseInstant } from "../../instant.js";
import { MOST_TRIGGERS } from "../bounds.js";

const FREQUENCIES = [
  "SECONDLY",
  "MINUTELY",
  "HOURLY",
  "DAILY",
  "WEEKLY",
  "MONTHLY",
  "YEARLY",
] as const;
export type Frequency = (typeof FREQUENCIES)[number];
/** In the order of `weekdayOf`. */
export const DAY_CODES = ["SU", "MO", "TU", "WE", "TH", "FR", "SA"];

const LONGEST_INTERVAL = 100_000;

/** The least and greatest value of each list. Where it may be negative, it may not be 0. */
const LISTS = {
  BYSECOND: [0, 59],
  BYMINUTE: [0, 59],
  BYHOUR: [0, 23],
  BYMONTHDAY: [-31, 31],
  BYYEARDAY: [-366, 366],
  BYWEEKNO: [-53, 53],
  BYMONTH: [1, 12],
  BYSETPOS: [-366, 366],
} as const;

/** `nth` is 0 for every such weekday. */
export interface ByDay {
  readonly weekday: number;
  readonly nth: number;
}

/** Lists are in ascending order, and left out where the rule has none. */
export interface Rule extends Partial<Record<keyof typeof LISTS, readonly number[]>> {
  FREQ: Frequency;
  INTERVAL: number;
  WKST: number;
  SKIP: "OMIT" | "BACKWARD" | "FORWARD";
  BYDAY?: readonly ByDay[];
  COUNT?: number;
  /** An instant, or else a wall time. */
  UNTIL?: { readonly time: number; readonly isLocal: boolean };
}

const refuse = (problem: string): Held => invalid("rrule", `rrule ${problem}`);

export function readRule(text: string): Rule | Held {
  const line = text.trim().toUpperCase();
  if (/DTSTART|EXDATE|RDATE/.test(line)) {
    return refuse(
      "takes the rule alone. Give DTSTART as start and timeZone, and dates to leave out as closed.dates.",
    );
  }
  const rule: Rule = { FREQ: "YEARLY", INTERVAL: 1, WKST: 1, SKIP: "OMIT" };
  const names = new Set<string>();
  for (const part of line.replace(/^RRULE:|;$/g, "").split(";")) {
    const [, name = "", value = ""] = /^([A-Z]+)=(.+)$/.exec(part.trim()) ?? [];
    if (names.has(name)) return refuse(`has ${name} twice. Keep one.`);
    names.add(name);
    const read = readPart(name, value);
    if (typeof read === "string") return refuse(`has ${quote(part)}. ${read}`);
    Object.assign(rule, read);
  }
  if (!names.has("FREQ"))
    return refuse("has no FREQ. Begin it with one, as in FREQ=MONTHLY;BYDAY=1MO.");
  for (const [name, limit] of [
    ["COUNT", MOST_TRIGGERS],
    ["INTERVAL", LONGEST_INTERVAL],
  ] as const) {
    if ((rule[name] ?? 0) > limit)
      return outOfRange(
        "rrule",
        `rrule has a ${name} over the limit of ${grouped(limit)}. Lower it.`,
      );
  }
  const clash = clashIn(rule);
  return clash === null ? rule : refuse(clash);
}

/** The part's value, or advice. */
function readPart(name: string, value: string): Partial<Rule> | string {
  switch (name) {
    case "FREQ": {
      const FREQ = FREQUENCIES.find((each) => each === value);
      return FREQ ? { FREQ } : `Write one of ${FREQUENCIES.join(", ")}.`;
    }
    case "INTERVAL":
    case "COUNT":
      return /^0*[1-9]\d*$/.test(value)
        ? { [name]: Number(value) }
        : "Write a whole number from 1.";
    case "UNTIL":
      return readUntil(value) ?? "Write it like 20271231T235959Z, or 20271231.";
    case "WKST":
      return DAY_CODES.includes(value)
        ? { WKST: DAY_CODES.indexOf(value) }
        : "Write a day such as MO.";
    case "RSCALE":
      return value === "GREGORIAN"
        ? {}
        : "Only the Gregorian calendar is known. Write RSCALE=GREGORIAN.";
    case "SKIP":
      return value === "OMIT" || value === "BACKWARD" || value === "FORWARD"
        ? { SKIP: value }
        : "Write OMIT, BACKWARD or FORWARD.";
    case "BYDAY":
      return readByDay(value) ?? "Write days such as MO,FR, 2TU or -1FR.";
    default:
      return readList(name, value);
  }
}

function readList(name: string, value: string): Partial<Rule> | string {
  if (!Object.hasOwn(LISTS, name))
    return "That is not a part of a rule. Write parts such as FREQ=WEEKLY;BYDAY=MO.";
  const [least, greatest] = LISTS[name as keyof typeof LISTS];
  const values = value
    .split(",")
    .map((item) => (/^[+-]?\d+$/.test(item.trim()) ? Number(item) : NaN));
  const fits = (each: number): boolean =>
    each >= least && each <= greatest && (each !== 0 || least === 0);
  if (values.every(fits)) return { [name]: ascending(values) };
  return `Write numbers from ${least} to ${greatest}${least < 0 ? ", but not 0" : ""}.`;
}

function readByDay(value: string): Partial<Rule> | null {
  const days = new Map<number, ByDay>();
  for (const item of value.split(",")) {
    const [, position, code = ""] =
      /^([+-]?(?:0?[1-9]|[1-4]\d|5[0-3]))?([A-Z]{2})$/.exec(item.trim()) ?? [];
    const day = { weekday: DAY_CODES.indexOf(code), nth: Number(position ?? 0) };
    if (day.weekday < 0) return null;
    days.set(day.nth * 7 + day.weekday, day);
  }
  return { BYDAY: ascending(days.keys()).flatMap((key) => days.get(key) ?? []) };
}

/** A plain date lasts to its end. */
function readUntil(value: string): Partial<Rule> | null {
  const match = /^(\d{4})(\d\d)(\d\d)(?:T(\d\d)(\d\d)(\d\d)(Z)?)?$/.exec(value);
  if (!match) return null;
  const [, year, month, day, hour, minute, second, utc] = match;
  const time = parseInstant(
    `${year}-${month}-${day}T${hour ?? "00"}:${minute ?? "00"}:${second ?? "00"}Z`,
  );
  // It includes the whole of its last second, as `start` may have a fraction.
  return time === null
    ? null
    : { UNTIL: { time: time + (hour === undefined ? DAY : 1000) - 1, isLocal: !utc } };
}

/** Parts that RFC 5545 does not allow together. */
function clashIn(rule: Rule): string | null {
  const { FREQ, BYDAY, BYWEEKNO, BYYEARDAY, BYMONTHDAY, BYSETPOS } = rule;
  const hasNthDay = BYDAY?.some(({ nth }) => nth !== 0) === true;
  if (rule.COUNT && rule.UNTIL) return "has both COUNT and UNTIL. Keep one.";
  if (BYWEEKNO && FREQ !== "YEARLY")
    return "has BYWEEKNO, which needs FREQ=YEARLY. Change one of them.";
  if (BYYEARDAY && ["DAILY", "WEEKLY", "MONTHLY"].includes(FREQ))
    return `has BYYEARDAY with FREQ=${FREQ}. Use FREQ=YEARLY.`;
  if (BYMONTHDAY && FREQ === "WEEKLY") return "has BYMONTHDAY with FREQ=WEEKLY. Use FREQ=MONTHLY.";
  if (hasNthDay && (BYWEEKNO || !["MONTHLY", "YEARLY"].includes(FREQ))) {
    return "has a numbered BYDAY, which needs FREQ=MONTHLY, or FREQ=YEARLY with no BYWEEKNO. Change one of them.";
  }
  if (BYSETPOS && Object.keys(rule).filter((name) => name.startsWith("BY")).length === 1) {
    return "has BYSETPOS with no other BY part to choose from. Add one, such as BYDAY.";
  }
  if (rule.SKIP !== "OMIT" && (BYYEARDAY || (BYMONTHDAY && (BYWEEKNO || hasNthDay)))) {
    return "has SKIP, which moves only a day of the month, beside BYYEARDAY, BYWEEKNO or a numbered BYDAY. Leave one out.";
  }
  return null;
}
