// Says why a pending event has not begun. It only explains: the scheduler's `decide/` decides.
import { sql } from "kysely";
import { quote } from "../base/held.js";
import { selectEach } from "../db/batch.js";
import { avoidKeyOrder } from "../db/index-hints.js";
import type { Session } from "../db/session.js";
import { Pacer } from "../scheduler/decide/group.js";
import { isAwaiting } from "../scheduler/decide/readiness.js";
import type { Environment } from "../scheduler/environment.js";
import { inScheduledOrder, statusOf } from "../scheduler/event.js";
import type { EventState, Schedule } from "../scheduler/model.js";
import { countRunning, findGroups } from "../scheduler/store/groups.js";
import { eventsIn } from "../scheduler/store/queue.js";
import type { EventKey, EventRow, EventSummary } from "../scheduler/tables.js";
import { formatInstant, LAST_INSTANT } from "../time/instant.js";

/** More than one, so that a job is seen behind a trigger's event. */
const FIRST_OF_EACH_STATE = 5;

/** Where a condition has moved `due_at` with no deadline, this has the time that it was. */
type Waiting = EventKey & Pick<EventRow, "state" | "due_at" | "is_job">;

/** The front of a schedule's queue, and what stands before it. */
export interface Queue {
  /** The first few pending events, in scheduled order. */
  pending: Waiting[];
  isRunning: boolean;
  /** No live server can run its action. */
  lacksServer: boolean;
  /** Its group allows no start now. */
  isGroupFull: boolean;
}

export interface Wait {
  schedule: Schedule;
  queue: Queue;
  event: EventSummary;
}

/** Null for an event that does not wait. The first reason that applies is given. */
export function waitingFor({ schedule, queue, event }: Wait, now: number): string | null {
  if (event.state === "OPEN") return openInWords(schedule, event);
  if (statusOf(event) !== "PENDING") return null;
  const { state, resumesAt, definition } = schedule;
  if (state === "PAUSED")
    return `Its schedule is paused${resumesAt === null ? "" : ` until ${formatInstant(resumesAt)}`}.`;
  if (state === "HELD") return "Its schedule is held, until a resume lifts the hold.";
  if (queue.lacksServer) return `No running server has ${requirementInWords(schedule)}.`;
  if (isAwaiting(event, now)) return event.error;
  if (event.due_at > now) {
    const time = formatInstant(event.due_at);
    return event.attempts > 0 ? `It waits for its retry at ${time}.` : `It is due at ${time}.`;
  }
  const turn = `its turn in the group ${quote(definition.group ?? "")}`;
  const hasElder =
    queue.isRunning || queue.pending.some((other) => inScheduledOrder(other, event) < 0);
  if (definition.overlap !== "ALLOW" && hasElder)
    return `It waits for the event before it${definition.group === null ? "" : `, and then for ${turn}`}.`;
  if (queue.isGroupFull) return `It waits for ${turn}, which is at its limit.`;
  return `It waits for a free slot on a server${definition.group === null ? "" : `, and for ${turn}`}.`;
}

function openInWords({ pingDigest }: Schedule, { deadline, heard }: EventSummary): string {
  const what = pingDigest === null ? "its deferred work to be finished" : "a ping";
  const start = heard === "START" ? "The job has reported its start. " : "";
  return `${start}It waits for ${what}, until ${formatInstant(deadline ?? 0)}.`;
}

/** A task is required by its name, and any other action as `KIND/NAME`. */
export function requirementInWords({ requirement, definition }: Schedule): string {
  const kind = Object.keys(definition.action ?? {}).find((name) =>
    requirement?.startsWith(`${name}/`),
  );
  return `the ${kind ?? "task"} ${quote(requirement?.slice(kind ? kind.length + 1 : 0) ?? "")}`;
}

export async function readQueues(
  environment: Environment,
  session: Session,
  schedules: readonly Schedule[],
): Promise<Queue[]> {
  if (schedules.length === 0) return [];
  const provided = await environment.db.servers.provided(session);
  const fullGroups = await findFullGroups(environment, session, schedules);
  const fronts = await selectEach<{ id: number }, Waiting>(
    session,
    { id: "bigint" },
    schedules,
    ({ id }) => {
      const first = (state: EventState, rest: unknown): unknown =>
        sql`select * from (select scheduled, schedule_id, serial, state, coalesce(awaits_since, due_at) as due_at, is_job
          from ${eventsIn(session, state)} where state = ${sql.lit(state)} and schedule_id = ${id}
          ${rest} limit ${sql.lit(FIRST_OF_EACH_STATE)}) as ${sql.id(state)}`;
      return sql`${first("QUEUED", sql`order by ${avoidKeyOrder("scheduled")}, serial`)}
        union all ${first("WAITING", sql`and due_at < ${LAST_INSTANT} order by events.due_at`)}
        union all ${first("WAITING", sql`and due_at = ${LAST_INSTANT}`)}
        union all ${first("RUNNING", sql``)} union all ${first("OPEN", sql``)}`;
    },
  );
  return schedules.map(({ requirement, definition }, index) => {
    const events = fronts[index] ?? [];
    return {
      pending: events.filter((event) => statusOf(event) === "PENDING").sort(inScheduledOrder),
      isRunning: events.some((event) => statusOf(event) === "RUNNING"),
      lacksServer: requirement !== null && !provided.has(requirement),
      isGroupFull: fullGroups.has(definition.group),
    };
  });
}

async function findFullGroups(
  { clock, isManual }: Environment,
  session: Session,
  schedules: readonly Schedule[],
): Promise<Set<string | null>> {
  const names = new Set(schedules.flatMap(({ definition }) => definition.group ?? []));
  const groups = await findGroups(session, [...names]);
  const running = groups.length > 0 ? await countRunning(session, [...names]) : null;
  const full = groups.filter(
    (group) => new Pacer(group, isManual).allowance(running?.get(group.name) ?? 0, clock.now()) < 1,
  );
  return new Set(full.map(({ name }) => name));
}
