import { type Expression, type RawBuilder, sql } from "kysely";
import { firstRows, isAmong, selectEach } from "../../db/batch.js";
import type { Session } from "../../db/session.js";
import { isStorable } from "../../base/limits.js";
import type { Order, PageRequest } from "../../base/page.js";
import type { EventOrigin, EventState } from "../model.js";
import { type EventKey, type EventRow, type SchedulerTables, SCHEDULES } from "../tables.js";
import { EVENT_KEY, eventsIn, isUnfinished } from "./queue.js";
import { namePrefix } from "./schedules.js";
import { LEDGER_RANGE, type LedgerRange } from "./spans.js";

/** All that is given must match. */
export interface EventFilter {
  schedule?: string | null;
  prefix?: string | null;
  states?: readonly EventState[] | null;
  origin?: readonly EventOrigin[] | null;
  from?: number | null;
  to?: number | null;
  late?: { byMs: number; now: number } | null;
  dismissed?: boolean | null;
  key?: EventKey;
}

export type EventCursor = [scheduled: number, scheduleId: number, serial: number];
export interface EventPage extends PageRequest<EventCursor> {
  order: Order;
}

type Fragment = RawBuilder<unknown>;
const ALL_STATES = [null];
const BY_ID = { id: "bigint" } as const;

/**
 * With a plain `=`, PostgreSQL may walk all of history by time and pick the schedule's events out.
 * This form, sorted by schedule first, leaves it only the schedule's own index.
 */
function ofSchedule(session: Session, id: Expression<unknown>): RawBuilder<boolean> {
  return session.dialect === "sqlite"
    ? sql`schedule_id = ${id}`
    : sql`schedule_id = any(array[${id}])`;
}

/** One condition for each state, since each state has an index of its own. */
function conditionsOf(
  session: Session,
  filter: EventFilter,
  scheduleId?: Expression<number>,
): { events: Fragment; condition: Fragment; state: EventState | null }[] {
  const { schedule, prefix, states, origin, from, to, late, dismissed, key } = filter;
  const schedules = session.table(SCHEDULES);
  const shared = [
    scheduleId
      ? ofSchedule(session, scheduleId)
      : sql`schedule_id not in (select id from ${session.table("deleted_schedules")})`,
    schedule != null &&
      ofSchedule(
        session,
        sql`(select id from ${schedules} where name = ${isStorable(schedule) ? schedule : null})`,
      ),
    prefix && sql`schedule_id in (select id from ${schedules} where ${namePrefix(prefix)})`,
    origin && isAmong(session, "origin", origin),
    from != null && sql`scheduled >= ${from}`,
    to != null && sql`scheduled < ${to}`,
    late &&
      sql`coalesce(actual, case when state in ('QUEUED', 'WAITING') then cast(${late.now} as bigint) end) - scheduled > ${late.byMs}`,
    dismissed != null && sql`dismissed_at is ${sql.raw(dismissed ? "not null" : "null")}`,
    key &&
      sql`scheduled = ${key.scheduled} and schedule_id = ${key.schedule_id} and serial = ${key.serial}`,
    states?.length === 0 && sql`1 = 0`,
  ].filter((condition) => typeof condition === "object" && condition !== null);
  return (states?.length ? states : ALL_STATES).map((state) => ({
    state,
    events: eventsIn(session, key ? null : state),
    condition: sql.join(state ? [sql`state = ${sql.lit(state)}`, ...shared] : shared, sql` and `),
  }));
}

function pageQuery(
  session: Session,
  filter: EventFilter,
  { order, after, limit }: EventPage,
  scheduleId?: Expression<number>,
): RawBuilder<EventRow> {
  const [direction, beyond] = order === "OLDEST_FIRST" ? ["asc", ">"] : ["desc", "<"];
  const isOneSchedule = scheduleId !== undefined || filter.schedule != null;
  const sorted = (time: string): Fragment => {
    const columns = isOneSchedule
      ? ["schedule_id", time, "serial"]
      : [time, "schedule_id", "serial"];
    return sql.raw(columns.map((column) => `${column} ${direction}`).join(", "));
  };
  const past = after
    ? sql`and scheduled ${sql.raw(`${beyond}=`)} ${after[0]} and (scheduled, schedule_id, serial) ${sql.raw(beyond)} (${sql.join(after)})`
    : sql``;
  const parts = conditionsOf(session, filter, scheduleId).map(
    ({ events, condition, state }, index) => {
      // Sorting the few unfinished events beats walking all of history in key order to find them.
      return sql`select * from (select * from ${events} where ${condition} ${past}
      order by ${sorted(isUnfinished(state) ? "scheduled + 0" : "scheduled")} limit ${limit}) as ${sql.id(`part${index}`)}`;
    },
  );
  return sql<EventRow>`select * from (${sql.join(parts, sql` union all `)}) as parts order by ${sorted("scheduled")} limit ${limit}`;
}

function countQuery(
  session: Session,
  filter: EventFilter,
  scheduleId?: Expression<number>,
): RawBuilder<{ count: number }> {
  const counts = conditionsOf(session, filter, scheduleId).map(
    ({ events, condition }) => sql`(select count(*) from ${events} where ${condition})`,
  );
  return sql`select ${sql.join(counts, sql` + `)} as count`;
}

