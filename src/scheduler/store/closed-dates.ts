// When each schedule's closed dates are next to be looked at, and which end was last announced.
import { sql } from "kysely";
import { isAmong, updateRows } from "../../db/batch.js";
import type { Session } from "../../db/session.js";
import { datesEndWarningAt } from "../../time/cadences/cadence.js";
import type { Schedule } from "../model.js";
import { type ScheduleRow, type SchedulerTables } from "../tables.js";

type Due = Pick<ScheduleRow, "id" | "dates_due_at">;
type Announced = Pick<ScheduleRow, "id" | "dates_announced">;

/** For schedules that were just saved. */
export async function watchDates(tx: Session, schedules: readonly Schedule[]): Promise<void> {
  const rows = schedules.map(({ id, definition }) => ({
    id,
    dates_due_at: datesEndWarningAt(definition.cadence),
  }));
  await updateRows<Due>(
    tx,
    { table: "schedules", columns: { id: "bigint", dates_due_at: "bigint" }, match: ["id"] },
    rows.filter(({ dates_due_at }) => dates_due_at !== null),
  );
}

export async function findDatesDue(session: Session, now: number): Promise<number[]> {
  const rows = await session.all<{ id: number }>(sql`select id from ${session.table("schedules")}
    where dates_due_at is not null and state <> 'ENDED' and dates_due_at <= ${now}
    order by dates_due_at`);
  return rows.map(({ id }) => id);
}

export async function readDatesAnnounced(
  tx: Session,
  ids: readonly number[],
): Promise<Map<number, string | null>> {
  const query = tx.on<SchedulerTables>().selectFrom("schedules").select(["id", "dates_announced"]);
  const rows = await query.where(isAmong(tx, "id", ids)).execute();
  return new Map(rows.map(({ id, dates_announced }) => [id, dates_announced]));
}

export async function markDatesAnnounced(tx: Session, rows: readonly Announced[]): Promise<void> {
  const columns = { id: "bigint", dates_announced: "text" } as const;
  await updateRows<Announced>(
    tx,
    { table: "schedules", columns, match: ["id"], set: sql`dates_due_at = null` },
    rows,
  );
}
