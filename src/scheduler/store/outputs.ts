// What a task returned. A small output stays in its event's row. A larger one has a table of its
// own: on SQLite, an event's row that passes 1,000 bytes takes a whole further page of 4,096.
import { sql } from "kysely";
import { insertRows, selectEach } from "../../db/batch.js";
import type { Session } from "../../db/session.js";
import type { EventKey, OutputRow } from "../tables.js";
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
  const found = await selectEach<EventKey, { output: string | null }>(
    session,
    EVENT_KEY,
    keys,
    (key) => {
      const outputIn = (table: string): unknown => sql`(select output from ${session.table(table)}
      where scheduled = ${key.scheduled} and schedule_id = ${key.schedule_id} and serial = ${key.serial})`;
      return sql`select coalesce(${outputIn("events")}, ${outputIn("event_outputs")}) as output`;
    },
  );
  return found.map(([row]) => row?.output ?? null);
}
