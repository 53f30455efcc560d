// Pairs the triggers of a cadence with those of its edited form, so that an edit of the time of day,
// the zone or the closed days can keep one trigger for each period. A period is one time of day on
// one date, before any closed day moves it.

import { DAY, HOUR, range } from "../calendar.js";
import { firstInstantAt } from "../zone.js";
import { type CadenceDefinition, type Timetable, timetableOf } from "./cadence.js";
import { firingDay } from "./closed.js";
import { END_DAY, FIRST_DAY } from "./day-plan.js";
import type { DayTimes } from "./day-times.js";
import { pairRepeats } from "./repeat.js";

/** A period, as one of the two cadences has it. */
export interface Placement {
  /** The unmoved date, as an epoch day in the cadence's own zone. */
  readonly date: number;
  /** Null where the cadence has no trigger for it: the day is closed, or outside its bounds. */
  readonly trigger: number | null;
  /** A closed day moved it to another date. */
  readonly isMoved: boolean;
}

export interface Period {
  /** Its place among the times of its date, from 0. */
  readonly order: number;
  readonly before: Placement;
  readonly after: Placement;
}

export interface NearbyPeriods {
  /** Oldest first. */
  readonly periods: readonly Period[];
  /** The last date before them, in the new cadence. */
  readonly dateBefore: number | null;
}

/** A local date is within a day of the date in UTC. */
const REACH_DAYS = 1;
/** Two cadences that agree on this many days are taken to have the same dates. */
const COMPARED_DAYS = 366;
/** Periods are listed one by one, so a line that fires every few seconds is not paired. */
const MOST_PERIODS = 10_000;

export class Pairing {
  private constructor(
    private readonly before: Side,
    private readonly after: Side,
    private readonly dateAfter: (date: number) => number,
    /** The nth trigger goes with the nth, and not each date with itself. */
    readonly isByNumber: boolean,
  ) {}

  /** Null unless the two differ only in the time of day, the zone, the closed days and their bounds. It ignores `count`. */
  static of(before: CadenceDefinition, after: CadenceDefinition, now: number): Pairing | null {
    const [from, to] = [sideOf(before), sideOf(after)];
    if (!from || !to) return null;
    const nthDate = pairRepeats(before, after);
    if (nthDate) return new Pairing(from, to, nthDate, true);
    return haveSameDates(from, to, now) ? new Pairing(from, to, (date) => date, false) : null;
  }

  /**
   * Every period that one cadence may put before `instant` and the other after it, and any later
   * ones through the old cadence's date `through`. With each come those that share its new trigger.
   * Null if they are too many.
   */
  around(instant: number, through = -Infinity): NearbyPeriods | null {
    const { before, after } = this;
    const today = Math.floor(instant / DAY);
    const newDayOf = (date: number): number =>
      firingDay(after.closures, this.dateAfter(date)) ?? this.dateAfter(date);
    const daysOf = (date: number): number[] => [
      firingDay(before.closures, date) ?? date,
      newDayOf(date),
    ];
    const dates: number[] = [];
    const meets = (date: number, listed?: number): boolean =>
      listed !== undefined && newDayOf(date) === newDayOf(listed);
    let [earlier, later] = [
      before.plan.lastDay(FIRST_DAY, today),
      before.plan.firstDay(today, END_DAY),
    ];
    for (;;) {
      if (
        earlier !== null &&
        (Math.max(...daysOf(earlier)) >= today - REACH_DAYS || meets(earlier, dates[0]))
      ) {
        dates.unshift(earlier);
        earlier = before.plan.lastDay(FIRST_DAY, earlier);
      } else if (
        later !== null &&
        (later <= through ||
          Math.min(...daysOf(later)) <= today + REACH_DAYS ||
          meets(later, dates.at(-1)))
      ) {
        dates.push(later);
        later = before.plan.firstDay(later + 1, END_DAY);
      } else break;
    }
    const count = dates.reduce((sum, date) => sum + before.plan.timesOn(date).size, 0);
    if (count > MOST_PERIODS) return null;
    return {
      periods: dates.flatMap((date) => this.periodsOn(date)),
      dateBefore: earlier === null ? null : this.dateAfter(earlier),
    };
  }

  private periodsOn(date: number): Period[] {
    return range(0, this.before.plan.timesOn(date).size - 1).map((order) => ({
      order,
      before: place(this.before, date, order),
      after: place(this.after, this.dateAfter(date), order),
    }));
  }
}

interface Side extends Timetable {
  readonly start: number;
}

function sideOf(definition: CadenceDefinition): Side | null {
  const timetable = timetableOf(definition);
  return timetable && { ...timetable, start: definition.start ?? -Infinity };
}

function place(side: Side, date: number, order: number): Placement {
  const times = side.plan.timesOn(date);
  const time = times.at(order);
  const wall = date * DAY + time;
  const day = firingDay(side.closures, date);
  const isMoved = day !== date;
  if (day === null || order >= times.size || wall < side.first || wall > side.last)
    return { date, trigger: null, isMoved };
  const firstPass = firstInstantAt(side.zone, day * DAY + time);
  // A start in the second pass of a repeated hour fires at the start itself.
  const trigger = isMoved ? firstPass : Math.max(firstPass, side.start);
  return { date, trigger, isMoved };
}

/** Compares the dates themselves, so that two spellings or two kinds of one cadence are paired too. */
function haveSameDates({ plan: before }: Side, { plan: after }: Side, now: number): boolean {
  const today = Math.floor(now / DAY);
  const latest = before.lastDay(FIRST_DAY, today) ?? today;
  const end = (before.firstDay(today, END_DAY) ?? today) + COMPARED_DAYS;
  const fixed = new Set<string>();
  for (let day = latest; ; day++) {
    const date = before.firstDay(day, end);
    if (date !== after.firstDay(day, end)) return false;
    if (date === null) return true;
    const [was, is] = [before.timesOn(date), after.timesOn(date)];
    if (was.size !== is.size) return false;
    for (const times of [was, is]) {
      if (!fixed.has(times.key) && !areFixed(times)) return false;
      fixed.add(times.key);
    }
    day = date;
  }
}

/** A line that fires in every hour sets a pace, and names no times of day. */
function areFixed(times: DayTimes): boolean {
  const isEmpty = (hour: number): boolean =>
    times.before(hour * HOUR) === times.before((hour + 1) * HOUR);
  return range(0, 23).some(isEmpty);
}
