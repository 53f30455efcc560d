import { silentLogger } from "../base/logger.js";
import { Database } from "../db/database.js";
import { Filters } from "../filters/api.js";
import { filterDependents } from "../filters/dependents.js";
import { Records } from "../records/api.js";
import { wakeReports } from "../scheduler/store/data-waits.js";
import { findAnchored, isFilterScheduled } from "../scheduler/store/inputs.js";
import { TABLE_SETS } from "./migrations.js";

/** Records and filters alone, for commands that run no schedule and may work beside a server. */
export async function openRecords(
  location: string,
): Promise<{ records: Records; filters: Filters; close(): Promise<void> }> {
  const db = await Database.open(location, TABLE_SETS);
  const clock = db.realClock;
  const records = new Records({
    db,
    clock,
    log: silentLogger,
    dependents: filterDependents({ wakeReports, findAnchored }),
  });
  return {
    records,
    filters: new Filters({ db, clock, records, isFilterScheduled }),
    close: async () => {
      await records.close();
      await db.close();
    },
  };
}
