// Reads, writes and compares the rows of one table for copy.ts, in slices of bounded size.
import { sql } from "kysely";
import type { Session } from "./session.js";

export type Row = Record<string, string | number | null>;

export interface Table {
  name: string;
  key: string[];
  columns: Record<string, "bigint" | "text">;
}

const SLICE_CHARACTERS = 4 * 1024 * 1024;
const FIRST_SLICE_ROWS = 50;
const MAX_SLICE_ROWS = 2000;

/** Reads a table's columns from SQLite. */
export async function describeTable(source: Session, name: string, key: string[]): Promise<Table> {
  const { rows } = await sql<{
    name: string;
    type: string;
  }>`select name, lower(type) as type from pragma_table_info(${name})`.execute(source.on());
  const columns: Table["columns"] = {};
  for (const column of rows) {
    if (column.type !== "integer" && column.type !== "text") {
      throw new Error(`${name}.${column.name} has the type ${column.type}, which is not copied.`);
    }
    columns[column.name] = column.type === "text" ? "text" : "bigint";
  }
  return { name, key, columns };
}

export async function countRows(session: Session, table: Table): Promise<number> {
  const query = sql<{ count: number }>`select count(*) as count from ${session.table(table.name)}`;
  return (await query.execute(session.on())).rows[0]?.count ?? 0;
}

/** A table in key order, which is the same in both databases. Wide rows make shorter slices. */
export async function* slicesOf(session: Session, table: Table): AsyncGenerator<Row[]> {
  let rows = await readRows(session, table, undefined, FIRST_SLICE_ROWS);
  while (rows.length > 0) {
    yield rows;
    const fitting = Math.ceil((rows.length * SLICE_CHARACTERS) / charactersIn(rows));
    rows = await readRows(session, table, rows.at(-1), Math.min(fitting, MAX_SLICE_ROWS));
  }
}

/** Compares every value of every row. */
export async function haveSameRows(
  table: Table,
  one: Session,
  other: Session,
  onRows: (count: number) => void = () => {},
): Promise<boolean> {
  const names = Object.keys(table.columns);
  let last: Row | undefined;
  for await (const rows of slicesOf(one, table)) {
    const twins = await readRows(other, table, last, rows.length);
    const isSame = rows.every((row, at) => names.every((name) => row[name] === twins[at]?.[name]));
    if (!isSame) return false;
    last = rows.at(-1);
    onRows(rows.length);
  }
  return (await readRows(other, table, last, 1)).length === 0;
}

async function readRows(
  session: Session,
  table: Table,
  after: Row | undefined,
  limit: number,
): Promise<Row[]> {
  const key = sql.join(table.key.map((column) => sql.id(column)));
  const where = after
    ? sql`where (${key}) > (${sql.join(table.key.map((column) => after[column]))})`
    : sql``;
  const query = sql<Row>`select * from ${session.table(table.name)} ${where} order by ${key} limit ${limit}`;
  return (await query.execute(session.on())).rows;
}

function charactersIn(rows: Row[]): number {
  return rows
    .flatMap((row) => Object.values(row))
    .reduce<number>((sum, value) => sum + 8 + (typeof value === "string" ? value.length : 0), 0);
}
