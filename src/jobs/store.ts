// The statements on jobs and their keys. None needs the schedule's lock, and each can run in an
// application's own transaction, which may stay open for long.
import { type RawBuilder, sql } from "kysely";
import { selectEach, updateMatching } from "../db/batch.js";
import type { Session } from "../db/session.js";
import { EVENT_TRANSITIONS } from "../scheduler/lifecycle.js";
import type { Schedule } from "../scheduler/model.js";
import { payloadOfEvent } from "../scheduler/store/inputs.js";
import { EVENT_KEY, KEY_NAMES } from "../scheduler/store/queue.js";
import type { EventKey, EventRow } from "../scheduler/tables.js";

/** The event that has a key. */
export type Holder = EventKey & Pick<EventRow, "state" | "attempts"> & { payload: string };

/** True while the schedule is as it was read. Until the commit, it then cannot be deleted. */
export function isUnchanged(tx: Session, { id, revision, endedAt }: Schedule): RawBuilder<boolean> {
  return sql`exists (select 1 from ${tx.table("schedules")} where id = ${id} and revision = ${revision}
    and ${endedAt === null ? sql`ended_at is null` : sql`ended_at = ${endedAt}`} ${tx.keepLocked})`;
}

export async function isTrue(tx: Session, condition: RawBuilder<boolean>): Promise<boolean> {
  return (await tx.all(sql`select 1 as found where ${condition}`)).length > 0;
}

/** In the order of the keys. A null key has no holder. */
export async function findHolders(
  tx: Session,
  scheduleId: number,
  keys: readonly (string | null)[],
): Promise<(Holder | undefined)[]> {
  const found = await selectEach<{ key: string | null }, Holder>(
    tx,
    { key: "text" },
    keys.map((key) => ({ key })),
    ({
      key,
    }) => sql`select scheduled, schedule_id, serial, state, attempts, ${payloadOfEvent(tx)} as payload
      from ${tx.table("events")} as event
      where run_key = ${key} and schedule_id = ${scheduleId} and key_taken_by = 0`,
  );
  return found.map(([holder]) => holder);
}

function asJson(events: readonly EventKey[]): RawBuilder<unknown> {
  return sql`${JSON.stringify(events.map((event) => KEY_NAMES.map((name) => event[name])))}::json`;
}

/** Locks these events in their order, or none if one is running. Read them again afterwards. */
export async function lockUnlessRunning(
  tx: Session,
  events: readonly EventKey[],
): Promise<boolean> {
  if (tx.dialect === "sqlite") return true;
  const table = tx.compile(tx.table("events")).sql;
  return isTrue(tx, sql`${tx.table("lock_unless_running")}(${table}::regclass, ${asJson(events)})`);
}

/** Cancels those of these locked events that are pending, if `condition` holds, and returns them. */
export function cancelLocked(
  tx: Session,
  events: readonly Holder[],
  { reason, now }: { reason: "REPLACED" | null; now: number },
  condition: RawBuilder<boolean>,
): Promise<Holder[]> {
  // The wake-up is for the events that one of these was keeping waiting.
  const set = sql`state = ${sql.lit(EVENT_TRANSITIONS.cancel.to)}, cancel_reason = ${reason},
    finished_at = ${now}, wake_at = ${now}`;
  const where = sql`target.state || '' in ('QUEUED', 'WAITING') and ${condition}`;
  const update = { table: "events", columns: EVENT_KEY, match: KEY_NAMES, set, where };
  return updateMatching<EventKey, Holder>(tx, update, events);
}

/** Has these locked, cancelled events give up their keys, if `condition` holds. */
export async function handOverKeys(
  tx: Session,
  events: readonly (EventKey & Pick<EventRow, "key_taken_by">)[],
  condition: RawBuilder<boolean>,
): Promise<void> {
  const columns = { ...EVENT_KEY, key_taken_by: "bigint" } as const;
  await updateMatching(
    tx,
    { table: "events", columns, match: KEY_NAMES, where: condition },
    events,
  );
}

/** Takes back jobs that an application's transaction has inserted. */
export async function deleteJobs(tx: Session, jobs: readonly EventKey[]): Promise<void> {
  if (jobs.length === 0) return;
  await tx.all(sql`delete from ${tx.table("events")} where (scheduled, schedule_id, serial) in
    (select (key->>0)::bigint, (key->>1)::bigint, (key->>2)::bigint from json_array_elements(${asJson(jobs)}) as key)
    returning serial`);
}
