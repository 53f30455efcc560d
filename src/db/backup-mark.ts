// How the first server on a database knows that its work may have been done elsewhere. `duly backup`
// marks the backup, and `duly copy` its source, in SQLite's header, so a file of any format can carry
// the mark. On PostgreSQL, Duly stores the oid of one of its tables, which a restore from `pg_dump`
// changes and a failover or `pg_upgrade` keeps.
import { sql } from "kysely";
import type { Session } from "./session.js";

/** By SQLite's `user_version`. */
const MARKS = [null, "RESTORED", "COPIED"] as const;
export type BackupMark = NonNullable<(typeof MARKS)[number]>;

export function markInSqlite(mark: BackupMark | null): string {
  return `pragma user_version = ${MARKS.indexOf(mark)}`;
}

/** The oid that a row's table has now. */
export const TABLE_OID = "cast(tableoid as bigint)";

export async function readBackupMark(session: Session): Promise<BackupMark | null> {
  if (session.dialect === "postgres") {
    const moved = await session.all(sql`select id from ${session.table("duly_installation")}
      where table_oid <> ${sql.raw(TABLE_OID)}`);
    return moved.length > 0 ? "RESTORED" : null;
  }
  const { rows } = await session.run({ sql: "pragma user_version", parameters: [] });
  return MARKS[(rows as { user_version: number }[])[0]?.user_version ?? 0] ?? null;
}

/** On PostgreSQL, any mark reads as RESTORED. */
export async function setBackupMark(tx: Session, mark: BackupMark | null): Promise<void> {
  await tx.run(
    tx.dialect === "postgres"
      ? tx.compile(
          sql`update ${tx.table("duly_installation")} set table_oid = ${sql.raw(mark ? "0" : TABLE_OID)}`,
        )
      : { sql: markInSqlite(mark), parameters: [] },
  );
}
