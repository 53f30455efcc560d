// Reads, locks and writes the rows of schedules.
import {
  type Expression,
  type RawBuilder,
  type SelectQueryBuilder,
  sql,
  type SqlBool,
} from "kysely";
import type { Caller } from "../../access/caller.js";
import { type Columns, insertRows, isAmong, startsWith, updateRows } from "../../db/batch.js";
import { equalsWithoutIndex } from "../../db/index-hints.js";
import type { Session } from "../../db/session.js";
import type { Held } from "../../base/held.js";
import { isStorable } from "../../base/limits.js";
import type { PageRequest } from "../../base/page.js";
import { DEFAULTS } from "../decide/fields.js";
import type {
  Definition,
  Health,
  ProblemCode,
  Schedule,
  ScheduleState,
  TimeRange,
} from "../model.js";
import { type ScheduleRow, type SchedulerTables } from "../tables.js";
import { hasEventIn } from "./queue.js";

type ScheduleQuery<Row = ScheduleRow> = SelectQueryBuilder<SchedulerTables, "schedules", Row>;

// A row is written in three parts, which change at different times.
type Content = Pick<
  ScheduleRow,
  | "id"
  | "name"
  | "created_at"
  | "definition"
  | "tag"
  | "inputs_revision"
  | "revision"
  | "updated_at"
  | "task"
  | "filter_name"
  | "group_name"
>;
type Results = Pick<ScheduleRow, keyof typeof RESULTS>;
type Progress = Omit<
  ScheduleRow,
  Exclude<keyof Content | keyof Results, "id"> | "dates_due_at" | "dates_announced"
>;

const RESULTS = {
  id: "bigint",
  last_success_at: "bigint",
  failure: "text",
  succeeded_through: "bigint",
  succeeded_serial: "bigint",
  resumed_at: "bigint",
  dismissed_at: "bigint",
  review_at: "bigint",
  reviewed_at: "bigint",
  health: "text",
  announced: "text",
} as const;
const PROGRESS: Columns<Progress> = {
  id: "bigint",
  state: "text",
  hold: "text",
  paused_at: "bigint",
  note: "text",
  decided_until: "bigint",
  next_at: "bigint",
  on_time: "bigint",
  replayed: "bigint",
  skipped: "bigint",
  pruned_before: "bigint",
  ended_at: "bigint",
  resumes_at: "bigint",
  ran_early: "text",
  trigger_serial: "bigint",
  failures_in_row: "bigint",
};
const CONTENT: Columns<Content> = {
  id: "bigint",
  name: "text",
  created_at: "bigint",
  definition: "text",
  tag: "text",
  inputs_revision: "bigint",
  revision: "bigint",
  updated_at: "bigint",
  task: "text",
  filter_name: "text",
  group_name: "text",
};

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

function scheduleOf(row: ScheduleRow): Schedule {
  return {
    id: row.id,
    name: row.name,
    createdAt: row.created_at,
    definition: Object.assign({}, DEFAULTS, JSON.parse(row.definition) as Definition),
    requirement: row.task,
    tag: row.tag,
    failuresInRow: row.failures_in_row,
    inputsRevision: row.inputs_revision,
    revision: row.revision,
    updatedAt: row.updated_at ?? row.created_at,
    state: row.state,
    hold: row.hold === null ? null : (JSON.parse(row.hold) as Held),
    pausedAt: row.paused_at,
    note: row.note,
    decidedUntil: row.decided_until,
    nextAt: row.next_at,
    onTime: row.on_time,
    replayed: row.replayed,
    skipped: row.skipped,
    prunedBefore: row.pruned_before,
    endedAt: row.ended_at,
    resumesAt: row.resumes_at,
    ranEarly: row.ran_early === null ? [] : (JSON.parse(row.ran_early) as TimeRange[]),
    triggerSerial: row.trigger_serial,
    lastSuccessAt: row.last_success_at,
    failure: row.failure === null ? null : (JSON.parse(row.failure) as Schedule["failure"]),
    succeededThrough:
      row.succeeded_through === null
        ? null
        : { scheduled: row.succeeded_through, serial: row.succeeded_serial ?? 0 },
    resumedAt: row.resumed_at,
    dismissedAt: row.dismissed_at,
    reviewAt: row.review_at,
    reviewedAt: row.reviewed_at,
    reviewedHealth: row.health,
    announced: row.announced === "" ? [] : (row.announced.split(" ") as ProblemCode[]),
  };
}

function progressOf(schedule: Schedule): Progress {
  return {
    id: schedule.id,
    state: schedule.state,
    hold: schedule.hold && JSON.stringify(schedule.hold),
    paused_at: schedule.pausedAt,
    note: schedule.note,
    decided_until: schedule.decidedUntil,
    next_at: schedule.nextAt,
    on_time: schedule.onTime,
    replayed: schedule.replayed,
    skipped: schedule.skipped,
    pruned_before: schedule.prunedBefore,
    ended_at: schedule.endedAt,
    resumes_at: schedule.resumesAt,
    ran_early: schedule.ranEarly.length === 0 ? null : JSON.stringify(schedule.ranEarly),
    trigger_serial: schedule.triggerSerial,
    failures_in_row: schedule.failuresInRow,
  };
}

function resultsOf(schedule: Schedule): Results {
  return {
    id: schedule.id,
    last_success_at: schedule.lastSuccessAt,
    failure: schedule.failure && JSON.stringify(schedule.failure),
    succeeded_through: schedule.succeededThrough?.scheduled ?? null,
    succeeded_serial: schedule.succeededThrough?.serial ?? null,
    resumed_at: schedule.resumedAt,
    dismissed_at: schedule.dismissedAt,
    review_at: schedule.reviewAt,
    reviewed_at: schedule.reviewedAt,
    health: schedule.reviewedHealth,
    announced: schedule.announced.join(" "),
  };
}

function contentOf(schedule: Schedule): Content {
  return {
    id: schedule.id,
    name: schedule.name,
    created_at: schedule.createdAt,
    definition: JSON.stringify(schedule.definition),
    tag: schedule.tag,
    inputs_revision: schedule.inputsRevision,
    revision: schedule.revision,
    updated_at: schedule.updatedAt,
    task: schedule.requirement,
    group_name: schedule.definition.group,
    filter_name: schedule.definition.report?.snapshotFilter ?? null,
  };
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
  // Not as a range, which would tempt the planner to read all of the prefix.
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

/** Or the earliest end of a pause. */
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
  // The name index needs no sort.
  if (state === "ACTIVE") query = query.where(equalsWithoutIndex("state", "ACTIVE"));
  else if (state) query = query.where(IS_NOT_ACTIVE).where("state", "=", state);
  if (snapshotFilter != null)
    query = query.where(isAmong(session, "filter_name", [snapshotFilter].filter(isStorable)));
  if (note !== undefined) query = query.where("note", "=", note);
  if (cursorAfter !== undefined) query = query.where("decided_until", ">", cursorAfter);
  if (group != null)
    query = query.where(isAmong(session, "group_name", [group].filter(isStorable)));
  if (hasWork) {
    const isUnfinished = hasEventIn(session, ["QUEUED", "WAITING", "RUNNING"], sql`id`);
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
