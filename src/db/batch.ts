// One statement for many rows. PostgreSQL gets each column as an array, so that parameters never
// run out; SQLite has no round trips to save, and runs one prepared statement for each row.
import { type Expression, type RawBuilder, sql } from "kysely";
import { type Cell, POSITION, type Statement } from "./engine.js";
import type { Session } from "./session.js";

export type Columns<Row> = { [Name in keyof Row]-?: "bigint" | "text" };
export type Cells<Row> = { [Name in keyof Row]: Expression<Row[Name]> };
type AnyColumns = Record<string, "bigint" | "text">;

const ROWS_PER_LIST = 50;

interface Batch<Row> {
  cells: Cells<Row>;
  /** PostgreSQL's table of the rows. Null where the cells are plain parameters. */
  source: RawBuilder<unknown> | null;
}

/** On PostgreSQL, a column of `foldable` that is the same in every row is sent only once. */
function batchOf<Row>(
  session: Session,
  columns: Columns<Row>,
  rows: readonly object[],
  foldable: readonly string[] = [],
): Batch<Row> {
  const cells: Record<string, Expression<unknown>> = {};
  const arrays: Record<string, Expression<unknown>> = {};
  for (const [name, type] of Object.entries(columns as AnyColumns)) {
    if (session.dialect === "sqlite") {
      cells[name] = sql.val<Cell>({ property: name });
      continue;
    }
    const values = rows.map((row) => (row as Record<string, unknown>)[name]);
    const canFold = rows.length === 1 || foldable.includes(name);
    if (canFold && values.every((value) => value === values[0])) {
      cells[name] = sql`${values[0] ?? null}::${sql.raw(type)}`;
    } else {
      cells[name] = sql.raw(`batch."${name}"`);
      arrays[name] = type === "bigint" ? numberArray(values) : textArray(values);
    }
  }
  if (Object.keys(arrays).length === 0) return { cells: cells as Cells<Row>, source: null };
  const source = sql`unnest(${sql.join(Object.values(arrays))}) with ordinality as batch(${nameList(arrays)}, ordinal)`;
  return { cells: cells as Cells<Row>, source };
}

// The driver would escape each item by itself, which takes most of a large batch's time.

function numberArray(values: readonly unknown[]): RawBuilder<unknown> {
  const items = (values as (number | null | undefined)[]).map((value) => value ?? "NULL");
  return sql`${`{${items.join()}}`}::bigint[]`;
}

function textArray(values: readonly unknown[]): RawBuilder<unknown> {
  // PostgreSQL's JSON refuses half a surrogate pair.
  const items = values.map((value) => (typeof value === "string" ? value.toWellFormed() : value));
  return sql`array(select json_array_elements_text(${JSON.stringify(items)}::json))`;
}

function nameList(columns: object): RawBuilder<unknown> {
  return sql.raw(
    Object.keys(columns)
      .map((name) => `"${name}"`)
      .join(", "),
  );
}

/** An error rolls back the whole transaction, so SQLite need not copy pages to undo one statement. */
function withoutUndo(tx: Session): RawBuilder<unknown> {
  return sql.raw(tx.dialect === "sqlite" ? "or fail" : "");
}

function positionIn(source: Batch<unknown>["source"]): RawBuilder<unknown> {
  return sql.raw(`${source ? "batch.ordinal - 1" : "0"} as ${POSITION}`);
}

const NO_RESULT = { isResultUnused: true };

/** To update or delete several rows, PostgreSQL joins them to the table in an order that it chooses. */
function joining(rows: readonly object[]): Pick<Statement, "isJoin"> {
  return { isJoin: rows.length > 1 };
}

