// Finding the schedules that may have an event to start. A schedule's `run_at` says when to look
// at it. One whose events only wait for their group has a `group_order` instead: see `groups.ts`.
import { type RawBuilder, type SelectQueryBuilder, sql, type SqlBool } from "kysely";
import { isAmong, startsWith, updateRows } from "../../db/batch.js";
import { avoidKeyOrder } from "../../db/index-hints.js";
import type { Session } from "../../db/session.js";
import type { Refusals } from "../decide/slots.js";
import type { Schedule } from "../model.js";
import { SCHEDULES, type ScheduleRow, type SchedulerTables } from "../tables.js";
import { scheduleOf } from "./schedules.js";

/** Which schedules this server can run. */
export interface Runnable {
  provides: readonly string[];
  /** Those that it does not understand. */
  except: readonly number[];
}

/** For how many schedules this server has a slot, and for which it has none. */
export interface Room extends Refusals {
  slots: number;
}

type Query = SelectQueryBuilder<SchedulerTables, typeof SCHEDULES, object>;

// A partial index is only used where the query spells out its condition.
export const IS_NOT_STOPPED = sql<SqlBool>`state in ('ACTIVE', 'ENDED')`;
const NEEDS_NO_SLOT = sql<SqlBool>`(target is null or group_name is not null)`;

export function canRun(session: Session, { provides, except }: Runnable): RawBuilder<SqlBool> {
  return sql`${IS_NOT_STOPPED} and (task is null or ${isAmong(session, "task", provides)})
    ${except.length > 0 ? sql`and not (${isAmong(session, "id", except)})` : sql``}`;
}

/**
 * Two lists, longest wait first: the schedules that a slot is available for, and those that are
 * worth a look without one. That is where events have nothing to run, where they must first join
 * their group's queue, and where an older release stored no target.
 */
function lists(
  session: Session,
  runnable: Runnable,
  room: Room,
): { query: Query; runAt: RawBuilder<number>; needsSlot: boolean }[] {
  const list = (runAt: RawBuilder<number>, condition: RawBuilder<SqlBool>): Query =>
    session
      .on<SchedulerTables>()
      .selectFrom(SCHEDULES)
      .where("run_at", "is not", null)
      .where(canRun(session, runnable))
      .where(condition)
      .orderBy(runAt)
      .orderBy("served_at");
  const refused = room.targetPrefixes.map(
    (prefix) => sql<boolean>`(target is not null and ${startsWith("target", prefix)})`,
  );
  if (room.scheduleIds.length > 0) refused.push(isAmong(session, "id", room.scheduleIds));
  const isAllowed = sql<SqlBool>`not (${sql.join([sql`1 = 0`, ...refused], sql` or `)})`;
  const [plain, indexed] = [sql<number>`run_at`, avoidKeyOrder("run_at")];
  return [
    { query: list(indexed, NEEDS_NO_SLOT), runAt: indexed, needsSlot: false },
    ...(room.slots > 0 ? [{ query: list(plain, isAllowed), runAt: plain, needsSlot: true }] : []),
  ];
}

async function rowsOf<Row>(session: Session, queries: readonly unknown[]): Promise<Row[]> {
  const parts = queries.map(
    (query, index) => sql`select * from ${query} as ${sql.id(`list${index}`)}`,
  );
  return (await sql<Row>`${sql.join(parts, sql` union all `)}`.execute(session.on())).rows;
}

/** Up to `limit` from each list. A schedule may come twice. */
export async function lockRunnable(
  tx: Session,
  runnable: Runnable,
  room: Room,
  now: number,
  limit: number,
): Promise<Schedule[]> {
  const queries = lists(tx, runnable, room).map(({ query, runAt, needsSlot }) =>
    tx.locking(
      query
        .selectAll()
        .where(runAt, "<=", now)
        .limit(needsSlot ? Math.min(room.slots, limit) : limit),
      "skip",
    ),
  );
  return (await rowsOf<ScheduleRow>(tx, queries)).map(scheduleOf);
}

/** Infinity if no schedule has anything to start. */
export async function earliestRun(
  session: Session,
  runnable: Runnable,
  room: Room,
): Promise<number> {
  const queries = lists(session, runnable, room).map(({ query }) =>
    query.select("run_at").limit(1),
  );
  return Math.min(...(await rowsOf<{ run_at: number }>(session, queries)).map((row) => row.run_at));
}

export async function updateRunTimes(tx: Session, served: readonly Schedule[]): Promise<void> {
  const rows = served.map(({ id, runAt, servedAt, groupOrder, target }) => ({
    id,
    run_at: runAt,
    served_at: servedAt,
    group_order: groupOrder,
    target,
  }));
  const columns = {
    id: "bigint",
    run_at: "bigint",
    served_at: "bigint",
    group_order: "bigint",
    target: "text",
  } as const;
  await updateRows<(typeof rows)[number]>(tx, { table: SCHEDULES, columns, match: ["id"] }, rows);
}
