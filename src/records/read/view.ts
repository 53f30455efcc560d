import { DAY } from "../../time/calendar.js";
import { FIRST_INSTANT, LAST_INSTANT } from "../../time/instant.js";
import type { Window } from "../../time/windows/window.js";
import { epochDayAt, startOfDay } from "../../time/zone.js";
import type { Condition } from "../../filters/condition.js";
import { matcherFor } from "../../filters/matcher.js";
import type { StoredRecord } from "../record.js";
import type { Revision } from "./version-reads.js";
import { compareText } from "../text-order.js";

/** A set of records that never changes: a live run, a snapshot, or a collection at one moment. */
export interface View extends Revision {
  /** Null for the whole collection. */
  window: Window | null;
  where: readonly Condition[];
}

/** A record's place in a view. For a plain date, `at` is the day's start in the window's zone. */
export interface Place {
  at: number;
  key: string;
}

export type PlacedRecord = StoredRecord & Place;

export function comparePlaces(a: Place, b: Place): number {
  return a.at - b.at || compareText(a.key, b.key);
}

/** A view's instants or its plain dates. Each kind is stored in order, and a reader merges them. */
export interface Track {
  dateOnly: boolean;
  /** The stored times that are in the window: [start, end). */
  start: number;
  end: number;
  placeOf(time: number): number;
  /** The first stored time that is placed at `at` or later. */
  timeAt(at: number): number;
}

export function tracksOf({ window }: View): [instants: Track, dates: Track] {
  const same = (time: number): number => time;
  const { from, to } = window ?? { from: FIRST_INSTANT, to: LAST_INSTANT + 1 };
  const instants = { dateOnly: false, start: from, end: to, placeOf: same, timeAt: same };
  return [instants, window ? datesIn(window) : { ...instants, dateOnly: true }];
}

function datesIn({ from, to, timeZone }: Window): Track {
  const firstFrom = (instant: number): number => (epochDayAt(timeZone, instant - 1) + 1) * DAY;
  let last = { time: NaN, at: NaN };
  const placeOf = (time: number): number => {
    if (time === last.time) return last.at;
    const start = startOfDay(timeZone, time / DAY);
    // A day that its zone skipped starts together with the next, and must still sort before it.
    last = { time, at: start === startOfDay(timeZone, time / DAY + 1) ? start - 1 : start };
    return last.at;
  };
  const timeAt = (at: number): number => {
    const time = firstFrom(at);
    return placeOf(time) < at ? time + DAY : time;
  };
  return { dateOnly: true, start: firstFrom(from), end: firstFrom(to), placeOf, timeAt };
}

/** Whether a record of the view's revision is in the view. */
export function membershipOf(view: View): (record: StoredRecord) => boolean {
  const [instants, dates] = tracksOf(view);
  const matches = matcherFor(view.where);
  return ({ time, dateOnly, data }) => {
    const { start, end } = dateOnly ? dates : instants;
    return time >= start && time < end && matches(data);
  };
}
