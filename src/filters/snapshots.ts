import { randomUUID } from "node:crypto";
import type { Database } from "../db/database.js";
import type { Session } from "../db/session.js";
import { type Held, conflict, isHeld, notFound, quote } from "../base/held.js";
import type { Clock } from "../time/clock.js";
import { readAnchor } from "../time/windows/window.js";
import type { Reader } from "../records/read/reader.js";
import type { LiveRun, SavedFilters } from "./saved-filters.js";
import { lockCollection, updateCollection } from "../records/collection-store.js";
import { lockFilter } from "./store/filters.js";
import {
  type Snapshot,
  addSnapshot,
  newestSnapshot,
  removeSnapshot,
  snapshotOfEvent,
  snapshotsBefore,
  snapshotsById,
} from "./store/snapshots.js";
import { plannedSweep } from "../records/write/sweeper.js";
import type { Timing } from "../records/timing.js";
import { VersionsRemoved } from "../records/read/version-loader.js";
import type { View } from "../records/read/view.js";

export function noSuchSnapshot(field: string, id: string): Held {
  return notFound(
    field,
    `There is no snapshot ${quote(id)}. A filter lists its own under snapshots.`,
  );
}

/** `since` is what was found under `id`. */
export function checkComparable(view: View, id: string, since: Snapshot | null): Snapshot | Held {
  if (!since) return noSuchSnapshot("since", id);
  if (since.collectionId === view.collectionId) return since;
  return conflict(
    "since",
    `That snapshot is of another collection, ${quote(since.definition.collection)}. Name one of the same collection.`,
  );
}

export class Snapshots {
  constructor(
    private readonly db: Database,
    private readonly clock: Clock,
    private readonly timing: Timing,
    private readonly filters: SavedFilters,
    private readonly reader: Reader,
  ) {}

  byId(ids: readonly string[]): Promise<(Snapshot | null)[]> {
    return snapshotsById(this.db.read, ids);
  }

  /** For each filter, its snapshots from before the one numbered `serial`, newest first. */
  before(
    positions: readonly { filterId: string; serial: number }[],
    limit: number,
  ): Promise<Snapshot[][]> {
    return snapshotsBefore(this.db.read, positions, limit);
  }

  async take(filter: string, at: string | null | undefined): Promise<Snapshot | Held> {
    const anchor = readAnchor("at", at, this.clock.now());
    return isHeld(anchor) ? anchor : this.freeze(filter, anchor, null);
  }

  /** An event gets one snapshot, however often it asks. */
  async takeForEvent(filter: string, anchor: number, eventId: string): Promise<Snapshot | Held> {
    return (await snapshotOfEvent(this.db.read, eventId)) ?? this.freeze(filter, anchor, eventId);
  }

  delete(id: string): Promise<{ id: string } | Held> {
    return this.db.write(async (tx) => {
      const [snapshot] = await snapshotsById(tx, [id]);
      const collection = snapshot && (await lockCollection(tx, snapshot.collectionId));
      if (!collection || !(await removeSnapshot(tx, id))) return noSuchSnapshot("id", id);
      if (collection.sweep_died > snapshot.revision) {
        // The sweeper has passed versions that it kept for this snapshot.
        await updateCollection(tx, collection.id, {
          sweep_died: snapshot.revision + 1,
          sweep_key: "",
          ...plannedSweep(collection, this.db.realClock.now() + this.timing.grace),
        });
      }
      return { id };
    });
  }

  /** Counts with no lock held, and starts again if the run's revision did not last that long. */
  private async freeze(
    filter: string,
    anchor: number,
    eventId: string | null,
  ): Promise<Snapshot | Held> {
    for (;;) {
      const takenAt = this.clock.now();
      const run = await this.filters.runAt("filter", filter, anchor);
      if (isHeld(run)) return run;
      try {
        const count = await this.reader.count(run);
        const snapshot = await this.db.write((tx) => keep(tx, run, { count, takenAt, eventId }));
        if (snapshot) return snapshot;
      } catch (error) {
        if (!(error instanceof VersionsRemoved)) throw error;
      }
    }
  }
}

/** Null if the run's filter, collection or revision has gone. */
async function keep(
  tx: Session,
  run: LiveRun,
  { count, takenAt, eventId }: { count: number; takenAt: number; eventId: string | null },
): Promise<Snapshot | null> {
  const collection = await lockCollection(tx, run.collectionId);
  if (!collection || collection.name === null || collection.whole_from > run.revision) return null;
  const filter = await lockFilter(tx, run.filter.name);
  if (filter?.id !== run.filter.id) return null;
  const taken = eventId === null ? null : await snapshotOfEvent(tx, eventId);
  if (taken) return taken;
  const newest = await newestSnapshot(tx, filter.id);
  return addSnapshot(tx, {
    id: `snap_${randomUUID().replaceAll("-", "")}`,
    filter_id: filter.id,
    serial: (newest?.serial ?? 0) + 1,
    event_id: eventId,
    collection_id: run.collectionId,
    revision: run.revision,
    definition: JSON.stringify(run.filter.definition),
    anchor: run.window.anchor,
    window_from: run.window.from,
    window_to: run.window.to,
    count,
    taken_at: takenAt,
    data_changed_at: run.writtenAt,
  });
}
