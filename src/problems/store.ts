// The `problems` table, which has what each schedule's last review found, and the searches by index
// for the schedules that need a review. None of them reads a schedule that is well.
import { type RawBuilder, sql } from "kysely";
import type { PageRequest } from "../base/page.js";
import { type Columns, deleteRows, insertRows, isAmong } from "../db/batch.js";
import type { Database } from "../db/database.js";
import { avoidKeyOrder, equalsWithoutIndex } from "../db/index-hints.js";
import type { Session } from "../db/session.js";
import type { TableSet } from "../db/migrate.js";
import { AHEAD_MS } from "../scheduler/decide/cadence.js";
import type { Health, ProblemCode } from "../scheduler/model.js";
import { eventsIn } from "../scheduler/store/queue.js";
import { absentTasks, namePrefix } from "../scheduler/store/schedules.js";

export interface ProblemRow {
  schedule_id: number;
  code: ProblemCode;
  /** The schedule's, for lists by prefix. */
  name: string;
  since: number;
  message: string;
  /** When people were last told of it, or it was first found. */
  told_at: number;
}

export const problemTables: TableSet = {
  name: "problems",
  tables: { problems: ["schedule_id", "code"] },
  migrations: [
    ({ integer, text }) => [
      `create table problems (
        schedule_id ${integer} not null references schedules (id) on delete cascade, code ${text} not null,
        name ${text} not null, since ${integer} not null, message ${text} not null, told_at ${integer} not null,
        primary key (schedule_id, code)
      )`,
      "create index problems_by_age on problems (since, schedule_id, code)",
      "create index problems_by_name on problems (name, code)",
    ],
  ],
};

export type ProblemCursor = [since: number, scheduleId: number, code: string];

const KEY = { schedule_id: "bigint", code: "text" } as const;
const COLUMNS: Columns<ProblemRow> = {
  ...KEY,
  name: "text",
  since: "bigint",
  message: "text",
  told_at: "bigint",
};

export async function findProblemsOf(
  session: Session,
  schedules: readonly { id: number }[],
): Promise<ProblemRow[]> {
  if (schedules.length === 0) return [];
  const ids = schedules.map(({ id }) => id);
  const query = session.on<{ problems: ProblemRow }>().selectFrom("problems").selectAll();
  return query.where(isAmong(session, "schedule_id", ids)).execute();
}

export function listProblems(
  session: Session,
  prefix: string,
  { after, limit }: PageRequest<ProblemCursor>,
): Promise<ProblemRow[]> {
  return session.all(sql`select * from ${session.table("problems")} where ${under(prefix)}
    ${after ? sql`and (since, schedule_id, code) > (${sql.join(after)})` : sql``}
    order by since, schedule_id, code limit ${limit}`);
}

export async function countByCode(session: Session, prefix: string): Promise<Map<string, number>> {
  const rows = await session.all<{ code: string; count: number }>(
    sql`select code, count(*) as count from ${session.table("problems")} where ${under(prefix)} group by code`,
  );
  return new Map(rows.map(({ code, count }) => [code, count]));
}

/** Every other schedule is OK. */
export async function countUnhealthy(
  session: Session,
): Promise<Record<Exclude<Health, "OK">, number>> {
  const rows = await session.all<{ health: Exclude<Health, "OK">; count: number }>(
    sql`select health, count(*) as count from ${session.table("schedules")}
      where health is not null and health <> 'OK' group by health`,
  );
  const counts = { FAILING: 0, OVERDUE: 0, STALLED: 0 };
  for (const { health, count } of rows) counts[health] = count;
  return counts;
}

function under(prefix: string): unknown {
  return prefix ? namePrefix(prefix) : sql`1 = 1`;
}

export async function writeProblems(
  tx: Session,
  { open, ended }: Record<"open" | "ended", readonly ProblemRow[]>,
): Promise<void> {
  await deleteRows<Pick<ProblemRow, keyof typeof KEY>>(tx, "problems", KEY, ended);
  const update = sql`on conflict (schedule_id, code)
    do update set message = excluded.message, told_at = excluded.told_at`;
  await insertRows(tx, "problems", COLUMNS, open, update);
}

