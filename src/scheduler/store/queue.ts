// The writes that move an event from recorded to finished. The caller holds the schedule's lock.
import { type RawBuilder, sql } from "kysely";
import type { AttemptDetails } from "../../actions/kind.js";
import {
  type Columns,
  insertRows,
  selectEach,
  updateMatching,
  updateRows,
} from "../../db/batch.js";
import { avoidKeyOrder, equalsWithoutIndex } from "../../db/index-hints.js";
import type { Session } from "../../db/session.js";
import { eventStateAfter } from "../lifecycle.js";
import type { EventState } from "../model.js";
import { type EventKey, type EventRow, type SchedulerTables, SCHEDULES } from "../tables.js";

export const EVENT_KEY: Columns<EventKey> = {
  scheduled: "bigint",
  schedule_id: "bigint",
  serial: "bigint",
};
export const KEY_NAMES = ["scheduled", "schedule_id", "serial"] as const;

/** One attempt of an event. A write under it applies only while that attempt still runs. */
export type Fence = EventKey & Pick<EventRow, "attempts">;
const FENCE: Columns<Fence> = { ...EVENT_KEY, attempts: "bigint" };
const FENCED = {
  table: "events",
  match: [...KEY_NAMES, "attempts"],
  where: equalsWithoutIndex("target.state", "RUNNING"),
} as const;

const OLDEST_FIRST = sql`order by ${avoidKeyOrder("scheduled")}, serial`;
const SOONEST_FIRST = sql`order by due_at`;

export type NewEvent = EventKey &
  Pick<EventRow, "origin" | "revision" | "state" | "due_at" | "run_key" | "expires_at" | "nominal">;

export async function insertEvents(tx: Session, events: readonly NewEvent[]): Promise<void> {
  await insertRows<NewEvent>(
    tx,
    "events",
    {
      ...EVENT_KEY,
      origin: "text",
      revision: "bigint",
      state: "text",
      due_at: "bigint",
      run_key: "text",
      expires_at: "bigint",
      nominal: "bigint",
    },
    events,
  );
}

export type UnfinishedEvent = Fence &
  Pick<
    EventRow,
    | "origin"
    | "revision"
    | "state"
    | "due_at"
    | "expires_at"
    | "free_attempts"
    | "lost_leases"
    | "actual"
    | "attempt_started_at"
    | "frozen"
    | "nominal"
  > &
  /** Of the claim, once this server has made one. */
  Partial<Pick<EventRow, "lease_until">>;
const UNFINISHED_COLUMNS = sql.raw(
  "scheduled, schedule_id, serial, attempts, origin, revision, state, due_at, expires_at, free_attempts, lost_leases, actual, attempt_started_at, frozen, nominal",
);

/** SQLite would as soon look for an unfinished event among all that its schedule ever had. */
export function eventsIn(session: Session, state: EventState | null): RawBuilder<unknown> {
  const hasIndex = session.dialect === "sqlite" && isUnfinished(state);
  const hint = hasIndex ? `indexed by events_${state.toLowerCase()}` : "";
  return sql`${session.table("events")} ${sql.raw(hint)}`;
}

export function isUnfinished(state: EventState | null): state is "QUEUED" | "WAITING" | "RUNNING" {
  return state === "QUEUED" || state === "WAITING" || state === "RUNNING";
}

/**
 * For each schedule, enough unfinished events to choose `take` from. Side by side, that needs the
 * soonest retries; in a queue, the oldest retries and whether any event runs.
 */
export function findUnfinished(
  tx: Session,
  wanted: readonly { id: number; take: number }[],
  sideBySide: boolean,
): Promise<UnfinishedEvent[][]> {
  return selectEach<{ id: number; take: number }, UnfinishedEvent>(
    tx,
    { id: "bigint", take: "bigint" },
    wanted,
    ({ id, take }) => {
      const part = (state: EventState, order: unknown, limit: unknown = take): unknown =>
        sql`select * from (select ${UNFINISHED_COLUMNS} from ${eventsIn(tx, state)}
        where state = ${sql.lit(state)} and schedule_id = ${id} ${order} limit ${limit}) as ${sql.id(state)}`;
      const parts = sideBySide
        ? [part("QUEUED", OLDEST_FIRST), part("WAITING", SOONEST_FIRST)]
        : [
            part("QUEUED", OLDEST_FIRST),
            part("WAITING", OLDEST_FIRST),
            part("RUNNING", sql``, sql`1`),
          ];
      return sql<UnfinishedEvent>`${sql.join(parts, sql` union all `)}`;
    },
  );
}

