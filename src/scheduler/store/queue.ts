// The statements that take an event from recorded to finished: insert, start, renew and finish.
// Starting and finishing need the schedule's lock. Inserting and renewing do not.
import { type RawBuilder, sql } from "kysely";
import type { AttemptDetails } from "../../actions/kind.js";
import {
  type Columns,
  insertMissing,
  insertRows,
  type RowUpdate,
  selectEach,
  updateMatching,
  updateRows,
} from "../../db/batch.js";
import { avoidKeyOrder, equalsWithoutIndex } from "../../db/index-hints.js";
import type { Session } from "../../db/session.js";
import { LAST_INSTANT } from "../../time/instant.js";
import { type EventState, UNFINISHED_STATES } from "../model.js";
import { type EventKey, type EventRow } from "../tables.js";

export const EVENT_KEY: Columns<EventKey> = {
  scheduled: "bigint",
  schedule_id: "bigint",
  serial: "bigint",
};
export const KEY_NAMES = ["scheduled", "schedule_id", "serial"] as const;

/** One attempt of an event. A write under it applies only while no later attempt has begun. */
export type Fence = EventKey & Pick<EventRow, "attempts">;
export const FENCE: Columns<Fence> = { ...EVENT_KEY, attempts: "bigint" };

/** Matches an attempt that runs or is open, or that was taken for interrupted and left its event in one of `late`. */
export function fenced(late: readonly EventState[] = []): Omit<RowUpdate<Fence>, "columns"> {
  const isIn = (state: EventState): unknown => equalsWithoutIndex("target.state", state);
  const isLate = late.map((state) => sql`(target.interrupted = 1 and ${isIn(state)})`);
  const where = sql`(${sql.join([isIn("RUNNING"), isIn("OPEN"), ...isLate], sql` or `)})`;
  return { table: "events", match: [...KEY_NAMES, "attempts"], where };
}

const OLDEST_FIRST = sql`order by ${avoidKeyOrder("scheduled")}, serial`;
const SOONEST_FIRST = sql`order by due_at`;

export type NewEvent = EventKey &
  Pick<
    EventRow,
    "origin" | "revision" | "state" | "due_at" | "wake_at" | "run_key" | "expires_at" | "nominal"
  >;

const NEW_EVENT: Columns<NewEvent> = {
  ...EVENT_KEY,
  origin: "text",
  revision: "bigint",
  state: "text",
  due_at: "bigint",
  wake_at: "bigint",
  run_key: "text",
  expires_at: "bigint",
  nominal: "bigint",
};

export function insertEvents(tx: Session, events: readonly NewEvent[]): Promise<void> {
  return insertRows<NewEvent>(tx, "events", NEW_EVENT, events);
}

export type NewManualEvent = NewEvent & Pick<EventRow, "is_job" | "payload">;

/**
 * Inserts those whose key and serial are free, if `condition` holds, and returns them. It waits for
 * any open transaction that has written one of the keys.
 */
