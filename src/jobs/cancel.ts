// Cancels a job by its key without its schedule's lock, so that it can be part of an application's transaction.
import { type Held, isHeld } from "../base/held.js";
import { checkName } from "../base/limits.js";
import type { Transaction } from "../base/transaction.js";
import { noSuchSchedule } from "../scheduler/change/settle.js";
import type { Asked } from "../scheduler/environment.js";
import { statusOf } from "../scheduler/event.js";
import { findSchedules } from "../scheduler/store/schedules.js";
import { cancelLocked, findHolders, lockUnlessRunning } from "./store.js";
import { accessTo } from "./writer.js";

/** Returns whether a pending event had the key. */
export async function cancelJob(
  environment: Asked,
  name: string,
  key: string,
  given: Transaction | null,
): Promise<boolean | Held> {
  const access = checkName("key", key) ?? (await accessTo(environment, given));
  if (isHeld(access)) return access;
  const found = await access.read((session) =>
    findSchedules(session, { names: [name], seenBy: environment.caller }),
  );
  if (isHeld(found)) return found;
  const [schedule] = found;
  if (!schedule) return noSuchSchedule(name, "schedule");

  return access.write(async (writer) => {
    const { tx } = writer;
    // While it waits for the lock, the job may begin or be replaced. It then looks again.
    for (;;) {
      const [holder] = await findHolders(tx, schedule.id, [key]);
      if (!holder || statusOf(holder) !== "PENDING") return false;
      if (!(await lockUnlessRunning(tx, [holder]))) continue;
      const how = { reason: null, now: environment.clock.now() };
      const cancelled = await cancelLocked(tx, [holder], how, writer.isUsable);
      if (cancelled.length > 0) {
        await writer.announce(schedule, [], cancelled);
        return true;
      }
      const refusal = await writer.refusal();
      if (refusal) return refusal;
    }
  });
}
