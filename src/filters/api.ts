// Saved filters, their live runs and their snapshots. Every operation on them enters here.
// A snapshot copies no record: it names a revision and a window, and its conditions are applied
// each time that it is read. So a run costs by its window, and conditions use no index.

import { randomUUID } from "node:crypto";
import type { Caller } from "../access/caller.js";
import { type Held, conflict, isHeld, notFound, quote } from "../base/held.js";
import type { PageRequest } from "../base/page.js";
import type { Database } from "../db/database.js";
import type { Session } from "../db/session.js";
import { type Records, noSuchCollection } from "../records/api.js";
import { VersionsRemoved } from "../records/read/version-loader.js";
import type { View } from "../records/read/view.js";
import { type DataRecord, toDataRecord } from "../records/record.js";
import type { Clock } from "../time/clock.js";
import { type Window, readAnchor, resolveWindow } from "../time/windows/window.js";
import { matcherFor } from "./condition.js";
import { type FilterInput, defineFilter } from "./definition.js";
import { Diff } from "./diff.js";
import * as filters from "./store/filters.js";
import type { Filter, FilterState } from "./store/filters.js";
import * as snapshots from "./store/snapshots.js";
import type { Snapshot } from "./store/snapshots.js";

export type { Filter, Snapshot };

export interface FiltersOptions {
  db: Database;
  clock: Clock;
  records: Records;
  isFilterScheduled: (tx: Session, name: string) => Promise<boolean>;
}

export interface LiveRun extends View, FilterState {
  window: Window;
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

export class Filters {
  private readonly db: Database;
  private readonly clock: Clock;
  private readonly records: Records;

  constructor(private readonly options: FiltersOptions) {
    ({ db: this.db, clock: this.clock, records: this.records } = options);
  }

  async filter(_caller: Caller, name: string): Promise<Filter | null> {
    return (await filters.findFilter(this.db.read, name))?.filter ?? null;
  }

  filtersById(_caller: Caller, ids: string[]): Promise<(Filter | null)[]> {
    return filters.filtersById(this.db.read, ids);
  }

  filters(_caller: Caller, page: PageRequest<[name: string]>): Promise<Filter[]> {
    return filters.listFilters(this.db.read, page);
  }

  /** The same definition again changes nothing. */
  async saveFilter(_caller: Caller, input: FilterInput): Promise<Filter | Held> {
    const defined = defineFilter(input);
    if (isHeld(defined)) return defined;
    const definition = JSON.stringify(defined);
    return this.db.write(async (tx) => {
      const collection = await this.records.lockNamed(tx, defined.collection);
      if (isHeld(collection)) return collection;
      const saved = await filters.lockFilter(tx, defined.name);
      if (saved && JSON.stringify(saved.definition) === definition) return saved;
      return filters.putFilter(tx, {
        id: newId("fil"),
        name: defined.name,
        collection_id: collection.collectionId,
        definition,
        saved_at: this.clock.now(),
      });
    });
  }

  deleteFilter(_caller: Caller, name: string): Promise<{ id: string } | Held> {
    return this.db.write(async (tx) => {
      const filter = await filters.lockFilter(tx, name);
      if (!filter) return noSuchFilter("name", name);
      if (await this.options.isFilterScheduled(tx, name)) {
        return conflict(
          "name",
          `A schedule, or an unfinished event of one, takes snapshots of ${quote(name)}. Change or delete that schedule first.`,
        );
      }
      const snapshot = await snapshots.newestSnapshot(tx, filter.id);
      if (snapshot) {
        return conflict(
          "name",
          `${quote(name)} has snapshots, of which ${snapshot.id} is the newest. Delete them first.`,
        );
      }
      await filters.removeFilter(tx, filter.id);
      return { id: filter.id };
    });
  }

  /** `field` is the argument that gave the name. */
  async runFilter(
    _caller: Caller,
    name: string,
    at: string | null | undefined,
    field = "name",
  ): Promise<LiveRun | Held> {
    const anchor = readAnchor("at", at, this.clock.now());
    return isHeld(anchor) ? anchor : this.run(field, name, anchor);
  }

  snapshotsById(_caller: Caller, ids: readonly string[]): Promise<(Snapshot | null)[]> {
    return snapshots.snapshotsById(this.db.read, ids);
  }

  /** For each filter, its snapshots from before the one numbered `serial`, newest first. */
  snapshotsBefore(
    _caller: Caller,
    positions: readonly { filterId: string; serial: number }[],
    limit: number,
  ): Promise<Snapshot[][]> {
    return snapshots.snapshotsBefore(this.db.read, positions, limit);
  }

  async takeSnapshot(
    _caller: Caller,
    filter: string,
    at: string | null | undefined,
  ): Promise<Snapshot | Held> {
    const anchor = readAnchor("at", at, this.clock.now());
    return isHeld(anchor) ? anchor : this.freeze(filter, anchor, null);
  }