export function insertManualEvents<Given extends NewManualEvent>(
  tx: Session,
  events: readonly Given[],
  condition: RawBuilder<unknown> = sql`1 = 1`,
): Promise<Given[]> {
  const columns: Columns<NewManualEvent> = { ...NEW_EVENT, is_job: "bigint", payload: "text" };
  return insertMissing(tx, { table: "events", columns, identity: "serial", condition }, events);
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
    | "awaits"
    | "awaits_since"
    | "data_wait_from"
    | "is_job"
    | "payload"
  >;
const UNFINISHED_COLUMNS = sql.raw(
  "scheduled, schedule_id, serial, attempts, origin, revision, state, due_at, expires_at, free_attempts, lost_leases, actual, attempt_started_at, frozen, nominal, awaits, awaits_since, data_wait_from, is_job, payload",
);

/**
 * The events table, with a hint for an unfinished state. Without it, SQLite may search the
 * schedule's whole history.
 */
export function eventsIn(session: Session, state: EventState | null): RawBuilder<unknown> {
  const hasIndex = session.dialect === "sqlite" && isUnfinished(state);
  const hint = hasIndex ? `indexed by events_${state.toLowerCase()}` : "";
  return sql`${session.table("events")} ${sql.raw(hint)}`;
}

/** Leaves out the rows of deleted schedules, which stay until the janitor has removed them. */
export function isLive(session: Session): RawBuilder<boolean> {
  return sql`schedule_id not in (select id from ${session.table("deleted_schedules")})`;
}

export function isUnfinished(
  state: EventState | null,
): state is (typeof UNFINISHED_STATES)[number] {
  return UNFINISHED_STATES.some((each) => each === state);
}

/**
 * For each schedule, enough unfinished events to choose `take` from. Side by side, that needs the
 * soonest retries; in a queue, the oldest retries and whether any event runs. A pending event that
 * another transaction has locked, to cancel it, is passed over.
 */
export function lockUnfinished(
  tx: Session,
  wanted: readonly { id: number; take: number }[],
  { sideBySide, onlyManual }: { sideBySide?: boolean; onlyManual?: boolean },
): Promise<UnfinishedEvent[][]> {
  return selectEach<{ id: number; take: number }, UnfinishedEvent>(
    tx,
    { id: "bigint", take: "bigint" },
    wanted,
    ({ id, take }) => {
      const part = (state: EventState, rest: unknown): unknown =>
        sql`select * from (select ${UNFINISHED_COLUMNS} from ${eventsIn(tx, state)}
          where state = ${sql.lit(state)} and schedule_id = ${id} ${rest}) as ${sql.id(state)}`;
      const origin = sql.raw(onlyManual ? "and origin = 'MANUAL'" : "");
      const first = (order: unknown): unknown =>
        sql`${origin} ${order} limit ${take} ${tx.skipLocked}`;
      const parts = sideBySide
        ? [part("QUEUED", first(OLDEST_FIRST)), part("WAITING", first(SOONEST_FIRST))]
        : [
            part("QUEUED", first(OLDEST_FIRST)),
            part("WAITING", first(OLDEST_FIRST)),
            part("RUNNING", sql`limit 1`),
            part("OPEN", sql`limit 1`),
          ];
      return sql<UnfinishedEvent>`${sql.join(parts, sql` union all `)}`;
    },
  );
}

/** Leaves out, by index, the queued jobs whose time has not come. There may be millions. */
export function isNotAhead(state: EventState, now: number): RawBuilder<boolean> {
  return state === "QUEUED" ? sql`${avoidKeyOrder("scheduled")} <= ${now}` : sql`1 = 1`;
}

/** With `now`, a job for later does not count. */
export function hasEventIn(
  session: Session,
  states: readonly EventState[],
  scheduleId: unknown,
  now = LAST_INSTANT,
): RawBuilder<boolean> {
  const tests = states.map(
    (state) =>
      sql`exists (select 1 from ${eventsIn(session, state)} where state = ${sql.lit(state)} and schedule_id = ${scheduleId} and ${isNotAhead(state, now)})`,
  );
  return sql`(${sql.join(tests, sql` or `)})`;
}

/** Those of these schedules that have an event in one of these states, other than a job for later. */
export async function findUnfinishedIds(
  session: Session,
  ids: readonly number[],
  now: number,
  states: readonly EventState[] = UNFINISHED_STATES,
): Promise<Set<number>> {
  const found = await selectEach<{ id: number }, unknown>(
    session,
    { id: "bigint" },
    ids.map((id) => ({ id })),
    ({ id }) => sql`select 1 as found where ${hasEventIn(session, states, id, now)}`,
  );
  return new Set(ids.filter((_, index) => found[index]?.length));
}

export type Start = Fence &
  Pick<
    EventRow,
    | "state"
    | "lease_until"
    | "deadline"
    | "open_in_group"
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
    deadline: "bigint",
    open_in_group: "text",
    actual: "bigint",
    attempt_started_at: "bigint",
    attempt_finished_at: "bigint",
    finished_at: "bigint",
    earlier_attempts: "text",
    frozen: "text",
  };
  await updateRows(
    tx,
    {
      table: "events",
      columns,
      match: KEY_NAMES,
      set: sql`error = null, http_status = null, interrupted = 0, heard = null, wake_at = null, awaits = null, awaits_since = null`,
    },
    starts,
  );
}

