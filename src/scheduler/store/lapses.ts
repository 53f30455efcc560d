// A lapse is work that is neither done nor pending, and that no person has waived: an event that
// failed for good or expired, or triggers that Duly skipped by itself. Its row stays until the work
// is done or dismissed, so "what is left undone?" never needs a search through history.
import { type RawBuilder, sql } from "kysely";
import { type Columns, deleteRows, insertRows, isAmong } from "../../db/batch.js";
import type { Session } from "../../db/session.js";
import { type CadenceDefinition, cadenceOf } from "../../time/cadences/cadence.js";
import { stretchOf } from "../decide/catch-up.js";
import type { Schedule, Stretch, TimeRange } from "../model.js";
import type { EventKey, LapseRow } from "../tables.js";

const LAPSES_PER_SLICE = 2000;

const KEY = { schedule_id: "bigint", cause: "text", first_at: "bigint", serial: "bigint" } as const;
const COLUMNS: Columns<LapseRow> = {
  ...KEY,
  last_at: "bigint",
  triggers: "bigint",
  cadence: "text",
  is_owed: "bigint",
  noted_at: "bigint",
};

export function insertLapses(tx: Session, lapses: readonly LapseRow[]): Promise<void> {
  // An event that is retried and fails again has its row already.
  return insertRows(tx, "lapses", COLUMNS, lapses, sql`on conflict do nothing`);
}

export function removeLapsesOf(tx: Session, events: readonly EventKey[]): Promise<void> {
  const keys = events.flatMap(({ schedule_id, scheduled, serial }) =>
    ["FAILED", "EXPIRED"].map((cause) => ({ schedule_id, cause, first_at: scheduled, serial })),
  );
  return deleteRows<(typeof keys)[number]>(tx, "lapses", KEY, keys);
}

/** Removes what is not owed, up to the schedule's latest success. */
export async function removeMadeUp(tx: Session, { id, succeededThrough }: Schedule): Promise<void> {
  if (!succeededThrough) return;
  await tx.all(sql`delete from ${tx.table("lapses")} where schedule_id = ${id} and is_owed = 0
    and (last_at, serial) <= (${succeededThrough.scheduled}, ${succeededThrough.serial})`);
}

/**
 * Removes a slice of a schedule's lapses, except those noted during `spared`. Returns whether there
 * may be more.
 */
export async function dismissLapses(tx: Session, id: number, spared: TimeRange): Promise<boolean> {
  const [lapses, key] = [tx.table("lapses"), sql.raw(Object.keys(KEY).join())];
  const { numAffectedRows } = await sql`delete from ${lapses} where (${key}) in (select ${key}
    from ${lapses} where schedule_id = ${id} and noted_at not between ${spared.first} and ${spared.last}
      limit ${LAPSES_PER_SLICE})`.execute(tx.on());
  return Number(numAffectedRows) === LAPSES_PER_SLICE;
}

function skipLapsesIn(tx: Session, id: number, { first, last }: TimeRange): RawBuilder<unknown> {
  return sql`${tx.table("lapses")} where schedule_id = ${id}
    and cause in ('OUTAGE', 'EDIT', 'OVERLAP') and first_at <= ${last} and last_at >= ${first}`;
}

/**
 * A backfill of `range` has made events at `times`. After an edit of the cadence they may be fewer
 * than the triggers that were skipped there. Each then makes up for only the latest one up to it.
 */
export async function removeBackfilled(
  tx: Session,
  id: number,
  range: TimeRange,
  times: readonly number[],
): Promise<void> {
  const lapses = await tx.all<LapseRow>(sql`select * from ${skipLapsesIn(tx, id, range)}`);
  const skippedIn = (first: number, last: number): Stretch[] =>
    lapses.flatMap((lapse) => {
      const [from, upTo] = [Math.max(first, lapse.first_at), Math.min(last, lapse.last_at)];
      return (from <= upTo && partOf(lapse, from - 1, upTo)) || [];
    });
  const skipped = skippedIn(range.first, range.last).reduce((sum, { count }) => sum + count, 0);
  if (skipped <= times.length) return removeSkipLapses(tx, id, range);
  let from = range.first;
  for (const time of times) {
    const latest = Math.max(...skippedIn(from, time).map(({ last }) => last));
    if (latest >= from) await removeSkipLapses(tx, id, { first: latest, last: latest });
    from = time + 1;
  }
}

/** The skipped triggers in this range have been given events, or are upcoming again. */
export async function removeSkipLapses(
  tx: Session,
  id: number,
  { first, last }: TimeRange,
): Promise<void> {
  const touched = await tx.all<LapseRow>(
    sql`delete from ${skipLapsesIn(tx, id, { first, last })} returning *`,
  );
  const rests = touched.flatMap((lapse) =>
    [partOf(lapse, lapse.first_at - 1, first - 1), partOf(lapse, last, lapse.last_at)].flatMap(
      (rest) =>
        rest ? { ...lapse, first_at: rest.first, last_at: rest.last, triggers: rest.count } : [],
    ),
  );
  await insertLapses(tx, rests);
}

/** Its triggers in `after < t <= upTo`. Null for an event's lapse. */
export function partOf({ cadence }: LapseRow, after: number, upTo: number): Stretch | null {
  if (cadence === null) return null;
  return stretchOf(cadenceOf(JSON.parse(cadence) as CadenceDefinition), after, upTo);
}

/** Of old lapses that are not owed, the newest of each cause is enough to keep its problem open. */
export async function pruneLapses(
  tx: Session,
  ids: readonly number[],
  cutoff: number,
): Promise<void> {
  if (ids.length === 0) return;
  const lapses = tx.table("lapses");
  await tx.all(sql`delete from ${lapses} as stale where ${isAmong(tx, "schedule_id", ids)}
    and cause in ('FAILED', 'EXPIRED', 'OUTAGE', 'EDIT', 'OVERLAP') and first_at < ${cutoff}
    and noted_at < ${cutoff} and is_owed = 0 and exists (select 1 from ${lapses}
      where schedule_id = stale.schedule_id and cause = stale.cause and first_at > stale.first_at)`);
}
