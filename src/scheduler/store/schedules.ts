// Reads, locks and writes the rows of schedules.
import {
  type Expression,
  type RawBuilder,
  type SelectQueryBuilder,
  sql,
  type SqlBool,
} from "kysely";
import type { Caller } from "../../access/caller.js";
import { insertRows, isAmong, startsWith, updateRows } from "../../db/batch.js";
import { equalsWithoutIndex } from "../../db/index-hints.js";
import type { Session } from "../../db/session.js";
import { isStorable } from "../../base/limits.js";
import type { PageRequest } from "../../base/page.js";
import { type Health, type Schedule, type ScheduleState, UNFINISHED_STATES } from "../model.js";
import { type ScheduleRow, type SchedulerTables } from "../tables.js";
import { hasEventIn } from "./queue.js";
import {
  CONTENT,
  type Content,
  contentOf,
  PROGRESS,
  type Progress,
  progressOf,
  RESULTS,
  type Results,
  resultsOf,
  scheduleOf,
} from "./schedule-rows.js";

type ScheduleQuery<Row = ScheduleRow> = SelectQueryBuilder<SchedulerTables, "schedules", Row>;

// A partial index is only used where the query spells out its condition.
const IS_ACTIVE = sql<SqlBool>`state = 'ACTIVE'`;
const IS_NOT_ACTIVE = sql<SqlBool>`state <> 'ACTIVE'`;

const BEHIND_MS = 10_000;

function schedules(session: Session): ScheduleQuery<object> {
  return session.on<SchedulerTables>().selectFrom("schedules");
}

async function load(query: ScheduleQuery<object>): Promise<Schedule[]> {
  return (await query.selectAll().execute()).map(scheduleOf);
}

export type Which = ({ ids: readonly number[] } | { names: readonly string[] }) & {
  /** Those outside this caller's prefix are not found. */
  seenBy?: Caller;
};

function identified(session: Session, which: Which): ScheduleQuery<object> {
  const query = schedules(session).where(
    "ids" in which
      ? isAmong(session, "id", which.ids)
      : isAmong(session, "name", which.names.filter(isStorable)),
  );
  const prefix = which.seenBy?.prefix;
  // Compare with `substr`, since a range would tempt the query planner to read every schedule of
  // the prefix.
  return prefix ? query.where(sql`substr(name, 1, length(${prefix}))`, "=", prefix) : query;
}

export function findSchedules(session: Session, which: Which): Promise<Schedule[]> {
  return load(identified(session, which));
}

/**
 * Every change to a schedule, and every claim of its events, begins here. The locks are taken in id
 * order, so that no two transactions deadlock. They do not keep an event from being added.
 */
export function lockSchedules(
  tx: Session,
  which: Which,
  mode: "wait" | "skip" | "delete" = "wait",
): Promise<Schedule[]> {
  return load(tx.locking(identified(tx, which).orderBy("id"), mode));
}

/**
 * Those with a trigger that is due, or a pause that is over. Where some are far behind, those that
 * have only just come due go first, so that catching up after an outage makes no other late.
 */
export async function lockDue(tx: Session, now: number, limit: number): Promise<Schedule[]> {
  const lock = (query: ScheduleQuery<object>): Promise<Schedule[]> =>
    load(tx.locking(query, "skip"));
  const due = schedules(tx).where(IS_ACTIVE).where("next_at", "<=", now).orderBy("next_at");
  const [oldest, paused] = await Promise.all([
    lock(due.limit(limit)),
    lock(schedules(tx).where("resumes_at", "<=", now).orderBy("resumes_at").limit(limit)),
  ]);
  const isBehind = (oldest[0]?.nextAt ?? now) < now - BEHIND_MS;
  const recent = isBehind
    ? await lock(due.where("next_at", ">=", now - BEHIND_MS).limit(limit))
    : [];
  return [...new Map([...paused, ...recent, ...oldest].map((each) => [each.id, each])).values()];
}

/** When the planner next has work: the earliest trigger, or the earliest end of a pause. */
export async function earliestTrigger(session: Session): Promise<number | null> {
  const earliest = (column: "next_at" | "resumes_at"): ScheduleQuery<object> =>
    schedules(session).select(column).where(column, "is not", null).orderBy(column).limit(1);
  const query = sql<
    Record<string, number | null>
  >`select ${earliest("next_at").where(IS_ACTIVE)} as trigger_at, ${earliest("resumes_at")} as resume_at`;
  const times = Object.values((await query.execute(session.on())).rows[0] ?? {}).filter(
    (time) => time !== null,
  );
  return times.length === 0 ? null : Math.min(...times);
}

export function findDue(session: Session, until: number): Promise<Schedule[]> {
  return load(schedules(session).where(IS_ACTIVE).where("next_at", "<=", until));
}

export interface ScheduleWhere {
  state?: ScheduleState | null;
  prefix?: string | null;
  snapshotFilter?: string | null;
  note?: string;
  cursorAfter?: number;
  /** As of each schedule's last review. */
  health?: readonly Health[] | null;
  group?: string | null;
  /** ACTIVE, or ENDED with an unfinished event. */
  hasWork?: true;
}

