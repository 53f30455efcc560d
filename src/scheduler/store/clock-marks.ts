// The time that the database last saw. It outlasts a restart and is shared by all servers, so a
// clock that is far ahead is noticed however it came to be.
import { sql } from "kysely";
import type { Session } from "../../db/session.js";
import { type SchedulerTables, SCHEDULES } from "../tables.js";

export type ClockMark = Omit<SchedulerTables["clock_marks"], "id">;

/** Before the first mark, the newest schedule's creation stands in. Null while there is no schedule. */
export async function readClockMark(session: Session): Promise<ClockMark | null> {
  const db = session.on<SchedulerTables>();
  const mark =
    (await db.selectFrom("clock_marks").select(["seen_at", "jumped_at"]).executeTakeFirst()) ??
    (await db
      .selectFrom(SCHEDULES)
      .select(["created_at as seen_at", sql<null>`null`.as("jumped_at")])
      .orderBy("id", "desc")
      .limit(1)
      .executeTakeFirst());
  return mark ?? null;
}

export async function writeClockMark(tx: Session, mark: ClockMark): Promise<void> {
  await tx
    .on<SchedulerTables>()
    .insertInto("clock_marks")
    .values({ id: 0, ...mark })
    .onConflict((conflict) => conflict.column("id").doUpdateSet(mark))
    .execute();
}