export async function listEvents(
  session: Session,
  filter: EventFilter,
  page: EventPage,
): Promise<EventRow[]> {
  return (await pageQuery(session, filter, page).execute(session.on())).rows;
}

export function listEventsOfEach(
  session: Session,
  scheduleIds: readonly number[],
  filter: EventFilter,
  page: EventPage,
): Promise<EventRow[][]> {
  return selectEach<{ id: number }, EventRow>(
    session,
    BY_ID,
    scheduleIds.map((id) => ({ id })),
    ({ id }) => pageQuery(session, filter, page, id),
  );
}

export async function countEvents(session: Session, filter: EventFilter): Promise<number> {
  return (await countQuery(session, filter).execute(session.on())).rows[0]?.count ?? 0;
}

export async function countEventsOfEach(
  session: Session,
  scheduleIds: readonly number[],
  filter: EventFilter,
): Promise<number[]> {
  const counts = await selectEach<{ id: number }, { count: number }>(
    session,
    BY_ID,
    scheduleIds.map((id) => ({ id })),
    ({ id }) => countQuery(session, filter, id),
  );
  return counts.map(([row]) => row?.count ?? 0);
}

export async function findEvents(
  session: Session,
  keys: readonly EventKey[],
): Promise<(EventRow | null)[]> {
  const found = await selectEach<EventKey, EventRow>(
    session,
    EVENT_KEY,
    keys,
    (key) =>
      sql<EventRow>`select * from ${session.table("events")}
      where scheduled = ${key.scheduled} and schedule_id = ${key.schedule_id} and serial = ${key.serial}
        and schedule_id not in (select id from ${session.table("deleted_schedules")})`,
  );
  return found.map(([event]) => event ?? null);
}

export async function findByRunKey(
  tx: Session,
  scheduleId: number,
  runKey: string,
): Promise<EventRow | undefined> {
  return tx
    .on<SchedulerTables>()
    .selectFrom("events")
    .selectAll()
    .where("schedule_id", "=", scheduleId)
    .where("run_key", "=", runKey)
    .executeTakeFirst();
}

export async function nextSerial(
  tx: Session,
  scheduleId: number,
  scheduled: number,
): Promise<number> {
  const query = tx
    .on<SchedulerTables>()
    .selectFrom("events")
    .select("serial")
    .where("scheduled", "=", scheduled)
    .where("schedule_id", "=", scheduleId);
  return ((await query.orderBy("serial", "desc").limit(1).executeTakeFirst())?.serial ?? 0) + 1;
}

/** For each range, the triggers' events of these origins. Manual events belong to no trigger. */
export function findTriggerEvents(
  session: Session,
  ranges: readonly LedgerRange[],
  origins: readonly EventOrigin[],
  order: Order,
  limit: number,
): Promise<Pick<EventRow, "scheduled" | "origin">[][]> {
  return selectEach<LedgerRange, Pick<EventRow, "scheduled" | "origin">>(
    session,
    LEDGER_RANGE,
    ranges,
    ({ id, earliest, latest }) =>
      session
        .on<SchedulerTables>()
        .selectFrom("events")
        .select(["scheduled", "origin"])
        .where(ofSchedule(session, id))
        .where("scheduled", ">=", earliest)
        .where("scheduled", "<=", latest)
        .where("origin", "in", origins)
        .orderBy("schedule_id", order === "OLDEST_FIRST" ? "asc" : "desc")
        .orderBy("scheduled", order === "OLDEST_FIRST" ? "asc" : "desc")
        .limit(firstRows(limit)),
  );
}

export async function schedulesWithEvents(
  session: Session,
  filter: EventFilter,
): Promise<number[]> {
  const parts = conditionsOf(session, filter).map(
    ({ events, condition }) => sql`select distinct schedule_id from ${events} where ${condition}`,
  );
  const { rows } = await sql<{ schedule_id: number }>`${sql.join(parts, sql` union `)}`.execute(
    session.on(),
  );
  return rows.map((row) => row.schedule_id);
}

/** Makes the matching events of these locked schedules pending again, cancels or dismisses them. */
export async function moveEvents(
  tx: Session,
  scheduleIds: readonly number[],
  filter: EventFilter,
  to: "QUEUED" | "CANCELLED" | "FAILED",
  now: number,
): Promise<EventKey[]> {
  const changes = {
    QUEUED: sql`due_at = ${now}, finished_at = null, free_attempts = attempts, lost_leases = 0,
      expires_at = null, cancel_reason = null, dismissed_at = null`,
    CANCELLED: sql`finished_at = ${now}`,
    FAILED: sql`dismissed_at = ${now}`,
  }[to];
  let moved: EventKey[] = [];
  for (const { events, condition } of conditionsOf(tx, filter)) {
    const { rows } = await sql<EventKey>`update ${events} set state = ${to}, ${changes}
      where ${condition} and ${isAmong(tx, "schedule_id", scheduleIds)}
      returning scheduled, schedule_id, serial`.execute(tx.on());
    moved = moved.concat(rows);
  }
  return moved;
}
