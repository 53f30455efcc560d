import { sees } from "../access/caller.js";
import { conflict, quote } from "../base/held.js";
import type { Dependents } from "../records/environment.js";
import { seesResults } from "./definition.js";
import { nameOfFilterOn } from "./store/filters.js";
import { remainingSnapshots, snapshotOn, snapshotsNear } from "./store/snapshots.js";

/** Tells `records/` what filters and snapshots still need. */
export const filterDependents: Dependents = {
  async checkUnused(tx, caller, collectionId, name) {
    const filter = await nameOfFilterOn(tx, collectionId);
    if (filter !== null) {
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
};
