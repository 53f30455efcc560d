// The line in which a schedule stands while it has an event that could start. Schedules that call
// the same task, command or receiver share one, oldest arrival first. A group's schedules share
// one too, in the order of their events' scheduled times.
import type { Schedule } from "../model.js";
import type { WaitingRow } from "../tables.js";
import { dependencyIn } from "./slots.js";

/** The name of every group's line sorts between these two, and that of every other line after them. */
export const GROUP_LINES = { after: "#", before: "$" };

/** The place of a group's schedule whose events have yet to be read. Nothing may overtake it meanwhile. */
const UNKNOWN_PLACE = Number.MIN_SAFE_INTEGER;

export function groupLine(group: string): string {
  return GROUP_LINES.after + group;
}

/** The group's name, or null for any other line. */
export function groupIn(line: string): string | null {
  return line < GROUP_LINES.before ? line.slice(GROUP_LINES.after.length) : null;
}

type Placed = Pick<Schedule, "id" | "requirement"> & { definition: { group: string | null } };

/**
 * The schedule's line, or null if its events need neither a slot nor a group. `target` is from
 * `targetOf`.
 */
export function lineOf({ definition, requirement }: Placed, target: string | null): string | null {
  if (definition.group !== null) return groupLine(definition.group);
  if (target === null) return null;
  return requirement === null ? dependencyIn(target) : target + requirement;
}

/** A row for a schedule that stands in its line at `place`, unless that is null. */
export function waitingRow(
  schedule: Placed,
  target: string | null,
  { lookAt, place }: { lookAt: number | null; place: number | null },
): WaitingRow {
  return {
    schedule_id: schedule.id,
    look_at: lookAt,
    line: place === null ? null : lineOf(schedule, target),
    place,
    target: target ?? "",
    requirement: schedule.requirement,
  };
}

/** The row for a schedule that may have an event to start from `at` on. */
export function offerOf(
  schedule: Placed,
  target: string | null,
  at: number,
  { now, realNow }: { now: number; realNow: number },
): WaitingRow {
  if (at > now || lineOf(schedule, target) === null)
    return waitingRow(schedule, target, { lookAt: at, place: null });
  return schedule.definition.group === null
    ? waitingRow(schedule, target, { lookAt: null, place: realNow })
    : waitingRow(schedule, target, { lookAt: at, place: UNKNOWN_PLACE });
}
