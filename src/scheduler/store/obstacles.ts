// Events that a condition has stopped, and the rechecks that have it asked again. A recheck is a row
// that any transaction may add without a lock. The dispatcher takes it under the schedule's lock, so
// it is not lost even if it was added while the event was being told to wait.
import { randomUUID } from "node:crypto";
import { type RawBuilder, sql } from "kysely";
import { type Columns, insertRows, isAmong, selectEach, updateRows } from "../../db/batch.js";
import { equalsWithoutIndex } from "../../db/index-hints.js";
import type { Session } from "../../db/session.js";
import type { EventKey, EventRow, RecheckRow } from "../tables.js";
import { ofSchedule } from "./events.js";
import { EVENT_KEY, KEY_NAMES } from "./queue.js";

export type Recheck = Omit<RecheckRow, "id">;

const RECHECK: Columns<Recheck> = {
  schedule_id: "bigint",
  topic: "text",
  first_at: "bigint",
  last_at: "bigint",
  revives: "bigint",
};

export type Stopped = EventKey &
  Pick<
    EventRow,
    "state" | "due_at" | "awaits" | "awaits_at" | "awaits_since" | "error" | "finished_at"
  >;

/** Stores that these pending events wait for a condition, or have failed for it. */
export function stopEvents(tx: Session, events: readonly Stopped[]): Promise<void> {
  const columns: Columns<Stopped> = {
    ...EVENT_KEY,
    state: "text",
    due_at: "bigint",
    awaits: "text",
    awaits_at: "bigint",
    awaits_since: "bigint",
    error: "text",
    finished_at: "bigint",
  };
  return updateRows(tx, { table: "events", columns, match: KEY_NAMES }, events);
}

function dueAgain(now: number): RawBuilder<unknown> {
  return sql`due_at = coalesce(awaits_since, ${now}), awaits = null, awaits_since = null`;
}

/** Makes these waiting events due again, so that the next claim checks their conditions. */
export function endWaits(tx: Session, keys: readonly EventKey[], now: number): Promise<void> {
  const update = { table: "events", columns: EVENT_KEY, match: KEY_NAMES, set: dueAgain(now) };
  return updateRows<EventKey>(tx, update, keys);
}

/** The dispatcher finds them within a second, or at once after a broadcast of `TOPIC.dispatch`. */
export function addRechecks(tx: Session, rechecks: readonly Recheck[]): Promise<void> {
  const rows = rechecks.map((recheck) => ({ ...recheck, id: randomUUID() }));
  return insertRows<RecheckRow>(tx, "rechecks", { id: "text", ...RECHECK }, rows);
}

/** Removes and returns the rechecks of these locked schedules. */
export function takeRechecks(tx: Session, ids: readonly number[]): Promise<Recheck[]> {
  return tx.all(sql`delete from ${tx.table("rechecks")} where ${isAmong(tx, "schedule_id", ids)}
    returning schedule_id, topic, first_at, last_at, revives`);
}

/**
 * For each recheck, at most `limit` of the events that it concerns. The first event from its time
 * on is among them whatever that waits for, since the news may be a reason for it to fail.
 * A job that an application's transaction is cancelling is passed over.
 */
export function findRechecked(
  tx: Session,
  rechecks: readonly Recheck[],
  limit: number,
): Promise<(EventKey & Pick<EventRow, "state">)[][]> {
  const events = tx.table("events");
  const hint = sql.raw(tx.dialect === "sqlite" ? "indexed by events_awaiting" : "");
  const isWaiting = equalsWithoutIndex("state", "WAITING");
  return selectEach<Recheck, EventKey & Pick<EventRow, "state">>(
    tx,
    RECHECK,
    rechecks,
    ({ schedule_id, topic, first_at, last_at, revives }) => sql`
      select * from (select scheduled, schedule_id, serial, state from ${events} ${hint}
        where schedule_id = ${schedule_id} and awaits is not null and state <> 'CANCELLED'
          and awaits = ${topic} and awaits_at between ${first_at} and ${last_at}
          and (${isWaiting} or (${revives} = 1 and ${equalsWithoutIndex("state", "FAILED")}))
        limit ${limit} ${tx.skipLocked}) as matching
      union select scheduled, schedule_id, serial, state from (
        select scheduled, schedule_id, serial, state, awaits from ${events}
        where ${ofSchedule(tx, schedule_id)} and scheduled >= ${first_at} and serial <= 0
        order by schedule_id, scheduled limit 1) as earliest
      where ${isWaiting} and awaits is not null`,
  );
}
