// The statements for open attempts, which wait for word from outside and have no slot or lease.
// All but the searches need the schedule's lock.
import { createHash } from "node:crypto";
import { sql } from "kysely";
import { updateMatching, updateRows } from "../../db/batch.js";
import { equalsWithoutIndex } from "../../db/index-hints.js";
import type { Session } from "../../db/session.js";
import { EVENT_TRANSITIONS } from "../lifecycle.js";
import type { EventKey, EventRow, SchedulerTables } from "../tables.js";
import { EVENT_KEY, eventsIn, FENCE, type Fence, fenced, KEY_NAMES, isLive } from "./queue.js";

type Deferral = Fence & Pick<EventRow, "deadline" | "open_in_group" | "http_status">;

/** Returns those that it opened. One that was finished from outside meanwhile stays finished. */
export function deferAttempts<Given extends Deferral>(
  tx: Session,
  deferrals: readonly Given[],
): Promise<Given[]> {
  return updateMatching<Deferral, Given>(
    tx,
    {
      ...fenced(["WAITING"]),
      columns: { ...FENCE, deadline: "bigint", open_in_group: "text", http_status: "bigint" },
      set: sql`state = ${sql.lit(EVENT_TRANSITIONS.defer.to)}, lease_until = null, interrupted = 0,
        error = null, attempt_finished_at = null`,
    },
    deferrals,
  );
}

/** Lets an attempt that timed out take a result after all, in the same transaction. */
export function reopenAttempt(tx: Session, key: EventKey): Promise<void> {
  const set = sql`state = ${sql.lit(EVENT_TRANSITIONS.hearLate.to)}`;
  const where = equalsWithoutIndex("target.state", "FAILED");
  return updateRows(tx, { table: "events", columns: EVENT_KEY, match: KEY_NAMES, set, where }, [
    key,
  ]);
}

export function noteHeard(tx: Session, key: EventKey, heard: EventRow["heard"]): Promise<void> {
  return updateRows<EventKey & Pick<EventRow, "heard">>(
    tx,
    { table: "events", columns: { ...EVENT_KEY, heard: "text" }, match: KEY_NAMES },
    [{ ...key, heard }],
  );
}

/** The open attempts whose deadlines come first. */
export function findDeadlines(
  session: Session,
  limit: number,
  until = Number.MAX_SAFE_INTEGER,
): Promise<(EventKey & { deadline: number })[]> {
  return session.all(sql`select scheduled, schedule_id, serial, deadline from ${session.table("events")}
    where state = 'OPEN' and deadline <= ${until} and ${isLive(session)}
    order by deadline limit ${limit}`);
}

/** A schedule's open attempts count for the group that it is in now. */
export async function moveOpenAttempts(
  tx: Session,
  scheduleId: number,
  group: string | null,
): Promise<void> {
  await tx.all(sql`update ${eventsIn(tx, "OPEN")} set open_in_group = ${group}
    where state = 'OPEN' and schedule_id = ${scheduleId}`);
}

/** A ping's secret is looked up by this, so that the time of a look-up tells nothing about it. */
export function pingDigest(secret: string): string {
  return createHash("sha256").update(secret).digest("base64");
}

/** The name of the schedule that has this secret. */
export async function findPinged(session: Session, digest: string): Promise<string | undefined> {
  const query = session.on<SchedulerTables>().selectFrom("schedules").select("name");
  return (await query.where("ping_digest", "=", digest).executeTakeFirst())?.name;
}