async function execute<Result>(
  session: Session,
  statement: RawBuilder<unknown>,
  rows: readonly object[],
  hints: Pick<Statement, "isJoin" | "isResultUnused"> = {},
): Promise<(Result & { [POSITION]: number })[]> {
  const compiled = session.compile(statement);
  const result = await session.run(
    session.dialect === "sqlite" ? { ...compiled, forEach: rows } : { ...compiled, ...hints },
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
  const into = sql`insert ${withoutUndo(tx)} into ${tx.table(table)} (${nameList(columns)})`;
  const rest = tx.dialect === "sqlite" ? await insertLists(tx, into, columns, rows, suffix) : rows;
  if (rest.length === 0) return;
  const batch = batchOf(tx, columns, rest, Object.keys(columns).slice(1));
  const cells = sql.join(Object.values(batch.cells));
  const source = batch.source ? sql`select ${cells} from ${batch.source}` : sql`values (${cells})`;
  await execute(tx, sql`${into} ${source} ${suffix}`, rest, NO_RESULT);
}

export interface MissingInsert<Row> {
  table: string;
  columns: Columns<Row>;
  /** A column in which all the rows differ. */
  identity: keyof Row & string;
  /** Nothing is inserted unless this holds. */
  condition: Expression<unknown>;
}

/** Inserts, in their order, the rows that no unique index refuses, and returns those. */
export async function insertMissing<Row extends object, Given extends Row>(
  tx: Session,
  { table, columns, identity, condition }: MissingInsert<Row>,
  rows: readonly Given[],
): Promise<Given[]> {
  if (rows.length === 0) return [];
  const { cells, source } = batchOf(tx, columns, rows, Object.keys(columns));
  const from = source ? sql`from ${source}` : sql``;
  const statement = sql`insert ${withoutUndo(tx)} into ${tx.table(table)} (${nameList(columns)})
    select ${sql.join(Object.values(cells))} ${from} where ${condition}
    on conflict do nothing returning ${sql.id(identity)}`;
  const inserted = new Set(
    (await execute<Row>(tx, statement, rows)).map((row): unknown => row[identity]),
  );
  return rows.filter((row) => inserted.has(row[identity]));
}

/** SQLite inserts a list of values in half the time. Returns the rows that do not fill a list. */
async function insertLists(
  tx: Session,
  into: RawBuilder<unknown>,
  columns: object,
  rows: readonly object[],
  suffix: Expression<unknown>,
): Promise<readonly object[]> {
  if (rows.length < ROWS_PER_LIST) return rows;
  const names = Object.keys(columns);
  const list = Array.from({ length: ROWS_PER_LIST }, () => `(${names.map(() => "?").join()})`);
  const statement = tx.compile(sql`${into} values ${sql.raw(list.join())} ${suffix}`);
  let from = 0;
  for (; from + ROWS_PER_LIST <= rows.length; from += ROWS_PER_LIST) {
    const values: unknown[] = [];
    for (const row of rows.slice(from, from + ROWS_PER_LIST))
      for (const name of names) values.push((row as Record<string, unknown>)[name]);
    await tx.run({ sql: statement.sql, parameters: [...values, ...statement.parameters] });
  }
  return rows.slice(from);
}

export interface RowUpdate<Row> {
  table: string;
  columns: Columns<Row>;
  /** The columns that must equal the row's. All the others are set. */
  match: readonly (keyof Row & string)[];
  /** A further condition on the stored row, which it calls `target`. */
  where?: Expression<unknown>;
  /** Further assignments, which are the same for every row. */
  set?: Expression<unknown>;
}

export async function updateRows<Row extends object>(
  tx: Session,
  update: RowUpdate<Row>,
  rows: readonly NoInfer<Row>[],
): Promise<void> {
  if (rows.length === 0) return;
  await execute(tx, updateOf(tx, update, rows, false), rows, { ...NO_RESULT, ...joining(rows) });
}

/** Returns those of `rows` that matched a stored row, in any order. */
export async function updateMatching<Row extends object, Given extends Row>(
  tx: Session,
  update: RowUpdate<Row>,
  rows: readonly Given[],
): Promise<Given[]> {
  if (rows.length === 0) return [];
  const statement = updateOf(tx, update, rows, tx.dialect === "postgres");
  const matched = await execute(tx, statement, rows, joining(rows));
  return matched.flatMap((result) => rows[result[POSITION]] ?? []);
}

function updateOf<Row>(
  tx: Session,
  { table, columns, match, where, set }: RowUpdate<Row>,
  rows: readonly object[],
  returnsPositions: boolean,
): RawBuilder<unknown> {
  const names = (Object.keys(columns) as (keyof Row & string)[]).filter(
    (name) => !match.includes(name),
  );
  const { cells, source } = batchOf(tx, columns, rows, names);
  const assignments = names.map((name) => sql`${sql.id(name)} = ${cells[name]}`);
  const conditions = match.map((name) => sql`target.${sql.id(name)} = ${cells[name]}`);
  const condition = sql.join(where ? [...conditions, where] : conditions, sql` and `);
  const update = sql`update ${withoutUndo(tx)} ${tx.table(table)} as target set ${sql.join(set ? [...assignments, set] : assignments)}`;
  const from = source ? sql`from ${source}` : sql``;
  const returning = returnsPositions ? sql`returning ${positionIn(source)}` : sql``;
  return sql`${update} ${from} where ${condition} ${returning}`;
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
  const batch = batchOf(tx, columns, rows);
  const equal = Object.entries(batch.cells).map(
    ([name, cell]) => sql`target.${sql.id(name)} = ${cell}`,
  );
  const source = batch.source ? sql`using ${batch.source}` : sql``;
  await execute(
    tx,
    sql`delete from ${tx.table(table)} as target ${source} where ${sql.join([...equal, where], sql` and `)}`,
    rows,
    { ...NO_RESULT, ...joining(rows) },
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
  const { cells, source } = batchOf(session, columns, rows);
  const query = sql`${select(cells)}`;
  // A lateral subquery runs in a nested loop, which hands its rows on in order. `offset 0` keeps
  // PostgreSQL from merging it into a join, so that one plan suits a table of any size.
  const each = source ? sql`${source} cross join lateral` : sql``;
  const statement =
    session.dialect === "sqlite"
      ? sql`select * from (${query})`
      : sql`select found.*, ${positionIn(source)} from ${each} (select * from (${query}) as one offset 0) as found`;
  for (const result of await execute<Result>(session, statement, rows)) {
    groups[result[POSITION]]?.push(result);
  }
  return groups;
}

/**
 * A limit that PostgreSQL's planner cannot see, so it takes the plan with the quickest first rows.
 * It cannot see a batch's ranges either, takes each for a few rows, and would read and sort them whole.
 */
export function firstRows(limit: number): RawBuilder<number> {
  return sql`(select cast(${limit} as bigint))`;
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
