// The table of attempts' logs and exit codes, and its SQL.
import { sql } from "kysely";
import { selectEach } from "../../db/batch.js";
import type { TableSet } from "../../db/migrate.js";
import type { Session } from "../../db/session.js";
import type { EventName } from "../../scheduler/event.js";
import type { EventKey } from "../../scheduler/tables.js";

export interface AttemptKey extends EventKey {
  attempt: number;
}

export interface LogRow extends EventName {
  attempt: number;
  exit_code: number | null;
  /** In base64: a program may print any bytes, and a database refuses some as text. */
  log: string;
}

export const logTables: TableSet = {
  name: "logs",
  tables: { attempt_logs: ["scheduled", "schedule_id", "serial", "attempt"] },
  migrations: [
    ({ integer, text }) => [
      // The foreign key removes an event's logs along with the event.
      `create table attempt_logs (
        scheduled ${integer} not null, schedule_id ${integer} not null, serial ${integer} not null,
        attempt ${integer} not null, exit_code ${integer}, log ${text} not null,
        primary key (scheduled, schedule_id, serial, attempt),
        foreign key (scheduled, schedule_id, serial)
          references events (scheduled, schedule_id, serial) on delete cascade
      )`,
    ],
  ],
};

/** Does nothing for an event that has been deleted meanwhile. */
export async function saveLog(tx: Session, row: LogRow): Promise<void> {
  const { tag, scheduled, serial, attempt, exit_code, log } = row;
  await sql`insert into ${tx.table("attempt_logs")}
      (scheduled, schedule_id, serial, attempt, exit_code, log)
    select scheduled, schedule_id, serial, cast(${attempt} as bigint), cast(${exit_code} as bigint), ${log}
    from ${tx.table("events")}
    where scheduled = ${scheduled} and serial = ${serial}
      and schedule_id = (select id from ${tx.table("schedules")} where tag = ${tag})
    on conflict (scheduled, schedule_id, serial, attempt)
    do update set exit_code = excluded.exit_code, log = excluded.log`.execute(tx.on());
}

/** One column of each attempt's row, or null where it has none. */
export async function readColumn<Column extends "log" | "exit_code">(
  session: Session,
  column: Column,
  keys: readonly AttemptKey[],
): Promise<(LogRow[Column] | null)[]> {
  const found = await selectEach<AttemptKey, { value: LogRow[Column] }>(
    session,
    { scheduled: "bigint", schedule_id: "bigint", serial: "bigint", attempt: "bigint" },
    keys,
    (key) => sql`select ${sql.id(column)} as value from ${session.table("attempt_logs")}
      where scheduled = ${key.scheduled} and schedule_id = ${key.schedule_id}
        and serial = ${key.serial} and attempt = ${key.attempt}`,
  );
  return found.map(([row]) => row?.value ?? null);
}
