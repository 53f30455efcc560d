// One statement for many rows. PostgreSQL gets each column as an array, so that parameters never
// run out; SQLite has no round trips to save, and runs one prepared statement for each row.
import { type Expression, type RawBuilder, sql } from "kysely";
import { Cell, POSITION } from "./engine.js";
import type { Session } from "./session.js";

export type Columns<Row> = { [Name in keyof Row]-?: "bigint" | "text" };
export type Cells<Row> = { [Name in keyof Row]: Expression<Row[Name]> };
type AnyColumns = Record<string, string>;

function cellsOf<Row>(session: Session, columns: Columns<Row>): Cells<Row> {
  const cell = (name: string): Expression<unknown> =>
    session.dialect === "sqlite" ? sql.val(new Cell(name)) : sql.raw(`batch."${name}"`);
  return Object.fromEntries(Object.keys(columns).map((name) => [name, cell(name)])) as Cells<Row>;
}

function nameList(columns: AnyColumns): RawBuilder<unknown> {
  return sql.raw(
    Object.keys(columns)
      .map((name) => `"${name}"`)
      .join(", "),
  );
}

/** The driver's own way of writing arrays is slow enough to show in a busy batch. */
function arrayElement(value: unknown): string | number {
  if (typeof value === "number") return value;
  return typeof value === "string" ? `"${value.replace(/["\\]/g, "\\$&")}"` : "NULL";
}

function unnested(columns: AnyColumns, rows: readonly object[]): RawBuilder<unknown> {
  const arrays = Object.entries(columns).map(([name, type]) => {
    const values = rows.map((row) => arrayElement((row as Record<string, unknown>)[name]));
    return sql`${`{${values.join()}}`}::${sql.raw(type)}[]`;
  });
  return sql`unnest(${sql.join(arrays)}) with ordinality as batch(${nameList(columns)}, ordinal)`;
}

/** An error rolls back the whole transaction, so SQLite need not copy pages to undo one statement. */
function withoutUndo(tx: Session): RawBuilder<unknown> {
  return sql.raw(tx.dialect === "sqlite" ? "or fail" : "");
}

const position = sql.raw(`batch.ordinal - 1 as ${POSITION}`);

async function execute<Result>(
  session: Session,
  statement: RawBuilder<unknown>,
  rows: readonly object[],
): Promise<(Result & { [POSITION]: number })[]> {
  const compiled = statement.compile(session.on());
  const result = await session.run(
    session.dialect === "sqlite" ? { ...compiled, forEach: rows } : compiled,
  );
  return result.rows as (Result & { [POSITION]: number })[];
}

/** `suffix` is for an `on conflict` clause. */
export async function insertRows<Row extends object>(
  tx: Session,
  table: string,
  columns: Columns<Row>,
  rows: readonly NoInfer<Row>[],
  suffix: Expression<unknown> = sql``,
): Promise<void> {
  if (rows.length === 0) return;
  const source =
    tx.dialect === "sqlite"
      ? sql`values (${sql.join(Object.values(cellsOf(tx, columns)))})`
      : sql`select ${nameList(columns)} from ${unnested(columns, rows)}`;
  await execute(
    tx,
    sql`insert ${withoutUndo(tx)} into ${tx.table(table)} (${nameList(columns)}) ${source} ${suffix}`,
    rows,
  );
}

export interface RowUpdate<Row> {
  table: string;
  columns: Columns<Row>;
  /** The columns that must equal the row's. All the others are set. */
  match: readonly (keyof Row & string)[];
  /** A further condition on the stored row, which it calls `target`. */
  where?: Expression<unknown>;
}

/** Returns those of `rows` that matched a stored row, in any order. */
export async function updateRows<Row extends object, Given extends Row>(
  tx: Session,
  { table, columns, match, where }: RowUpdate<Row>,
  rows: readonly Given[],
): Promise<Given[]> {
  if (rows.length === 0) return [];
  const cells = cellsOf(tx, columns);
  const names = Object.keys(columns) as (keyof Row & string)[];
  const assignments = names
    .filter((name) => !match.includes(name))
    .map((name) => sql`${sql.id(name)} = ${cells[name]}`);
  const conditions = match.map((name) => sql`target.${sql.id(name)} = ${cells[name]}`);
  const condition = sql.join(where ? [...conditions, where] : conditions, sql` and `);
  const update = sql`update ${withoutUndo(tx)} ${tx.table(table)} as target set ${sql.join(assignments)}`;
  const statement =
    tx.dialect === "sqlite"
      ? sql`${update} where ${condition}`
      : sql`${update} from ${unnested(columns, rows)} where ${condition} returning ${position}`;
  const matched = await execute(tx, statement, rows);
  return matched.flatMap((result) => rows[result[POSITION]] ?? []);
}

/** Deletes the rows that equal one of `rows` in all of `columns`. `where` calls them `target`. */
export async function deleteRows<Row extends object>(
  tx: Session,
  table: string,
  columns: Columns<Row>,
  rows: readonly NoInfer<Row>[],
  where: Expression<unknown> = sql`1 = 1`,
): Promise<void> {
  if (rows.length === 0) return;
  const equal = Object.entries(cellsOf(tx, columns)).map(
    ([name, cell]) => sql`target.${sql.id(name)} = ${cell}`,
  );
  const source = tx.dialect === "sqlite" ? sql`` : sql`using ${unnested(columns, rows)}`;
  await execute(
    tx,
    sql`delete from ${tx.table(table)} as target ${source} where ${sql.join([...equal, where], sql` and `)}`,
    rows,
  );
}

/** Runs a select for each of `rows`, and returns each one's results in the select's own order. */
export async function selectEach<Row extends object, Result>(
  session: Session,
  columns: Columns<Row>,
  rows: readonly NoInfer<Row>[],
  select: (cells: Cells<Row>) => Expression<Result>,
): Promise<Result[][]> {
  const groups = rows.map((): Result[] => []);
  if (rows.length === 0) return groups;
  const query = sql`${select(cellsOf(session, columns))}`;
  // A lateral subquery runs in a nested loop, which hands its rows on in order.
  const statement =
    session.dialect === "sqlite"
      ? sql`select * from (${query})`
      : sql`select found.*, ${position} from ${unnested(columns, rows)} cross join lateral (${query}) as found`;
  for (const result of await execute<Result>(session, statement, rows)) {
    groups[result[POSITION]]?.push(result);
  }
  return groups;
}

/** `column in (values)` with one parameter, however many values there are. */
export function isAmong(
  session: Session,
  column: string,
  values: readonly (string | number)[],
): RawBuilder<boolean> {
  return session.dialect === "sqlite"
    ? sql`${sql.ref(column)} in (select value from json_each(${JSON.stringify(values)}))`
    : sql`${sql.ref(column)} = any(${sql.val(values)})`;
}

/** By range, since the two databases differ in `like`. Text columns compare byte by byte in both. */
export function startsWith(column: string, prefix: string): RawBuilder<boolean> {
  const beyond = prefix + "\u{10FFFF}".repeat(201);
  return sql`(${sql.ref(column)} >= ${prefix} and ${sql.ref(column)} < ${beyond})`;
}
