// SQLite as an `Engine`.
import { closeSync, existsSync, openSync, realpathSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import type Sqlite from "better-sqlite3";
import type { QueryResult } from "kysely";
import pLimit from "p-limit";
import { codeOf } from "../../base/errors.js";
import { stopwatch, systemClock } from "../../time/clock.js";
import {
  DatabaseUnavailable,
  type Engine,
  type Lane,
  type ServerLock,
  type Statement,
  type Transaction,
  type WriteOptions,
} from "../engine.js";
import { SqliteConnection } from "./connection.js";
import { SqliteMailbox } from "./mailbox.js";
import { SqliteReader } from "./reader.js";
import { takeServerLock } from "./server-lock.js";

const DEFAULT_LOCK_WAIT_MS = 5000;

/** One connection on the calling thread. A transaction has it to itself; all else waits. */
export class SqliteEngine implements Engine {
  readonly dialect = "sqlite";
  readonly schema = null;
  readonly transport: SqliteMailbox | null;
  readonly realClock = systemClock;
  private readonly connection: SqliteConnection;
  private readonly reader: SqliteReader | null;
  private readonly queue = pLimit(1);
  private serverLock: Sqlite.Database | null = null;

  constructor(readonly label: string) {
    // It holds secrets. SQLite gives its side files the mode of the main one.
    if (label !== ":memory:") createOwnerOnly(label);
    this.connection = new SqliteConnection(label, { timeout: DEFAULT_LOCK_WAIT_MS });
    try {
      this.connection.pragma("synchronous = FULL");
      this.connection.pragma("journal_size_limit = 16777216");
      // SQLite would wait for a lock by blocking the event loop.
      this.connection.pragma("busy_timeout = 0");
    } catch (error) {
      this.connection.close();
      throw error;
    }
    // No other thread or process can see a database in memory.
    this.reader = this.connection.memory ? null : new SqliteReader(realpathSync(label));
    this.transport = this.connection.memory ? null : new SqliteMailbox(this);
  }

  run(statement: Statement, lane: Lane): Promise<QueryResult<unknown>> {
    if (lane === "longReads" && this.reader) return this.reader.run(statement);
    return retryWhileBusy(DEFAULT_LOCK_WAIT_MS, () =>
      this.queue(() => this.connection.execute(statement)),
    );
  }

  transaction<Result>(
    work: (transaction: Transaction) => Promise<Result>,
    { lockWaitMs = DEFAULT_LOCK_WAIT_MS }: WriteOptions,
  ): Promise<Result> {
    // Only `begin` can find the file busy: after it, this connection has the write lock.
    return retryWhileBusy(lockWaitMs, () =>
      this.queue(async () => {
        this.connection.execute({ sql: "begin immediate", parameters: [] });
        try {
          return await work({
            run: async (statement) => this.connection.execute(statement),
            commit: async () => void this.connection.execute({ sql: "commit", parameters: [] }),
          });
        } finally {
          if (this.connection.inTransaction) this.connection.exec("rollback");
        }
      }),
    );
  }

  isTransient(): boolean {
    return false;
  }

  async join(exclusive: boolean): Promise<ServerLock | null> {
    if (this.connection.memory) return { aloneAt: systemClock.now() };
    const taken = await takeServerLock(this.label, exclusive);
    this.serverLock = taken?.lock ?? null;
    if (taken && !exclusive) await this.transport?.start();
    return taken;
  }

  async hasLockedServer(): Promise<boolean> {
    const taken = await takeServerLock(this.label, true);
    taken?.lock.close();
    return taken === null;
  }

  async close(): Promise<void> {
    await this.transport?.close();
    // The last connection to close folds the log into the file, which the reader may not do.
    await this.reader?.close();
    await this.queue(() => this.connection.close());
    this.serverLock?.close();
  }
}

/** Another process has the file. Waiting outside the queue lets this one's reads go on. */
async function retryWhileBusy<Result>(
  waitMs: number,
  attempt: () => Promise<Result>,
): Promise<Result> {
  let deadline: number | undefined;
  for (;;) {
    try {
      return await attempt();
    } catch (error) {
      const isBusy =
        error instanceof DatabaseUnavailable && codeOf(error.cause)?.startsWith("SQLITE_BUSY");
      deadline ??= stopwatch() + waitMs;
      if (!isBusy || stopwatch() > deadline) throw error;
    }
    await sleep(1);
  }
}

function createOwnerOnly(file: string): void {
  // Only a new file is opened: closing any descriptor would drop this process's locks on it.
  if (!existsSync(file)) closeSync(openSync(file, "a", 0o600));
}
