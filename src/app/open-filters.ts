import { Database } from "../db/database.js";
import { createFilters, type Filters } from "../filters/service.js";
import { silentLogger } from "../base/logger.js";
import { TABLE_SETS } from "./migrations.js";
import { isFilterScheduled } from "../scheduler/store/inputs.js";

/** The collections alone, for commands that run no schedule and may work beside a server. */
export async function openFilters(
  location: string,
): Promise<{ filters: Filters; close(): Promise<void> }> {
  const db = await Database.open(location, TABLE_SETS);
  const filters = createFilters({ db, clock: db.realClock, log: silentLogger, isFilterScheduled });
  return {
    filters,
    close: async () => {
      await filters.close();
      await db.close();
    },
  };
}
