// The payloads and reports that events are recorded with. Each is stored once, under a revision.
import { type RawBuilder, sql } from "kysely";
import { type Columns, insertRows, isAmong, selectEach } from "../../db/batch.js";
import type { Session } from "../../db/session.js";
import {
  type EventInputs,
  NO_INPUTS,
  type Report,
  type Schedule,
  UNFINISHED_STATES,
} from "../model.js";
import type { EventKey, InputsRow, SchedulerTables } from "../tables.js";
import { findEach } from "./events.js";

export type InputsKey = Pick<InputsRow, "schedule_id" | "revision">;

export const INPUTS_KEY: Columns<InputsKey> = { schedule_id: "bigint", revision: "bigint" };

/** Of the inputs that the schedule gives its events now. */
export function inputsKeyOf({
  id,
  inputsRevision,
}: Pick<Schedule, "id" | "inputsRevision">): InputsKey {
  return { schedule_id: id, revision: inputsRevision };
}

/** Reads each distinct revision once, and returns the look-up. An event's own payload goes first. */
export async function loadInputs(
  session: Session,
  keys: readonly InputsKey[],
): Promise<(key: InputsKey & { payload?: string | null }) => EventInputs> {
  const nameOf = (key: InputsKey): string => `${key.schedule_id}:${key.revision}`;
  const distinct = new Map(
    keys.filter((key) => key.revision !== 0).map((key) => [nameOf(key), key]),
  );
  const found = await selectEach(session, INPUTS_KEY, [...distinct.values()], (key) =>
    session
      .on<SchedulerTables>()
      .selectFrom("event_inputs")
      .selectAll()
      .where("schedule_id", "=", key.schedule_id)
      .where("revision", "=", key.revision),
  );
  const inputs = new Map(
    found
      .flat()
      .map((row) => [
        nameOf(row),
        { payload: row.payload, report: JSON.parse(row.report ?? "null") as Report | null },
      ]),
  );
  return (key) => {
    const shared = (key.revision !== 0 && inputs.get(nameOf(key))) || NO_INPUTS;
    return key.payload == null ? shared : { ...shared, payload: key.payload };
  };
}

/** As JSON text, the payload that the schedule gives its events now. */
export async function payloadOfSchedule(session: Session, schedule: Schedule): Promise<string> {
  const key = inputsKeyOf(schedule);
  return (await loadInputs(session, [key]))(key).payload;
}

/** The payload of the row of `events` that a statement calls `event`, from wherever it is. */
export function payloadOfEvent(session: Session): RawBuilder<string> {
  return sql`coalesce(event.payload, (select payload from ${session.table("event_inputs")}
    where schedule_id = event.schedule_id and revision = event.revision), 'null')`;
}

/** As JSON text. */
export async function findPayloads(session: Session, keys: readonly EventKey[]): Promise<string[]> {
  const columns = sql`${payloadOfEvent(session)} as payload`;
  const found = await findEach<{ payload: string }>(session, keys, columns);
  return found.map((row) => row?.payload ?? "null");
}

export async function insertInputs(
  tx: Session,
  revisions: readonly (InputsKey & EventInputs)[],
): Promise<void> {
  await insertRows<Omit<InputsRow, "used_until">>(
    tx,
    "event_inputs",
    { ...INPUTS_KEY, payload: "text", report: "text", filter_name: "text" },
    revisions.map((each) => ({
      ...each,
      report: each.report && JSON.stringify(each.report),
      filter_name: each.report?.snapshotFilter ?? null,
    })),
  );
}

/** By a schedule as it is now, or by a pending event that has yet to take its snapshot. */
export async function isFilterScheduled(tx: Session, name: string): Promise<boolean> {
  const unfinished = UNFINISHED_STATES.map(
    (
      state,
    ) => sql`exists (select 1 from ${tx.table("events")} as event where state = ${sql.lit(state)}
      and event.schedule_id = inputs.schedule_id and event.revision = inputs.revision)`,
  );
  const rows = await tx.all(sql`select 1 from ${tx.table("event_inputs")} as inputs
    join ${tx.table("schedules")} as schedule on schedule.id = inputs.schedule_id
    where inputs.filter_name = ${name} and (schedule.inputs_revision = inputs.revision or ${sql.join(unfinished, sql` or `)})
    limit 1`);
  return rows.length > 0;
}

/** The name of a schedule that has not ended, and reports on one of these filters' earlier data. */
export async function findAnchored(
  tx: Session,
  filters: readonly string[],
): Promise<string | null> {
  const rows = await tx.all<{ name: string; report: string }>(sql`
    select schedule.name, inputs.report from ${tx.table("event_inputs")} as inputs
    join ${tx.table("schedules")} as schedule
      on schedule.id = inputs.schedule_id and schedule.inputs_revision = inputs.revision
    where ${isAmong(tx, "inputs.filter_name", filters)} and schedule.state <> 'ENDED'`);
  return (
    rows.find(({ report }) => (JSON.parse(report) as Report).dataAnchor === "SCHEDULED")?.name ??
    null
  );
}
