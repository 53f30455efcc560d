// Lists, counts and finds events.
import { type Expression, type RawBuilder, sql } from "kysely";
import { firstRows, isAmong, selectEach } from "../../db/batch.js";
import { avoidKeyOrder } from "../../db/index-hints.js";
import type { Session } from "../../db/session.js";
import { isStorable } from "../../base/limits.js";
import type { Order, PageRequest } from "../../base/page.js";
import { attemptsOf } from "../event.js";
import type { Attempt, EventOrigin, EventState } from "../model.js";
import {
  type EventKey,
  type EventRow,
  type EventSummary,
  type SchedulerTables,
} from "../tables.js";
import { EVENT_KEY, eventsIn, isUnfinished, isLive } from "./queue.js";
import { namePrefix } from "./schedules.js";
import { LEDGER_RANGE, type LedgerRange } from "./spans.js";

/** All that is given must match. */
export interface EventFilter {
  schedule?: string | null;
  prefix?: string | null;
  group?: string | null;
  key?: string | null;
  /** Goes through the prefix's schedules, so that the events of others cost nothing. */
  bySchedule?: boolean;
  states?: readonly EventState[] | null;
  origin?: readonly EventOrigin[] | null;
  from?: number | null;
  to?: number | null;
  late?: { byMs: number; now: number } | null;
  dismissed?: boolean | null;
  attempted?: boolean | null;
}

export type EventCursor = [scheduled: number, scheduleId: number, serial: number];
export interface EventPage extends PageRequest<EventCursor> {
  order: Order;
}

type Fragment = RawBuilder<unknown>;
const ALL_STATES = [null];
const BY_ID = { id: "bigint" } as const;
const SUMMARY_COLUMNS: Record<Exclude<keyof EventSummary, "tag">, true> = {
  scheduled: true,
  schedule_id: true,
  serial: true,
  origin: true,
  revision: true,
  state: true,
  due_at: true,
  wake_at: true,
  awaits: true,
  awaits_at: true,
  awaits_since: true,
  data_wait_from: true,
  interrupted: true,
  attempts: true,
  free_attempts: true,
  lost_leases: true,
  lease_until: true,
  deadline: true,
  open_in_group: true,
  heard: true,
  actual: true,
  attempt_started_at: true,
  attempt_finished_at: true,
  error: true,
  http_status: true,
  finished_at: true,
  frozen: true,
  retention_report_id: true,
  is_job: true,
  run_key: true,
  key_taken_by: true,
  expires_at: true,
  cancel_reason: true,
  dismissed_at: true,
  nominal: true,
};

function summaryIn(session: Session): Fragment {
  const tag = sql`(select tag from ${session.table("schedules")} where id = schedule_id) as tag`;
  return sql`${sql.raw(Object.keys(SUMMARY_COLUMNS).join(", "))}, ${tag}`;
}

/** Whether a page may have to pass over, or sort, any number of events. */
export function mayScan(filter: EventFilter): boolean {
  const { prefix, key, states, origin, late, dismissed, attempted } = filter;
  return (
    Boolean(prefix || filter.group || states || origin || late) ||
    (key ?? dismissed ?? attempted) != null
  );
}

/**
 * With a plain `=`, PostgreSQL may walk all of history by time and pick the schedule's events out.
 * This form, sorted by schedule first, leaves it only the schedule's own index.
 */
export function ofSchedule(session: Session, id: Expression<unknown>): RawBuilder<boolean> {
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
  const { schedule, prefix, states, origin, from, to, late, dismissed, attempted } = filter;
  const schedules = session.table("schedules");
  const shared = [
    scheduleId ? ofSchedule(session, scheduleId) : isLive(session),
    schedule != null &&
      ofSchedule(
        session,
        sql`(select id from ${schedules} where name = ${isStorable(schedule) ? schedule : null})`,
      ),
    prefix && sql`schedule_id in (select id from ${schedules} where ${namePrefix(prefix)})`,
    filter.group != null &&
      sql`schedule_id in (select id from ${schedules} where ${isAmong(session, "group_name", [filter.group].filter(isStorable))})`,
    origin && isAmong(session, "origin", origin),
    from != null && sql`scheduled >= ${from}`,
    late &&
      sql`coalesce(actual, case when state in ('QUEUED', 'WAITING') then cast(${late.now} as bigint) end) - scheduled > ${late.byMs}`,
    dismissed != null && sql`dismissed_at is ${sql.raw(dismissed ? "not null" : "null")}`,
    attempted != null && sql`attempts ${sql.raw(attempted ? ">" : "=")} 0`,
    states?.length === 0 && sql`1 = 0`,
  ].filter((condition) => typeof condition === "object" && condition !== null);
  const before = Math.min(to ?? Infinity, (states && late?.now) ?? Infinity);
  // In this form the queue's own index passes over the jobs for later.
  const bounded = (state: EventState | null): Fragment[] => {
    const time = state === "QUEUED" ? avoidKeyOrder("scheduled") : sql.ref("scheduled");
    return before === Infinity ? shared : [...shared, sql`${time} < ${before}`];
  };
  return (states?.length ? states : ALL_STATES).map((state) => ({
    state,
    events: eventsToSearch(session, filter, state),
    condition: sql.join(
      state ? [sql`state = ${sql.lit(state)}`, ...bounded(state)] : bounded(state),
      sql` and `,
    ),
  }));
}

