// The writes that end an event's wait or run early: expiring, aborting, and retrying at once. All
// but the searches need the schedule's lock.
import { sql } from "kysely";
import { updateMatching, updateRows } from "../../db/batch.js";
import type { Session } from "../../db/session.js";
import { EVENT_TRANSITIONS } from "../lifecycle.js";
import type { EventKey, EventRow } from "../tables.js";
import { EVENT_KEY, eventsIn, KEY_NAMES } from "./queue.js";

const IS_PENDING = sql`state in ('QUEUED', 'WAITING')`;

/** The pending events that expire first, whether or not their time has come. */
export async function findExpiring(
  session: Session,
  limit: number,
  until = Number.MAX_SAFE_INTEGER,
): Promise<(EventKey & { expires_at: number })[]> {
  const { rows } = await sql<EventKey & { expires_at: number }>`
    select scheduled, schedule_id, serial, expires_at from ${session.table("events")}
    where expires_at is not null and ${IS_PENDING} and expires_at <= ${until}
      and schedule_id not in (select id from ${session.table("deleted_schedules")})
    order by expires_at limit ${limit}`.execute(session.on());
  return rows;
}

/** Returns those that had not started or been given more time meanwhile. */
export function expireEvents(
  tx: Session,
  keys: readonly EventKey[],
  now: number,
): Promise<EventKey[]> {
  type Expired = EventKey & Pick<EventRow, "state" | "finished_at" | "cancel_reason">;
  const { to: state } = EVENT_TRANSITIONS.expire;
  return updateMatching<Expired, Expired>(
    tx,
    {
      table: "events",
      columns: { ...EVENT_KEY, state: "text", finished_at: "bigint", cancel_reason: "text" },
      match: KEY_NAMES,
      // In a form that leaves only the key to find the row by.
      where: sql`target.state || '' in ('QUEUED', 'WAITING') and target.expires_at + 0 <= ${now}`,
    },
    keys.map((key) => ({ ...key, state, finished_at: now, cancel_reason: "EXPIRED" })),
  );
}

/** Applies an edited `expireAfter` to a schedule's unfinished events. */
export async function changeExpiry(
  tx: Session,
  scheduleId: number,
  oldMs: number | null,
  newMs: number | null,
): Promise<void> {
  if (oldMs === newMs) return;
  // Before its first attempt, a backfilled event is due from when it was made. A queued event
  // with attempts was retried by hand, and is due from then.
  const countsFrom =
    oldMs === null
      ? sql`case when origin = 'BACKFILL' or (state = 'QUEUED' and attempts > 0) then due_at else scheduled end`
      : sql`expires_at - ${oldMs}`;
  const expiresAt = newMs === null ? sql`null` : sql`${countsFrom} + ${newMs}`;
  for (const state of ["QUEUED", "WAITING", "RUNNING"] as const) {
    await sql`update ${eventsIn(tx, state)} set expires_at = ${expiresAt}
      where state = ${sql.lit(state)} and schedule_id = ${scheduleId}`.execute(tx.on());
  }
}

/** The event stays RUNNING until its attempt has ended, so that its queue and group still count it. */
export function requestAbort(tx: Session, key: EventKey): Promise<void> {
  return updateRows<EventKey & Pick<EventRow, "cancel_reason">>(
    tx,
    { table: "events", columns: { ...EVENT_KEY, cancel_reason: "text" }, match: KEY_NAMES },
    [{ ...key, cancel_reason: "ABORTED" }],
  );
}

/** The running events that someone asked to abort. */
export async function findAborted(session: Session): Promise<EventKey[]> {
  const query = sql<EventKey>`select scheduled, schedule_id, serial
    from ${eventsIn(session, "RUNNING")} where state = 'RUNNING' and cancel_reason is not null`;
  return (await query.execute(session.on())).rows;
}

export function setDueAt(tx: Session, key: EventKey, due_at: number): Promise<void> {
  return updateRows<EventKey & Pick<EventRow, "due_at">>(
    tx,
    { table: "events", columns: { ...EVENT_KEY, due_at: "bigint" }, match: KEY_NAMES },
    [{ ...key, due_at }],
  );
}