  deleteSnapshot(_caller: Caller, id: string): Promise<{ id: string } | Held> {
    return this.db.write(async (tx) => {
      const [snapshot] = await snapshots.snapshotsById(tx, [id]);
      if (!snapshot) return noSuchSnapshot("id", id);
      await this.records.releaseRevision(tx, snapshot);
      return (await snapshots.removeSnapshot(tx, id)) ? { id } : noSuchSnapshot("id", id);
    });
  }

  /** `since` is what the caller found under `id`. */
  diff(id: string, since: Snapshot | null, view: View): Diff | Held {
    if (!since) return noSuchSnapshot("since", id);
    if (since.collectionId === view.collectionId) return new Diff(this.records.reader, since);
    return conflict(
      "since",
      `That snapshot is of another collection, ${quote(since.definition.collection)}. Name one of the same collection.`,
    );
  }

  async streamRecords(caller: Caller, selection: RecordSelection): Promise<RecordStream | Held> {
    const view = await this.viewOf(caller, selection);
    if (isHeld(view)) return view;
    const { reader } = this.records;
    return {
      async *slices() {
        for await (const records of reader.scan(view)) yield records.map(toDataRecord);
      },
    };
  }

  // For the scheduler, which acts on what a caller saved earlier.

  /** Whether the filter exists. If so, it cannot be deleted until `tx` ends. */
  async holdFilter(tx: Session, name: string): Promise<boolean> {
    return (await filters.lockFilter(tx, name, "share")) !== null;
  }

  /** An event gets one snapshot, however often it asks. */
  async snapshotForEvent(event: {
    filter: string;
    anchor: number;
    eventId: string;
  }): Promise<EventSnapshot | Held> {
    const snapshot =
      (await snapshots.snapshotOfEvent(this.db.read, event.eventId)) ??
      (await this.freeze(event.filter, event.anchor, event.eventId));
    if (isHeld(snapshot)) return snapshot;
    const [earlier] = await snapshots.snapshotsBefore(this.db.read, [snapshot], 1);
    const { id, count, window } = snapshot;
    return { id, count, previousId: earlier?.[0]?.id ?? null, window };
  }

  private async viewOf(caller: Caller, selection: RecordSelection): Promise<View | Held> {
    if ("filter" in selection)
      return this.runFilter(caller, selection.filter, selection.at, "filter");
    if ("collection" in selection) {
      const name = selection.collection;
      return (await this.records.collection(caller, name)) ?? noSuchCollection("collection", name);
    }
    const [snapshot] = await this.snapshotsById(caller, [selection.snapshot]);
    return snapshot ?? noSuchSnapshot("snapshot", selection.snapshot);
  }

  private async run(field: string, name: string, anchor: number): Promise<LiveRun | Held> {
    const state = await filters.findFilter(this.db.read, name);
    if (!state) return noSuchFilter(field, name);
    const { window: definition, where } = state.filter.definition;
    const window = resolveWindow(definition, anchor);
    if (isHeld(window)) return { ...window, field: "at" };
    return { ...state, window, matches: matcherFor(where) };
  }

  /** Counts with no lock held, and starts again if the run's revision did not last that long. */
  private async freeze(
    filter: string,
    anchor: number,
    eventId: string | null,
  ): Promise<Snapshot | Held> {
    for (;;) {
      const takenAt = this.clock.now();
      const run = await this.run("filter", filter, anchor);
      if (isHeld(run)) return run;
      try {
        const taken = { count: await this.records.reader.count(run), takenAt, eventId };
        const snapshot = await this.db.write((tx) => this.addSnapshot(tx, run, taken));
        if (snapshot) return snapshot;
      } catch (error) {
        if (!(error instanceof VersionsRemoved)) throw error;
      }
    }
  }

  /** Null if the run's filter, collection or revision has gone. */
  private async addSnapshot(
    tx: Session,
    run: LiveRun,
    { count, takenAt, eventId }: { count: number; takenAt: number; eventId: string | null },
  ): Promise<Snapshot | null> {
    if (!(await this.records.lockRevision(tx, run))) return null;
    const filter = await filters.lockFilter(tx, run.filter.name);
    if (filter?.id !== run.filter.id) return null;
    const taken = eventId === null ? null : await snapshots.snapshotOfEvent(tx, eventId);
    if (taken) return taken;
    const newest = await snapshots.newestSnapshot(tx, filter.id);
    return snapshots.addSnapshot(tx, {
      id: newId("snap"),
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
}

function newId(prefix: string): string {
  return `${prefix}_${randomUUID().replaceAll("-", "")}`;
}

function noSuchFilter(field: string, name: string): Held {
  return notFound(
    field,
    `There is no filter ${quote(name)}. Check the name, or save the filter first.`,
  );
}

function noSuchSnapshot(field: string, id: string): Held {
  return notFound(
    field,
    `There is no snapshot ${quote(id)}. A filter lists its own under snapshots.`,
  );
}
