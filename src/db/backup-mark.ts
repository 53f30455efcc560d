// How the first server on a database knows that it was restored. `duly backup` leaves a mark in
// SQLite's header, so a file of any format can carry it. On PostgreSQL, Duly stores the oid of one
// of its tables, which a restore from `pg_dump` changes and a failover or `pg_upgrade` keeps.
import { sql } from "kysely";
import type { Session } from "./session.js";

export const SET_BACKUP_MARK = "pragma user_version = 1";

/** The oid that a row's table has now. */
export const TABLE_OID = "cast(tableoid as bigint)";

export async function hasBackupMark(session: Session): Promise<boolean> {
  if (session.dialect === "postgres") {
    const moved = await session.all(sql`select id from ${session.table("duly_installation")}
      where table_oid <> ${sql.raw(TABLE_OID)}`);
    return moved.length > 0;
  }
  const { rows } = await session.run({ sql: "pragma user_version", parameters: [] });
  return (rows as { user_version: number }[])[0]?.user_version === 1;
}

export async function clearBackupMark(tx: Session): Promise<void> {
  await tx.run(
    tx.dialect === "postgres"
      ? tx.compile(
          sql`update ${tx.table("duly_installation")} set table_oid = ${sql.raw(TABLE_OID)}`,
        )
      : { sql: "pragma user_version = 0", parameters: [] },
  );
}
