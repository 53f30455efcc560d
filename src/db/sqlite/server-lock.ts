// Shows whether another server has the SQLite file open, and keeps a manual clock alone with it.
import { realpathSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import type Sqlite from "better-sqlite3";
import { codeOf } from "../../base/errors.js";
import { systemClock } from "../../time/clock.js";
import type { ServerLock } from "../engine.js";
import { Driver } from "./driver.js";

/**
 * Servers hold a lock on an empty side file: shared on the real clock, exclusive on a manual one.
 * The system releases it when the process ends, however it ends.
 */
export async function takeServerLock(
  file: string,
  exclusive: boolean,
): Promise<(ServerLock & { lock: Sqlite.Database }) | null> {
  const lock = new Driver(`${realpathSync(file)}-servers`, { timeout: 0 });
  const attempt = (statements: string): boolean => {
    try {
      lock.exec(statements);
      return true;
    } catch (error) {
      if (codeOf(error) !== "SQLITE_BUSY") throw error;
      if (lock.inTransaction) lock.exec("rollback");
      return false;
    }
  };
  // A server that is starting holds the lock exclusively for a moment, so one refusal proves nothing.
  for (let triesLeft = 10; triesLeft > 0; triesLeft--) {
    const aloneAt = attempt("pragma journal_mode = memory; begin exclusive")
      ? systemClock.now()
      : null;
    if (aloneAt !== null && exclusive) return { lock, aloneAt };
    if (aloneAt !== null) lock.exec("rollback");
    if (!exclusive && attempt("begin; select * from sqlite_schema")) return { lock, aloneAt };
    await sleep(20);
  }
  lock.close();
  return null;
}
