// Fills a database with more history than requests could make in the time that a benchmark has.
import assert from "node:assert/strict";
import { createClient } from "../../../src/client/index.js";
import { createDuly } from "../../../src/index.js";
import type { Server } from "../../support/process.js";
import { stored } from "../../support/stored.js";
import { slices } from "./timing.js";

const ROWS_PER_STATEMENT = 100_000;

export const clientOf = ({ url }: Server) => createClient({ url: `${url}/graphql` });

/** A schedule that never comes due. */
export const quiet = (name: string, changes = {}) => ({
  name,
  cadence: { once: "2999-01-01T00:00:00Z" },
  catchUp: "REPLAY" as const,
  ...changes,
});

/** In a new database they get the ids from 1 on. `clock` is when they are created. */
export async function createSchedules(db: string, inputs: any[], clock?: string) {
  const duly = await createDuly({ db, clock });
  for (const slice of slices(inputs, 1000))
    assert.equal(
      (await duly.client.saveSchedules({ inputs: slice })).__typename,
      "ScheduleChanges",
    );
  await duly.close();
}

/** Each column is SQL in which `n` counts the rows from 0. */
export async function insertMany(
  db: string,
  table: string,
  count: number,
  columns: Record<string, string | number>,
) {
  for (let first = 0; first < count; first += ROWS_PER_STATEMENT) {
    const last = Math.min(first + ROWS_PER_STATEMENT, count) - 1;
    await stored(
      db,
      `insert into {${table}} (${Object.keys(columns).join()})
      with recursive numbers(n) as (select cast(${first} as bigint) union all select n + 1 from numbers where n < ${last})
      select ${Object.values(columns).join()} from numbers`,
    );
  }
}

/** Events of schedule 1 that succeeded, `stepMs` apart and up to now, unless `columns` say otherwise. */
export function insertEvents(db: string, count: number, stepMs: number, columns = {}) {
  const time = `${Date.now() - count * stepMs} + n * ${stepMs}`;
  return insertMany(db, "events", count, {
    scheduled: time,
    schedule_id: 1,
    serial: 0,
    origin: "'BACKFILL'",
    revision: 0,
    state: "'SUCCEEDED'",
    due_at: time,
    actual: time,
    finished_at: time,
    ...columns,
  });
}
