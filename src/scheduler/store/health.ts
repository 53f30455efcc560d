// A schedule's health, worked out by the database from the schedule's own row, so that lists can be
// filtered and counted by it at a cost that does not grow with events.
import { type RawBuilder, sql } from "kysely";
import { isAmong, updateRows } from "../../db/batch.js";
import type { Session } from "../../db/session.js";
import type { AnnouncedHealth, Health } from "../model.js";
import { type SchedulerTables } from "../tables.js";

/** A cursor that is further ahead of the clock than this comes from another clock. */
export const AHEAD_MS = 60_000;

/** The health that each trouble gives. A schedule has the first that applies. */
export const TROUBLES = {
  CLOCK_BEHIND: "STALLED",
  NOT_PROVIDED: "STALLED",
  NO_SUCCESS: "OVERDUE",
  FAILURE: "FAILING",
  NONE: "OK",
} as const satisfies Record<string, Health>;
export type Trouble = keyof typeof TROUBLES;

/** What health depends on besides the row. */
export interface Circumstances {
  now: number;
  /** What the live servers can run. */
  provided: readonly string[];
}

function troubleOf(
  session: Session,
  { now, provided }: Circumstances,
  label: (trouble: Trouble) => string,
): RawBuilder<never> {
  const tests: Record<Trouble, RawBuilder<unknown>> = {
    CLOCK_BEHIND: sql`state = 'ACTIVE' and decided_until > ${now + AHEAD_MS}`,
    NOT_PROVIDED: sql`state = 'ACTIVE' and task is not null and not (${isAmong(session, "task", provided)})`,
    NO_SUCCESS: sql`overdue_at < ${now}`,
    FAILURE: sql`failure is not null`,
    NONE: sql`1 = 1`,
  };
  const cases = (Object.keys(TROUBLES) as Trouble[]).map(
    (trouble) => sql`when ${tests[trouble]} then ${sql.lit(label(trouble))}`,
  );
  return sql`(case ${sql.join(cases, sql` `)} end)`;
}

export function healthOf(session: Session, circumstances: Circumstances): RawBuilder<Health> {
  return troubleOf(session, circumstances, (trouble) => TROUBLES[trouble]);
}

export function toAnnounce(trouble: Trouble): AnnouncedHealth {
  const health = TROUBLES[trouble];
  return health === "FAILING" ? "OK" : health;
}

export interface Diagnosis {
  id: number;
  trouble: Trouble;
  announced_health: AnnouncedHealth;
}

export function diagnose(
  session: Session,
  circumstances: Circumstances,
  ids: readonly number[],
): Promise<Diagnosis[]> {
  const trouble: RawBuilder<Trouble> = troubleOf(session, circumstances, (each) => each);
  return session
    .on<SchedulerTables>()
    .selectFrom("schedules")
    .select(["id", "announced_health", trouble.as("trouble")])
    .where(isAmong(session, "id", ids))
    .execute();
}

/** Those among these ids, or in (after, upTo], whose health is not the one that was last announced. */
export async function findUnannounced(
  session: Session,
  circumstances: Circumstances,
  which: readonly number[] | { after: number; upTo: number },
): Promise<number[]> {
  const query = session
    .on<SchedulerTables>()
    .selectFrom("schedules")
    .select("id")
    .where(
      "after" in which
        ? sql<boolean>`id > ${which.after} and id <= ${which.upTo}`
        : isAmong(session, "id", which),
    )
    .where("announced_health", "<>", troubleOf(session, circumstances, toAnnounce));
  return (await query.execute()).map(({ id }) => id);
}

export async function markAnnounced(
  tx: Session,
  rows: readonly Omit<Diagnosis, "trouble">[],
): Promise<void> {
  const columns = { id: "bigint", announced_health: "text" } as const;
  await updateRows<Omit<Diagnosis, "trouble">>(
    tx,
    { table: "schedules", columns, match: ["id"] },
    rows,
  );
}

/** Of `total` schedules. Where `suspects` are known, all others are OK. */
export async function countByHealth(
  session: Session,
  circumstances: Circumstances,
  suspects: readonly number[] | null,
  total: number,
): Promise<Record<Health, number>> {
  const { rows } = await sql<{ health: Health; count: number }>`select health, count(*) as count
    from (select ${healthOf(session, circumstances)} as health from ${session.table("schedules")}
      ${suspects ? sql`where ${isAmong(session, "id", suspects)}` : sql``}) as each_one
    group by health`.execute(session.on());
  const counts = { OK: 0, FAILING: 0, OVERDUE: 0, STALLED: 0 };
  for (const { health, count } of rows) counts[health] = count;
  return { ...counts, OK: total - counts.FAILING - counts.OVERDUE - counts.STALLED };
}
