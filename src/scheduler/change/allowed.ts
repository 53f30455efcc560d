// What a token with a prefix may do with a schedule that it sees. The operator may have saved one
// under that prefix with an action, a filter or a group that the token does not have.
// An event keeps the filter and snapshot of an earlier definition, but goes to the current action,
// so those are checked for each event as well.
import { type Caller, sees } from "../../access/caller.js";
import { refuseAction } from "../../actions/access.js";
import { conflict, type Held, quote } from "../../base/held.js";
import type { Session } from "../../db/session.js";
import type { ScheduleInput } from "../decide/definition.js";
import type { Asked, Environment } from "../environment.js";
import { eventId, frozenOf } from "../event.js";
import type { Definition, EventInputs, Schedule } from "../model.js";
import { findEvents } from "../store/events.js";
import { loadInputs } from "../store/inputs.js";
import type { EventKey, EventSummary } from "../tables.js";

interface RecordedEvent {
  schedule: Schedule;
  event: EventKey & Pick<EventSummary, "frozen">;
  inputs: EventInputs;
}

export const EARLIER_REPORT = conflict(
  "snapshotFilter",
  "The event has a report from an earlier definition, of data that is outside the tenant's prefix or whose snapshot is gone, so it is not sent. Run the schedule for a new report.",
);

/** Held if the caller may not make this schedule run, by a job, a run, a backfill or a retry. */
export async function refuseRun(
  tx: Session,
  asked: Asked,
  schedule: Schedule,
): Promise<Held | null> {
  const refusal = refuseAction(asked.caller, schedule.definition.action);
  return refusal ?? refuseFilter(tx, asked, schedule);
}

export async function refuseEdit(
  tx: Session,
  asked: Asked,
  schedule: Schedule,
  input: ScheduleInput,
): Promise<Held | null> {
  const { group } = schedule.definition;
  const isLeaving = group !== null && input.group !== group && asked.caller.group === null;
  if (isLeaving && !sees(asked.caller, group)) {
    const message = `This token cannot take the schedule out of the group ${quote(group)}. Keep its group.`;
    return conflict("group", message, [group]);
  }
  return refuseFilter(tx, asked, schedule);
}

/**
 * Notes in the definition the longest prefix of any tenant that has saved it. The operator's saves
 * keep that.
 */
export function noteTenant(caller: Caller, stored: Schedule | undefined, saved: Definition): void {
  const [earlier, own] = [stored?.definition.tenantPrefix ?? "", caller.prefix ?? ""];
  if (earlier || own) saved.tenantPrefix = own.length > earlier.length ? own : earlier;
}

/** Whether the event has a report from an earlier definition that a tenant with this prefix may not see. */
export async function hasHiddenReport(
  session: Session,
  { db, snapshots }: Environment,
  prefix: string | null | undefined,
  { schedule, event, inputs }: RecordedEvent,
): Promise<boolean> {
  const filter = inputs.report?.snapshotFilter;
  if (!prefix || !filter) return false;
  const id = eventId(db.installation, schedule, event);
  const hasSnapshot = Boolean(frozenOf(event)?.snapshot);
  const current = schedule.definition.report?.snapshotFilter ?? null;
  return snapshots.reportsOutside(session, prefix, { id, filter, hasSnapshot }, current);
}

/** Those of these schedules' events that the caller may start again. */
export async function retryableBy(
  tx: Session,
  asked: Asked,
  schedules: readonly Schedule[],
  keys: readonly EventKey[],
): Promise<readonly EventKey[]> {
  const { prefix } = asked.caller;
  if (prefix === null) return keys;
  const events = (await findEvents(tx, keys)).filter((event) => event !== null);
  const inputsOf = await loadInputs(tx, events);
  const allowed: EventKey[] = [];
  for (const event of events) {
    const schedule = schedules.find(({ id }) => id === event.schedule_id);
    const inputs = inputsOf(event);
    if (schedule && !(await hasHiddenReport(tx, asked, prefix, { schedule, event, inputs })))
      allowed.push(event);
  }
  return allowed;
}

/** For a retry of one event. */
export async function refuseRetry(
  tx: Session,
  asked: Asked,
  schedule: Schedule,
  event: EventKey,
): Promise<Held | null> {
  const refusal = await refuseRun(tx, asked, schedule);
  if (refusal) return refusal;
  return (await retryableBy(tx, asked, [schedule], [event])).length > 0 ? null : EARLIER_REPORT;
}

async function refuseFilter(
  tx: Session,
  { caller, snapshots }: Asked,
  { name, definition }: Schedule,
): Promise<Held | null> {
  const filter = definition.report?.snapshotFilter;
  if (caller.prefix === null || !filter) return null;
  if (!(await snapshots.checkFilter(tx, caller, filter, {}))) return null;
  const message = `${quote(name)} reports on data outside this token's prefix, so this token cannot run or edit it.`;
  return conflict("snapshotFilter", message);
}
