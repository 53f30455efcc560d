// One transaction on one connection. A `repeated` one that reaches PostgreSQL with no pooler between
// prepares its statements, and sends each without waiting for an answer that nobody needs.
import type { QueryResult } from "kysely";
import type pg from "pg";
import { type RemoteClock, stopwatch } from "../../time/clock.js";
import type { Statement, Transaction, WriteOptions } from "../engine.js";
import { type Connection, resultOf } from "./connection.js";

/** A frozen server's transaction is ended after this long, so that it holds no schedule for ever. */
const IDLE_TRANSACTION_MS = 10_000;
/**
 * After waiting this long for a lock, a transaction gives up its connection and tries again, so
 * that others can use it.
 */
const LOCK_WAIT_MS = 250;
const BEGIN = "begin isolation level read committed";
const SETTINGS = {
  always: {
    idle_in_transaction_session_timeout: IDLE_TRANSACTION_MS,
    lock_timeout: LOCK_WAIT_MS,
    jit: "off",
  },
  byIndex: {
    enable_seqscan: "off",
    enable_bitmapscan: "off",
    enable_hashjoin: "off",
    enable_mergejoin: "off",
  },
  repeated: { plan_cache_mode: "force_generic_plan" },
  // The role or the database may have a limit of its own.
  untimed: { statement_timeout: 0 },
};
/** Lifts `transaction_timeout`, which only PostgreSQL 17 and later have. */
const LIFT_TRANSACTION_TIMEOUT =
  "(select set_config(name, '0', true) from pg_settings where name = 'transaction_timeout')";

/** Makes the settings for this transaction alone, and reads the clock and the process id. */
function openingOf({ byIndex, repeated, untimed }: WriteOptions): string {
  const settings = Object.entries({
    ...SETTINGS.always,
    ...(byIndex && SETTINGS.byIndex),
    ...(repeated && SETTINGS.repeated),
    ...(untimed && SETTINGS.untimed),
  }).map(([name, value]) => `set_config('${name}', '${value}', true)`);
  if (untimed) settings.push(LIFT_TRANSACTION_TIMEOUT);
  return `select (extract(epoch from clock_timestamp()) * 1000)::float8 as now,
    pg_backend_pid() as pid, concat(${settings.join()}) as settings`;
}

export class PostgresTransaction implements Transaction {
  private readonly begunAt = stopwatch();
  readonly isPipelined: boolean;
  readonly begun: Promise<void>;
  /** Settles when all that was sent is answered. The first failure is the cause of any others. */
  private answered: Promise<unknown>;
  private isCommitted = false;

  constructor(
    private readonly connection: Connection,
    private readonly options: WriteOptions,
    private readonly clock: RemoteClock,
  ) {
    this.isPipelined = options.repeated === true && connection.isDirect;
    this.answered = this.begun = this.begin();
    this.begun.catch(() => {});
  }

  readonly run = async (statement: Statement): Promise<QueryResult<unknown>> => {
    const { sql, isJoin, isResultUnused } = statement;
    // Were `begin` to fail, a write that follows it would be committed by itself.
    if (!sql.startsWith("select")) await this.begun;
    const name = this.isPipelined && !isJoin ? this.connection.prepared.nameOf(sql) : undefined;
    const answer = this.send(statement, name);
    return this.isPipelined && isResultUnused ? { rows: [] } : resultOf(await answer);
  };

  /** After a failed statement PostgreSQL rolls back instead, and this throws that failure. */
  readonly commit = async (): Promise<void> => {
    await this.begun;
    await this.send({ sql: "commit" });
    this.isCommitted = true;
  };

  /** Rolls back what was not committed. */
  async end(): Promise<void> {
    const { connection } = this;
    if (this.isPipelined) connection.prepared.noteUse(stopwatch() - this.begunAt);
    if (!this.isCommitted) await connection.send({ sql: "rollback" }).catch(() => connection.cut());
  }

  private async begin(): Promise<void> {
    const { connection } = this;
    const opening = openingOf(this.options);
    const answers = await (this.isPipelined
      ? Promise.all([
          connection.send({
            sql: connection.prepared.takeExpiry() ? `${BEGIN}; discard plans` : BEGIN,
          }),
          connection.send({ sql: opening }, { name: connection.prepared.nameOf(opening) }),
        ])
      : connection.send({ sql: `${BEGIN}; ${opening}` }));
    // The driver answers a text of two statements with two results, which its types do not say.
    const [, opened] = answers as [unknown, pg.QueryResult<{ now: number; pid: number }>];
    const { now, pid } = opened.rows[0]!;
    this.clock.observe(now, this.begunAt);
    connection.noteBackend(pid);
  }

  private send(statement: Pick<Statement, "sql">, name?: string): Promise<pg.QueryResult> {
    const answer = this.connection.send(statement, { name, untimed: this.options.untimed });
    if (!this.isPipelined) return answer;
    const inOrder = this.answered.then(() => answer);
    // The next statement or the commit reports a failure.
    for (const promise of [answer, inOrder]) promise.catch(() => {});
    return (this.answered = inOrder);
  }
}