export type Finish = Fence &
  Pick<
    EventRow,
    | "state"
    | "due_at"
    | "free_attempts"
    | "lost_leases"
    | "interrupted"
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

/** Returns those that it stored. `late` are the states in which an interrupted attempt still takes its result. */
export function finishAttempts<Given extends Finish>(
  tx: Session,
  finishes: readonly Given[],
  late: readonly EventState[],
): Promise<Given[]> {
  const columns: Columns<Finish> = {
    ...FENCE,
    state: "text",
    due_at: "bigint",
    free_attempts: "bigint",
    lost_leases: "bigint",
    interrupted: "bigint",
    actual: "bigint",
    attempt_started_at: "bigint",
    attempt_finished_at: "bigint",
    finished_at: "bigint",
    error: "text",
    http_status: "bigint",
    output: "text",
    retention_report_id: "text",
  };
  return updateMatching<Finish, Given>(
    tx,
    { ...fenced(late), columns, set: sql`dismissed_at = null` },
    finishes,
  );
}

/** Locks these events without waiting, and returns those that another transaction has. */
export async function lockOrFindTaken<Key extends EventKey>(
  tx: Session,
  keys: readonly Key[],
): Promise<Key[]> {
  const found = await selectEach<EventKey, unknown>(tx, EVENT_KEY, keys, (key) => {
    const row = sql`select 1 from ${tx.table("events")}
      where scheduled = ${key.scheduled} and schedule_id = ${key.schedule_id} and serial = ${key.serial}`;
    return sql`select 1 as taken where exists (${row}) and not exists (${row} ${tx.skipLocked})`;
  });
  return keys.filter((_, index) => found[index]?.length);
}

/** Returns those that may go on: they hold their lease, or nobody will start their event again. */
export function renewLeases<Given extends Fence & { lease_until: number }>(
  tx: Session,
  leases: readonly Given[],
): Promise<Given[]> {
  return updateMatching<Fence & { lease_until: number }, Given>(
    tx,
    { ...fenced(["FAILED"]), columns: { ...FENCE, lease_until: "bigint" } },
    leases,
  );
}

/** False if the attempt has lost its lease. */
export async function freeze(tx: Session, attempt: Fence & { frozen: string }): Promise<boolean> {
  const columns: Columns<typeof attempt> = { ...FENCE, frozen: "text" };
  return (await updateMatching(tx, { ...fenced(), columns }, [attempt])).length > 0;
}

/** The running events whose leases ended by `until`. With `lock`, none can be renewed before the commit. */
export function findLapsed(
  session: Session,
  until: number,
  { lock = false } = {},
): Promise<UnfinishedEvent[]> {
  return session.all(sql`select ${UNFINISHED_COLUMNS} from ${eventsIn(session, "RUNNING")}
    where state = 'RUNNING' and lease_until <= ${until} and ${isLive(session)}
    limit 10000 ${lock ? session.skipLocked : sql``}`);
}

/** When the longest-waiting event that could start by now came due. */
export async function oldestPending(session: Session, now: number): Promise<number | null> {
  const dueIn = (state: EventState, order: unknown): unknown =>
    sql`select min((select due_at from ${session.table("events")} where state = ${sql.lit(state)}
        and schedule_id = schedule.id ${order} limit 1)) as due_at
      from ${session.table("schedules")} as schedule where state in ('ACTIVE', 'ENDED')`;
  const { rows } = await sql<{ due_at: number | null }>`select min(due_at) as due_at
    from (${dueIn("QUEUED", OLDEST_FIRST)} union all ${dueIn("WAITING", SOONEST_FIRST)}) as oldest
    where due_at <= ${now}`.execute(session.on());
  return rows[0]?.due_at ?? null;
}
