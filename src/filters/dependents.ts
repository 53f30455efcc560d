import { conflict, quote } from "../base/held.js";
import type { Dependents } from "../records/environment.js";
import { nameOfFilterOn } from "./store/filters.js";
import { idOfSnapshotOn, remainingSnapshots, snapshotsNear } from "./store/snapshots.js";

/** Tells `records/` what filters and snapshots still need. */
export const filterDependents: Dependents = {
  async checkUnused(tx, collectionId, name) {
    const filter = await nameOfFilterOn(tx, collectionId);
    if (filter !== null) {
      return conflict(
        "name",
        `The filter ${quote(filter)} reads ${quote(name)}. Delete that filter first, or save it with another collection.`,
      );
    }
    const snapshot = await idOfSnapshotOn(tx, collectionId);
    if (snapshot === null) return null;
    return conflict(
      "name",
      `The snapshot ${snapshot} holds records of ${quote(name)}. Delete the collection's snapshots first.`,
    );
  },
  snapshotsNear,
  remaining: remainingSnapshots,
};
