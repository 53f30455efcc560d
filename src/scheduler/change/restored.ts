// The first start on a restored backup. The original database may have gone on running after the
// backup was made, so a schedule whose work must not be done twice waits for a person. The same
// goes for the source of `duly copy`, where every schedule waits, since the copy may still be running.
import { ambiguous } from "../../base/held.js";
import { readBackupMark, setBackupMark } from "../../db/backup-mark.js";
import { LAST_INSTANT } from "../../time/instant.js";
import { onInterruptOf } from "../decide/retry.js";
import type { Environment } from "../environment.js";
import type { Schedule } from "../model.js";
import { findUnfinishedIds } from "../store/queue.js";
import { lockSchedules } from "../store/schedules.js";
import { pagesOf } from "./bulk.js";
import { type Change, transact } from "./change.js";

const RESTORED = ambiguous(
  "mode",
  "This database is a restored backup, and the schedule's missed triggers and pending events may have run after the backup was made. Check which did, and cancel those events. Then resume with FUTURE_ONLY to skip the triggers, or with REPLAY to run them.",
  ["FUTURE_ONLY", "REPLAY"],
);

/** Lets one `resumeSchedules` take them all. */
const COPIED_NOTE = "copied";
const COPIED = ambiguous(
  "mode",
  `duly copy has moved this database to PostgreSQL, so its work may be running there. To go back to this file, stop those servers, and cancel the pending events that they ran. Then resume with FUTURE_ONLY to skip the missed triggers, or with REPLAY to run them. resumeSchedules takes all that have the note "${COPIED_NOTE}".`,
  ["FUTURE_ONLY", "REPLAY"],
);

export async function holdAfterRestore(environment: Environment): Promise<void> {
  const { db } = environment;
  const mark = await readBackupMark(db.read);
  if (!mark) return;
  // A pause with no end waits for a person already.
  const goesOnByItself = ({ state, resumesAt }: Schedule): boolean =>
    state === "ACTIVE" || state === "ENDED" || resumesAt !== null;

  for await (const page of pagesOf(db.read, {})) {
    const ids = page
      .filter(({ definition }) => mark === "COPIED" || onInterruptOf(definition) === "FAIL")
      .map(({ id }) => id);
    if (ids.length === 0) continue;
    await transact(environment, async (change) => {
      const schedules = (await lockSchedules(change.tx, { ids })).filter(goesOnByItself);
      await (mark === "COPIED" ? holdCopied : holdRestored)(change, schedules);
    });
  }
  await db.write((tx) => setBackupMark(tx, null));
}

async function holdRestored(change: Change, schedules: readonly Schedule[]): Promise<void> {
  const now = change.environment.clock.now();
  const ids = schedules.map(({ id }) => id);
  const withEvents = await findUnfinishedIds(change.tx, ids, now, ["QUEUED", "WAITING"]);
  for (const schedule of schedules) {
    const hasMissed = (schedule.nextAt ?? Infinity) <= now;
    if (hasMissed || withEvents.has(schedule.id)) change.hold(schedule, RESTORED);
  }
}

async function holdCopied(change: Change, schedules: readonly Schedule[]): Promise<void> {
  const ids = schedules.map(({ id }) => id);
  const withEvents = await findUnfinishedIds(change.tx, ids, LAST_INSTANT);
  for (const schedule of schedules) {
    if (schedule.state === "ENDED" && !withEvents.has(schedule.id)) continue;
    schedule.note ??= COPIED_NOTE;
    change.hold(schedule, COPIED);
  }
}
