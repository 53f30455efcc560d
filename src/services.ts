import { Database } from "./db/database.js";
import type { Logger } from "./logger.js";
import { TABLE_SETS } from "./migrations.js";
import { type Clock, ManualClock } from "./time/clock.js";

export interface Services {
  db: Database;
  clock: Clock;
  log: Logger;
}

export async function openServices(options: {
  db: string;
  clock: number | null;
  log: Logger;
}): Promise<Services> {
  const db = await Database.open(options.db, TABLE_SETS, options.log);
  return {
    db,
    clock: options.clock === null ? db.realClock : new ManualClock(options.clock),
    log: options.log,
  };
}
