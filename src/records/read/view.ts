import { DAY } from "../../time/calendar.js";
import { FIRST_INSTANT, LAST_INSTANT } from "../../time/instant.js";
import type { Window } from "../../time/windows/window.js";
import { epochDayAt, startOfDay } from "../../time/zone.js";
import { type StoredRecord, compareText } from "../record.js";
import type { Revision } from "../store/version-reads.js";

/** A set of records that never changes: a live run, a snapshot, or a collection at one moment. */
export interface View extends Revision {
  /** Null for the whole collection. */
  window: Window | null;
  /** Tests a record's data, as JSON text. Without it, the view has all of its window. */
  matches?: (data: string) => boolean;
  /** The snapshot that keeps its versions from being swept. */
  snapshotId?: string;
}

/** A record's position in a view. For a plain date, `at` is the day's start in the window's zone. */
export interface Position {
  at: number;
  key: string;
}

export type SortedRecord = StoredRecord & Position;

export function comparePositions(a: Position, b: Position): number {
  return a.at - b.at || compareText(a.key, b.key);
}

/** A view's instants or its plain dates. Each kind is stored in order, and a reader merges them. */
export interface TimeRange {
  dateOnly: boolean;
  /** The stored times that are in the window: [start, end). */
  start: number;
  end: number;
  /** The instant at which a stored time sorts. */
  instantOf(time: number): number;
  /** The first stored time that sorts at `at` or later. */
  timeAt(at: number): number;
}

export function rangesOf(window: Window | null): [instants: TimeRange, dates: TimeRange] {
  const same = (time: number): number => time;
  const { from, to } = window ?? { from: FIRST_INSTANT, to: LAST_INSTANT + 1 };
  const instants = { dateOnly: false, start: from, end: to, instantOf: same, timeAt: same };
  return [instants, window ? datesIn(window) : { ...instants, dateOnly: true }];
}

function datesIn({ from, to, timeZone }: Window): TimeRange {
  const firstFrom = (instant: number): number => (epochDayAt(timeZone, instant - 1) + 1) * DAY;
  let last = { time: NaN, at: NaN };
  const instantOf = (time: number): number => {
    if (time === last.time) return last.at;
    const start = startOfDay(timeZone, time / DAY);
    // A day that its zone skipped starts together with the next, and must still sort before it.
    last = { time, at: start === startOfDay(timeZone, time / DAY + 1) ? start - 1 : start };
    return last.at;
  };
  const timeAt = (at: number): number => {
    const time = firstFrom(at);
    return instantOf(time) < at ? time + DAY : time;
  };
  return { dateOnly: true, start: firstFrom(from), end: firstFrom(to), instantOf, timeAt };
}

/** Whether a record's time is in the window. */
export function isWithin(
  window: Window | null,
): (record: Pick<StoredRecord, "time" | "dateOnly">) => boolean {
  const [instants, dates] = rangesOf(window);
  return ({ time, dateOnly }) => {
    const { start, end } = dateOnly ? dates : instants;
    return time >= start && time < end;
  };
}
