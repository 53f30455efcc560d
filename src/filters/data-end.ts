// Tells a window whose data stops early, as after an export in the middle of the week, from one
// that is merely quiet. The yardstick is the collection's own longest pause, so a shop that closes
// at weekends, or a collection with a few records a month, raises no alarm.

import { type Warning, warning } from "../base/warning.js";
import type { Session } from "../db/session.js";
import type { Records } from "../records/api.js";
import type { RecordSpan } from "../records/read/times.js";
import type { Revision } from "../records/store/version-reads.js";
import { DAY } from "../time/calendar.js";
import type { Window } from "../time/windows/window.js";
import { toWallTime } from "../time/zone.js";
import { periodInWords } from "./summary/definition.js";

/** Pauses are looked for between at least this many times, where the collection has them. */
const TIMES_COMPARED = 20;
const FEWEST_TIMES = 3;
/**
 * A record this far off says nothing about where the data stops, since its year may be mistyped.
 * It is under a year, to take in 2027 for 2026, and longer than a usual closed season.
 */
export const FAR_OFF = 300 * DAY;

/**
 * The newest record, if the empty stretch from it to the window's end is longer than every pause
 * in the window and in the equally long span before it. Otherwise null.
 */
export async function endOfData(
  records: Records,
  { window, ...revision }: Revision & { window: Window },
  now: number,
): Promise<RecordSpan | null> {
  const search = searchForEnd(records, revision, window, now);
  for (;;) {
    const step = await search.next();
    if (step.done) return step.value;
  }
}

/** The same, one slice of the collection's times at each step. */
export async function* searchForEnd(
  records: Records,
  revision: Revision,
  window: Window,
  now: number,
  sessionNow?: () => Session,
): AsyncGenerator<void, RecordSpan | null> {
  const end = Math.min(window.to, now);
  const earliest = window.from - (window.to - window.from);
  // On the wall clock, so that the weekend of a clock change is as long as any other.
  const between = (from: number, to: number): number =>
    toWallTime(window.timeZone, to) - toWallTime(window.timeZone, from);
  let newest: RecordSpan | null = null;
  let previous = { at: NaN, until: NaN };
  let [times, coveredFrom, emptyStretch] = [0, Infinity, 0];

  for await (const spans of records.timesOf(revision, window.timeZone, now + FAR_OFF, sessionNow)) {
    for (const span of spans) {
      if (span.at === previous.at && span.until === previous.until) continue;
      if (!newest) {
        if (span.until >= end) return null;
        [newest, emptyStretch] = [span, between(span.until, end)];
      } else if (span.at < earliest && times >= TIMES_COMPARED) return newest;
      else if (between(span.until, coveredFrom) >= emptyStretch) return null;
      [previous, coveredFrom] = [span, Math.min(coveredFrom, span.at)];
      times++;
    }
    yield;
  }
  return times >= FEWEST_TIMES ? newest : null;
}

export function dataEndsEarly({ at, until }: RecordSpan, { timeZone }: Window): Warning {
  const time = periodInWords(at, at === until ? "MINUTE" : "DAY", timeZone);
  return warning(
    "DATA_ENDS_EARLY",
    null,
    `The data ends early: its newest record is of ${time} (${timeZone}), so these figures may be incomplete.`,
  );
}
