// Phrases that the words of several kinds share.

import { loadCronstrue } from "../../base/libraries.cjs";
import { DAY, HOUR, MONTH_NAMES, WEEKDAY_NAMES, modulo } from "../calendar.js";
import { formatInstant, instantInWords } from "../instant.js";
import { toWallTime } from "../zone.js";
import type { ClockFields } from "./day-times.js";

/** Such as `a and b`, or `a, b, and c`. */
export function listInWords(items: readonly (string | number)[], joiner = "and"): string {
  if (items.length <= 2) return items.join(` ${joiner} `);
  return `${items.slice(0, -1).join(", ")}, ${joiner} ${items.at(-1)}`;
}

/** Ascending numbers, with three or more in a row as `1 through 5`. */
export function runsInWords(
  values: readonly number[],
  nameOf: (value: number) => string = String,
): string[] {
  const runs: number[][] = [];
  for (const value of values) {
    const run = runs.at(-1);
    if (run?.at(-1) === value - 1) run.push(value);
    else runs.push([value]);
  }
  return runs.flatMap((run) => {
    const names = run.map((value) => nameOf(value));
    return names.length < 3 ? names : `${names[0]} through ${names.at(-1)}`;
  });
}

export const monthName = (month: number): string => MONTH_NAMES[month - 1] ?? "";
export const weekdayName = (weekday: number): string => WEEKDAY_NAMES[weekday % 7] ?? "";

/** Counts from the end when it is negative: `second`, `last`, `second to last`. */
export function ordinal(position: number): string {
  if (position < 0) return position === -1 ? "last" : `${ordinal(-position)} to last`;
  const isTeen = Math.floor(position / 10) % 10 === 1;
  const suffix = (isTeen ? undefined : ["th", "st", "nd", "rd"][position % 10]) ?? "th";
  return ["first", "second", "third", "fourth", "fifth"][position - 1] ?? `${position}${suffix}`;
}

/** Such as `09:30`, with seconds and their fraction only where there are any. */
export function timeOfDayInWords(wall: number): string {
  return formatInstant(modulo(wall, DAY))
    .slice(11)
    .replace(/(:00)?\.000Z|Z/, "");
}

/** Such as `At 09:00` or `Every 15 minutes, between 09:00 and 17:59`. */
export function clockInWords({ hours, minutes, seconds }: ClockFields): string {
  const cronstrue = loadCronstrue();
  const describe = (...fields: string[]): string =>
    cronstrue.toString(`${fields.join(" ")} * * *`, { use24HourTimeFormat: true });
  const [second, minute, hour] = [fieldOf(seconds, 60), fieldOf(minutes, 60), fieldOf(hours, 24)];
  const hourStarts = listInWords(hours.map((each) => timeOfDayInWords(each * HOUR)));
  // cronstrue says nothing of a minute that is 0, which is false beside any other seconds.
  if (minute === "0" && second !== "0" && seconds.length * hours.length > 1) {
    const during = hour === "*" ? "the first minute of each hour" : `the minute of ${hourStarts}`;
    return `${describe(second, "*", "*")}, during ${during}`;
  }
  // It also gives listed hours as "at 09:00", whatever the minutes are.
  const hasOneTimeAnHour = second === "0" && minutes.length === 1;
  if (
    hasOneTimeAnHour ||
    !(/[,/]/.test(hour) || (hours.length === 1 && `${second}${minute}`.includes(",")))
  ) {
    return describe(second, minute, hour);
  }
  return `${describe(second, minute, "*")}, in the hour${hours.length > 1 ? "s" : ""} from ${hourStarts}`;
}

/** Values as a cron field that is described truly: a step only where it keeps its pace all round. */
function fieldOf(values: readonly number[], size: number): string {
  const [first = 0, second = 0] = values;
  const step = second - first;
  if (values.length === size) return "*";
  if (values.length < 2 || values.some((value, index) => value !== first + index * step))
    return values.join();
  if (first === 0 && values.length * step === size) return `*/${step}`;
  return step === 1 && values.length > 2 ? `${first}-${values.at(-1)}` : values.join();
}

/** As the cadence's own clocks show it, such as `2027-01-31 18:00 (Asia/Tokyo)`, or else in UTC. */
export function momentInWords(instant: number, timeZone: string | null): string {
  if (timeZone === null || timeZone === "UTC") return instantInWords(instant);
  const wall = toWallTime(timeZone, instant);
  return `${formatInstant(wall).slice(0, 10)} ${timeOfDayInWords(wall)} (${timeZone})`;
}
