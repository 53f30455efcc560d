import type { Database } from "../db/database.js";
import type { Session } from "../db/session.js";
import { type Held, isHeld } from "../base/held.js";
import type { Logger } from "../base/logger.js";
import type { Clock } from "../time/clock.js";
import type { Window } from "../time/windows/window.js";
import { Collections } from "../records/collections.js";
import type { IncomingRecord } from "../records/import/incoming.js";
import { Reader } from "../records/read/reader.js";
import { type DataRecord, type RecordChanges, toDataRecord } from "../records/record.js";
import { type IsFilterScheduled, SavedFilters } from "./saved-filters.js";
import { Snapshots, noSuchSnapshot } from "./snapshots.js";
import { lockFilter } from "./store/filters.js";
import { Sweeper } from "../records/write/sweeper.js";
import { TIMING, type Timing } from "../records/timing.js";
import { Turns, noSuchCollection } from "../records/write/turns.js";
import type { View } from "../records/read/view.js";
import { Writer } from "../records/write/writer.js";

export interface FiltersOptions {
  db: Database;
  clock: Clock;
  log: Logger;
  isFilterScheduled: IsFilterScheduled;
  timing?: Timing;
}

export type RecordSelection =
  | { snapshot: string }
  | { filter: string; at: string | null | undefined }
  | { collection: string };

export interface RecordStream {
  /** May be called again straight away, and gives the same records. */
  slices(): AsyncIterable<DataRecord[]>;
}

export interface EventSnapshot {
  id: string;
  count: number;
  previousId: string | null;
  window: Window;
}

/** Collections, the filters saved on them, and their snapshots. */
export class Filters {
  readonly collections: Collections;
  readonly saved: SavedFilters;
  readonly snapshots: Snapshots;
  readonly reader: Reader;
  private readonly sweeper: Sweeper;

  constructor({ db, clock, log, isFilterScheduled, timing = TIMING }: FiltersOptions) {
    const turns = new Turns(db, timing);
    this.collections = new Collections(
      db,
      timing,
      turns,
      new Writer(db, clock, log, timing, turns),
    );
    this.saved = new SavedFilters(db, clock, isFilterScheduled);
    this.reader = new Reader(db, log, timing);
    this.snapshots = new Snapshots(db, clock, timing, this.saved, this.reader);
    this.sweeper = new Sweeper(db, log, timing);
  }

  async importRecords(
    collection: string,
    slices: AsyncIterable<IncomingRecord[] | Held>,
  ): Promise<RecordChanges | Held> {
    const changes = await this.collections.importRecords(collection, slices);
    // Where only the command line is used, nothing else would remove what earlier imports replaced.
    if (!this.sweeper.isStarted) await this.sweeper.tick();
    return changes;
  }

  async streamRecords(selection: RecordSelection): Promise<RecordStream | Held> {
    const view = await this.viewOf(selection);
    if (isHeld(view)) return view;
    const { reader } = this;
    return {
      async *slices() {
        for await (const records of reader.scan(view)) yield records.map(toDataRecord);
      },
    };
  }

  /** Whether the filter exists. If so, it cannot be deleted until `tx` ends. */
  async holdFilter(tx: Session, name: string): Promise<boolean> {
    return (await lockFilter(tx, name, "share")) !== null;
  }

  async snapshotForEvent(event: {
    filter: string;
    anchor: number;
    eventId: string;
  }): Promise<EventSnapshot | Held> {
    const snapshot = await this.snapshots.takeForEvent(event.filter, event.anchor, event.eventId);
    if (isHeld(snapshot)) return snapshot;
    const [earlier] = await this.snapshots.before([snapshot], 1);
    const { id, count, window } = snapshot;
    return { id, count, previousId: earlier?.[0]?.id ?? null, window };
  }

  start(): void {
    this.sweeper.start();
  }

  /** Removes the versions that are due, and undoes writes that were abandoned. */
  tick(): Promise<void> {
    return this.sweeper.tick();
  }

  async close(): Promise<void> {
    this.reader.close();
    await this.sweeper.close();
  }

  private async viewOf(selection: RecordSelection): Promise<View | Held> {
    if ("filter" in selection) return this.saved.run("filter", selection.filter, selection.at);
    if ("collection" in selection) {
      const { collection } = selection;
      return (
        (await this.collections.find(collection)) ?? noSuchCollection("collection", collection)
      );
    }
    const [snapshot] = await this.snapshots.byId([selection.snapshot]);
    return snapshot ?? noSuchSnapshot("snapshot", selection.snapshot);
  }
}

export function createFilters(options: FiltersOptions): Filters {
  return new Filters(options);
}
