// Saved filters, their live runs and their snapshots. Every operation on them enters here.
// A snapshot copies no record: it names a revision and a window, and its conditions are applied
// each time that it is read. So a run costs by its window, and conditions use no index.

import { randomUUID } from "node:crypto";
import {
  type Author,
  authorOf,
  type Caller,
  checkOwnName,
  ifSeen,
  narrow,
  sees,
  TRUSTED,
} from "../access/caller.js";
import { editsBetween, recordChanges } from "../access/changes.js";
import { type Held, conflict, isHeld, missing, notFound, quote } from "../base/held.js";
import type { PageRequest } from "../base/page.js";
import type { Warning } from "../base/warning.js";
import type { Database } from "../db/database.js";
import type { Session } from "../db/session.js";
import { type Records, noSuchCollection } from "../records/api.js";
import type { DecimalMark } from "../records/numbers.js";
import { VersionsRemoved } from "../records/read/version-loader.js";
import type { View } from "../records/read/view.js";
import { type DataRecord, toDataRecord } from "../records/record.js";
import { yieldEventLoop } from "../base/slices.js";
import { spellingToText } from "../records/spelling.js";
import type { Clock } from "../time/clock.js";
import { readAnchor, type WindowAnchor } from "../time/windows/window.js";
import { type FilterInput, defineFilter, definitionToText, seesResults } from "./definition.js";
import { Diff } from "./diff.js";
import { type FilterResult, type LiveResult, type Tally, liveResult, summarize } from "./result.js";
import * as filters from "./store/filters.js";
import type { Filter } from "./store/filters.js";
import * as snapshots from "./store/snapshots.js";
import type { Snapshot } from "./store/snapshots.js";
import { type Summary, type SummaryInput, defineSummary } from "./summary/definition.js";
import { filterWarnings } from "./warnings.js";

export type { Filter, LiveResult, Snapshot };

export interface FiltersOptions {
  db: Database;
  clock: Clock;
  records: Records;
  isFilterScheduled: (tx: Session, name: string) => Promise<boolean>;
}

export interface LiveRun extends LiveResult {
  filter: Filter;
}

/** `at` moves the window. `dataAt` moves the records, which are otherwise those of now. */
export interface RunTimes {
  at?: string | null;
  dataAt?: number | null;
}

export type ResultSelection = { snapshot: string } | ({ filter: string } & RunTimes);
export type RecordSelection = ResultSelection | { collection: string };

/** What to freeze, and for which event if any. */
export interface SnapshotRequest {
  filter: string;
  anchor: WindowAnchor;
  dataAt: number | null;
  eventId: string | null;
}

export interface RecordStream {
  /** May be called again straight away, and gives the same records. */
  slices(): AsyncIterable<DataRecord[]>;
  warnings(): Promise<Warning[]>;
  decimalMark: DecimalMark | null;
}

export class Filters {
  private readonly db: Database;
  private readonly clock: Clock;
  private readonly records: Records;

  constructor(private readonly options: FiltersOptions) {
    ({ db: this.db, clock: this.clock, records: this.records } = options);
  }

  async filter(caller: Caller, name: string): Promise<Filter | null> {
    return ifSeen(caller, await filters.findFilter(this.db.read, name));
  }

  async filtersById(caller: Caller, ids: string[]): Promise<(Filter | null)[]> {
    return (await filters.filtersById(this.db.read, ids)).map((found) => ifSeen(caller, found));
  }

  filters(caller: Caller, page: PageRequest<[name: string]>): Promise<Filter[]> {
    return filters.listFilters(this.db.read, narrow(caller), page);
  }

  /** Against each filter's collection as it is now. */
  async warningsOf(caller: Caller, saved: readonly Filter[]): Promise<Warning[][]> {
    const fields = await this.records.fieldsOf(saved.map(({ collectionId }) => collectionId));
    const lists: Warning[][] = [];
    for (const [index, { definition }] of saved.entries()) {
      const isSeen = seesResults(caller, { definition });
      lists.push(isSeen ? filterWarnings(definition, fields[index]!) : []);
      if (lists.at(-1)?.length) await yieldEventLoop();
    }
    return lists;
  }

