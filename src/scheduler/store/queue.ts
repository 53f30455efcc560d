// The writes that move an event from recorded to finished. The caller holds the schedule's lock.
import { type RawBuilder, sql } from "kysely";
import {
  type Columns,
  insertRows,
  selectEach,
  updateMatching,
  updateRows,
} from "../../db/batch.js";
import type { Session } from "../../db/session.js";
import type { EventState } from "../model.js";
import type { EventKey, EventRow, SchedulerTables } from "../tables.js";

export const EVENT_KEY: Columns<EventKey> = {
  scheduled: "bigint",
  schedule_id: "bigint",
  serial: "bigint",
};
const KEY_NAMES = ["scheduled", "schedule_id", "serial"] as const;

/** One attempt of an event. A write under it applies only while that attempt still runs. */
export type Fence = EventKey & Pick<EventRow, "attempts">;
const FENCE: Columns<Fence> = { ...EVENT_KEY, attempts: "bigint" };
// Not a plain comparison, which would offer the index of running events in place of the key.
const FENCED = {
  table: "events",
  match: [...KEY_NAMES, "attempts"],
  where: sql`target.state || '' = 'RUNNING'`,
} as const;

export type NewEvent = EventKey &
  Pick<EventRow, "origin" | "revision" | "state" | "due_at" | "run_key">;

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
    },
    events,
  );
}

export type FrontEvent = Fence &
  Pick<
    EventRow,
    | "origin"
    | "revision"
    | "state"
    | "due_at"
    | "free_attempts"
    | "lost_leases"
    | "actual"
    | "frozen"
  > &
  /** Of the claim, once this server has made one. */
  Partial<Pick<EventRow, "lease_until">>;
const FRONT_COLUMNS = sql.raw(
  "scheduled, schedule_id, serial, attempts, origin, revision, state, due_at, free_attempts, lost_leases, actual, frozen",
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
export function findFronts(
  tx: Session,
  wanted: readonly { id: number; take: number }[],
  sideBySide: boolean,
): Promise<FrontEvent[][]> {
  return selectEach<{ id: number; take: number }, FrontEvent>(
    tx,
    { id: "bigint", take: "bigint" },
    wanted,
    ({ id, take }) => {
      const part = (state: EventState, order: string, limit: unknown = take): unknown =>
        sql`select * from (select ${FRONT_COLUMNS} from ${eventsIn(tx, state)}
        where state = ${sql.lit(state)} and schedule_id = ${id} ${sql.raw(order)} limit ${limit}) as ${sql.id(state)}`;
      const parts = sideBySide
        ? [part("QUEUED", "order by scheduled + 0, serial"), part("WAITING", "order by due_at")]
        : [
            part("QUEUED", "order by scheduled + 0, serial"),
            part("WAITING", "order by scheduled + 0, serial"),
            part("RUNNING", "", sql`1`),
          ];
      return sql<FrontEvent>`${sql.join(parts, sql` union all `)}`;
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
    | "error"
    | "http_status"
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
    error: "text",
    http_status: "bigint",
    earlier_attempts: "text",
    frozen: "text",
  };
  await updateRows(tx, { table: "events", columns, match: KEY_NAMES }, starts);
}

export type Finish = Fence &
  Pick<
    EventRow,
    | "state"
    | "due_at"
    | "free_attempts"
    | "lost_leases"
    | "attempt_finished_at"
    | "finished_at"
    | "error"
    | "http_status"
    | "output"
    | "retention_report_id"
  >;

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

export function findExpired(session: Session, until: number): Promise<FrontEvent[]> {
  const query = sql<FrontEvent>`select ${FRONT_COLUMNS} from ${session.table("events")}
    where state = 'RUNNING' and lease_until <= ${until}
      and schedule_id not in (select id from ${session.table("deleted_schedules")})
    order by schedule_id limit 10000`;
  return query.execute(session.on<SchedulerTables>()).then(({ rows }) => rows);
}

/** When the longest-waiting event that could start by now came due. */
export async function oldestPending(session: Session, now: number): Promise<number | null> {
  const dueIn = (state: EventState, order: string): unknown =>
    sql`select min((select due_at from ${session.table("events")} where state = ${sql.lit(state)}
        and schedule_id = schedule.id order by ${sql.raw(order)} limit 1)) as due_at
      from ${session.table("schedules")} as schedule where state in ('ACTIVE', 'ENDED')`;
  const { rows } = await sql<{ due_at: number | null }>`select min(due_at) as due_at
    from (${dueIn("QUEUED", "scheduled + 0, serial")} union all ${dueIn("WAITING", "due_at")}) as oldest
    where due_at <= ${now}`.execute(session.on());
  return rows[0]?.due_at ?? null;
}
