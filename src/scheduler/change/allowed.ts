// What a token with a prefix may do with a schedule that it sees. The operator may have saved one
// under that prefix with an action, a filter or a group that the token does not have.
import { sees } from "../../access/caller.js";
import { refuseAction } from "../../actions/access.js";
import { conflict, type Held, quote } from "../../base/held.js";
import type { Session } from "../../db/session.js";
import type { ScheduleInput } from "../decide/definition.js";
import type { Asked } from "../environment.js";
import type { Schedule } from "../model.js";

/** For whatever makes an event run that otherwise would not. */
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
  if (group !== null && input.group !== group && !sees(asked.caller, group)) {
    const message = `This token cannot take the schedule out of the group ${quote(group)}. Keep its group.`;
    return conflict("group", message, [group]);
  }
  // Its events keep their filter, so with a new action they would deliver that data elsewhere.
  return refuseFilter(tx, asked, schedule);
}

async function refuseFilter(
  tx: Session,
  { caller, snapshots }: Asked,
  { name, definition }: Schedule,
): Promise<Held | null> {
  const filter = definition.report?.snapshotFilter;
  if (caller.prefix === null || !filter) return null;
  if (!(await snapshots.checkFilter(tx, caller, filter, false))) return null;
  const message = `${quote(name)} reports on data outside this token's prefix, so this token cannot run or edit it.`;
  return conflict("snapshotFilter", message);
}