  /** The same definition again changes nothing. */
  async saveFilter(caller: Caller, input: FilterInput): Promise<Filter | Held> {
    const author = authorOf(caller, "saveFilter");
    const defined = checkOwnName(caller, "name", input.name) ?? defineFilter(input);
    if (isHeld(defined)) return defined;
    const definition = definitionToText(defined);
    return this.db.write(async (tx) => {
      const collection = await this.records.lockNamed(tx, caller, defined.collection);
      if (isHeld(collection)) return collection;
      const saved = await filters.lockFilter(tx, defined.name);
      if (saved && definitionToText(saved.definition) === definition) return saved;
      await this.record(tx, author, defined.name, saved?.definition ?? null, defined);
      return filters.putFilter(tx, {
        id: newId("fil"),
        name: defined.name,
        collection_id: collection.collectionId,
        definition,
        saved_at: this.clock.now(),
      });
    });
  }

  deleteFilter(caller: Caller, name: string): Promise<{ id: string } | Held> {
    const author = authorOf(caller, "deleteFilter");
    return this.db.write(async (tx) => {
      const filter = sees(caller, name) && (await filters.lockFilter(tx, name));
      if (!filter) return noSuchFilter("name", name);
      if (await this.options.isFilterScheduled(tx, name)) {
        return conflict(
          "name",
          `A schedule, or an unfinished event of one, takes snapshots of ${quote(name)}. Change or delete that schedule first.`,
        );
      }
      const snapshot = await snapshots.newestSnapshot(tx, filter.id);
      if (snapshot) {
        const newest = seesResults(caller, snapshot)
          ? `, of which ${snapshot.id} is the newest`
          : "";
        return conflict("name", `${quote(name)} has snapshots${newest}. Delete them first.`);
      }
      await filters.removeFilter(tx, filter.id);
      await this.record(tx, author, name, filter.definition, null);
      return { id: filter.id };
    });
  }

  /** `field` is the argument that gave the name. */
  async runFilter(
    caller: Caller,
    name: string,
    { at, dataAt = null }: RunTimes,
    field = "name",
  ): Promise<LiveRun | Held> {
    const anchor = readAnchor("at", at, this.clock.now());
    return isHeld(anchor) ? anchor : this.run(caller, field, { filter: name, anchor, dataAt });
  }

  /** Runs a filter that is not saved. */
  async previewFilter(
    caller: Caller,
    input: FilterInput,
    at: RunTimes["at"],
  ): Promise<LiveResult | Held> {
    const definition = defineFilter(input);
    if (isHeld(definition)) return definition;
    const anchor = readAnchor("at", at, this.clock.now());
    if (isHeld(anchor)) return anchor;
    const collection = await this.records.collection(caller, definition.collection);
    if (!collection) return noSuchCollection("collection", definition.collection);
    const { collectionId } = collection;
    return liveResult(
      this.records,
      { definition, collectionId, anchor, dataAt: null },
      this.clock.now(),
    );
  }

  /** Takes `of`, or else the filter's own summary. */
  async summary(result: FilterResult, of?: SummaryInput | null): Promise<Summary | Held> {
    const definition = of ? defineSummary("of", of) : result.definition.summary;
    if (isHeld(definition)) return definition;
    if (definition) return summarize(this.records, result, definition, of ? "of" : "summary");
    return missing(
      "of",
      "The filter has no summary of its own. Give `of`, or save the filter with a `summary`.",
    );
  }

  async snapshotsById(caller: Caller, ids: readonly string[]): Promise<(Snapshot | null)[]> {
    const found = await snapshots.snapshotsById(this.db.read, ids);
    return found.map((snapshot) => (snapshot && seesResults(caller, snapshot) ? snapshot : null));
  }

  /** For each filter, its snapshots from before the one numbered `serial`, newest first. */
  snapshotsBefore(
    caller: Caller,
    positions: readonly { filterId: string; serial: number }[],
    limit: number,
  ): Promise<Snapshot[][]> {
    return snapshots.snapshotsBefore(this.db.read, positions, limit, caller.prefix);
  }

  async takeSnapshot(
    caller: Caller,
    filter: string,
    { at, dataAt = null }: RunTimes,
  ): Promise<Snapshot | Held> {
    const author = authorOf(caller, "takeSnapshot");
    const anchor = readAnchor("at", at, this.clock.now());
    return isHeld(anchor) ? anchor : this.freeze({ filter, anchor, dataAt, eventId: null }, author);
  }

