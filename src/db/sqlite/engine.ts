import { closeSync, openSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import Sqlite from "better-sqlite3";
import type { QueryResult } from "kysely";
import { LRUCache } from "lru-cache";
import pLimit from "p-limit";
import { codeOf, messageOf } from "../../base/errors.js";
import { stopwatch, systemClock } from "../../time/clock.js";
import {
  Cell,
  DatabaseUnavailable,
  type Engine,
  type Enrolment,
  POSITION,
  type Statement,
  type Transaction,
  type WriteOptions,
} from "../engine.js";
import { takeServerLock } from "./server-lock.js";

const DEFAULT_LOCK_WAIT_MS = 5000;
const UNAVAILABLE = /^SQLITE_(BUSY|LOCKED|FULL|IOERR|CANTOPEN|READONLY|PROTOCOL)/;

/** One connection on the calling thread. A transaction has it to itself; all else waits. */
export class SqliteEngine implements Engine {
  readonly dialect = "sqlite";
  readonly schema = null;
  readonly transport = null;
  readonly realClock = systemClock;
  private readonly connection: Sqlite.Database;
  private readonly prepared = new LRUCache<string, Sqlite.Statement>({ max: 500 });
  private readonly queue = pLimit(1);
  private serverLock: Sqlite.Database | null = null;

  constructor(readonly label: string) {
    // It holds secrets. SQLite gives its side files the mode of the main one.
    if (label !== ":memory:") createOwnerOnly(label);
    this.connection = new Sqlite(label, { timeout: DEFAULT_LOCK_WAIT_MS });
    try {
      this.connection.pragma("synchronous = FULL");
      this.connection.pragma("journal_size_limit = 16777216");
      // SQLite would wait for a lock by blocking the event loop.
      this.connection.pragma("busy_timeout = 0");
    } catch (error) {
      this.connection.close();
      throw error;
    }
  }

  run = (statement: Statement): Promise<QueryResult<unknown>> =>
    retryWhileBusy(DEFAULT_LOCK_WAIT_MS, () => this.queue(() => this.execute(statement)));

  transaction<Result>(
    work: (transaction: Transaction) => Promise<Result>,
    { lockWaitMs = DEFAULT_LOCK_WAIT_MS }: WriteOptions,
  ): Promise<Result> {
    // Only `begin` can find the file busy: after it, this connection has the write lock.
    return retryWhileBusy(lockWaitMs, () =>
      this.queue(async () => {
        this.execute({ sql: "begin immediate", parameters: [] });
        try {
          return await work({
            run: async (statement) => this.execute(statement),
            commit: async () => void this.execute({ sql: "commit", parameters: [] }),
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

  async enrol(exclusive: boolean): Promise<Enrolment | null> {
    if (this.connection.memory) return { aloneAt: systemClock.now() };
    const taken = await takeServerLock(this.label, exclusive);
    this.serverLock = taken?.lock ?? null;
    return taken;
  }

  async close(): Promise<void> {
    await this.queue(() => this.connection.close());
    this.serverLock?.close();
  }

  private execute({ sql, parameters, forEach }: Statement): QueryResult<unknown> {
    if (!this.connection.open) throw new DatabaseUnavailable("The database is closed.");
    try {
      let statement = this.prepared.get(sql);
      if (!statement) this.prepared.set(sql, (statement = this.connection.prepare(planOnce(sql))));
      if (forEach) return { rows: executeForEach(statement, parameters, forEach) };
      if (statement.reader) return { rows: statement.all(parameters) };
      return { rows: [], numAffectedRows: BigInt(statement.run(parameters).changes) };
    } catch (error) {
      if (!UNAVAILABLE.test(codeOf(error) ?? "")) throw error;
      throw new DatabaseUnavailable(`The database is unavailable: ${messageOf(error)}.`, {
        cause: error,
      });
    }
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

/** SQLite plans a statement afresh whenever a bare `limit` parameter is bound. */
function planOnce(sql: string): string {
  return sql.replaceAll("limit ?", "limit 0 + ?");
}

function createOwnerOnly(file: string): void {
  try {
    // Only a new file is opened: closing any descriptor would drop this process's locks on it.
    closeSync(openSync(file, "wx", 0o600));
  } catch (error) {
    if (codeOf(error) !== "EEXIST") throw error;
  }
}

function executeForEach(
  statement: Sqlite.Statement,
  template: readonly unknown[],
  inputs: readonly object[],
): object[] {
  const parameters = [...template];
  const cells = template.flatMap((value, index) =>
    value instanceof Cell ? [{ index, property: value.property }] : [],
  );
  const { reader } = statement;
  const results: object[] = [];
  inputs.forEach((input, position) => {
    for (const { index, property } of cells)
      parameters[index] = (input as Record<string, unknown>)[property];
    if (!reader) {
      if (statement.run(...parameters).changes > 0) results.push({ [POSITION]: position });
      return;
    }
    for (const row of statement.all(...parameters) as Record<string, unknown>[]) {
      row[POSITION] = position;
      results.push(row);
    }
  });
  return results;
}
