// What a task returned. A small output stays in its event's row. A larger one has a table of its
// own: on SQLite, an event's row that passes 1,000 bytes takes a whole further page of 4,096.
import { sql } from "kysely";
import { insertRows } from "../../db/batch.js";
import type { Session } from "../../db/session.js";
import type { EventKey, OutputRow } from "../tables.js";
import { findEach } from "./events.js";
import { EVENT_KEY } from "./queue.js";

const MOST_BYTES_IN_ROW = 500;

export function fitsInRow(output: string): boolean {
  return Buffer.byteLength(output) <= MOST_BYTES_IN_ROW;
}

/** Only a success has an output, so an event never has two. */
export function insertOutputs(tx: Session, outputs: readonly OutputRow[]): Promise<void> {
  return insertRows<OutputRow>(tx, "event_outputs", { ...EVENT_KEY, output: "text" }, outputs);
}

/** As JSON text, from wherever it is. Release 0.1.0 kept outputs of any size in the row. */
export async function loadOutputs(
  session: Session,
  keys: readonly EventKey[],
): Promise<(string | null)[]> {
  const columns = sql`coalesce(event.output, (select output from ${session.table("event_outputs")}
    where scheduled = event.scheduled and schedule_id = event.schedule_id and serial = event.serial)) as output`;
  const found = await findEach<{ output: string | null }>(session, keys, columns);
  return found.map((row) => row?.output ?? null);
}
