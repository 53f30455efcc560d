import { silentLogger } from "../base/logger.js";
import { Database } from "../db/database.js";
import { Filters } from "../filters/api.js";
import { filterDependents } from "../filters/dependents.js";
import { Records } from "../records/api.js";
import { wakeReports } from "../scheduler/store/data-waits.js";
import { findAnchored, isFilterScheduled } from "../scheduler/store/inputs.js";
import { TABLE_SETS } from "./migrations.js";

export interface OpenedRecords {
  records: Records;
  filters: Filters;
  /** Where the database is, if it had to be created. */
  createdIn: string | null;
  close(): Promise<void>;
}

/** Records and filters alone, for commands that run no schedule and may work beside a server. */
export async function openRecords(location: string): Promise<OpenedRecords> {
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
    createdIn: db.createdIn,
    close: async () => {
      await records.close();
      await db.close();
    },
  };
}
