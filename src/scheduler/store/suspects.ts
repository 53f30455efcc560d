// Finds by index the few schedules that may be in trouble, so that watching over a million costs
// no more than over a thousand. `health.ts` then judges them.
import { type RawBuilder, sql } from "kysely";
import { isAmong } from "../../db/batch.js";
import type { Session } from "../../db/session.js";
import { AHEAD_MS, type Circumstances } from "./health.js";

const MOST_SUSPECTS = 5000;

/** The tasks that schedules name, other than these. It steps through the index from name to name. */
export async function absentTasks(session: Session, tasks: readonly string[]): Promise<string[]> {
  const after = (name: RawBuilder<unknown>): RawBuilder<unknown> =>
    sql`(select task from ${session.table("schedules")} where task > ${name} order by task limit 1)`;
  const { rows } = await sql<{ name: string }>`with recursive named (name) as (
      select ${after(sql`''`)} union all select ${after(sql`named.name`)} from named where name is not null
    ) select name from named where name is not null`.execute(session.on());
  const present = new Set(tasks);
  return rows.map(({ name }) => name).filter((name) => !present.has(name));
}

/**
 * Every schedule that may be stalled or overdue, and every one that is failing or was announced
 * as either, whichever is asked for. Null if there are too many to list.
 */
export async function findSuspects(
  session: Session,
  { now, provided }: Circumstances,
  also: "failing" | "announced",
): Promise<number[] | null> {
  const absent = await absentTasks(session, provided);
  const signs = [
    sql`decided_until > ${now + AHEAD_MS}`,
    sql`overdue_at < ${now}`,
    also === "failing" ? sql`failure is not null` : sql`announced_health <> 'OK'`,
    ...(absent.length > 0 ? [sql`task is not null and ${isAmong(session, "task", absent)}`] : []),
  ];
  const parts = signs.map(
    (sign) => sql`select id from ${session.table("schedules")} where ${sign}`,
  );
  const { rows } = await sql<{ id: number }>`${sql.join(parts, sql` union all `)}
    limit ${MOST_SUSPECTS}`.execute(session.on());
  if (rows.length === MOST_SUSPECTS) return null;
  return [...new Set(rows.map(({ id }) => id))];
}
