import { sees } from "../access/caller.js";
import { conflict, quote } from "../base/held.js";
import type { Session } from "../db/session.js";
import type { Dependents } from "../records/environment.js";
import { seesResults } from "./definition.js";
import { namesOfFiltersOn } from "./store/filters.js";
import { remainingSnapshots, snapshotOn, snapshotsNear } from "./store/snapshots.js";

/**
 * Tells `records/` what filters and snapshots still need. `wakeReports` gets the names of the filters
 * whose records a transaction has changed.
 */
export const filterDependents = (
  wakeReports: (tx: Session, filters: string[]) => Promise<void>,
): Dependents => ({
  async noteChange(tx, collectionId) {
    const names = await namesOfFiltersOn(tx, collectionId);
    if (names.length > 0) await wakeReports(tx, names);
  },
  async checkUnused(tx, caller, collectionId, name) {
    const [filter] = await namesOfFiltersOn(tx, collectionId);
    if (filter !== undefined) {
      const which = sees(caller, filter) ? `The filter ${quote(filter)}` : "A filter";
      return conflict(
        "name",
        `${which} reads ${quote(name)}. Delete that filter first, or save it with another collection.`,
      );
    }
    const snapshot = await snapshotOn(tx, collectionId);
    if (snapshot === null) return null;
    const which = seesResults(caller, snapshot) ? `The snapshot ${snapshot.id}` : "A snapshot";
    return conflict(
      "name",
      `${which} holds records of ${quote(name)}. Delete the collection's snapshots first.`,
    );
  },
  snapshotsNear,
  remaining: remainingSnapshots,
});
