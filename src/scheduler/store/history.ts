// Removing history, always a slice at a time: one long delete would stop every schedule on SQLite.
import { type RawBuilder, sql } from "kysely";
import { deleteRows, updateRows } from "../../db/batch.js";
import type { Session } from "../../db/session.js";
import type { Schedule } from "../model.js";
import { type EventKey, type SchedulerTables, type SpanRow } from "../tables.js";
import { type EventCursor, ofSchedule } from "./events.js";
import { INPUTS_KEY, type InputsKey } from "./inputs.js";
import { EVENT_KEY } from "./queue.js";
import { retireTag } from "./tags.js";
import { removeWaiting } from "./waiting.js";

type SpanKey = Pick<SpanRow, "schedule_id" | "first_at" | "last_at">;

/** Each event may take a large output and its logs with it. */
const HISTORY_SLICE = 500;

/** The schedule goes at once. Its history is hidden from then on, until `sweepDeleted` removes it. */
export async function deleteScheduleRow(tx: Session, { id, name }: Schedule): Promise<void> {
  const db = tx.on<SchedulerTables>();
  await db.deleteFrom("schedules").where("id", "=", id).execute();
  await db.insertInto("deleted_schedules").values({ id }).execute();
  await db.deleteFrom("followers").where("follower_id", "=", id).execute();
  await removeWaiting(tx, [id]);
  await retireTag(tx, name);
}

export async function findDeleted(session: Session): Promise<number[]> {
  return (
    await session.on<SchedulerTables>().selectFrom("deleted_schedules").select("id").execute()
  ).map(({ id }) => id);
}

/** Returns whether any is left. */
export async function sweepDeleted(tx: Session, id: number): Promise<boolean> {
  const keys = {
    rechecks: "id",
    events: "scheduled, serial",
    skipped_spans: "first_at",
    lapses: "cause, first_at, serial",
    event_inputs: "revision",
  };
  for (const [name, columns] of Object.entries(keys)) {
    const [table, key] = [tx.table(name), sql.raw(`schedule_id, ${columns}`)];
    const { numAffectedRows } = await sql`delete from ${table} where (${key}) in (select ${key}
      from ${table} where schedule_id = ${id} limit ${HISTORY_SLICE})`.execute(tx.on());
    if (Number(numAffectedRows) === HISTORY_SLICE) return true;
  }
  await tx.on<SchedulerTables>().deleteFrom("deleted_schedules").where("id", "=", id).execute();
  return false;
}

/** An owed event that failed or expired stays until it succeeds or is dismissed. */
function isStillOwed(session: Session, event: string): RawBuilder<boolean> {
  const column = (name: string): unknown => sql.ref(`${event}.${name}`);
  return sql`(${column("state")} <> 'SUCCEEDED' and exists (select 1 from ${session.table("lapses")} as lapse
    where lapse.schedule_id = ${column("schedule_id")} and cause in ('FAILED', 'EXPIRED')
      and first_at = ${column("scheduled")} and lapse.serial = ${column("serial")} and is_owed = 1))`;
}

/** The next slice of events that were due before `cutoff`. `is_old` is 1 for those that may go. */
export function findOldEvents(
  session: Session,
  cutoff: number,
  after: EventCursor | null,
): Promise<(EventKey & { is_old: number })[]> {
  return session.all(sql`select scheduled, schedule_id, serial,
      case when finished_at < ${cutoff} and not ${isStillOwed(session, "event")} then 1 else 0 end as is_old
    from ${session.table("events")} as event where scheduled < ${cutoff}
      ${after ? sql`and (scheduled, schedule_id, serial) > (${sql.join(after)})` : sql``}
    order by scheduled, schedule_id, serial limit ${HISTORY_SLICE}`);
}

export function findOldSpans(session: Session, cutoff: number): Promise<SpanKey[]> {
  return session
    .on<SchedulerTables>()
    .selectFrom("skipped_spans")
    .select(["schedule_id", "first_at", "last_at"])
    .where("last_at", "<", cutoff)
    .limit(HISTORY_SLICE)
    .execute();
}

export type ReplacedInputs = InputsKey & {
  used_until: number | null;
  /** When its schedule's oldest and newest events were due. */
  oldest: number | null;
  newest: number | null;
};

/** The next slice of inputs, with those that are no longer their schedule's own picked out. */
export async function findReplacedInputs(
  session: Session,
  after: InputsKey | null,
): Promise<{ replaced: ReplacedInputs[]; last: InputsKey | undefined }> {
  const ifReplaced = (direction: "asc" | "desc"): unknown => {
    const order = sql.raw(`schedule_id ${direction}, scheduled ${direction}`);
    return sql`case when inputs.revision < schedule.inputs_revision then (select scheduled from ${session.table("events")}
      where ${ofSchedule(session, sql`inputs.schedule_id`)} order by ${order} limit 1) end`;
  };
  const rows = await session.all<ReplacedInputs & { own: number | null }>(sql`
    select inputs.*, schedule.inputs_revision as own,
      ${ifReplaced("asc")} as oldest, ${ifReplaced("desc")} as newest
    from (select schedule_id, revision, used_until from ${session.table("event_inputs")}
      ${after ? sql`where (schedule_id, revision) > (${after.schedule_id}, ${after.revision})` : sql``}
      order by schedule_id, revision limit ${HISTORY_SLICE}) as inputs
    left join ${session.table("schedules")} as schedule on schedule.id = inputs.schedule_id
    order by inputs.schedule_id, inputs.revision`);
  return {
    replaced: rows.filter(({ revision, own }) => own !== null && revision < own),
    last: rows.at(-1),
  };
}

/**
 * Removes replaced inputs that no event needs. They get no new events, so each is marked once with
 * its schedule's newest event, and goes when that and all older ones are pruned. Asking which
 * events use each would cost edits × events.
 */
export async function pruneInputs(
  tx: Session,
  unused: readonly InputsKey[],
  unmarked: readonly ReplacedInputs[],
): Promise<void> {
  await deleteRows<InputsKey>(tx, "event_inputs", INPUTS_KEY, unused);
  await updateRows<InputsKey & Pick<ReplacedInputs, "used_until">>(
    tx,
    {
      table: "event_inputs",
      columns: { ...INPUTS_KEY, used_until: "bigint" },
      match: ["schedule_id", "revision"],
    },
    unmarked.map((inputs) => ({ ...inputs, used_until: inputs.newest })),
  );
}

/** Checks the age again, under the schedules' locks: an event may have been retried meanwhile. */
export async function pruneEvents(
  tx: Session,
  keys: readonly EventKey[],
  cutoff: number,
): Promise<void> {
  await deleteRows<EventKey>(tx, "events", EVENT_KEY, keys, sql`target.finished_at < ${cutoff}`);
}

export function pruneSpans(tx: Session, spans: readonly SpanKey[]): Promise<void> {
  const columns = { schedule_id: "bigint", first_at: "bigint", last_at: "bigint" } as const;
  return deleteRows<SpanKey>(tx, "skipped_spans", columns, spans);
}
