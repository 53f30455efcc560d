import type { QueryResult } from "kysely";
import pg from "pg";
import { codeOf, messageOf, SetupError } from "../../base/errors.js";
import type { Logger } from "../../base/logger.js";
import { RemoteClock, stopwatch } from "../../time/clock.js";
import {
  DatabaseUnavailable,
  type Engine,
  type Enrolment,
  type Lane,
  type Statement,
  type Transaction,
  type WriteOptions,
} from "../engine.js";
import { PostgresListener } from "./listener.js";

/** A frozen server's transaction is ended after this long, so that it holds no schedule for ever. */
const IDLE_TRANSACTION_MS = 10_000;
/** Then the transaction gives up its connection and tries again, so that waiting starves nobody. */
const LOCK_WAIT_MS = 250;
const READ_CLOCK = "select (extract(epoch from clock_timestamp()) * 1000)::float8 as now";
const BY_INDEX = ["seqscan", "bitmapscan", "hashjoin", "mergejoin", "sort"]
  .map((plan) => `set local enable_${plan} = off;`)
  .join("");
/** Connection, read-only, idle-timeout, resource, lock-timeout, shutdown and I/O errors. */
const UNAVAILABLE = /^(08|25006|25P03|53|55P03|57|58)/;

/** Deadlock, serialization failure and lock timeout. */
const TRANSIENT = new Set(["40P01", "40001", "55P03"]);

/** Keeps no state in a pooled session, so that a pooler in transaction mode works. */
export class PostgresEngine implements Engine {
  readonly dialect = "postgres";
  readonly schema: string;
  readonly label: string;
  readonly realClock = new RemoteClock();
  readonly transport: PostgresListener;
  private readonly pools: Record<Lane, pg.Pool>;

  constructor(location: string, log: Logger) {
    if (!URL.canParse(location)) {
      throw new SetupError(
        "The PostgreSQL URL cannot be read. Write it as postgres://user:password@host:5432/database.",
      );
    }
    const url = new URL(location);
    this.label = `postgres://${url.host}${url.pathname}`;
    this.schema = url.searchParams.get("schema") ?? "duly";
    if (!/^[a-z_][a-z0-9_]{0,49}$/.test(this.schema)) {
      throw new SetupError(
        "The schema in the PostgreSQL URL must be at most 50 lower-case messages, digits and underscores.",
      );
    }
    const types = new pg.TypeOverrides();
    types.setTypeParser(pg.types.builtins.INT8, Number);
    types.setTypeParser(pg.types.builtins.NUMERIC, Number);
    const config: pg.ClientConfig = {
      connectionString: location,
      application_name: "duly",
      connectionTimeoutMillis: 5000,
      query_timeout: 60_000,
      keepAlive: true,
      keepAliveInitialDelayMillis: 10_000,
      types,
    };
    this.pools = { requests: createPool(config, 8), background: createPool(config, 4) };
    this.transport = new PostgresListener(config, this.schema, log);
  }

  run(statement: Statement, lane: Lane): Promise<QueryResult<unknown>> {
    return execute(this.pools[lane], statement);
  }

  async transaction<Result>(
    work: (transaction: Transaction) => Promise<Result>,
    { byIndex }: WriteOptions,
    lane: Lane,
  ): Promise<Result> {
    const client = await this.pools[lane].connect().catch(translate);
    const askedAt = stopwatch();
    try {
      const results = await client.query(`begin isolation level read committed;
        set local idle_in_transaction_session_timeout = ${IDLE_TRANSACTION_MS};
        set local lock_timeout = ${LOCK_WAIT_MS}; set local jit = off; ${byIndex ? BY_INDEX : ""}
        ${READ_CLOCK}`);
      const reading = (results as unknown as pg.QueryResult<{ now: number }>[]).at(-1)?.rows[0];
      if (reading) this.realClock.observe(reading.now, askedAt);
    } catch (error) {
      client.release(true);
      translate(error);
    }
    let committed = false;
    try {
      return await work({
        run: (statement) => execute(client, statement),
        commit: async () => {
          await client.query("commit").catch(translate);
          committed = true;
        },
      });
    } finally {
      const isBroken =
        !committed &&
        (await client.query("rollback").then(
          () => false,
          () => true,
        ));
      client.release(isBroken);
    }
  }

  isTransient(error: unknown): boolean {
    return TRANSIENT.has(codeOf(error instanceof DatabaseUnavailable ? error.cause : error) ?? "");
  }

  async enrol(exclusive: boolean): Promise<Enrolment | null> {
    // A server's loops need a connection next, and two sign-ins take no longer than one.
    const signIn = this.pools.background.query("select 1").catch(() => {});
    const [isJoined] = await Promise.all([this.transport.join(exclusive), signIn]);
    if (!isJoined) return null;
    // A live server may have lost its lock with its connection, so a shared lock proves nothing.
    return { aloneAt: exclusive ? this.realClock.now() : null };
  }

  async close(): Promise<void> {
    await Promise.all([
      this.transport.close(),
      ...Object.values(this.pools).map((pool) => pool.end()),
    ]);
  }
}

/** The pool forgets a client whose sign-in failed without closing it, which keeps the process alive. */
class TidyClient extends pg.Client {
  constructor(config?: pg.ClientConfig) {
    super(config);
    this.connection.on("error", () => this.connection.stream.destroy());
  }
}

function createPool(config: pg.ClientConfig, max: number): pg.Pool {
  const pool = new pg.Pool({ ...config, max, Client: TidyClient });
  // A broken connection also fails the query that uses it, which is where it is handled.
  pool.on("error", () => {});
  pool.on("connect", (client) => client.on("error", () => {}));
  return pool;
}

async function execute(
  target: pg.Pool | pg.PoolClient,
  { sql, parameters }: Statement,
): Promise<QueryResult<unknown>> {
  const result = await target.query(sql, [...parameters]).catch(translate);
  return { rows: result.rows, numAffectedRows: BigInt(result.rowCount ?? 0) };
}

function translate(error: unknown): never {
  if (error instanceof pg.DatabaseError && !UNAVAILABLE.test(error.code ?? "")) {
    // These can quote a whole row, secrets included, and the error may be logged.
    throw Object.assign(error, { detail: undefined, where: undefined });
  }
  const reason = messageOf(error).replace(
    /^SASL: .*client password.*/,
    "it asks for a password. Give one in the URL or in PGPASSWORD",
  );
  throw new DatabaseUnavailable(`The database is unavailable: ${reason}.`, {
    cause: error,
  });
}
