// The interface that SQLite and PostgreSQL each implement: statements, transactions and a clock.
import type { QueryResult } from "kysely";
import type { Clock } from "../time/clock.js";
import type { Transport } from "./broadcast.js";

export type Dialect = "sqlite" | "postgres";

/** The database is locked, full or out of reach. The same request may work later. */
export class DatabaseUnavailable extends Error {
  override readonly name = "DatabaseUnavailable";
}

export interface Statement {
  sql: string;
  parameters: readonly unknown[];
  /** SQLite only: run once for each of these, with every `Cell` parameter filled from it. */
  forEach?: readonly object[];
  /** PostgreSQL only: the best plan depends on the table's present size, so none is kept. */
  isJoin?: boolean;
  /**
   * Nobody reads its result. So a `repeated` transaction need not wait for it, and its failure may
   * show at the next statement or the commit.
   */
  isResultUnused?: boolean;
}

/** A parameter that stands for a property of each row in `Statement.forEach`. */
export interface Cell {
  property: string;
}

/** Every other parameter on SQLite is a plain value or a buffer. */
export function isCell(parameter: unknown): parameter is Cell {
  return typeof parameter === "object" && parameter !== null && "property" in parameter;
}

/** In a result, the position of the input row that the result row came from. */
export const POSITION = "batch_position";

export type Run = (statement: Statement) => Promise<QueryResult<unknown>>;

export interface WriteOptions {
  /** How long to wait for a lock that another process holds. */
  lockWaitMs?: number;
  /** Every row is found by index, whatever PostgreSQL's statistics say of a fast-changing table. */
  byIndex?: boolean;
  /** Its statements come again and again, and one plan suits each whatever its parameters. */
  repeated?: boolean;
  /** No statement has a time limit. */
  untimed?: boolean;
}

export interface Transaction {
  run: Run;
  commit: () => Promise<void>;
}

/** Each kind of work has connections of its own, which no other kind can use up. */
export type Lane = "requests" | "background" | "longReads";

export interface ServerLock {
  /** No other server was running at this real time, so every lease from before it is dead. */
  aloneAt: number | null;
}

/** What differs between SQLite and PostgreSQL below the level of SQL. */
export interface Engine {
  dialect: Dialect;
  /** The PostgreSQL schema that holds Duly's tables. */
  schema: string | null;
  /** The file or URL, without a password. */
  label: string;
  realClock: Clock;
  transport: Transport | null;
  run(statement: Statement, lane: Lane): Promise<QueryResult<unknown>>;
  /** Rolls back unless `work` commits. */
  transaction<Result>(
    work: (transaction: Transaction) => Promise<Result>,
    options: WriteOptions,
    lane: Lane,
  ): Promise<Result>;
  /** True if the transaction is known to have changed nothing and may well work soon. */
  isTransient(error: unknown): boolean;
  /**
   * Takes a server's lock until the engine closes. Null if another server's lock conflicts, since
   * one of the two is `exclusive`.
   */
  join(exclusive: boolean): Promise<ServerLock | null>;
  /** Whether a server holds a lock on the database. One that does not shows only by its heartbeat. */
  hasLockedServer(run: Run): Promise<boolean>;
  close(): Promise<void>;
}
