// Removing history, always a slice at a time: one long delete would stop every schedule on SQLite.
import { sql } from "kysely";
import { deleteRows } from "../../db/batch.js";
import type { Session } from "../../db/session.js";
import { allowRemovingHistory } from "../first-release.js";
import { type EventKey, type SchedulerTables, SCHEDULES, type SpanRow } from "../tables.js";
import type { EventCursor } from "./events.js";
import { EVENT_KEY } from "./queue.js";

export const HISTORY_SLICE = 2000;

/** The schedule goes at once. Its history is hidden from then on, until `sweepDeleted` removes it. */
export async function deleteScheduleRow(tx: Session, id: number): Promise<void> {
  const db = tx.on<SchedulerTables>();
  await db.deleteFrom(SCHEDULES).where("id", "=", id).execute();
  await db.insertInto("deleted_schedules").values({ id }).execute();
}

export async function findDeleted(session: Session): Promise<number[]> {
  return (
    await session.on<SchedulerTables>().selectFrom("deleted_schedules").select("id").execute()
  ).map(({ id }) => id);
}

/** Returns whether any is left. */
export async function sweepDeleted(tx: Session, id: number): Promise<boolean> {
  await allowRemovingHistory(tx);
  const keys = { events: "scheduled, serial", skipped_spans: "first_at", event_inputs: "revision" };
  for (const [name, columns] of Object.entries(keys)) {
    const [table, key] = [tx.table(name), sql.raw(`schedule_id, ${columns}`)];
    const { numAffectedRows } = await sql`delete from ${table} where (${key}) in
      (select ${key} from ${table} where schedule_id = ${id} limit ${HISTORY_SLICE})`.execute(
      tx.on(),
    );
    if (Number(numAffectedRows) === HISTORY_SLICE) return true;
  }
  await tx.on<SchedulerTables>().deleteFrom("deleted_schedules").where("id", "=", id).execute();
  return false;
}

/** The next slice of events that were due before `cutoff`, whether or not they may go. */
export function findOldEvents(
  session: Session,
  cutoff: number,
  after: EventCursor | null,
): Promise<(EventKey & { finished_at: number | null })[]> {
  return session
    .on<SchedulerTables>()
    .selectFrom("events")
    .select(["scheduled", "schedule_id", "serial", "finished_at"])
    .where("scheduled", "<", cutoff)
    .$if(after !== null, (query) =>
      query.where(sql<boolean>`(scheduled, schedule_id, serial) > (${sql.join(after ?? [])})`),
    )
    .orderBy("scheduled")
    .orderBy("schedule_id")
    .orderBy("serial")
    .limit(HISTORY_SLICE)
    .execute();
}

export function findOldSpans(
  session: Session,
  cutoff: number,
): Promise<Pick<SpanRow, "schedule_id" | "first_at" | "last_at">[]> {
  return session
    .on<SchedulerTables>()
    .selectFrom("skipped_spans")
    .select(["schedule_id", "first_at", "last_at"])
    .where("last_at", "<", cutoff)
    .limit(HISTORY_SLICE)
    .execute();
}

/** Inputs of earlier definitions that no event has any more. */
export async function pruneInputs(tx: Session): Promise<number> {
  const inputs = tx.table("event_inputs");
  const { numAffectedRows } = await sql`delete from ${inputs} where (schedule_id, revision) in (
    select schedule_id, revision from ${inputs} as old
    where revision < (select revision from ${tx.table(SCHEDULES)} where id = old.schedule_id)
      and not exists (select 1 from ${tx.table("events")} where schedule_id = old.schedule_id and revision = old.revision)
    limit ${HISTORY_SLICE})`.execute(tx.on());
  return Number(numAffectedRows);
}

/** Checks the age again, under the schedules' locks: an event may have been retried meanwhile. */
export async function pruneEvents(
  tx: Session,
  keys: readonly EventKey[],
  cutoff: number,
): Promise<void> {
  await allowRemovingHistory(tx);
  await deleteRows<EventKey>(tx, "events", EVENT_KEY, keys, sql`target.finished_at < ${cutoff}`);
}

export async function pruneSpans(
  tx: Session,
  spans: readonly Pick<SpanRow, "schedule_id" | "first_at" | "last_at">[],
): Promise<void> {
  await allowRemovingHistory(tx);
  await deleteRows<(typeof spans)[number]>(
    tx,
    "skipped_spans",
    { schedule_id: "bigint", first_at: "bigint", last_at: "bigint" },
    spans,
  );
}
