// Gives schedules their new cadences, as part of a save. `decide/periods.ts` has the rules.
import { conflict, type Held, isHeld } from "../../base/held.js";
import { grouped } from "../../base/limits.js";
import type { Warning } from "../../base/warning.js";
import type { Session } from "../../db/session.js";
import { FIRST_INSTANT } from "../../time/instant.js";
import { editCadence } from "../decide/periods.js";
import { settleResume, undecidedCount } from "../decide/settle.js";
import { type Definition, type Schedule, type TimeRange, TRIGGER_ORIGINS } from "../model.js";
import { findTriggerEvents } from "../store/events.js";
import { findSpans } from "../store/spans.js";
import { type Change, moveCursor } from "./change.js";
import { findEarlyRuns } from "./rewind.js";

/** The triggers that a schedule has used already, with which a new cadence must not collide. */
export interface LedgerEnd {
  /** The latest trigger up to the cursor that has an outcome or an event. */
  latest: number | null;
  /** The triggers after the cursor that have events, which only a rewind leaves. */
  ranEarly: TimeRange[];
}

/** By schedule id. Each of `edited` has its new definition. */
export async function findLedgerEnds(
  tx: Session,
  edited: readonly Schedule[],
): Promise<Map<number, LedgerEnd>> {
  const ranges = edited.map(({ id, decidedUntil }) => ({
    id,
    earliest: FIRST_INSTANT,
    latest: decidedUntil,
  }));
  const events = await findTriggerEvents(tx, ranges, TRIGGER_ORIGINS, "NEWEST_FIRST", 1);
  const spans = await findSpans(tx, ranges, "NEWEST_FIRST", 1);
  const earlyRuns = await findEarlyRuns(tx, edited);
  return new Map(
    edited.map(({ id }, index) => {
      const times = [events[index]?.[0]?.scheduled, spans[index]?.[0]?.last_at].filter(
        (time) => time !== undefined,
      );
      const latest = times.length === 0 ? null : Math.max(...times);
      return [id, { latest, ranEarly: earlyRuns.get(id) ?? [] }];
    }),
  );
}

/** A period that this misses is left undecided, for the save to settle under the new definition. */
export function changeCadence(
  change: Change,
  schedule: Schedule,
  definition: Definition,
  { latest, ranEarly }: LedgerEnd,
  time: number,
): Warning[] | Held {
  const now = Math.max(time, schedule.decidedUntil);
  const undecided = undecidedCount(schedule, now);
  if (undecided > 0) {
    return conflict(
      "cadence",
      `${grouped(undecided)} of the old cadence's triggers ${undecided === 1 ? "is" : "are"} undecided. Resume the schedule first, then change its cadence.`,
    );
  }
  // All that a pause can have left is triggers that were marked to be skipped.
  const marked = settleResume(schedule, "FUTURE_ONLY", now);
  if (isHeld(marked)) return marked;
  change.record(schedule, marked);

  const { adjustments, decidedUntil, warnings } = editCadence({
    schedule,
    cadence: definition.cadence,
    catchUp: definition.catchUp,
    latest: marked.skips.at(-1)?.last ?? latest,
    now,
  });
  Object.assign(schedule, {
    definition,
    adjustments,
    decidedUntil,
    ranEarly,
  } satisfies Partial<Schedule>);
  moveCursor(schedule, decidedUntil);
  return warnings;
}
