// A way to run queries, with the same query builder on both databases.
import {
  type CompiledQuery,
  type DatabaseConnection,
  type Driver,
  DummyDriver,
  Kysely,
  PostgresAdapter,
  PostgresIntrospector,
  PostgresQueryCompiler,
  type QueryResult,
  type RawBuilder,
  type SelectQueryBuilder,
  sql,
  SqliteQueryCompiler,
  WithSchemaPlugin,
} from "kysely";
import type { Dialect, Engine, Run } from "./engine.js";

/**
 * - `wait`, `skip`: to change the rows. `skip` passes over those that another transaction has.
 * - `share`: so that nobody changes them.
 * - `keep`: so that nobody deletes them. It waits for none of the modes above, and delays none.
 * - `delete`: to delete them. It waits for every other mode.
 */
export type LockMode = "wait" | "skip" | "share" | "keep" | "delete";

/** Its queries run inside one transaction, or each on its own. */
export class Session {
  readonly dialect: Dialect;
  private readonly schema: string | null;
  private readonly kysely: Kysely<unknown>;
  private withoutSchema: Kysely<unknown> | undefined;

  constructor(
    engine: Engine,
    readonly run: Run,
  ) {
    this.dialect = engine.dialect;
    this.schema = engine.schema;
    this.kysely = new Kysely({
      plugins: engine.schema === null ? [] : [new WithSchemaPlugin(engine.schema)],
      dialect: {
        createDriver: () => driverOn((statement) => this.run(statement)),
        createAdapter: () => new PostgresAdapter(),
        createIntrospector: (db) => new PostgresIntrospector(db),
        createQueryCompiler: () =>
          engine.dialect === "sqlite" ? new SqliteQueryCompiler() : new PostgresQueryCompiler(),
      },
    });
  }

  /** A query builder that knows a feature's tables. */
  on<Tables>(): Kysely<Tables> {
    return this.kysely as Kysely<Tables>;
  }

  /** Raw SQL has its schema from `table`, so the search for names to add it to is left out. */
  compile(statement: RawBuilder<unknown>): CompiledQuery {
    return statement.compile((this.withoutSchema ??= this.kysely.withoutPlugins()));
  }

  /** The rows of a statement in raw SQL. */
  async all<Row>(statement: RawBuilder<unknown>): Promise<Row[]> {
    return (await this.run(this.compile(statement))).rows as Row[];
  }

  /** A table's name for raw SQL. The builder adds PostgreSQL's schema by itself. */
  table(name: string): RawBuilder<unknown> {
    return this.schema === null ? sql.id(name) : sql.id(this.schema, name);
  }

  /** Locks the selected rows until the commit. A SQLite writer already holds the whole file. */
  locking<Tables, From extends keyof Tables, Row>(
    query: SelectQueryBuilder<Tables, From, Row>,
    mode: LockMode = "wait",
  ): SelectQueryBuilder<Tables, From, Row> {
    if (this.dialect === "sqlite") return query;
    if (mode === "share") return query.forShare();
    if (mode === "keep") return query.forKeyShare();
    if (mode === "delete") return query.forUpdate();
    return mode === "skip" ? query.forNoKeyUpdate().skipLocked() : query.forNoKeyUpdate();
  }

  /** The lock mode `keep`, to end a select in raw SQL. */
  get keepLocked(): RawBuilder<unknown> {
    return sql.raw(this.dialect === "sqlite" ? "" : "for key share");
  }

  /** The lock mode `skip`, to end a select in raw SQL. */
  get skipLocked(): RawBuilder<unknown> {
    return sql.raw(this.dialect === "sqlite" ? "" : "for no key update skip locked");
  }
}

/** The engines own connections and transactions, so Kysely is given only a way to run a query. */
function driverOn(run: Run): Driver {
  const connection: DatabaseConnection = {
    executeQuery: <Row>(query: CompiledQuery) => run(query) as Promise<QueryResult<Row>>,
    streamQuery: () => {
      throw new Error("Read in slices instead of streaming.");
    },
  };
  return Object.assign(new DummyDriver(), { acquireConnection: () => Promise.resolve(connection) });
}
