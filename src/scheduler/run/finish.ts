// Storing how attempts ended, in a transaction that has locked their schedules: the event's next
// state, its output, and what a failure means for its schedule.
import { type Held, taskFailed } from "../../base/held.js";
import { grouped } from "../../base/limits.js";
import type { Session } from "../../db/session.js";
import { formatInstant } from "../../time/instant.js";
import type { Change } from "../change/change.js";
import { momentOf, settle } from "../change/settle.js";
import { milliseconds } from "../decide/durations.js";
import { ABORTED, afterAttempt, type Ending, halfDone } from "../decide/retry.js";
import { type Alert, TOPIC } from "../environment.js";
import { eventId, inScheduledOrder, keyText } from "../event.js";
import { EVENT_TRANSITIONS } from "../lifecycle.js";
import type { Schedule } from "../model.js";
import { findAborted } from "../store/endings.js";
import { deferAttempts } from "../store/open.js";
import { fitsInRow, insertOutputs } from "../store/outputs.js";
import {
  detailColumns,
  type Fence,
  type Finish,
  finishAttempts,
  type UnfinishedEvent,
} from "../store/queue.js";
import type { EventRow } from "../tables.js";

/** What to try in turn when the database refuses a result, as one that is not UTF-8 may. */
export const FALLBACKS = ["ASCII", "NO_TEXT"] as const;

export interface Result {
  event: Omit<UnfinishedEvent, "payload">;
  ending: Ending;
  endedAt: number;
  /** The attempt had already been ended as interrupted when this result came. */
  isLate?: boolean;
  fallback?: (typeof FALLBACKS)[number];
}

interface Finishing extends Finish {
  result: Result;
  schedule: Schedule;
  largeOutput: string | null;
}

const LONGEST_ERROR = 2000;

/** A result is ignored if its event has had a later attempt, or its schedule is not among these. */
export async function storeResults(
  change: Change,
  schedules: ReadonlyMap<number, Schedule>,
  results: readonly Result[],
): Promise<void> {
  const { tx, environment } = change;
  const isAborted = await readAborts(change, results);
  const finishes: Finishing[] = [];
  const deferred: (Result & { schedule: Schedule })[] = [];
  for (const result of results) {
    const schedule = schedules.get(result.event.schedule_id);
    if (!schedule) continue;
    if (!result.ending.isDeferred) finishes.push(finishOf(result, schedule, isAborted(result)));
    else if (!isAborted(result)) deferred.push({ ...result, schedule });
    else finishes.push(finishOf({ ...result, ending: ABORTED }, schedule, true));
  }
  await leaveOpen(change, deferred);
  const stored = (await writeFinishes(tx, finishes.sort(inScheduledOrder))).sort(
    (left, right) => left.result.endedAt - right.result.endedAt || inScheduledOrder(left, right),
  );
  await insertOutputs(
    tx,
    stored.flatMap((each) => (each.largeOutput ? [{ ...each, output: each.largeOutput }] : [])),
  );
  for (const finish of stored) {
    change.announceEvent(finish.schedule, finish);
    if (finish.state === "FAILED" || finish.state === "WAITING")
      reportFailure(change, finish.schedule, { ...finish.result.event, ...finish });
    noteResult(change, finish);
    const tooMany = countFailures(change, finish);
    const hold = finish.result.ending.hold ?? tooMany;
    if (hold) {
      await settle(change, [finish.schedule], momentOf(environment));
      change.hold(finish.schedule, hold);
    }
  }
  change.afterCommit(() => {
    for (const { state } of stored) {
      if (state === "SUCCEEDED" || state === "FAILED" || state === "CANCELLED")
        environment.activity.emit("finished", state);
    }
  });
}

async function leaveOpen(
  change: Change,
  results: readonly (Result & { schedule: Schedule })[],
): Promise<void> {
  const rows = results.map(({ event, ending, endedAt, schedule }) => ({
    ...event,
    ...detailColumns(ending.details),
    schedule,
    deadline: (event.attempt_started_at ?? endedAt) + milliseconds(schedule.definition.timeout),
    open_in_group: schedule.definition.group,
  }));
  for (const event of await deferAttempts(change.tx, rows.sort(inScheduledOrder))) {
    change.announceEvent(event.schedule, event);
    change.wake(TOPIC.timeOut);
  }
}

/**
 * An attempt's own result may arrive after the attempt was ended as interrupted. A success then
 * always stands, and a failure unless a person has retried or cancelled the event since.
 */
async function writeFinishes(tx: Session, finishes: readonly Finishing[]): Promise<Finishing[]> {
  const interruptions = finishes.filter(({ interrupted }) => interrupted);
  const successes = finishes.filter(({ state }) => state === "SUCCEEDED");
  const failures = finishes.filter(
    ({ interrupted, state }) => !interrupted && state !== "SUCCEEDED",
  );
  return [
    ...(await finishAttempts(tx, interruptions, [])),
    ...(await finishAttempts(tx, successes, EVENT_TRANSITIONS.succeedLate.from)),
    ...(await finishAttempts(tx, failures, ["WAITING", "FAILED"])),
  ];
}

