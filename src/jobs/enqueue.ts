// Enqueues jobs, all or nothing: checks them against their schedule and its task, and adds them.
import { sees } from "../access/caller.js";
import { conflict, type Held, invalid, isHeld, outOfRange, quote } from "../base/held.js";
import { checkCount, checkName, LIMITS } from "../base/limits.js";
import type { Transaction } from "../base/transaction.js";
import { refuseRun } from "../scheduler/change/allowed.js";
import {
  checkedPayload,
  findWithPayload,
  type ScheduleWithPayload,
} from "../scheduler/change/payloads.js";
import { noSuchSchedule } from "../scheduler/change/settle.js";
import { NO_LONGER_DECLARED } from "../scheduler/decide/jobs.js";
import type { Asked } from "../scheduler/environment.js";
import { eventId } from "../scheduler/event.js";
import { isInstant } from "../time/instant.js";
import { addJobs, CHANGED } from "./add.js";
import { type IfExists, type Job, judgeKey, mergeRepeats } from "./keys.js";
import { type Access, accessTo } from "./writer.js";

export interface JobInput {
  payload?: unknown;
  at?: number | null | undefined;
  /** In place of `at`: how long from now. */
  delayMs?: number | null | undefined;
  key?: string | null | undefined;
}

export interface EnqueueRequest {
  schedule: string;
  jobs: readonly JobInput[];
  ifExists: IfExists | null;
  tx: Transaction | null;
  /** Says which job a Held is about. */
  locate(this: void, index: number, held: Held): Held;
}

export interface Enqueued {
  added: number;
  replaced: number;
  kept: number;
  ids: string[];
}

/**
 * The schedules that were enqueued to lately, by name. This saves a read for each call, and is
 * safe because the insert checks that its schedule is unchanged.
 */
export interface RecentSchedules {
  get(name: string): ScheduleWithPayload | undefined;
  set(name: string, found: ScheduleWithPayload): unknown;
}

export async function enqueue(
  environment: Asked,
  recent: RecentSchedules,
  request: EnqueueRequest,
): Promise<Enqueued | Held> {
  const { schedule: name, jobs, tx } = request;
  const access =
    checkCount("jobs", jobs.length, LIMITS.jobsPerEnqueue) ?? (await accessTo(environment, tx));
  if (isHeld(access)) return access;
  const remembered = sees(environment.caller, name) && recent.get(name);
  // A refusal may be the old definition's, so only the schedule as it is now can give one.
  const early = remembered && (await enqueueTo(environment, access, remembered, request));
  if (early && early !== CHANGED && !isHeld(early)) return early;
  for (;;) {
    const found = await access.read((session) => findWithPayload(session, environment, name));
    if (!found || isHeld(found)) return found ?? noSuchSchedule(name, "schedule");
    if (found.schedule.endedAt !== null && found.schedule.note !== NO_LONGER_DECLARED) {
      const message = `${quote(name)} was ended, so it takes no more jobs. Reopen it with resumeSchedule.`;
      return conflict("schedule", message);
    }
    recent.set(name, found);
    const result = await enqueueTo(environment, access, found, request);
    if (result !== CHANGED) return result;
  }
}

async function enqueueTo(
  environment: Asked,
  access: Access,
  found: ScheduleWithPayload,
  request: EnqueueRequest,
): Promise<Enqueued | Held | typeof CHANGED> {
  const { db, clock } = environment;
  const { schedule } = found;
  const { ifExists, locate } = request;
  const now = clock.now();
  const jobs =
    (await refuseRun(db.read, environment, schedule)) ??
    (await defineJobs(environment, found, request, now));
  if (isHeld(jobs)) return jobs;
  const merged = mergeRepeats(jobs, ifExists);
  if (isHeld(merged)) return merged;

  const placed = await access.write((writer) =>
    addJobs(writer, {
      schedule,
      jobs: merged.distinct,
      now,
      judge(job, holder) {
        const verdict = judgeKey(job, holder, ifExists);
        const isOfJob = isHeld(verdict) && verdict.field === "key";
        return isOfJob ? locate(jobs.indexOf(job), verdict) : verdict;
      },
    }),
  );
  if (placed === CHANGED || isHeld(placed)) return placed;
  const counts = { added: 0, replaced: merged.replaced, kept: merged.kept };
  for (const { outcome } of placed) counts[outcome]++;
  const ids = placed.map(({ event }) => eventId(db.installation, schedule, event));
  return { ...counts, ids: merged.places.map((place) => ids[place] as string) };
}

async function defineJobs(
  environment: Asked,
  found: ScheduleWithPayload,
  { jobs: inputs, ifExists, locate }: EnqueueRequest,
  now: number,
): Promise<Job[] | Held> {
  const jobs: Job[] = [];
  let bytes = 0;
  for (const [index, { payload: given, at, delayMs, key }] of inputs.entries()) {
    const scheduled = at ?? now + (delayMs ?? 0);
    const payload =
      (key == null ? null : checkName("key", key)) ??
      (isInstant(scheduled) ? null : invalid("in", "That time is after the year 9999.")) ??
      (await checkedPayload(environment, found, given));
    if (isHeld(payload)) return locate(index, payload);
    bytes += Buffer.byteLength(payload);
    if (bytes > LIMITS.bodyBytes) {
      const message = "The payloads together are over the limit of 16 MiB. Send fewer at a time.";
      return outOfRange("jobs", message);
    }
    // A delay gives a new time at each call, so a call that is repeated would never be the same job.
    const isTimed = at != null || (delayMs != null && ifExists === "REPLACE");
    jobs.push({ payload, scheduled, isTimed, key: key ?? null });
  }
  return jobs;
}
