// SQLite and PostgreSQL behind one interface: transactions, migrations and messages between servers.
// It knows no feature's tables. SQLite runs on the server's own thread, so keep each statement short.
import { resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { sql } from "kysely";
import { messageOf, SetupError } from "../base/errors.js";
import { type Held, isHeld } from "../base/held.js";
import { type Logger, silentLogger } from "../base/logger.js";
import type { Transaction as ApplicationTransaction } from "../base/transaction.js";
import { stopwatch } from "../time/clock.js";
import { SteadyClock } from "../time/steady-clock.js";
import { BorrowedTransaction } from "./borrowed.js";
import { Broadcast } from "./broadcast.js";
import type { Dialect, Engine, Lane, Transaction, WriteOptions } from "./engine.js";
import {
  isUpToDate,
  migrate,
  type OwnTables,
  readFormats,
  SERVER_TABLES,
  type TableSet,
} from "./migrate.js";
import { Servers } from "./servers.js";
import { Session } from "./session.js";

/** Longer than a frozen server's transaction can last. */
const DEFAULT_LOCK_WAIT_MS = 15_000;
/** Another server may be migrating a large table. */
const MIGRATION_WAIT_MS = 3_600_000;
const LONGEST_PAUSE_MS = 2000;

export function isPostgresUrl(location: string): boolean {
  return /^postgres(ql)?:\/\//i.test(location);
}

/** Also a mistyped one, which may hold a password and must not become a file's name. */
function looksLikeUrl(location: string): boolean {
  // `psql` also takes its settings as "host=… dbname=…".
  if (/(^|\s)(host|hostaddr|dbname|user|password|service)\s*=/.test(location)) return true;
  return /^\s*\w{2,}:|:\/\/|:[^/]*@/.test(location) && location !== ":memory:";
}

export class Database {
  /** Random, and part of public ids, so that no two databases give out the same one. */
  installation = "";
  /** PostgreSQL's own name for it, which a pooler's URL may not have. */
  private name = "";
  /** Random and secret. It signs the tokens of attempts. */
  signingKey = "";
  /** Where it is, if this process found it empty: a mistyped location makes one too. Safe to print. */
  createdIn: string | null = null;
  readonly dialect: Dialect;
  /** Never use it inside `write`: on SQLite it would wait for that very transaction. */
  readonly read: Session;
  /** For a read whose cost grows with the data. It waits for others like it, and delays nothing else. */
  readonly longRead: Session;
  readonly servers: Servers;
  private checking: Promise<void> | null = null;

  private constructor(
    private readonly engine: Engine,
    private readonly lane: Lane,
    readonly broadcast: Broadcast,
    /** On PostgreSQL, the database's. Leases use it even under a manual clock. */
    readonly realClock: SteadyClock,
    private readonly sets: readonly TableSet[],
    servers?: Servers,
  ) {
    this.dialect = engine.dialect;
    this.read = new Session(engine, (statement) => engine.run(statement, lane));
    this.longRead = new Session(engine, (statement) => engine.run(statement, "longReads"));
    this.servers =
      servers ??
      new Servers(engine, sets, (work, options) => this.writeOn("background", work, options));
  }

  /** Opens a SQLite file, `:memory:` or a PostgreSQL URL, and brings its tables up to date. */
  static async open(
    location: string,
    sets: readonly TableSet[],
    log: Logger = silentLogger,
  ): Promise<Database> {
    let engine: Engine | undefined;
    try {
      engine = await openEngine(location, log);
      const clock = new SteadyClock(engine.realClock, log);
      const all = [SERVER_TABLES, ...sets];
      const database = new Database(
        engine,
        "requests",
        new Broadcast(engine.transport),
        clock,
        all,
      );
      await database.prepare(log);
      return database;
    } catch (error) {
      await engine?.close();
      const label = engine?.label ?? (looksLikeUrl(location) ? "the database" : location);
      throw new SetupError(`Cannot open ${label}: ${messageOf(error)}`, { cause: error });
    }
  }

  /** The same database, on the connections that are kept for planning, claiming and leases. */
  forBackground(): Database {
    const view = new Database(
      this.engine,
      "background",
      this.broadcast,
      this.realClock,
      this.sets,
      this.servers,
    );
    view.installation = this.installation;
    view.signingKey = this.signingKey;
    return view;
  }

  /**
   * One transaction, rolled back if `work` throws or returns a Held. After a deadlock or a long
   * wait for a lock `work` runs again, so it must change nothing but the database.
   */
  write<Result>(work: (tx: Session) => Promise<Result>, options?: WriteOptions): Promise<Result> {
    return this.writeOn(this.lane, work, options);
  }

  private async writeOn<Result>(
    lane: Lane,
    work: (tx: Session) => Promise<Result>,
    options: WriteOptions = {},
  ): Promise<Result> {
    const deadline = stopwatch() + (options.lockWaitMs ?? DEFAULT_LOCK_WAIT_MS);
    const attempt = async (transaction: Transaction): Promise<Result> => {
      const result = await work(new Session(this.engine, transaction.run));
      if (!isHeld(result)) await transaction.commit();
      return result;
    };
    for (let tries = 1; ; tries++) {
      try {
        return await this.engine.transaction(attempt, options, lane);
      } catch (error) {
        if (stopwatch() > deadline || !this.engine.isTransient(error)) throw error;
      }
      await sleep(Math.random() * Math.min(20 * 3 ** tries, LONGEST_PAUSE_MS));
    }
  }

  /** An application's open transaction on this database. Its commit publishes `topic`. */
  borrow(tx: ApplicationTransaction, topic: string): Promise<BorrowedTransaction | Held> {
    const { engine, name, installation } = this;
    return BorrowedTransaction.open(engine, tx, { name, installation }, topic);
  }

  /** Throws while the database cannot be written. Only a real write shows a full disk. */
  check(): Promise<void> {
    const touch = async (tx: Session): Promise<void> => {
      await tx
        .on<OwnTables>()
        .updateTable("duly_installation")
        .set({ checks: sql`checks + 1` })
        .execute();
    };
    return (this.checking ??= this.writeOn("background", touch, { lockWaitMs: 1000 }).finally(
      () => (this.checking = null),
    ));
  }

  async close(): Promise<void> {
    await this.broadcast.close();
    await this.servers.leave();
    await this.engine.close();
  }

  private async prepare(log: Logger): Promise<void> {
    const { sets } = this;
    const { schema, label } = this.engine;
    const formats = await readFormats(this.read, schema, sets);
    if (this.dialect === "sqlite")
      await this.read.run({ sql: "pragma journal_mode = wal", parameters: [] });
    else await this.checkEncoding(formats.size === 0, log);
    if (formats.size === 0 && label !== ":memory:")
      this.createdIn = this.dialect === "sqlite" ? resolve(label) : `${label}?schema=${schema}`;
    if (!isUpToDate(formats, sets)) {
      const upgrade = (tx: Session): Promise<void> =>
        migrate(tx, schema, sets, async (found) => {
          await this.servers.requireNone(tx, found.has(SERVER_TABLES.name));
          log.info({}, "Upgrading the database, which can take a while");
        });
      await this.write(upgrade, {
        lockWaitMs: MIGRATION_WAIT_MS,
        untimed: true,
      });
    }
    const readId = (session: Session): Promise<{ id: string; signing_key: string }> =>
      session
        .on<OwnTables>()
        .selectFrom("duly_installation")
        .select(["id", "signing_key"])
        .executeTakeFirstOrThrow();
    if (this.dialect === "postgres") {
      const [row] = await this.read.all<{ name: string }>(sql`select current_database() as name`);
      this.name = row?.name ?? "";
    }
    // On PostgreSQL a transaction also takes the first reading of the database's clock.
    const own = await (this.dialect === "sqlite" ? readId(this.read) : this.write(readId));
    [this.installation, this.signingKey] = [own.id, own.signing_key];
  }

  /** SQL_ASCII converts nothing, so it too gives back any text as it was stored. */
  private async checkEncoding(isNew: boolean, log: Logger): Promise<void> {
    const query = sql<{ encoding: string }>`select current_setting('server_encoding') as encoding`;
    const encoding = (await query.execute(this.read.on())).rows[0]?.encoding;
    if (encoding === "UTF8" || encoding === "SQL_ASCII") return;
    if (isNew) {
      throw new SetupError(
        `its encoding is ${encoding}, which cannot store all text. Use a UTF-8 database: create database duly encoding 'UTF8' locale 'C' template template0.`,
      );
    }
    log.warn(
      { encoding },
      "The database's encoding cannot store all text. Move Duly's schema to a UTF-8 database with pg_dump",
    );
  }
}

async function openEngine(location: string, log: Logger): Promise<Engine> {
  if (isPostgresUrl(location))
    return new (await import("./postgres/engine.js")).PostgresEngine(location, log);
  if (location.trim() === "" || looksLikeUrl(location)) {
    throw new SetupError("give a file name or a postgres:// URL.");
  }
  return new (await import("./sqlite/engine.js")).SqliteEngine(location);
}