export function namePrefix(prefix: string): Expression<SqlBool> {
  return isStorable(prefix) ? startsWith("name", prefix) : sql`1 = 0`;
}

export function matching(session: Session, where: ScheduleWhere): ScheduleQuery<object> {
  const { state, prefix, snapshotFilter, note, cursorAfter, health, group, hasWork } = where;
  let query = schedules(session);
  // Avoid the index of active schedules, since the index of names gives the page in order with no
  // sort.
  if (state === "ACTIVE") query = query.where(equalsWithoutIndex("state", "ACTIVE"));
  else if (state) query = query.where(IS_NOT_ACTIVE).where("state", "=", state);
  if (snapshotFilter != null)
    query = query.where(isAmong(session, "filter_name", [snapshotFilter].filter(isStorable)));
  if (note !== undefined) query = query.where("note", "=", note);
  if (cursorAfter !== undefined) query = query.where("decided_until", ">", cursorAfter);
  if (group != null)
    query = query.where(isAmong(session, "group_name", [group].filter(isStorable)));
  if (hasWork) {
    const isUnfinished = hasEventIn(session, UNFINISHED_STATES, sql`id`);
    query = query.where(
      sql<SqlBool>`(${equalsWithoutIndex("state", "ACTIVE")} or (${equalsWithoutIndex("state", "ENDED")} and ${isUnfinished}))`,
    );
  }
  if (health) {
    const among = sql.join([null, ...health].map((each) => sql.lit(each)));
    query = query.where(
      health.includes("OK")
        ? sql<SqlBool>`coalesce(health, 'OK') in (${among})`
        : sql<SqlBool>`health is not null and health in (${among})`,
    );
  }
  return prefix ? query.where(namePrefix(prefix)) : query;
}

export function listSchedules(
  session: Session,
  where: ScheduleWhere,
  { after, limit, backwards }: PageRequest<[string]>,
): Promise<Schedule[]> {
  const query = matching(session, where)
    .orderBy("name", backwards ? "desc" : "asc")
    .limit(limit);
  return load(after ? query.where("name", backwards ? "<" : ">", after[0]) : query);
}

export async function countSchedules(session: Session, where: ScheduleWhere): Promise<number> {
  return (
    await matching(session, where)
      .select(sql<number>`count(*)`.as("count"))
      .executeTakeFirstOrThrow()
  ).count;
}

/** The latest time up to which any schedule's triggers are decided. */
export async function furthestCursor(session: Session): Promise<number | null> {
  const query = schedules(session).select(sql<number | null>`max(decided_until)`.as("cursor"));
  return (await query.executeTakeFirstOrThrow()).cursor;
}

/** The tasks that schedules name, other than these. It steps through the index from name to name. */
export async function absentTasks(session: Session, tasks: readonly string[]): Promise<string[]> {
  const after = (name: RawBuilder<unknown>): RawBuilder<unknown> =>
    sql`(select task from ${session.table("schedules")} where task > ${name} order by task limit 1)`;
  const rows = await session.all<{ name: string }>(sql`with recursive named (name) as (
      select ${after(sql`''`)} union all select ${after(sql`named.name`)} from named where name is not null
    ) select name from named where name is not null`);
  const present = new Set(tasks);
  return rows.map(({ name }) => name).filter((name) => !present.has(name));
}

/** The lock makes those who create schedules or groups take turns, so that two cannot create one name. */
export async function lockLastId(tx: Session): Promise<number> {
  return (
    await tx
      .locking(tx.on<SchedulerTables>().selectFrom("schedule_ids").select("last_id"))
      .executeTakeFirstOrThrow()
  ).last_id;
}

export async function insertSchedules(tx: Session, added: readonly Schedule[]): Promise<void> {
  const last = added.at(-1);
  if (!last) return;
  await tx.on<SchedulerTables>().updateTable("schedule_ids").set({ last_id: last.id }).execute();
  const rows = added.map((schedule) =>
    Object.assign(progressOf(schedule), contentOf(schedule), resultsOf(schedule)),
  );
  await insertRows<Progress & Content & Results>(
    tx,
    "schedules",
    { ...PROGRESS, ...CONTENT, ...RESULTS },
    rows,
  );
}

export async function updateDefinitions(tx: Session, edited: readonly Schedule[]): Promise<void> {
  await updateRows(
    tx,
    { table: "schedules", columns: CONTENT, match: ["id"] },
    edited.map(contentOf),
  );
}

export async function updateProgress(tx: Session, changed: readonly Schedule[]): Promise<void> {
  await updateRows(
    tx,
    { table: "schedules", columns: PROGRESS, match: ["id"] },
    changed.map(progressOf),
  );
}

export async function updateResults(tx: Session, changed: readonly Schedule[]): Promise<void> {
  await updateRows(
    tx,
    { table: "schedules", columns: RESULTS, match: ["id"] },
    changed.map(resultsOf),
  );
}