function eventsToSearch(
  session: Session,
  { key, bySchedule }: EventFilter,
  state: EventState | null,
): Fragment {
  // The limit is never reached. It makes both databases run this subquery by itself, on the index
  // of `run_key`.
  if (key != null) {
    return sql`(select * from ${session.table("events")} where run_key = ${isStorable(key) ? key : null}
      limit ${sql.lit(Number.MAX_SAFE_INTEGER)}) as events`;
  }
  if (!bySchedule || session.dialect !== "sqlite" || isUnfinished(state))
    return eventsIn(session, state);
  const hasGivenUp = state === "FAILED" || state === "CANCELLED";
  return sql`events indexed by ${sql.raw(hasGivenUp ? "events_given_up_of_schedule" : "events_of_schedule")}`;
}

/** PostgreSQL takes no hint, so it gets a query for each of the prefix's schedules. */
function forEachSchedule<Row>(
  session: Session,
  filter: EventFilter,
  query: (rest: EventFilter, id: Expression<number>) => RawBuilder<Row>,
): Fragment | null {
  const { bySchedule, prefix, schedule, key } = filter;
  if (session.dialect === "sqlite" || !bySchedule || !prefix || (schedule ?? key) != null)
    return null;
  return sql`(select id from ${session.table("schedules")} where ${namePrefix(prefix)}) as own
    cross join lateral (${query({ ...filter, prefix: null }, sql`own.id`)}) as found`;
}

