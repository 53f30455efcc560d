// Reads, locks and writes groups, and counts their running and waiting events.
import { type RawBuilder, sql } from "kysely";
import { isStorable } from "../../base/limits.js";
import type { PageRequest } from "../../base/page.js";
import { type Columns, insertRows, isAmong, selectEach, updateRows } from "../../db/batch.js";
import type { LockMode, Session } from "../../db/session.js";
import type { Group } from "../decide/group.js";
import { type GroupRow, type SchedulerTables } from "../tables.js";
import { eventsIn, isNotAhead } from "./queue.js";
import { namePrefix } from "./schedules.js";

const COLUMNS: Columns<GroupRow> = {
  name: "text",
  concurrency: "bigint",
  rate: "bigint",
  per: "text",
  paced_from: "bigint",
  paced_starts: "bigint",
  last_start_at: "bigint",
  recent_starts: "text",
};

function groupOf(row: GroupRow): Group {
  const { name, concurrency, rate, per } = row;
  return {
    name,
    concurrency,
    rate,
    per,
    pacedFrom: row.paced_from,
    pacedStarts: row.paced_starts,
    lastStartAt: row.last_start_at,
    recentStarts: JSON.parse(row.recent_starts) as Group["recentStarts"],
  };
}

function rowOf({
  pacedFrom,
  pacedStarts,
  lastStartAt,
  recentStarts,
  ...definition
}: Group): GroupRow {
  return {
    ...definition,
    paced_from: pacedFrom,
    paced_starts: pacedStarts,
    last_start_at: lastStartAt,
    recent_starts: JSON.stringify(recentStarts),
  };
}

/** With `lock`, in name order. A transaction that waits for a group locks no schedule afterwards. */
export async function findGroups(
  session: Session,
  names: readonly string[],
  lock?: LockMode,
): Promise<Group[]> {
  if (names.length === 0) return [];
  const query = session
    .on<SchedulerTables>()
    .selectFrom("schedule_groups")
    .selectAll()
    .where(isAmong(session, "name", names.filter(isStorable)))
    .orderBy("name");
  return (await (lock ? session.locking(query, lock) : query).execute()).map(groupOf);
}

export async function listGroups(
  session: Session,
  prefix: string,
  { after, limit }: PageRequest<[string]>,
): Promise<Group[]> {
  const query = session.on<SchedulerTables>().selectFrom("schedule_groups").selectAll();
  const page = query
    .where(namePrefix(prefix))
    .where("name", ">", after?.[0] ?? "")
    .orderBy("name")
    .limit(limit);
  return (await page.execute()).map(groupOf);
}

export async function countGroups(session: Session, prefix: string): Promise<number> {
  const query = session
    .on<SchedulerTables>()
    .selectFrom("schedule_groups")
    .where(namePrefix(prefix));
  return (await query.select(sql<number>`count(*)`.as("count")).executeTakeFirstOrThrow()).count;
}

export function insertGroup(tx: Session, group: Group): Promise<void> {
  return insertRows(tx, "schedule_groups", COLUMNS, [rowOf(group)]);
}

export function updateGroups(tx: Session, groups: readonly Group[]): Promise<void> {
  const update = { table: "schedule_groups", columns: COLUMNS, match: ["name"] } as const;
  return updateRows<GroupRow>(tx, update, groups.map(rowOf));
}

export async function deleteGroupRow(tx: Session, name: string): Promise<void> {
  await tx.on<SchedulerTables>().deleteFrom("schedule_groups").where("name", "=", name).execute();
}

/** The name of one schedule in the group. */
export async function findMember(session: Session, group: string): Promise<string | undefined> {
  const query = session.on<SchedulerTables>().selectFrom("schedules").select("name");
  return (await query.where("group_name", "=", group).limit(1).executeTakeFirst())?.name;
}

/**
 * By group, the attempts that run or are open. Each server runs few, so they are all read. Any number
 * may be open, so those are found by their group.
 */
export async function countRunning(
  session: Session,
  names: readonly string[],
  prefix = "",
): Promise<Map<string | null, number>> {
  const groupOfSchedule = sql`(select group_name from ${session.table("schedules")}
    where id = schedule_id ${prefix ? sql`and ${namePrefix(prefix)}` : sql``})`;
  const rows = await session.all<{ name: string | null; count: number }>(sql`
    select name, count(*) as count from (
      select ${groupOfSchedule} as name from ${eventsIn(session, "RUNNING")} where state = 'RUNNING'
      union all select ${groupOfSchedule} from ${session.table("events")}
        where state = 'OPEN' and open_in_group is not null and ${isAmong(session, "open_in_group", names)}
    ) as running group by name`);
  return new Map(rows.map(({ name, count }) => [name, count]));
}

/** For each group, the pending events that are due, of schedules that are not stopped. */
export async function countWaiting(
  session: Session,
  names: readonly string[],
  prefix: string,
  now: number,
): Promise<number[]> {
  const due = (state: "QUEUED" | "WAITING"): RawBuilder<number> =>
    sql`(select count(*) from ${eventsIn(session, state)}
      where state = ${sql.lit(state)} and schedule_id = schedule.id and due_at <= ${now} and ${isNotAhead(state, now)})`;
  const counts = await selectEach<{ name: string }, { count: number | null }>(
    session,
    { name: "text" },
    names.map((name) => ({ name })),
    ({ name }) => sql`select sum(${due("QUEUED")} + ${due("WAITING")}) as count
      from ${session.table("schedules")} as schedule where group_name = ${name} and state in ('ACTIVE', 'ENDED')
        ${prefix ? sql`and ${namePrefix(prefix)}` : sql``}`,
  );
  return counts.map(([row]) => row?.count ?? 0);
}
