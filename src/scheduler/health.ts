// Says how each schedule is doing, and raises one alert for each change, whichever server sees it.
// store/health.ts has the rule. Alerts follow a change by a few seconds, and miss one that is shorter.
import { quote } from "../base/held.js";
import type { Session } from "../db/session.js";
import { formatInstant } from "../time/instant.js";
import { type Change, SCHEDULES_PER_SLICE, transact } from "./change/change.js";
import { milliseconds } from "./decide/durations.js";
import type { Alert, Environment } from "./environment.js";
import type { AnnouncedHealth, Health, Schedule } from "./model.js";
import type { Pass } from "./run/maintenance.js";
import {
  type Circumstances,
  diagnose,
  type Diagnosis,
  findUnannounced,
  markAnnounced,
  toAnnounce,
  type Trouble,
  TROUBLES,
} from "./store/health.js";
import { lastScheduleId, lockSchedules } from "./store/schedules.js";
import { findSuspects } from "./store/suspects.js";

const CHECK_MS = 5000;
const IDS_PER_QUERY = 5000;
const LONGEST_QUOTED_ERROR = 200;

const ALERTS: Record<AnnouncedHealth, Alert["type"]> = {
  STALLED: "duly.schedule.stalled",
  OVERDUE: "duly.schedule.overdue",
  OK: "duly.schedule.recovered",
};

export interface HealthReport {
  health: Health;
  inWords: string | null;
}

export async function circumstancesOf(
  { db, clock }: Environment,
  session: Session,
): Promise<Circumstances> {
  return {
    now: clock.now(),
    provided: [...(await db.servers.provided(session))],
  };
}

export async function healthOfEach(
  environment: Environment,
  session: Session,
  schedules: readonly Schedule[],
): Promise<HealthReport[]> {
  const found = await diagnoseAll(environment, session, schedules);
  return schedules.map((schedule) => {
    const trouble = found.get(schedule.id)?.trouble ?? "NONE";
    return { health: TROUBLES[trouble], inWords: inWords(trouble, schedule) };
  });
}

async function diagnoseAll(
  environment: Environment,
  session: Session,
  schedules: readonly Schedule[],
): Promise<Map<number, Diagnosis>> {
  const ids = schedules.map(({ id }) => id);
  const found = await diagnose(session, await circumstancesOf(environment, session), ids);
  return new Map(found.map((diagnosis) => [diagnosis.id, diagnosis]));
}

/** A task is required by its name, and a command as `command/NAME`. */
function requirementInWords(requirement: string): string {
  const name = requirement.replace(/^command\//, "");
  return `the ${name === requirement ? "task" : "command"} ${quote(name)}`;
}

function inWords(trouble: Trouble, schedule: Schedule): string | null {
  const { requirement, decidedUntil, overdueAt, failure, definition, state } = schedule;
  switch (trouble) {
    case "CLOCK_BEHIND":
      return `Its triggers are decided up to ${formatInstant(decidedUntil)}, which is ahead of the clock, so nothing fires until then. Correct the clock, or rewind it with rewindSchedules.`;
    case "NOT_PROVIDED":
      return `No running server has ${requirementInWords(requirement ?? "")}, so its events wait.`;
    case "NO_SUCCESS": {
      const within = definition.succeedWithin;
      const trigger =
        within === null || overdueAt === null
          ? "a trigger"
          : `its trigger at ${formatInstant(overdueAt - milliseconds(within))}`;
      const stopped =
        state === "PAUSED" || state === "HELD" ? ` It is ${state.toLowerCase()}.` : "";
      return `No event has succeeded within ${within ?? "the time allowed"} of ${trigger}.${stopped}`;
    }
    case "FAILURE": {
      const [line = ""] = (failure?.error ?? "").split("\n", 1);
      return `Its latest attempt failed: ${Array.from(line).slice(0, LONGEST_QUOTED_ERROR).join("")}`;
    }
    case "NONE":
      return null;
  }
}

/** One pass over the suspects or, where they are many, over all schedules. */
export async function* announceHealth(environment: Environment): Pass {
  const { read } = environment.db;
  const circumstances = await circumstancesOf(environment, read);
  const suspects = await findSuspects(read, circumstances, "announced");
  if (suspects?.length === 0) return CHECK_MS;
  for (const which of suspects ? [suspects] : slicesUpTo(await lastScheduleId(read))) {
    const changed = await findUnannounced(read, circumstances, which);
    do {
      const ids = changed.splice(0, SCHEDULES_PER_SLICE);
      if (ids.length > 0) await transact(environment, (change) => announce(change, ids));
      yield;
    } while (changed.length > 0);
  }
  return CHECK_MS;
}

function* slicesUpTo(lastId: number): Generator<{ after: number; upTo: number }> {
  for (let after = 0; after < lastId; after += IDS_PER_QUERY)
    yield { after, upTo: after + IDS_PER_QUERY };
}

/** It looks again under the locks, since another server may have announced the change meanwhile. */
async function announce(change: Change, ids: number[]): Promise<void> {
  const { tx, environment } = change;
  const schedules = await lockSchedules(tx, { ids }, "skip");
  const found = await diagnoseAll(environment, tx, schedules);
  const announced = schedules.flatMap((schedule) => {
    const diagnosis = found.get(schedule.id);
    if (!diagnosis) return [];
    const { trouble, announced_health: before } = diagnosis;
    const health = toAnnounce(trouble);
    if (health === before) return [];
    const reason = inWords(trouble, schedule) ?? "";
    const message =
      health === "OK" ? `It is no longer ${before.toLowerCase()}. ${reason}`.trim() : reason;
    const data = { schedule: schedule.name, health: TROUBLES[trouble], message };
    change.alert({ type: ALERTS[health], data });
    change.announceSchedule(schedule.name);
    change.afterCommit(() =>
      health === "OK"
        ? environment.log.info(data, "A schedule has recovered")
        : environment.log.warn(data, `A schedule is ${health.toLowerCase()}`),
    );
    return [{ id: schedule.id, announced_health: health }];
  });
  await markAnnounced(tx, announced);
}