export type Start = Fence &
  Pick<
    EventRow,
    | "state"
    | "lease_until"
    | "actual"
    | "attempt_started_at"
    | "attempt_finished_at"
    | "finished_at"
    | "earlier_attempts"
    | "frozen"
  >;

export async function startEvents(tx: Session, starts: readonly Start[]): Promise<void> {
  const columns: Columns<Start> = {
    ...FENCE,
    state: "text",
    lease_until: "bigint",
    actual: "bigint",
    attempt_started_at: "bigint",
    attempt_finished_at: "bigint",
    finished_at: "bigint",
    earlier_attempts: "text",
    frozen: "text",
  };
  await updateRows(
    tx,
    { table: "events", columns, match: KEY_NAMES, set: sql`error = null, http_status = null` },
    starts,
  );
}

/** Undoes the start of a first attempt, if that very claim still stands and its lease lasts. */
export function handBackEvents(
  tx: Session,
  claimed: readonly (Fence & { actual: number })[],
  leasedUntil: number,
): Promise<void> {
  return updateRows<Fence & { actual: number }>(
    tx,
    {
      table: "events",
      columns: { ...FENCE, actual: "bigint" },
      match: [...FENCED.match, "actual"],
      where: sql`${FENCED.where} and target.lease_until >= ${leasedUntil}`,
      set: sql`state = ${eventStateAfter("handBack", "RUNNING")}, attempts = 0, actual = null,
        attempt_started_at = null, lease_until = null`,
    },
    claimed,
  );
}

export type Finish = Fence &
  Pick<
    EventRow,
    | "state"
    | "due_at"
    | "free_attempts"
    | "lost_leases"
    | "actual"
    | "attempt_started_at"
    | "attempt_finished_at"
    | "finished_at"
    | "error"
    | "http_status"
    | "output"
    | "retention_report_id"
  >;

export function detailColumns(
  details: AttemptDetails = {},
): Pick<EventRow, "http_status" | "retention_report_id"> {
  return {
    http_status: details.httpStatus ?? null,
    retention_report_id: details.retentionReportId ?? null,
  };
}

/** Returns those that were still wanted. */
export function finishAttempts<Given extends Finish>(
  tx: Session,
  finishes: readonly Given[],
): Promise<Given[]> {
  const columns: Columns<Finish> = {
    ...FENCE,
    state: "text",
    due_at: "bigint",
    free_attempts: "bigint",
    lost_leases: "bigint",
    actual: "bigint",
    attempt_started_at: "bigint",
    attempt_finished_at: "bigint",
    finished_at: "bigint",
    error: "text",
    http_status: "bigint",
    output: "text",
    retention_report_id: "text",
  };
  return updateMatching<Finish, Given>(tx, { ...FENCED, columns }, finishes);
}

/** Returns those that still hold their lease. */
export function renewLeases<Given extends Fence & { lease_until: number }>(
  tx: Session,
  leases: readonly Given[],
): Promise<Given[]> {
  return updateMatching<Fence & { lease_until: number }, Given>(
    tx,
    { ...FENCED, columns: { ...FENCE, lease_until: "bigint" } },
    leases,
  );
}

/** False if the attempt has lost its lease. */
export async function freeze(tx: Session, attempt: Fence & { frozen: string }): Promise<boolean> {
  const columns: Columns<typeof attempt> = { ...FENCE, frozen: "text" };
  return (await updateMatching(tx, { ...FENCED, columns }, [attempt])).length > 0;
}

export function findExpired(session: Session, until: number): Promise<UnfinishedEvent[]> {
  const query = sql<UnfinishedEvent>`select ${UNFINISHED_COLUMNS} from ${session.table("events")}
    where state = 'RUNNING' and lease_until <= ${until}
      and schedule_id not in (select id from ${session.table("deleted_schedules")})
    order by schedule_id limit 10000`;
  return query.execute(session.on<SchedulerTables>()).then(({ rows }) => rows);
}

/** When the longest-waiting event that could start by now came due. */
export async function oldestPending(session: Session, now: number): Promise<number | null> {
  const dueIn = (state: EventState, order: unknown): unknown =>
    sql`select min((select due_at from ${session.table("events")} where state = ${sql.lit(state)}
        and schedule_id = schedule.id ${order} limit 1)) as due_at
      from ${session.table(SCHEDULES)} as schedule where state in ('ACTIVE', 'ENDED')`;
  const { rows } = await sql<{ due_at: number | null }>`select min(due_at) as due_at
    from (${dueIn("QUEUED", OLDEST_FIRST)} union all ${dueIn("WAITING", SOONEST_FIRST)}) as oldest
    where due_at <= ${now}`.execute(session.on());
  return rows[0]?.due_at ?? null;
}