function pageQuery(
  session: Session,
  filter: EventFilter,
  { order, after, limit }: EventPage,
  scheduleId?: Expression<number>,
): RawBuilder<EventSummary> {
  const [direction, beyond] = order === "OLDEST_FIRST" ? ["asc", ">"] : ["desc", "<"];
  const isOneSchedule = scheduleId !== undefined || filter.schedule != null;
  const sorted = (time: Fragment): Fragment => {
    const [id, serial] = [sql.ref("schedule_id"), sql.ref("serial")];
    const columns = isOneSchedule ? [id, time, serial] : [time, id, serial];
    return sql.join(columns.map((column) => sql`${column} ${sql.raw(direction)}`));
  };
  const past = after
    ? sql`and scheduled ${sql.raw(`${beyond}=`)} ${after[0]} and (scheduled, schedule_id, serial) ${sql.raw(beyond)} (${sql.join(after)})`
    : sql``;
  const parts = conditionsOf(session, filter, scheduleId).map(
    ({ events, condition, state }, index) => {
      // Sorting the few unfinished events beats walking all of history in key order to find them.
      return sql`select * from (select ${summaryIn(session)} from ${events} where ${condition} ${past}
      order by ${sorted(isUnfinished(state) ? avoidKeyOrder("scheduled") : sql.ref("scheduled"))} limit ${limit}) as ${sql.id(`part${index}`)}`;
    },
  );
  return sql<EventSummary>`select * from (${sql.join(parts, sql` union all `)}) as parts order by ${sorted(sql.ref("scheduled"))} limit ${limit}`;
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

export function listEvents(
  session: Session,
  filter: EventFilter,
  page: EventPage,
): Promise<EventSummary[]> {
  const each = forEachSchedule(session, filter, (rest, id) => pageQuery(session, rest, page, id));
  const direction = sql.raw(page.order === "OLDEST_FIRST" ? "asc" : "desc");
  const query = each
    ? sql<EventSummary>`select found.* from ${each}
        order by scheduled ${direction}, schedule_id ${direction}, serial ${direction} limit ${page.limit}`
    : pageQuery(session, filter, page);
  return session.all(query);
}

export function listEventsOfEach(
  session: Session,
  scheduleIds: readonly number[],
  filter: EventFilter,
  page: EventPage,
): Promise<EventSummary[][]> {
  return selectEach<{ id: number }, EventSummary>(
    session,
    BY_ID,
    scheduleIds.map((id) => ({ id })),
    ({ id }) => pageQuery(session, filter, page, id),
  );
}

export async function countEvents(session: Session, filter: EventFilter): Promise<number> {
  const each = forEachSchedule(session, filter, (rest, id) => countQuery(session, rest, id));
  const query = each
    ? sql`select cast(sum(count) as bigint) as count from ${each}`
    : countQuery(session, filter);
  return (await session.all<{ count: number | null }>(query))[0]?.count ?? 0;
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

/**
 * Reads `columns` of each event, which they may call `event`. Null where there is none, or its
 * schedule is deleted. `serial` is a condition on the event's serial.
 */
export async function findEach<Row>(
  session: Session,
  keys: readonly EventKey[],
  columns: Fragment,
  serial = (given: Expression<number>): Fragment => sql`= ${given}`,
): Promise<(Row | null)[]> {
  const found = await selectEach<EventKey, Row>(
    session,
    EVENT_KEY,
    keys,
    (key) =>
      sql<Row>`select ${columns} from ${session.table("events")} as event
      where scheduled = ${key.scheduled} and schedule_id = ${key.schedule_id} and serial ${serial(key.serial)} and ${isLive(session)}`,
  );
  return found.map(([event]) => event ?? null);
}

export function findEvents(
  session: Session,
  keys: readonly EventKey[],
): Promise<(EventSummary | null)[]> {
  return findEach(session, keys, summaryIn(session));
}

export function findEventsOfTriggers(
  session: Session,
  triggers: readonly Omit<EventKey, "serial">[],
): Promise<(EventSummary | null)[]> {
  const keys = triggers.map((trigger) => ({ ...trigger, serial: 0 }));
  return findEach(session, keys, summaryIn(session), (zero) => sql`<= ${zero}`);
}

export async function findAttempts(
  session: Session,
  keys: readonly EventKey[],
): Promise<Attempt[][]> {
  const rows = await findEach<EventSummary & Pick<EventRow, "earlier_attempts">>(
    session,
    keys,
    sql`${summaryIn(session)}, earlier_attempts`,
  );
  return rows.map((row) => (row ? attemptsOf(row, row.earlier_attempts) : []));
}

export async function findByRunKey(
  tx: Session,
  scheduleId: number,
  runKey: string,
): Promise<EventSummary | undefined> {
  const query = sql`select ${summaryIn(tx)} from ${tx.table("events")}
    where schedule_id = ${scheduleId} and run_key = ${runKey} and key_taken_by = 0`;
  return (await tx.all<EventSummary>(query))[0];
}

export async function countPending(session: Session, scheduleId: number): Promise<number> {
  return (
    (await countEventsOfEach(session, [scheduleId], { states: ["QUEUED", "WAITING"] }))[0] ?? 0
  );
}

/** For each range, the triggers' events of these origins. Manual events belong to no trigger. */
export function findTriggerEvents(
  session: Session,
  ranges: readonly LedgerRange[],
  origins: readonly EventOrigin[],
  order: Order,
  limit: number,
): Promise<Pick<EventSummary, "scheduled" | "origin">[][]> {
  return selectEach<LedgerRange, Pick<EventSummary, "scheduled" | "origin">>(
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

/** The next events of one state that match, each schedule's oldest first, in the order of that state's index. */
export async function findKeys(
  session: Session,
  filter: EventFilter,
  state: EventState,
  { after, limit }: PageRequest<EventKey>,
): Promise<EventKey[]> {
  const order = (key: Record<keyof EventKey, unknown>): Fragment =>
    sql.join(
      isUnfinished(state)
        ? [key.schedule_id, key.scheduled, key.serial]
        : [key.scheduled, key.schedule_id, key.serial],
    );
  const columns = order({
    scheduled: isUnfinished(state) ? avoidKeyOrder("scheduled") : sql.ref("scheduled"),
    schedule_id: sql.ref("schedule_id"),
    serial: sql.ref("serial"),
  });
  const past = after ? sql`and (${columns}) > (${order(after)})` : sql``;
  const [query] = conditionsOf(session, { ...filter, states: [state] }).map(
    ({ events, condition }) =>
      sql<EventKey>`select scheduled, schedule_id, serial from ${events} where ${condition} ${past} order by ${columns} limit ${limit}`,
  );
  return query ? session.all(query) : [];
}
