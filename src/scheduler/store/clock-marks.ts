// The time that the database last saw. It outlasts a restart and is shared by all servers, so a
// clock that is far ahead is noticed however it came to be.
import { sql } from "kysely";
import type { Session } from "../../db/session.js";
import { DAY, HOUR } from "../../time/calendar.js";
import { type SchedulerTables } from "../tables.js";

export type ClockMark = Omit<SchedulerTables["clock_marks"], "id">;

/** After the clock has moved this far at once, it may be wrong, and all history would seem old. */
export const JUMP_MS = DAY;
const WAIT_AFTER_JUMP_MS = HOUR;

/** False from a jump of the clock, whether or not it is marked yet, until an hour after its mark. */
export function isSteady(mark: ClockMark | null, now: number): boolean {
  if (!mark) return true;
  const sinceJump = now - (mark.jumped_at ?? -Infinity);
  return Math.abs(now - mark.seen_at) <= JUMP_MS && sinceJump >= WAIT_AFTER_JUMP_MS;
}

/** Before the first mark, the newest schedule's creation stands in. Null while there is no schedule. */
export async function readClockMark(session: Session): Promise<ClockMark | null> {
  const db = session.on<SchedulerTables>();
  const mark =
    (await db.selectFrom("clock_marks").select(["seen_at", "jumped_at"]).executeTakeFirst()) ??
    (await db
      .selectFrom("schedules")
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
