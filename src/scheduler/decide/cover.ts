// The rules of `coverFrom`: each event's window runs from the last success up to the event's own
// time, so the windows that succeed adjoin, whatever was skipped or failed between them.
import { conflict, type Held, invalid } from "../../base/held.js";
import { type Warning, warning } from "../../base/warning.js";
import { instantInWords } from "../../time/instant.js";
import { frozenOf } from "../event.js";
import type { Definition, Frozen, Schedule } from "../model.js";
import type { EventRow } from "../tables.js";

/** Null for a schedule without `coverFrom`. */
export function coveredThrough({ definition, coveredUntil }: Schedule): number | null {
  return coveredUntil ?? definition.coverFrom;
}

/**
 * The window of an attempt that begins now, as its row stores it. It is empty if that time is
 * covered already.
 */
export function coverWindow(schedule: Schedule, scheduled: number): string | null {
  const from = coveredThrough(schedule);
  if (from === null) return null;
  const timeZone = schedule.definition.cadence.timeZone ?? "UTC";
  const window = { anchor: scheduled, from, to: Math.max(from, scheduled), timeZone };
  return JSON.stringify({ window, snapshot: null } satisfies Frozen);
}

/**
 * How far this success covers, or null if no further than before. An attempt that began before
 * `coverFrom` was set or moved back would leave a gap, so it does not count.
 */
export function coveredBy(schedule: Schedule, event: Pick<EventRow, "frozen">): number | null {
  const covered = coveredThrough(schedule);
  if (covered === null) return null;
  const window = frozenOf(event)?.window;
  return window && window.from <= covered && window.to > covered ? window.to : null;
}

/** Held if this time is covered already, for a request to run it again. */
export function refuseCovered(schedule: Schedule, field: string, time: number): Held | null {
  const covered = coveredThrough(schedule);
  if (covered === null || time > covered) return null;
  return conflict(
    field,
    `The schedule is covered through ${instantInWords(covered)}, so a run for ${instantInWords(time)} has nothing left to do. The next run goes on from there.`,
  );
}

export function checkCover({ coverFrom, overlap, report }: Definition): Held | null {
  if (coverFrom === null) return null;
  if (overlap === "ALLOW") {
    return invalid(
      "coverFrom",
      "With coverFrom, each run begins where the last one ended, so two cannot run side by side. Set overlap to QUEUE or SKIP.",
    );
  }
  if (report === null) return null;
  const other = report.window ? "window" : "snapshotFilter";
  return invalid(
    "coverFrom",
    `coverFrom gives each event its window. Give \`coverFrom\` or \`${other}\`, not both.`,
  );
}

export function checkCoverEdit(stored: Schedule, { coverFrom }: Definition): Held | null {
  const { coveredUntil, definition } = stored;
  if (coveredUntil === null || coverFrom === definition.coverFrom) return null;
  return conflict(
    "coverFrom",
    `The schedule is covered through ${instantInWords(coveredUntil)}, so coverFrom can no longer change. Keep it at ${instantInWords(definition.coverFrom ?? coveredUntil)}, or save a schedule with a new name.`,
  );
}

export function warnOfGaps({ report, catchUp }: Definition): Warning[] {
  if (!report?.window || (catchUp !== "LATEST" && catchUp !== "FUTURE_ONLY")) return [];
  return [
    warning(
      "WINDOW_GAP",
      "window",
      `Under ${catchUp}, the windows of skipped triggers are never run. If no time may be left out, give coverFrom in place of window, or use REPLAY.`,
    ),
  ];
}