async function idsOf(session: Session, query: RawBuilder<unknown>): Promise<number[]> {
  return (await session.all<{ id: number }>(query)).map(({ id }) => id);
}

/** Those that a change has marked, or whose time for a review has come. */
export function findDueReviews(session: Session, now: number, limit: number): Promise<number[]> {
  return idsOf(
    session,
    sql`select id from ${session.table("schedules")} where review_at <= ${now} order by review_at limit ${limit}`,
  );
}

const IS_NOT_STALLED = sql`coalesce(health, '') <> 'STALLED'`;

/** The active schedules that have newly stalled, now that the live servers can run `provided`. */
export async function findWithoutServer(
  { read, longRead: session }: Database,
  provided: readonly string[],
): Promise<number[]> {
  const absent = await absentTasks(read, provided);
  if (absent.length === 0) return [];
  return idsOf(
    session,
    sql`select id from ${session.table("schedules")} where task is not null and ${isAmong(session, "task", absent)}
      and ${equalsWithoutIndex("state", "ACTIVE")} and ${IS_NOT_STALLED}`,
  );
}

/** Those that have stalled by a clock that moved back, or whose task has returned. */
export async function findStallChanges(
  { read, longRead: session }: Database,
  provided: readonly string[],
  now: number,
): Promise<number[]> {
  const schedules = session.table("schedules");
  const isAhead = sql`decided_until > ${now + AHEAD_MS}`;
  const isStalled = sql`health is not null and health = 'STALLED'`;
  // On SQLite a long read starts a thread, which a server that is well does not need.
  const any = await read.all(sql`select 1 as found
    where (select max(decided_until) from ${schedules}) > ${now + AHEAD_MS}
      or exists (select 1 from ${schedules} where ${isStalled})`);
  if (any.length === 0) return [];
  return idsOf(
    session,
    sql`select id from ${schedules} where ${isAhead}
        and ${equalsWithoutIndex("state", "ACTIVE")} and ${IS_NOT_STALLED}
      union all select id from ${schedules} where ${isStalled}
        and decided_until + 0 <= ${now + AHEAD_MS} and ${isProvided(session, provided)}`,
  );
}

function isProvided(session: Session, provided: readonly string[]): RawBuilder<boolean> {
  return sql`(task is null or ${isAmong(session, "task", provided)})`;
}

interface PendingSearch {
  afterId: number;
  limit: number;
  provided: readonly string[];
  now: number;
  longWaitMs: number;
}

/**
 * The next schedules that have an event in this state, by stepping through that state's index. One
 * needs a review if its first event has waited long, or has no server, and no review has seen that.
 */
export function findPendingSchedules(
  session: Session,
  state: "QUEUED" | "WAITING",
  { afterId, limit, provided, now, longWaitMs }: PendingSearch,
): Promise<{ id: number; needs_review: number | null }[]> {
  const events = sql`${eventsIn(session, state)} where state = ${sql.lit(state)}`;
  const order = state === "QUEUED" ? avoidKeyOrder("scheduled") : sql`due_at`;
  const after = (id: unknown): unknown =>
    sql`(select schedule_id from ${events} and schedule_id > ${id} order by schedule_id, ${order} limit 1)`;
  const longAt = sql`(select due_at + ${longWaitMs} from ${events} and schedule_id = schedule.id order by ${order} limit 1)`;
  return session.all(sql`with recursive pending (id) as (
      select ${after(afterId)} union all select ${after(sql`pending.id`)} from pending where id is not null
    ) select id, (select 1 from ${session.table("schedules")} as schedule
        where schedule.id = pending.id and schedule.state || '' in ('ACTIVE', 'ENDED')
          and (${longAt} between coalesce(reviewed_at + 1, ${Number.MIN_SAFE_INTEGER}) and ${now}
            or (${IS_NOT_STALLED} and not ${isProvided(session, provided)}))) as needs_review
    from pending where id is not null limit ${limit}`);
}
