import { createRequire } from "node:module";
import type * as Croner from "croner";
import { messageOf } from "../../base/errors.js";
import { type Held, invalid, quote } from "../../base/held.js";
import { checkText } from "../../base/limits.js";

/** What a cron line matches on a wall clock. Each list is in ascending order. */
export interface CronLine {
  readonly seconds: readonly number[];
  readonly minutes: readonly number[];
  readonly hours: readonly number[];
  readonly months: readonly number[];
  /** The matching days in each of the 28 kinds of month. Read it with `daysInMonthLike`. */
  readonly dayMasks: readonly number[];
  /** Neither minute nor hour starts with `*`, so a clock change neither drops nor repeats it. */
  readonly isFixed: boolean;
}

const LONGEST_LINE = 1000;
const NICKNAMES = new Map([
  ["@yearly", "0 0 1 1 *"],
  ["@annually", "0 0 1 1 *"],
  ["@monthly", "0 0 1 * *"],
  ["@weekly", "0 0 * * 0"],
  ["@daily", "0 0 * * *"],
  ["@midnight", "0 0 * * *"],
  ["@hourly", "0 * * * *"],
]);

/** Narrower than croner, whose `W`, `+` and `?` in a time mean different things in other crons. */
const FIELDS = [
  { name: "second", item: /^(\*|\d+(-\d+)?)(\/\d+)?$/, takes: "0-59" },
  { name: "minute", item: /^(\*|\d+(-\d+)?)(\/\d+)?$/, takes: "0-59" },
  { name: "hour", item: /^(\*|\d+(-\d+)?)(\/\d+)?$/, takes: "0-23" },
  { name: "day of the month", item: /^(L|(\*|\d+(-\d+)?)(\/\d+)?)$/, takes: "1-31 or L" },
  { name: "month", item: /^(\*|\w+(-\w+)?)(\/\d+)?$/, takes: "1-12 or JAN-DEC" },
  {
    name: "day of the week",
    item: /^((\d|[A-Z]{3})(L|#[1-5])|(\*|(\d\d?|[A-Z]{3})(-(\d\d?|[A-Z]{3}))?)(\/\d+)?)$/,
    takes: "0-7 or SUN-SAT, as in 1-5, 5L or 1#2",
  },
];
const DAY_OF_MONTH = 3;
const DAY_OF_WEEK = 5;

/** In croner's mask for a weekday, bits 0-4 are its first to fifth in a month. */
const LAST_IN_MONTH = 1 << 5;

const require = createRequire(import.meta.url);

/** The line's fields in capitals, with a nickname spelled out and `?` in a day field as `*`. */
export function cronFields(text: string): string[] {
  const line = NICKNAMES.get(text.trim().toLowerCase()) ?? text.trim().toUpperCase();
  const fields = line.split(/\s+/);
  return fields.map((field, index) => {
    if (index === fields.length - 3) return field.replace(/^\?/, "*");
    return index === fields.length - 1 ? withSundayInOrder(field.replace(/^\?/, "*")) : field;
  });
}

/** Sunday is 0 or 7 anywhere, but croner needs 0 where a range starts and 7 where it ends. */
function withSundayInOrder(daysOfWeek: string): string {
  return daysOfWeek
    .replace(/(?<=^|,)7(?=\/|-[1-6])/g, "0")
    .replace(/(?<=(?:^|,)[1-7]-)0(?!\d)/g, "7");
}

export function parseCron(field: string, text: string): CronLine | Held {
  const flaw = checkText(field, text, LONGEST_LINE);
  if (flaw) return flaw;
  const refuse = (problem: string, choices?: string[]): Held =>
    invalid(field, `${field} ${quote(text)} ${problem}`, choices);

  const written = cronFields(text);
  if (written[0]?.startsWith("@")) {
    return refuse("is not a known nickname. Use one such as @daily, or five fields.", [
      ...NICKNAMES.keys(),
    ]);
  }
  if (written.length !== 5 && written.length !== 6) {
    return refuse(
      "is not a cron line. Write five fields (minute, hour, day of the month, month, day of the week), or six with seconds first.",
    );
  }
  const fields = written.length === 5 ? ["0", ...written] : written;
  for (const [index, { name, item, takes }] of FIELDS.entries()) {
    const value = fields[index] ?? "";
    if (value.split(",").every((part) => item.test(part))) continue;
    return refuse(`has ${quote(value)} as its ${name}. Write ${takes}.`);
  }

  const pattern = readPattern(fields);
  if (typeof pattern === "string") return refuse(explain(fields, pattern));
  const line = lineOf(pattern, fields);
  if (canFire(line)) return line;
  return refuse("can never fire: none of its months has such a day. Change the day or the month.");
}

function readPattern(fields: string[]): Croner.CronPattern | string {
  const { CronPattern } = require("croner") as typeof Croner;
  try {
    return new CronPattern(fields.join(" "), undefined, { sloppyRanges: true });
  } catch (error) {
    return messageOf(error);
  }
}

/** Croner's messages count days and months from 0, so find the field at fault and say it anew. */
function explain(fields: string[], complaint: string): string {
  for (const [index, { name, takes }] of FIELDS.entries()) {
    const alone = fields.map((value, position) => (position === index ? value : "*"));
    if (typeof readPattern(alone) !== "string") continue;
    return `has ${quote(fields[index] ?? "")} as its ${name}. Write ${takes}, with each range from low to high and each step from 1 to the field's size.`;
  }
  return `cannot be read (${complaint}). Correct the line.`;
}

function lineOf(pattern: Croner.CronPattern, fields: string[]): CronLine {
  const isStar = (index: number): boolean => fields[index]?.startsWith("*") === true;
  const eitherDayField = !isStar(DAY_OF_MONTH) && !isStar(DAY_OF_WEEK);
  const dayMasks: number[] = [];
  for (let length = 28; length <= 31; length++) {
    for (let firstWeekday = 0; firstWeekday < 7; firstWeekday++) {
      dayMasks.push(dayMask(pattern, eitherDayField, length, firstWeekday));
    }
  }
  return {
    seconds: valuesOf(pattern.second, 0),
    minutes: valuesOf(pattern.minute, 0),
    hours: valuesOf(pattern.hour, 0),
    months: valuesOf(pattern.month, 1),
    dayMasks,
    isFixed: !isStar(1) && !isStar(2),
  };
}

function valuesOf(flags: number[], first: number): number[] {
  return flags.flatMap((flag, index) => (flag ? [first + index] : []));
}

function dayMask(
  pattern: Croner.CronPattern,
  eitherDayField: boolean,
  length: number,
  firstWeekday: number,
): number {
  let mask = 0;
  for (let index = 0; index < length; index++) {
    const byDate = Boolean(pattern.day[index]) || (pattern.lastDayOfMonth && index === length - 1);
    const occurrence = (1 << Math.floor(index / 7)) | (index + 7 >= length ? LAST_IN_MONTH : 0);
    const byWeekday = ((pattern.dayOfWeek[(firstWeekday + index) % 7] ?? 0) & occurrence) !== 0;
    if (eitherDayField ? byDate || byWeekday : byDate && byWeekday) mask |= 1 << index;
  }
  return mask;
}

/** The matching days of a month of that length and first weekday. Bit 0 is the 1st. */
export function daysInMonthLike(line: CronLine, length: number, firstWeekday: number): number {
  return line.dayMasks[(length - 28) * 7 + firstWeekday] ?? 0;
}

/** Every month, at each of its lengths, begins on every weekday sooner or later. */
function canFire(line: CronLine): boolean {
  const lengthsOf = (month: number): number[] =>
    month === 2 ? [28, 29] : [[4, 6, 9, 11].includes(month) ? 30 : 31];
  return line.months
    .flatMap(lengthsOf)
    .some((length) =>
      [0, 1, 2, 3, 4, 5, 6].some((day) => daysInMonthLike(line, length, day) !== 0),
    );
}
