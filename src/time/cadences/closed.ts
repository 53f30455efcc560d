// Closed days: a cadence's wall times are dropped from them, or moved to the nearest open day.

import { type Held, invalid, isHeld, missing, outOfRange, quote } from "../../base/held.js";
import { grouped } from "../../base/limits.js";
import { type Warning, warning } from "../../base/warning.js";
import { DAY, WEEKDAYS, ascending, range, weekdayNumber, weekdayOf } from "../calendar.js";
import { counted } from "../duration.js";
import { FIRST_INSTANT, LAST_INSTANT, parseDate } from "../instant.js";
import { startOfDay } from "../zone.js";
import { type DayPlan, countByDay } from "./day-plan.js";
import { NO_TIMES, unionOf } from "./day-times.js";
import { CLOSED_DAY_MOVES, type CadenceDefinition, type ClosedDays, remembered } from "./kind.js";
import { listInWords, weekdayName } from "./words.js";

const MOST_DATES = 1000;
const WARNING_DAYS = 60;

export type ClosedDaysInput = { readonly [Field in keyof ClosedDays]?: ClosedDays[Field] | null };

export interface Closures {
  readonly weekdays: ReadonlySet<number>;
  readonly days: ReadonlySet<number>;
  readonly move: ClosedDays["move"];
}

/** Fills in what was left out. `parseClosed` checks the values. */
export function defineClosed({
  weekdays,
  dates,
  knownThrough,
  move,
}: ClosedDaysInput): ClosedDays | Held {
  if (move == null) {
    return missing(
      "closed.move",
      "closed.move is missing, and has no default. Say whether a trigger on a closed day is dropped, or moves to the open day before or after.",
      CLOSED_DAY_MOVES,
    );
  }
  if ((dates?.length ?? 0) > MOST_DATES) {
    return outOfRange(
      "closed.dates",
      `closed.dates is over the limit of ${grouped(MOST_DATES)} dates. Leave out the past ones.`,
    );
  }
  return {
    weekdays: [...new Set(weekdays)],
    dates: dates?.map((date) => date.trim()) ?? [],
    knownThrough: knownThrough?.trim() ?? null,
    move,
  };
}

export const parseClosed = remembered((closed: ClosedDays): Closures | Held => {
  const { weekdays, dates, knownThrough, move, ...unknown } = closed;
  const isKnown =
    CLOSED_DAY_MOVES.includes(move) && weekdays.every((day) => WEEKDAYS.includes(day));
  if (!isKnown || Object.keys(unknown).length > 0) {
    return invalid(
      "closed",
      "closed has a weekday, a move or a field that is not known. Correct it.",
    );
  }
  if (weekdays.length === WEEKDAYS.length) {
    return invalid(
      "closed.weekdays",
      "closed.weekdays leaves no open day. List only the closed ones.",
    );
  }
  if (knownThrough === null && dates.length > 0) {
    return missing(
      "closed.knownThrough",
      "closed.knownThrough is missing. Give the last day that closed.dates covers, so that you are warned before the list runs out.",
    );
  }
  if (knownThrough === null && weekdays.length === 0) {
    return missing(
      "closed.weekdays",
      "closed names no day. Give weekdays or dates, or leave it out.",
    );
  }
  const last = knownThrough === null ? Infinity : readDate("closed.knownThrough", knownThrough);
  if (isHeld(last)) return last;
  const days = new Set<number>();
  for (const [index, date] of dates.entries()) {
    const day = readDate(`closed.dates.${index}`, date);
    if (isHeld(day)) return day;
    if (day > last) {
      return invalid(
        "closed.knownThrough",
        `closed.dates has ${date}, which is past closed.knownThrough and would not apply. Move knownThrough, or leave the date out.`,
      );
    }
    days.add(day);
  }
  return { weekdays: new Set(weekdays.map(weekdayNumber)), days, move };
});

function readDate(field: string, text: string): number | Held {
  return (
    parseDate(text) ??
    invalid(field, `${field} ${quote(text)} is not a date. Write it like 2027-12-25.`)
  );
}

function isClosed({ weekdays, days }: Closures, day: number): boolean {
  return weekdays.has(weekdayOf(day)) || days.has(day);
}

