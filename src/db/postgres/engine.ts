import type { QueryResult } from "kysely";
import pLimit from "p-limit";
import pg from "pg";
import type { Logger } from "../../base/logger.js";
import { RemoteClock, stopwatch } from "../../time/clock.js";
import type { Engine, Lane, ServerLock, Statement, Transaction, WriteOptions } from "../engine.js";
import { sqlStateOf, translate } from "./errors.js";
import { PostgresListener } from "./listener.js";
import { POOL_SIZES, Pools } from "./pools.js";
import { readPostgresUrl } from "./url.js";

const QUERY_TIMEOUT_MS = 60_000;
/** A frozen server's transaction is ended after this long, so that it holds no schedule for ever. */
const IDLE_TRANSACTION_MS = 10_000;
/** Then the transaction gives up its connection and tries again, so that waiting starves nobody. */
const LOCK_WAIT_MS = 250;
const CLOSING_MS = 5000;
const READ_CLOCK = "select (extract(epoch from clock_timestamp()) * 1000)::float8 as now";
const BY_INDEX = ["seqscan", "bitmapscan", "hashjoin", "mergejoin", "sort"]
  .map((plan) => `set local enable_${plan} = off;`)
  .join("");
/** The role or the database may have a limit of its own. */
const UNTIMED = "set local statement_timeout = 0;";

/** Deadlock, serialization failure and lock timeout. */
const TRANSIENT = new Set(["40P01", "40001", "55P03"]);

/** Keeps no state in a pooled session, so that a pooler in transaction mode works. */
export class PostgresEngine implements Engine {
  readonly dialect = "postgres";
  readonly schema: string;
  readonly label: string;
  readonly realClock = new RemoteClock();
  readonly transport: PostgresListener;
  private readonly pools: Pools;
  /** They wait here, since the pool would take a long wait for a database that is down. */
  private readonly longReads = pLimit(POOL_SIZES.longReads);

  constructor(location: string, log: Logger) {
    ({ label: this.label, schema: this.schema } = readPostgresUrl(location));
    const types = new pg.TypeOverrides();
    types.setTypeParser(pg.types.builtins.INT8, Number);
    types.setTypeParser(pg.types.builtins.NUMERIC, Number);
    const config: pg.ClientConfig = {
      connectionString: location,
      application_name: "duly",
      connectionTimeoutMillis: 5000,
      keepAlive: true,
      keepAliveInitialDelayMillis: 10_000,
      types,
    };
    this.pools = new Pools(config);
    this.transport = new PostgresListener(config, this.schema, log, () => this.pools.cutAll());
  }

  run(statement: Statement, lane: Lane): Promise<QueryResult<unknown>> {
    const run = (): Promise<QueryResult<unknown>> =>
      this.pools.use(lane, (client) => this.execute(client, statement));
    return lane === "longReads" ? this.longReads(run) : run();
  }

  transaction<Result>(
    work: (transaction: Transaction) => Promise<Result>,
    { byIndex, untimed }: WriteOptions,
    lane: Lane,
  ): Promise<Result> {
    return this.pools.use(lane, async (client) => {
      let isCommitted = false;
      try {
        const askedAt = stopwatch();
        const results = await this.query(
          client,
          `begin isolation level read committed;
          set local idle_in_transaction_session_timeout = ${IDLE_TRANSACTION_MS};
          set local lock_timeout = ${LOCK_WAIT_MS}; set local jit = off;
          ${byIndex ? BY_INDEX : ""} ${untimed ? UNTIMED : ""} ${READ_CLOCK}`,
        );
        const reading = (results as unknown as pg.QueryResult<{ now: number }>[]).at(-1)?.rows[0];
        if (reading) this.realClock.observe(reading.now, askedAt);
        return await work({
          run: (statement) => this.execute(client, statement, untimed),
          commit: async () => {
            await this.query(client, "commit", [], untimed);
            isCommitted = true;
          },
        });
      } finally {
        if (!isCommitted)
          await this.query(client, "rollback").catch(() => this.pools.retire(client));
      }
    });
  }

  isTransient(error: unknown): boolean {
    return TRANSIENT.has(sqlStateOf(error) ?? "");
  }

  async takeServerLock(exclusive: boolean): Promise<ServerLock | null> {
    // A live server may have lost its lock with its connection, so a shared lock proves nothing.
    return (await this.transport.join(exclusive).catch(translate)) ? { aloneAt: null } : null;
  }

  async close(): Promise<void> {
    // A silent database never answers a goodbye.
    const timer = setTimeout(() => this.pools.cutAll(), CLOSING_MS);
    await Promise.all([this.transport.close(), this.pools.close()]);
    clearTimeout(timer);
  }

  private async execute(
    client: pg.PoolClient,
    { sql, parameters }: Statement,
    untimed?: boolean,
  ): Promise<QueryResult<unknown>> {
    const result = await this.query(client, sql, [...parameters], untimed);
    return { rows: result.rows, numAffectedRows: BigInt(result.rowCount ?? 0) };
  }

  private query(
    client: pg.PoolClient,
    text: string,
    values: unknown[] = [],
    untimed = false,
  ): Promise<pg.QueryResult> {
    const query = { text, values, query_timeout: untimed ? undefined : QUERY_TIMEOUT_MS };
    return client.query(query).catch((error: unknown) => {
      // After a timeout the statement still runs, and after a fatal error the connection is closing.
      if (!(error instanceof pg.DatabaseError) || error.severity === "FATAL") {
        this.pools.retire(client);
        client.connection.stream.destroy();
      }
      translate(error);
    });
  }
}