/** An attempt that fails, or whose server dies, before it hears of an abort must not be retried. */
async function readAborts(
  { tx }: Change,
  results: readonly Result[],
): Promise<(result: Result) => boolean> {
  if (results.every(({ ending }) => ending.error === null && !ending.isDeferred))
    return () => false;
  const aborted = new Set((await findAborted(tx)).map(keyText));
  return ({ event }) => aborted.has(keyText(event));
}

function finishOf(result: Result, schedule: Schedule, isAborted: boolean): Finishing {
  const { event, endedAt } = result;
  const wasStopped = isAborted && result.ending.error !== null;
  const ending: Ending = wasStopped ? { ...result.ending, interrupted: "ABORTED" } : result.ending;
  const verdict = afterAttempt(event, ending, schedule.definition, endedAt);
  const { error, output } = textsOf(result);
  const isLarge = output !== null && !fitsInRow(output);
  return {
    result,
    schedule,
    scheduled: event.scheduled,
    schedule_id: event.schedule_id,
    serial: event.serial,
    attempts: event.attempts,
    actual: event.actual,
    attempt_started_at: event.attempt_started_at,
    ...verdict,
    ...detailColumns(ending.details),
    attempt_finished_at: endedAt,
    finished_at: verdict.state === "WAITING" ? null : endedAt,
    interrupted: Number(ending.interrupted !== undefined),
    error: error && ending.interrupted && verdict.state === "FAILED" ? halfDone(error) : error,
    output: isLarge ? null : output,
    largeOutput: isLarge ? output : null,
  };
}

/**
 * The error and the output to store. A task chooses both, so they may hold text that the database
 * refuses.
 */
function textsOf({ ending, fallback }: Result): { error: string | null; output: string | null } {
  const error = ending.error && wellFormed(ending.error);
  const output = ending.error === null ? (ending.output ?? null) : null;
  if (fallback === "NO_TEXT")
    return {
      error: error && "The attempt failed, and its error could not be stored.",
      output: null,
    };
  if (fallback === "ASCII")
    return { error: error && escaped(error), output: output && escaped(output) };
  return { error, output };
}

function wellFormed(error: string): string {
  const cut = error.length > LONGEST_ERROR ? `${error.slice(0, LONGEST_ERROR)}…` : error;
  return cut.replaceAll("\0", "\uFFFD").toWellFormed();
}

/** JSON reads such an escape as the character itself, so an output loses nothing. */
function escaped(text: string): string {
  return text.replace(
    /[\u0080-\uFFFF]/g,
    (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

/** An attempt that was cut short says nothing about the action, unless the event fails for it. */
function noteResult(change: Change, { result, schedule, state, error }: Finishing): void {
  const { event, ending, endedAt } = result;
  if (state === "SUCCEEDED") {
    change.results.succeeded(schedule, event, endedAt);
    if (ending.alertWithLog)
      change.alert({ type: "duly.event.output", ...aboutAttempt(change, schedule, event) });
  } else if (state === "CANCELLED") change.results.waived(schedule, event);
  else if (state === "FAILED" || !ending.interrupted)
    change.results.failed(schedule, event, error ?? "");
}

type Attempted = Fence & Pick<EventRow, "origin" | "is_job">;

function aboutAttempt(
  { environment }: Change,
  schedule: Schedule,
  event: Attempted,
): Pick<Alert, "data" | "attempt"> {
  const { scheduled, schedule_id, serial, origin, attempts } = event;
  const id = eventId(environment.db.installation, schedule, event);
  return {
    data: { id, schedule: schedule.name, origin, scheduled: formatInstant(scheduled), attempts },
    attempt: { scheduled, schedule_id, serial, attempt: attempts },
  };
}

/**
 * Logs a failed attempt, and alerts if its event has failed for good. A program gets an alert for
 * each such event, and a chat or mailbox only for the one that begins a problem.
 */
export function reportFailure(
  change: Change,
  schedule: Schedule,
  event: Attempted & Pick<EventRow, "state" | "error">,
): void {
  const { log } = change.environment;
  const { state, error } = event;
  const about = aboutAttempt(change, schedule, event);
  const data = { ...about.data, error };
  if (state === "FAILED") {
    change.results.lapsed(schedule, event, "FAILED");
    const only = change.results.announce(schedule, "FAILED") ? undefined : "programs";
    change.alert({ type: "duly.event.failed", ...about, data, only });
  }
  change.afterCommit(() =>
    state === "FAILED"
      ? log.error(data, "An event failed for good")
      : log.warn(data, "An attempt failed and will be retried"),
  );
}

/** Returns the hold, if this failure completes `holdAfterFailures`. The count then starts again. */
function countFailures(change: Change, { schedule, state }: Finishing): Held | null {
  const { holdAfterFailures: most } = schedule.definition;
  if (state !== "SUCCEEDED" && state !== "FAILED") return null;
  const isCounted = state === "FAILED" && most !== null && schedule.state !== "HELD";
  const failures = isCounted ? schedule.failuresInRow + 1 : 0;
  const isTooMany = isCounted && failures >= most;
  if (schedule.failuresInRow !== failures) change.touch(schedule);
  schedule.failuresInRow = isTooMany ? 0 : failures;
  if (!isTooMany) return null;
  const events = failures === 1 ? "An event" : `${grouped(failures)} events in a row`;
  return taskFailed(
    "holdAfterFailures",
    `${events} failed for good. Mend the cause, resume the schedule, and retry what failed.`,
  );
}
