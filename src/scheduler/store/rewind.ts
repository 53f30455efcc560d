// What a rewind removes or mends beyond `now`. The caller holds the schedule's lock.
import { sql } from "kysely";
import type { Session } from "../../db/session.js";
import { timesOf } from "../decide/catch-up.js";
import type { EventRow, SchedulerTables } from "../tables.js";
import { eventsIn } from "./queue.js";
import { matching, type ScheduleWhere } from "./schedules.js";
import { triggersIn } from "./spans.js";

/** Counts only the events of triggers, and no manual ones. */
export async function countFutureEvents(
  session: Session,
  where: ScheduleWhere,
  now: number,
): Promise<number> {
  const query = session
    .on<SchedulerTables>()
    .selectFrom("events")
    .select(sql<number>`count(*)`.as("count"))
    .where("scheduled", ">", now)
    .where("origin", "<>", "MANUAL")
    .where("schedule_id", "in", matching(session, where).select("id"));
  return (await query.executeTakeFirstOrThrow()).count;
}

export function discardFutureEvents(
  tx: Session,
  id: number,
  now: number,
  limit: number,
): Promise<Pick<EventRow, "origin" | "scheduled" | "serial">[]> {
  const events = tx.table("events");
  return tx.all(sql`delete from ${events}
    where (scheduled, schedule_id, serial) in (select scheduled, schedule_id, serial from ${events}
      where schedule_id = ${id} and scheduled > ${now} and origin <> 'MANUAL' limit ${limit})
    returning origin, scheduled, serial`);
}

/** Returns how many skipped triggers that was, and the times of those that a person had marked. */
export async function removeFutureSkips(
  tx: Session,
  id: number,
  now: number,
): Promise<{ triggers: number; byHand: number[] }> {
  const db = tx.on<SchedulerTables>();
  const spans = await db
    .deleteFrom("skipped_spans")
    .where("schedule_id", "=", id)
    .where("last_at", ">", now)
    .returningAll()
    .execute();
  const removed = spans.reduce((sum, { triggers }) => sum + triggers, 0);
  const begun = spans.find(({ first_at }) => first_at <= now);
  const byHand = spans
    .filter(({ reason }) => reason === "BY_HAND")
    .flatMap((span) => [...timesOf(triggersIn(span), { first: span.first_at, last: span.last_at })])
    .filter((time) => time > now)
    .sort((left, right) => left - right);
  if (!begun) return { triggers: removed, byHand };
  const cadence = triggersIn(begun);
  const triggers = 1 + cadence.count(begun.first_at, now);
  const last_at = Math.max(cadence.previous(now + 1) ?? begun.first_at, begun.first_at);
  await db
    .insertInto("skipped_spans")
    .values({ ...begun, last_at, triggers })
    .execute();
  return { triggers: removed - triggers, byHand };
}

/** A pending event that waits for a time of the wrong clock would block its queue until then. */
export async function bringForward(tx: Session, id: number, now: number): Promise<number> {
  const ownTime = sql`case when scheduled > ${now} and (origin <> 'MANUAL' or is_job = 1) then scheduled else ${now} end`;
  let changed = 0;
  for (const state of ["QUEUED", "WAITING"] as const) {
    const update = sql`update ${eventsIn(tx, state)} set due_at = ${ownTime}
      where state = ${sql.lit(state)} and schedule_id = ${id} and due_at > ${ownTime}`;
    changed += Number((await update.execute(tx.on())).numAffectedRows);
  }
  return changed;
}
