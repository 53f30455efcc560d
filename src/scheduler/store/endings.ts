// The writes that end an event's wait or run early: expiring, aborting, cancelling and retrying. All
// but the searches need the schedule's lock.
import { sql } from "kysely";
import { updateMatching, updateRows } from "../../db/batch.js";
import { equalsWithoutIndex } from "../../db/index-hints.js";
import type { Session } from "../../db/session.js";
import { halfDone } from "../decide/retry.js";
import { EVENT_TRANSITIONS } from "../lifecycle.js";
import { type EventState, type FinalStatus, UNFINISHED_STATES } from "../model.js";
import type { EventKey, EventRow } from "../tables.js";
import { EVENT_KEY, eventsIn, KEY_NAMES, isLive } from "./queue.js";

const IS_PENDING = sql`state in ('QUEUED', 'WAITING')`;

type Expiring = EventKey &
  Pick<EventRow, "origin" | "is_job" | "attempts" | "interrupted" | "error"> & {
    expires_at: number;
  };

/** The pending events that expire first, whether or not their time has come. */
export function findExpiring(
  session: Session,
  limit: number,
  until = Number.MAX_SAFE_INTEGER,
): Promise<Expiring[]> {
  return session.all(sql`
    select scheduled, schedule_id, serial, origin, is_job, attempts, interrupted, error, expires_at from ${session.table("events")}
    where expires_at is not null and ${IS_PENDING} and expires_at <= ${until} and ${isLive(session)}
    order by expires_at limit ${limit}`);
}

/** Returns those that had not started or been given more time meanwhile, and that nobody is cancelling. */
export function expireEvents<Given extends Expiring>(
  tx: Session,
  events: readonly Given[],
  now: number,
): Promise<(Given & { state: FinalStatus })[]> {
  type Expired = EventKey &
    Pick<EventRow, "attempts" | "state" | "error" | "finished_at" | "cancel_reason">;
  const rows = events.map((event) => ({
    ...event,
    finished_at: now,
    ...(event.interrupted
      ? {
          state: EVENT_TRANSITIONS.expireInterrupted.to,
          error: halfDone(event.error ?? ""),
          cancel_reason: null,
        }
      : { state: EVENT_TRANSITIONS.expire.to, cancel_reason: "EXPIRED" as const }),
  }));
  return updateMatching<Expired, (typeof rows)[number]>(
    tx,
    {
      table: "events",
      columns: {
        ...EVENT_KEY,
        attempts: "bigint",
        state: "text",
        error: "text",
        finished_at: "bigint",
        cancel_reason: "text",
      },
      match: [...KEY_NAMES, "attempts"],
      // `|| ''` and `+ 0` hide these columns from their indexes, so that the row is found by its
      // key.
      where: sql`target.state || '' in ('QUEUED', 'WAITING') and target.expires_at + 0 <= ${now}
        and exists (select 1 from ${tx.table("events")} where scheduled = target.scheduled
          and schedule_id = target.schedule_id and serial = target.serial ${tx.skipLocked})`,
    },
    rows,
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
  // Before its first attempt, a backfilled event or a job counts from when it is due. A queued event
  // with attempts was retried by hand, and is due from then.
  const countsFrom =
    oldMs === null
      ? sql`case when origin = 'BACKFILL' or (is_job = 1 and attempts = 0) or (state = 'QUEUED' and attempts > 0)
          then due_at when is_job = 1 then actual else scheduled end`
      : sql`expires_at - ${oldMs}`;
  const expiresAt = newMs === null ? sql`null` : sql`${countsFrom} + ${newMs}`;
  for (const state of UNFINISHED_STATES) {
    await tx.all(sql`update ${eventsIn(tx, state)} set expires_at = ${expiresAt}
      where state = ${sql.lit(state)} and schedule_id = ${scheduleId}`);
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
export function findAborted(session: Session): Promise<EventKey[]> {
  return session.all(sql`select scheduled, schedule_id, serial
    from ${eventsIn(session, "RUNNING")} where state = 'RUNNING' and cancel_reason is not null`);
}

/** Changes nothing if the event has just been cancelled by its key, which needs no schedule's lock. */
export function hurryEvent(
  tx: Session,
  event: EventKey & Pick<EventRow, "state" | "due_at">,
): Promise<void> {
  return updateRows<typeof event>(
    tx,
    {
      table: "events",
      columns: { ...EVENT_KEY, state: "text", due_at: "bigint" },
      match: KEY_NAMES,
      where: sql`target.state || '' in ('QUEUED', 'WAITING')`,
    },
    [event],
  );
}

/**
 * Makes these events of locked schedules pending again, cancels or dismisses them. Returns those
 * that were still in a state of the transition's. One whose key another job took stays cancelled.
 */
export function moveEvents(
  tx: Session,
  keys: readonly EventKey[],
  { from, to }: { from: readonly EventState[]; to: "QUEUED" | "CANCELLED" | "FAILED" },
  now: number,
): Promise<EventKey[]> {
  const changes = {
    QUEUED: sql`due_at = case when is_job = 1 and target.scheduled > ${now} then target.scheduled else ${now} end,
      finished_at = null, free_attempts = attempts, lost_leases = 0,
      expires_at = null, cancel_reason = null, dismissed_at = null, awaits = null, awaits_since = null`,
    CANCELLED: sql`finished_at = ${now}`,
    FAILED: sql`dismissed_at = ${now}`,
  }[to];
  const isMovable = sql.join(
    from.map((state) => equalsWithoutIndex("state", state)),
    sql` or `,
  );
  return updateMatching<EventKey, EventKey>(
    tx,
    {
      table: "events",
      columns: EVENT_KEY,
      match: KEY_NAMES,
      set: sql`state = ${to}, ${changes}`,
      where: sql`(${isMovable}) and key_taken_by = 0`,
    },
    keys,
  );
}
