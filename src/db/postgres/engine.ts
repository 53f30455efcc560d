// PostgreSQL as an `Engine`.
import type { QueryResult } from "kysely";
import pLimit from "p-limit";
import pg from "pg";
import { keepsInfo, type Logger, standardErrorLogger } from "../../base/logger.js";
import { RemoteClock } from "../../time/clock.js";
import type {
  Engine,
  Lane,
  Run,
  ServerLock,
  Statement,
  Transaction,
  WriteOptions,
} from "../engine.js";
import { resultOf } from "./connection.js";
import { isStalePrepared, sqlStateOf, translate } from "./errors.js";
import { readConnectionSettings } from "./libpq.js";
import { PostgresListener } from "./listener.js";
import { POOL_SIZES, Pools } from "./pools.js";
import { Routes } from "./routes.js";
import { PostgresTransaction } from "./transaction.js";
import { readPostgresUrl } from "./url.js";

const CLOSING_MS = 5000;

/** Deadlock, serialization failure and lock timeout. */
const TRANSIENT = new Set(["40P01", "40001", "55P03"]);

/** Keeps no state in a session that a pooler lends, so that one in transaction mode works. */
export class PostgresEngine implements Engine {
  readonly dialect = "postgres";
  readonly schema: string;
  readonly label: string;
  readonly realClock = new RemoteClock();
  readonly transport: PostgresListener;
  private readonly pools: Pools;
  /** Long reads queue here, since the pool would take a long wait for a database that is down. */
  private readonly longReads = pLimit(POOL_SIZES.longReads);

  constructor(location: string, log: Logger) {
    ({ label: this.label, schema: this.schema } = readPostgresUrl(location));
    const settings = readConnectionSettings(location);
    // Weaker TLS must not go unsaid, even where there is no log for warnings.
    if (settings.warning && keepsInfo(log)) log.warn({ db: this.label }, settings.warning);
    else if (settings.warning) standardErrorLogger.error({ db: this.label }, settings.warning);
    const types = new pg.TypeOverrides();
    types.setTypeParser(pg.types.builtins.INT8, Number);
    types.setTypeParser(pg.types.builtins.NUMERIC, Number);
    const routes = new Routes(settings, {
      application_name: "duly",
      keepAlive: true,
      keepAliveInitialDelayMillis: 10_000,
      types,
    });
    this.pools = new Pools(routes);
    this.transport = new PostgresListener(routes, this.schema, log, () => this.pools.cutAll());
  }

  run(statement: Statement, lane: Lane): Promise<QueryResult<unknown>> {
    const run = (): Promise<QueryResult<unknown>> =>
      this.pools.use(lane, async (connection) => resultOf(await connection.send(statement)));
    return lane === "longReads" ? this.longReads(run) : run();
  }

  transaction<Result>(
    work: (transaction: Transaction) => Promise<Result>,
    options: WriteOptions,
    lane: Lane,
  ): Promise<Result> {
    return this.pools.use(lane, async (connection) => {
      const transaction = new PostgresTransaction(connection, options, this.realClock);
      try {
        if (!transaction.isPipelined) await transaction.begun;
        return await work(transaction);
      } finally {
        await transaction.end();
      }
    });
  }

  isTransient(error: unknown): boolean {
    return TRANSIENT.has(sqlStateOf(error) ?? "") || isStalePrepared(error);
  }

  /** It takes no lock, since one ends with its connection and cannot pass a pooler. Heartbeats do that job. */
  async join(): Promise<ServerLock> {
    await this.transport.start().catch(translate);
    return { aloneAt: null };
  }

  /** A server of release 0.1.0 has no heartbeat, but holds this lock. */
  async hasLockedServer(run: Run): Promise<boolean> {
    const { rows } = await run({
      sql: "select 1 where not pg_try_advisory_xact_lock(hashtextextended($1, 0))",
      parameters: [`duly:${this.schema}`],
    });
    return rows.length > 0;
  }

  async close(): Promise<void> {
    // A silent database never answers a goodbye.
    const timer = setTimeout(() => this.pools.cutAll(), CLOSING_MS);
    await Promise.all([this.transport.close(), this.pools.close()]);
    clearTimeout(timer);
  }
}
