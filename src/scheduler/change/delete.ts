// Deletes a schedule at once, and then its history in slices.
import { yieldWriteLock } from "../../base/slices.js";
import type { Database } from "../../db/database.js";
import { conflict, type Held, isHeld, quote } from "../../base/held.js";
import type { Asked } from "../environment.js";
import type { Schedule } from "../model.js";
import { listEvents } from "../store/events.js";
import { deleteScheduleRow, sweepDeleted } from "../store/history.js";
import { payloadOfSchedule } from "../store/inputs.js";
import { lockSchedules } from "../store/schedules.js";
import { refuseLeader } from "./followers.js";
import { changeSchedule } from "./settle.js";

export async function deleteSchedule(
  environment: Asked,
  name: string,
  withHistory: boolean | null,
): Promise<Schedule | Held> {
  const deleted = await changeSchedule(environment, name, async (change, schedule) => {
    const refusal = await refuseLeader(change.tx, environment.caller, schedule);
    if (refusal) return refusal;
    // This waits for the jobs that open transactions are adding, so that they count as history.
    await lockSchedules(change.tx, { ids: [schedule.id] }, "delete");
    const first = { order: "OLDEST_FIRST", after: null, limit: 1 } as const;
    if (!withHistory && (await listEvents(change.tx, { schedule: name }, first)).length > 0) {
      const message = `${quote(name)} has events, which would be deleted with it. Pass withHistory: true to go ahead, or pause it instead.`;
      return conflict("withHistory", message, ["true"]);
    }
    const payload = await payloadOfSchedule(change.tx, schedule);
    change.noteSave(name, { definition: schedule.definition, payload }, null);
    await deleteScheduleRow(change.tx, schedule);
    change.announceSchedule(name);
    for (const code of schedule.announced) {
      const data = { schedule: name, code, health: "OK", message: "It was deleted." };
      change.alert({ type: "duly.schedule.recovered", data });
    }
    return schedule;
  });
  // The deletion stands even if this fails: the janitor removes what is left.
  if (!isHeld(deleted)) await removeHistory(environment.db, deleted.id).catch(() => {});
  return deleted;
}

async function removeHistory(db: Database, id: number): Promise<void> {
  while (await db.write((tx) => sweepDeleted(tx, id), { byIndex: true })) await yieldWriteLock();
}