/** The day itself if it is open. */
function nearestOpenDay(closures: Closures, day: number, direction: 1 | -1): number {
  let open = day;
  while (isClosed(closures, open)) open += direction;
  return open;
}

/** The day on which this day's times fire, or null if they are dropped. */
export function firingDay(closures: Closures | null, day: number): number | null {
  if (closures === null || !isClosed(closures, day)) return day;
  if (closures.move === "SKIP") return null;
  return nearestOpenDay(closures, day, closures.move === "NEXT" ? 1 : -1);
}

/** An instant that no trigger up to `bound` can move past, in that direction. */
export function furthestMove(closures: Closures, bound: number, direction: 1 | -1): number {
  // A local date is within a day of the date in UTC.
  const open = nearestOpenDay(closures, Math.floor(bound / DAY) + direction, direction);
  return Math.min(Math.max((open + 2 * direction) * DAY, FIRST_INSTANT), LAST_INSTANT);
}

/** Moving keeps days in order, so all the days from this one on land on `day` or later. */
function firstSource(closures: Closures, day: number): number {
  return closures.move === "NEXT"
    ? nearestOpenDay(closures, day - 1, -1) + 1
    : nearestOpenDay(closures, day, 1);
}

/** The days whose times fire on `day`, earliest first. */
export function sourcesOf(closures: Closures, day: number): number[] {
  if (isClosed(closures, day)) return [];
  if (closures.move === "SKIP") return [day];
  return range(firstSource(closures, day), firstSource(closures, day + 1) - 1);
}

export function onOpenDays(plan: DayPlan, closures: Closures): DayPlan {
  const open: DayPlan = {
    ...(closures.move === "SKIP" ? skipping(plan, closures) : moving(plan, closures)),
    count: (from, to) => countByDay(open, from, to),
  };
  return open;
}

function skipping(plan: DayPlan, closures: Closures): Omit<DayPlan, "count"> {
  return {
    firstDay(from, to) {
      let day = plan.firstDay(from, to);
      while (day !== null && isClosed(closures, day)) day = plan.firstDay(day + 1, to);
      return day;
    },
    lastDay(from, to) {
      let day = plan.lastDay(from, to);
      while (day !== null && isClosed(closures, day)) day = plan.lastDay(from, day);
      return day;
    },
    timesOn: (day) => (isClosed(closures, day) ? NO_TIMES : plan.timesOn(day)),
  };
}

function moving(plan: DayPlan, closures: Closures): Omit<DayPlan, "count"> {
  const source = (day: number): number => firstSource(closures, day);
  const moved = (day: number | null): number | null =>
    day === null ? null : nearestOpenDay(closures, day, closures.move === "NEXT" ? 1 : -1);
  return {
    firstDay: (from, to) => moved(plan.firstDay(source(from), source(to))),
    lastDay: (from, to) => moved(plan.lastDay(source(from), source(to))),
    timesOn: (day) => unionOf(sourcesOf(closures, day).map((each) => plan.timesOn(each))),
  };
}

export function closedInWords({ weekdays, dates, knownThrough, move }: ClosedDays): string {
  const days = ascending(weekdays.map((day) => weekdayNumber(day) || 7)).map(weekdayName);
  if (knownThrough !== null)
    days.push(`${counted(new Set(dates).size, "date")} listed through ${knownThrough}`);
  if (move === "SKIP") return `except on ${listInWords(days)}`;
  return `moved from ${listInWords(days)} to the ${move.toLowerCase()} open day`;
}

/** When the list of dates runs out, and when it is so near that it needs extending. */
export function datesEndOf({
  closed,
  timeZone,
}: CadenceDefinition): { warnFrom: number; end: number } | null {
  const last = parseDate(closed?.knownThrough ?? "");
  if (last === null) return null;
  const zone = timeZone ?? "UTC";
  return { warnFrom: startOfDay(zone, last - WARNING_DAYS), end: startOfDay(zone, last + 1) };
}

export function datesEndWarning({ closed }: CadenceDefinition): Warning {
  return warning(
    "CLOSED_DATES_END",
    "closed.knownThrough",
    `The list of closed dates ends on ${closed?.knownThrough}. After that only closed.weekdays apply. Add the later dates, and move knownThrough.`,
  );
}
