// Ends open attempts: when their work reports from outside, when a person aborts one, and at their
// deadlines. Each ending is stored like any other result, so retries and alerts follow as usual.
import { type Change, transact } from "../change/change.js";
import type { Ending } from "../decide/retry.js";
import { CONTENDED_MS, type Environment, POLL_MS } from "../environment.js";
import type { Schedule } from "../model.js";
import { findEvents } from "../store/events.js";
import { findDeadlines } from "../store/open.js";
import { lockSchedules } from "../store/schedules.js";
import type { EventSummary } from "../tables.js";
import { storeResults } from "./finish.js";
import type { Pass } from "./maintenance.js";

const ATTEMPTS_PER_SLICE = 200;

interface OpenEnding {
  /** The caller has locked it. */
  schedule: Schedule;
  event: EventSummary;
  ending: Ending;
}

export async function endOpenAttempts(change: Change, endings: OpenEnding[]): Promise<void> {
  const endedAt = change.environment.clock.now();
  const schedules = new Map(endings.map(({ schedule }) => [schedule.id, schedule]));
  const results = endings.map(({ schedule, event, ending }) => ({
    event,
    endedAt,
    ending: {
      ...ending,
      // Duly cannot start the job behind a ping again.
      final: schedule.pingDigest !== null,
      details: { httpStatus: event.http_status ?? undefined },
    },
  }));
  await storeResults(change, schedules, results);
  for (const schedule of schedules.values()) change.offerWork(schedule);
}

/** The chore that fails the open attempts whose deadlines have passed. */
export async function* timeOutAll(environment: Environment): Pass {
  for (; ; yield) {
    const wait = (await nextDeadline(environment)) - environment.clock.now();
    if (wait > 0) return Math.min(wait, POLL_MS);
    if ((await transact(environment, timeOutSlice)) === 0) return CONTENDED_MS;
  }
}

/** Infinity if no attempt is open. */
export async function nextDeadline({ db }: Environment): Promise<number> {
  return (await findDeadlines(db.read, 1))[0]?.deadline ?? Infinity;
}

async function timeOutSlice(change: Change): Promise<number> {
  const { tx } = change;
  const now = change.environment.clock.now();
  const keys = await findDeadlines(tx, ATTEMPTS_PER_SLICE, now);
  const schedules = await lockSchedules(tx, { ids: keys.map((key) => key.schedule_id) }, "skip");
  const byId = new Map(schedules.map((schedule) => [schedule.id, schedule]));
  // Read again under the lock, since an attempt may have been finished just before.
  const endings = (await findEvents(tx, keys)).flatMap((event) => {
    const schedule = event && byId.get(event.schedule_id);
    if (!schedule || event.state !== "OPEN" || (event.deadline ?? 0) > now) return [];
    return { schedule, event, ending: { error: silenceOf(schedule, event) } };
  });
  await endOpenAttempts(change, endings);
  return endings.length;
}

function silenceOf({ pingDigest, definition: { timeout } }: Schedule, event: EventSummary): string {
  const what =
    event.heard === "START"
      ? "The job reported its start, but not its end."
      : pingDigest === null
        ? "It was deferred, and nothing finished it."
        : "No ping came. Check that the job ran, and that its machine can reach Duly.";
  return `The attempt timed out after ${timeout}. ${what}`;
}
