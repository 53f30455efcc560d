import { sql } from "kysely";
import { TABLE_SETS } from "../../src/app/migrations.js";
import { Database } from "../../src/db/database.js";

/** Runs SQL on a test's database, for what no request can see or do. Write a table as `{name}`. */
export async function stored(location: string, statement: string): Promise<any[]> {
  const db = await Database.open(location, TABLE_SETS);
  const parts = statement
    .split(/\{(\w+)\}/)
    .map((part, index) => (index % 2 === 1 ? db.read.table(part) : sql.raw(part)));
  try {
    return (await db.write((tx) => sql.join(parts, sql``).execute(tx.on()))).rows;
  } finally {
    await db.close();
  }
}
