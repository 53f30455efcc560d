import { isDeepStrictEqual } from "node:util";
import { invalid, isHeld, outOfRange } from "../../base/held.js";
import { grouped } from "../../base/limits.js";
import { DAY, DAYS_IN_400_YEARS, addMonths, dateOf, modulo, weekdayOf } from "../calendar.js";
import { counted } from "../duration.js";
import { toWallTime } from "../zone.js";
import { type DayPlan, FIRST_DAY } from "./day-plan.js";
import { NO_TIMES, listedTimes } from "./day-times.js";
import type { CadenceDefinition, CadenceKind, Repeat } from "./kind.js";
import { monthName, timeOfDayInWords, weekdayName } from "./words.js";

const LONGEST_STEP = 1000;

/** One of the two is 0. */
interface Step {
  readonly days: number;
  readonly months: number;
}

const UNITS: Record<Repeat["unit"], Step> = {
  DAY: { days: 1, months: 0 },
  WEEK: { days: 7, months: 0 },
  MONTH: { days: 0, months: 1 },
  QUARTER: { days: 0, months: 3 },
  YEAR: { days: 0, months: 12 },
};

/** Steps on the calendar from the local date of `start`, at its local time. */
export const repeatKind: CadenceKind<Step> = {
  field: "repeat",
  needsTimeZone: true,
  needsStart: true,

  parse({ repeat }) {
    const { every = 0, unit = "DAY", ...unknown } = repeat ?? {};
    if (!Object.hasOwn(UNITS, unit) || Object.keys(unknown).length > 0) {
      return invalid("repeat", "repeat takes a number as every, and a unit.", Object.keys(UNITS));
    }
    if (!Number.isInteger(every) || every < 1 || every > LONGEST_STEP) {
      return outOfRange(
        "repeat.every",
        `repeat.every is out of range. Give a whole number from 1 to the limit of ${grouped(LONGEST_STEP)}.`,
      );
    }
    return { days: UNITS[unit].days * every, months: UNITS[unit].months * every };
  },

  wallTimes: (step, definition) => ({ all: planOf(step, wallStartOf(definition)) }),

  inWords(step, definition) {
    const wall = wallStartOf(definition);
    const { every = 1, unit = "DAY" } = definition.repeat ?? {};
    const length = counted(every, unit.toLowerCase()).replace(/^1 /, "");
    const day = dayInWords(step, Math.floor(wall / DAY));
    return `Every ${length}${day} at ${timeOfDayInWords(wall)}`;
  },
};

export function wallStartOf({ timeZone, start }: CadenceDefinition): number {
  return toWallTime(timeZone ?? "UTC", start ?? 0);
}

/** Counted from the origin, so that a short month does not shorten those after it. */
function nthDay({ days, months }: Step, origin: number, n: number): number {
  return days > 0 ? origin + n * days : addMonths(origin, n * months);
}

const MEAN_MONTH_DAYS = DAYS_IN_400_YEARS / (400 * 12);

/**
 * For two repeats with the same step, whose starts are less than half a step apart: turns the nth
 * date of the first into the nth of the second. Null for any other two cadences.
 */
export function pairRepeats(
  before: CadenceDefinition,
  after: CadenceDefinition,
): ((day: number) => number) | null {
  if (!before.repeat || !after.repeat) return null;
  const step = repeatKind.parse(before);
  if (isHeld(step) || !isDeepStrictEqual(step, repeatKind.parse(after))) return null;
  const length = (step.days + step.months * MEAN_MONTH_DAYS) * DAY;
  if (Math.abs((after.start ?? 0) - (before.start ?? 0)) >= length / 2) return null;
  const plan = planOf(step, wallStartOf(before));
  const origin = Math.floor(wallStartOf(after) / DAY);
  return (day) => nthDay(step, origin, plan.count(FIRST_DAY, day));
}

function planOf(step: Step, wallStart: number): DayPlan {
  const { days, months } = step;
  const origin = Math.floor(wallStart / DAY);
  const timeOfDay = modulo(wallStart, DAY);
  const times = listedTimes([timeOfDay], String(timeOfDay));
  const dayOf = (n: number): number => nthDay(step, origin, n);
  const countBefore = (day: number): number => {
    if (day <= origin) return 0;
    const n = Math.floor(days > 0 ? (day - origin) / days : monthsBetween(origin, day) / months);
    return dayOf(n) < day ? n + 1 : n;
  };
  return {
    firstDay(from, to) {
      const day = dayOf(countBefore(from));
      return day < to ? day : null;
    },
    lastDay(from, to) {
      const day = dayOf(countBefore(to) - 1);
      return day >= Math.max(from, origin) ? day : null;
    },
    timesOn: (day) => (dayOf(countBefore(day)) === day ? times : NO_TIMES),
    count: (from, to) => countBefore(to) - countBefore(from),
  };
}

function monthsBetween(fromDay: number, toDay: number): number {
  const [from, to] = [dateOf(fromDay), dateOf(toDay)];
  return (to.year - from.year) * 12 + to.month - from.month;
}

function dayInWords({ days, months }: Step, origin: number): string {
  if (days > 0) return days % 7 === 0 ? ` on ${weekdayName(weekdayOf(origin))}` : "";
  const { month, day } = dateOf(origin);
  if (months % 12 !== 0)
    return ` on day ${day}${day > 28 ? ", or the last day of a shorter month," : ""}`;
  return ` on ${day} ${monthName(month)}${month === 2 && day === 29 ? ", or 28 February in other years," : ""}`;
}
