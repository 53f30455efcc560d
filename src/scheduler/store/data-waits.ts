// Events that wait for their report's data: when each wait began, and waking them after a write.
import { sql } from "kysely";
import { isAmong, updateRows } from "../../db/batch.js";
import { equalsWithoutIndex } from "../../db/index-hints.js";
import type { Session } from "../../db/session.js";
import type { EventKey, EventRow } from "../tables.js";
import { addRechecks, type Recheck } from "./obstacles.js";
import { EVENT_KEY, KEY_NAMES } from "./queue.js";

/** What such an event awaits. Any write may be the one, so the time tells none apart. */
export const DATA = { topic: "data", at: 0 };

/** The `data_wait_from` of an event that has failed for its data, so that a retry does not wait. */
export const WAIT_IS_OVER = Number.MIN_SAFE_INTEGER;

export type DataWait = EventKey & Pick<EventRow, "data_wait_from">;

export function storeDataWaits(tx: Session, waits: readonly DataWait[]): Promise<void> {
  const columns = { ...EVENT_KEY, data_wait_from: "bigint" } as const;
  return updateRows<DataWait>(tx, { table: "events", columns, match: KEY_NAMES }, waits);
}

export function dataRecheck(schedule_id: number): Recheck {
  return { schedule_id, topic: DATA.topic, first_at: DATA.at, last_at: DATA.at, revives: 0 };
}

/** For the transaction that publishes a write to these filters' collection, in any process. */
export async function wakeReports(tx: Session, filters: readonly string[]): Promise<void> {
  const hint = sql.raw(tx.dialect === "sqlite" ? "indexed by events_awaiting" : "");
  const waiting = await tx.all<{ schedule_id: number }>(sql`
    select distinct event.schedule_id from (select schedule_id, revision from ${tx.table("events")} ${hint}
      where awaits is not null and state <> 'CANCELLED' and awaits = ${DATA.topic}
        and ${equalsWithoutIndex("state", "WAITING")}) as event
    join ${tx.table("event_inputs")} as inputs using (schedule_id, revision)
    where ${isAmong(tx, "filter_name", filters)}`);
  await addRechecks(
    tx,
    waiting.map(({ schedule_id }) => dataRecheck(schedule_id)),
  );
}
