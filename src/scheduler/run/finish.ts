import { formatInstant } from "../../time/instant.js";
import type { Change } from "../change/change.js";
import { momentOf, settle } from "../change/settle.js";
import { afterAttempt, type Ending } from "../decide/retry.js";
import { eventId, inScheduledOrder } from "../event.js";
import type { Schedule } from "../model.js";
import {
  detailColumns,
  type Finish,
  finishAttempts,
  type UnfinishedEvent,
} from "../store/queue.js";

export interface Result {
  event: UnfinishedEvent;
  ending: Ending;
  endedAt: number;
}

const LONGEST_ERROR = 2000;

/** Stores results for these locked schedules. One from a lost lease is ignored. */
export async function storeResults(
  change: Change,
  schedules: ReadonlyMap<number, Schedule>,
  results: readonly Result[],
): Promise<void> {
  const finishes = results.flatMap(
    (result): (Finish & { result: Result; schedule: Schedule })[] => {
      const { event, ending, endedAt } = result;
      const schedule = schedules.get(event.schedule_id);
      if (!schedule) return [];
      const verdict = afterAttempt(event, ending, schedule.definition, endedAt);
      return [
        {
          result,
          schedule,
          scheduled: event.scheduled,
          schedule_id: event.schedule_id,
          serial: event.serial,
          attempts: event.attempts,
          state: verdict.state,
          due_at: verdict.due_at,
          free_attempts: verdict.free_attempts,
          lost_leases: verdict.lost_leases,
          attempt_finished_at: endedAt,
          finished_at: verdict.state === "WAITING" ? null : endedAt,
          error: ending.error && storable(ending.error),
          output: ending.output ?? null,
          ...detailColumns(ending.details),
        },
      ];
    },
  );
  const stored = await finishAttempts(change.tx, finishes.sort(inScheduledOrder));
  for (const finish of stored) {
    change.announceEvent(finish);
    if (finish.error !== null) reportFailure(change, finish.schedule, finish.result.event, finish);
    const { hold } = finish.result.ending;
    if (hold) {
      await settle(change, [finish.schedule], momentOf(change.environment));
      change.hold(finish.schedule, hold);
    }
  }
  change.afterCommit(() => {
    for (const { state } of stored) {
      if (state === "SUCCEEDED" || state === "FAILED")
        change.environment.activity.emit("finished", state);
    }
  });
}

function reportFailure(
  change: Change,
  schedule: Schedule,
  event: UnfinishedEvent,
  { state, error }: Finish,
): void {
  const { db, log } = change.environment;
  const data = {
    id: eventId(db.installation, event),
    schedule: schedule.name,
    origin: event.origin,
    scheduled: formatInstant(event.scheduled),
    attempts: event.attempts,
    error,
  };
  if (state === "FAILED") change.alert({ type: "duly.event.failed", data });
  change.afterCommit(() =>
    state === "FAILED"
      ? log.error(data, "An event failed for good")
      : log.warn(data, "An attempt failed and will be retried"),
  );
}

/** A task chooses its error text, and one that the database refused would block every result. */
function storable(error: string): string {
  const cut = error.length > LONGEST_ERROR ? `${error.slice(0, LONGEST_ERROR)}…` : error;
  return cut.replaceAll("\0", "\uFFFD").replace(/\p{Surrogate}/gu, "\uFFFD");
}
