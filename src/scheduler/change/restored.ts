// The first start on a restored backup. The original database may have gone on running after the
// backup was made, so a schedule whose work must not be done twice waits for a person.
import { ambiguous } from "../../base/held.js";
import { clearBackupMark, hasBackupMark } from "../../db/backup-mark.js";
import { onInterruptOf } from "../decide/retry.js";
import type { Environment } from "../environment.js";
import type { Schedule } from "../model.js";
import { findUnfinishedIds } from "../store/queue.js";
import { listSchedules, lockSchedules } from "../store/schedules.js";
import { SCHEDULES_PER_SLICE, transact } from "./change.js";

const RESTORED = ambiguous(
  "mode",
  "This database is a restored backup, and the schedule's missed triggers and pending events may have run after the backup was made. Check which did, and cancel those events. Then resume with FUTURE_ONLY to skip the triggers, or with REPLAY to run them.",
  ["FUTURE_ONLY", "REPLAY"],
);

export async function holdAfterRestore(environment: Environment): Promise<void> {
  const { db, clock } = environment;
  if (!(await hasBackupMark(db.read))) return;
  // A pause with no end waits for a person already.
  const goesOnByItself = ({ state, resumesAt }: Schedule): boolean =>
    state === "ACTIVE" || state === "ENDED" || resumesAt !== null;

  for (let after: [string] | null = null; ;) {
    const page = await listSchedules(db.read, {}, { after, limit: SCHEDULES_PER_SLICE });
    const last: Schedule | undefined = page.at(-1);
    if (!last) break;
    after = [last.name];
    const ids = page
      .filter(({ definition }) => onInterruptOf(definition) === "FAIL")
      .map(({ id }) => id);
    if (ids.length === 0) continue;
    await transact(environment, async (change) => {
      const schedules = await lockSchedules(change.tx, { ids });
      const withEvents = await findUnfinishedIds(change.tx, ids, clock.now(), [
        "QUEUED",
        "WAITING",
      ]);
      for (const schedule of schedules.filter(goesOnByItself)) {
        const hasMissed = (schedule.nextAt ?? Infinity) <= clock.now();
        if (hasMissed || withEvents.has(schedule.id)) change.hold(schedule, RESTORED);
      }
    });
  }
  await db.write(clearBackupMark);
}
