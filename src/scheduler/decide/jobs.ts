// What the scheduler knows of jobs, which `src/jobs/` adds: each is a manual event with a time of its own.
import { newSerial } from "../event.js";
import { eventStateAfter } from "../lifecycle.js";
import type { Schedule } from "../model.js";
import type { NewManualEvent } from "../store/queue.js";
import { expiresAt } from "./retry.js";

/**
 * The note on a schedule that was ended because its application no longer declares it. A declaration
 * that returns reopens it, and it still takes jobs, since an older process may be enqueuing them.
 */
export const NO_LONGER_DECLARED = "Ended, as the application no longer declares it.";

/**
 * The row of a manual run, on which a job's row is also based. With no `payload`, it uses its
 * schedule's.
 */
export function manualEvent(
  schedule: Schedule,
  { scheduled, key, payload }: { scheduled: number; key: string | null; payload: string | null },
  now: number,
): NewManualEvent {
  const due_at = Math.max(scheduled, now);
  return {
    scheduled,
    schedule_id: schedule.id,
    serial: newSerial(),
    origin: "MANUAL",
    revision: schedule.inputsRevision,
    state: eventStateAfter("queue"),
    due_at,
    wake_at: null,
    run_key: key,
    nominal: null,
    expires_at: expiresAt(schedule.definition, due_at),
    is_job: 0,
    payload,
  };
}
