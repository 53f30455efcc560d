import { sees } from "../access/caller.js";
import { conflict, quote } from "../base/held.js";
import type { Session } from "../db/session.js";
import type { Dependents } from "../records/environment.js";
import { historyIsNeeded, seesResults } from "./definition.js";
import { namesOfFiltersOn } from "./store/filters.js";
import { remainingSnapshots, snapshotOn, snapshotsNear } from "./store/snapshots.js";

/** What the scheduler knows of the reports on some filters, by their names. */
export interface ScheduledReports {
  /** For those that wait for data, in the transaction that changes it. */
  wakeReports: (tx: Session, filters: string[]) => Promise<void>;
  /** The name of a schedule that has not ended, and whose `dataAnchor` is SCHEDULED. */
  findAnchored: (tx: Session, filters: string[]) => Promise<string | null>;
}

/** Tells `records/` what filters, snapshots and reports still need. */
export const filterDependents = ({ wakeReports, findAnchored }: ScheduledReports): Dependents => ({
  async checkHistoryUnused(tx, caller, collectionId, name) {
    const schedule = await findAnchored(tx, await namesOfFiltersOn(tx, collectionId));
    if (schedule === null) return null;
    return historyIsNeeded("keepHistory", name, sees(caller, schedule) ? schedule : null);
  },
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