  deleteSnapshot(caller: Caller, id: string): Promise<{ id: string } | Held> {
    return this.discard(id, authorOf(caller, "deleteSnapshot"));
  }

  /** Also for `reports.ts`, which has no author. */
  discard(id: string, author?: Author): Promise<{ id: string } | Held> {
    return this.db.write(async (tx) => {
      const [snapshot] = await snapshots.snapshotsById(tx, [id]);
      if (!snapshot || !seesResults(author?.caller ?? TRUSTED, snapshot))
        return noSuchSnapshot("id", id);
      await this.records.releaseRevision(tx, snapshot);
      if (!(await snapshots.removeSnapshot(tx, id))) return noSuchSnapshot("id", id);
      if (author) await this.record(tx, author, snapshot.definition.name, { snapshot: id }, {});
      return { id };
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

  async resultOf(caller: Caller, selection: ResultSelection): Promise<LiveRun | Snapshot | Held> {
    if ("filter" in selection) return this.runFilter(caller, selection.filter, selection, "filter");
    const [snapshot] = await this.snapshotsById(caller, [selection.snapshot]);
    return snapshot ?? noSuchSnapshot("snapshot", selection.snapshot);
  }

  async streamRecords(caller: Caller, selection: RecordSelection): Promise<RecordStream | Held> {
    const view = await this.viewOf(caller, selection);
    if (isHeld(view)) return view;
    const { reader } = this.records;
    return {
      async *slices() {
        for await (const records of reader.scan(view)) yield records.map(toDataRecord);
      },
      warnings: async () => ("tally" in view ? (await view.tally()).warnings : []),
      decimalMark: "tally" in view ? view.definition.decimalMark : null,
    };
  }

  /** Also for `reports.ts`. Counts with no lock held, and starts again if its revision was swept. */
  async freeze(request: SnapshotRequest, author?: Author): Promise<Snapshot | Held> {
    for (;;) {
      const takenAt = this.clock.now();
      try {
        const run = await this.run(author?.caller ?? TRUSTED, "filter", request);
        if (isHeld(run)) return run;
        const taken = { ...request, ...(await run.tally()), takenAt };
        const snapshot = await this.db.write(async (tx) => {
          const added = await this.addSnapshot(tx, run, taken);
          if (added && author)
            await this.record(tx, author, request.filter, {}, { snapshot: added.id });
          return added;
        });
        if (snapshot) return snapshot;
      } catch (error) {
        if (!(error instanceof VersionsRemoved)) throw error;
      }
    }
  }

  private record(
    tx: Session,
    author: Author,
    name: string,
    before: object | null,
    after: object | null,
  ): Promise<void> {
    return recordChanges(tx, this.options, author, editsBetween("FILTER", name, before, after));
  }

  private async viewOf(
    caller: Caller,
    selection: RecordSelection,
  ): Promise<View | FilterResult | Held> {
    if (!("collection" in selection)) return this.resultOf(caller, selection);
    const name = selection.collection;
    return (await this.records.collection(caller, name)) ?? noSuchCollection("collection", name);
  }

  private async run(
    caller: Caller,
    field: string,
    { filter: name, anchor, dataAt }: Omit<SnapshotRequest, "eventId">,
  ): Promise<LiveRun | Held> {
    const filter = await this.filter(caller, name);
    if (!filter) return noSuchFilter(field, name);
    const { definition } = filter;
    if (!seesResults(caller, filter)) return noSuchCollection(field, definition.collection);
    const result = await liveResult(this.records, { ...filter, anchor, dataAt }, this.clock.now());
    return isHeld(result) ? result : { ...result, filter };
  }

  /** Null if the run's filter, collection or revision has gone. */
  private async addSnapshot(
    tx: Session,
    run: LiveRun,
    request: SnapshotRequest & Tally & { takenAt: number },
  ): Promise<Snapshot | null> {
    const { count, warnings, dataEndsAt, takenAt, dataAt, eventId } = request;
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
      definition: definitionToText(run.definition),
      anchor: run.window.anchor,
      window_from: run.window.from,
      window_to: run.window.to,
      count,
      taken_at: takenAt,
      data_changed_at: run.writtenAt,
      data_at: dataAt,
      marks: spellingToText(run.reading),
      warnings: JSON.stringify(warnings),
      data_ends_at: dataEndsAt,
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
