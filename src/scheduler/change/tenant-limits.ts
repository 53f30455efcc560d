// The limits on a tenant's load, which its token or grant sets: a group, a number of schedules, and
// a least interval. They hold a save, and change nothing that is stored already.
import type { Caller } from "../../access/caller.js";
import { conflict, type Held, notFound, outOfRange, quote } from "../../base/held.js";
import { type Warning, warning } from "../../base/warning.js";
import { plural, spanText } from "../../base/words.js";
import type { Session } from "../../db/session.js";
import { shortestGap } from "../../time/cadences/cadence.js";
import type { ScheduleInput } from "../decide/definition.js";
import { milliseconds } from "../decide/durations.js";
import type { Definition } from "../model.js";
import { countSchedules } from "../store/schedules.js";

export function inOwnGroup<Input extends ScheduleInput>({ group }: Caller, input: Input): Input {
  return group === null ? input : { ...input, group };
}

export function warnOfOwnGroup({ group }: Caller, asked: ScheduleInput): Warning[] {
  if (group === null || (asked.group ?? group) === group) return [];
  const message = `This token puts every schedule that it saves in the group ${quote(group)}. Leave group out.`;
  return [warning("GROUP_SET", "group", message)];
}

export function ownGroupIsMissing(group: string): Held {
  return notFound(
    "group",
    `This token puts its schedules in the group ${quote(group)}, which does not exist. Ask the operator to save it.`,
  );
}

/** For a save or a deletion of a group. */
export function refuseOwnGroup({ group }: Caller, name: string): Held | null {
  if (name !== group) return null;
  return conflict("name", "This group limits this token, so only the operator can change it.");
}

export function checkInterval(
  { minInterval }: Caller,
  { cadence }: Definition,
  now: number,
): Held | null {
  if (minInterval === null) return null;
  const gap = shortestGap(cadence, now);
  if (gap >= milliseconds(minInterval)) return null;
  return outOfRange(
    "cadence",
    `The cadence has triggers ${spanText(gap)} apart, and this token's minInterval is ${minInterval}. Make it fire less often.`,
  );
}

/** Call it under `lockLastId`, so that two saves cannot each take the last place. */
export async function checkRoom(
  tx: Session,
  { prefix, maxSchedules }: Caller,
  added: number,
): Promise<Held | null> {
  if (maxSchedules === null || added === 0) return null;
  const count = added + (await countSchedules(tx, { prefix }));
  if (count <= maxSchedules) return null;
  return outOfRange(
    "name",
    `The save would leave ${plural(count, "schedule")} under ${quote(prefix ?? "")}, and this token's maxSchedules is ${maxSchedules}. Delete some first. Those that have ended count too.`,
  );
}
