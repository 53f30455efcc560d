// Collections of dated records, kept in versions. Every operation on them enters here.
// A write of any size is all or nothing, and a read sees one revision with no lock.
// Conditions and snapshots are in `filters/`, which this folder knows only as `Dependents`.

import {
  type Author,
  authorOf,
  type Caller,
  checkOwnName,
  narrow,
  sees,
} from "../access/caller.js";
import { editsBetween, recordChanges } from "../access/changes.js";
import { type Held, isHeld } from "../base/held.js";
import { checkName } from "../base/limits.js";
import type { PageRequest } from "../base/page.js";
import type { Session } from "../db/session.js";
import { type Environment, TIMING } from "./environment.js";
import { FieldCounts } from "./fields.js";
import { checkKeepHistory, isShorter, noteRevision, revisionAt } from "./history.js";
import { Reader } from "./read/reader.js";
import { type RecordSpan, newestTimes } from "./read/times.js";
import { VersionsRemoved } from "./read/version-loader.js";
import type { View } from "./read/view.js";
import type { IncomingRecord, RecordChanges, RecordInput, Replaces } from "./record.js";
import { type Spelling, spellingFromText } from "./spelling.js";
import {
  collectionsById,
  findCollection,
  findCollectionById,
  listCollections,
  lockCollection,
  lockCollectionNamed,
  updateCollection,
} from "./store/collections.js";
import type { Revision } from "./store/version-reads.js";
import { Sweeper, plannedSweep } from "./sweeper.js";
import type { CollectionRow } from "./tables.js";
import { type Batches, batchesToDelete, batchesToImport, batchesToSave } from "./write/batches.js";
import { WriteLocks, noSuchCollection } from "./write/lock.js";
import { Writer } from "./write/writer.js";

export { noSuchCollection };

export interface Collection extends View {
  id: string;
  name: string;
  count: number;
  changedAt: number;
  writtenAt: number;
  keepHistory: string | null;
}

/** A collection as it is, or as it was at an earlier moment. */
export interface CollectionState extends Revision {
  writtenAt: number;
  spelling: Spelling;
  /** Always those of now. */
  fields: FieldCounts;
}

export type RecordsOptions = Omit<Environment, "timing"> & Partial<Environment>;

export class Records {
  /** Reads a view, which a caller has only from an operation that allowed it. */
  readonly reader: Reader;
  private readonly environment: Environment;
  private readonly locks: WriteLocks;
  private readonly writer: Writer;
  private readonly sweeper: Sweeper;
  private readonly recounts = new Map<number, Promise<FieldCounts>>();

  constructor(options: RecordsOptions) {
    this.environment = { timing: TIMING, ...options };
    this.reader = new Reader(this.environment);
    this.locks = new WriteLocks(this.environment);
    this.writer = new Writer(this.environment, this.locks);
    this.sweeper = new Sweeper(this.environment);
  }

  async collection(caller: Caller, name: string): Promise<Collection | null> {
    if (!sees(caller, name)) return null;
    const row = await findCollection(this.environment.db.read, name);
    return row && toCollection(row);
  }

  async collectionById(caller: Caller, id: string): Promise<Collection | null> {
    const row = await findCollectionById(
      this.environment.db.read,
      parseInt(id.slice("col_".length), 36),
    );
    return row?.name && toCollection(row).id === id ? this.collection(caller, row.name) : null;
  }

  async collections(caller: Caller, page: PageRequest<[name: string]>): Promise<Collection[]> {
    return (await listCollections(this.environment.db.read, narrow(caller), page)).map(
      toCollection,
    );
  }

  /** Creates it if it is new. `keepHistory` stays as it was if undefined, and ends if null. */
  async saveCollection(
    caller: Caller,
    name: string,
    keepHistory: string | null | undefined,
  ): Promise<Collection | Held> {
    const author = authorOf(caller, "saveCollection");
    const flaw =
      checkName("name", name) ??
      checkOwnName(caller, "name", name) ??
      (keepHistory == null ? null : checkKeepHistory(keepHistory));
    if (flaw) return flaw;
    const { db, clock, dependents } = this.environment;
    const existing = await findCollection(db.read, name);
    const counted = await (existing
      ? this.fieldsIn(existing)
      : this.write(author, name, batchesToSave([]), { create: true }));
    if (isHeld(counted)) return { ...counted, field: "name" };
    return this.locks.withLock({ name, field: "name", create: false }, async (tx, stored) => {
      if (keepHistory === undefined) return toCollection(stored);
      if (isShorter(keepHistory, stored.keep_history)) {
        const needed = await dependents.checkHistoryUnused(tx, caller, stored.id, name);
        if (needed) return needed;
      }
      const changes = { keep_history: keepHistory, ...plannedSweep(stored, this.afterGrace()) };
      const row = { ...stored, ...changes };
      await updateCollection(tx, row.id, changes);
      await noteRevision(tx, row, clock.now());
      const before = { keepHistory: stored.keep_history };
      await this.record(tx, author, name, before, { keepHistory });
      return toCollection(row);
    });
  }

  saveRecords(
    caller: Caller,
    name: string,
    records: readonly RecordInput[],
  ): Promise<RecordChanges | Held> {
    return this.write(authorOf(caller, "saveRecords"), name, batchesToSave(records), {
      create: true,
    });
  }

  /** Of the records that the slices lack, those that `replaces` chooses are deleted. */
  async importRecords(
    caller: Caller,
    name: string,
    slices: AsyncIterable<IncomingRecord[] | Held>,
    {
      replaces = null,
      operation = "importRecords",
    }: { replaces?: Replaces | null; operation?: string } = {},
  ): Promise<RecordChanges | Held> {
    const batches = batchesToImport(slices, this.environment.db.dialect);
    const changes = await this.write(authorOf(caller, operation), name, batches, {
      create: true,
      replaces,
    });
    // Where only the command line is used, nothing else would remove what earlier imports replaced.
    if (!this.sweeper.isStarted) await this.sweeper.tick();
    return changes;
  }

  deleteRecords(
    caller: Caller,
    name: string,
    keys: readonly string[],
  ): Promise<RecordChanges | Held> {
    return this.write(authorOf(caller, "deleteRecords"), name, batchesToDelete(keys), {
      create: false,
    });
  }

  /** The name is free at once. The sweeper removes the records. */
  async deleteCollection(caller: Caller, name: string): Promise<{ id: string } | Held> {
    const author = authorOf(caller, "deleteCollection");
    if (!sees(caller, name)) return noSuchCollection("name", name);
    return this.locks.withLock({ name, field: "name", create: false }, async (tx, row) => {
      const inUse = await this.environment.dependents.checkUnused(tx, caller, row.id, name);
      if (inUse) return inUse;
      await updateCollection(tx, row.id, {
        name: null,
        sweep_at: this.afterGrace(),
        sweep_key: "",
      });
      await this.record(
        tx,
        author,
        name,
        { count: row.count, keepHistory: row.keep_history },
        null,
      );
      return { id: toCollection(row).id };
    });
  }

  // For a caller that has been allowed a view of the collection.

  /** Empty for a collection that has been deleted. */
  async fieldsOf(collectionIds: readonly number[]): Promise<FieldCounts[]> {
    const rows = await collectionsById(this.environment.db.read, [...new Set(collectionIds)]);
    const byId = new Map<number, FieldCounts>();
    for (const row of rows) if (row.name !== null) byId.set(row.id, await this.fieldsIn(row));
    return collectionIds.map((id) => byId.get(id) ?? new FieldCounts());
  }

  /** As it was at `dataAt`, or as it is if that is null. */
  async stateOf(collectionId: number, dataAt: number | null): Promise<CollectionState | Held> {
    const { db, clock } = this.environment;
    const row = await findCollectionById(db.read, collectionId);
    if (!row) throw new VersionsRemoved();
    const then = dataAt === null ? null : await revisionAt(db.read, row, dataAt, clock.now());
    if (isHeld(then)) return then;
    const fields = await this.fieldsIn(row);
    const { revision, written_at: writtenAt } = then ?? row;
    const spelling = { ...fields.spelling(), ...(then && spellingFromText(then.marks)) };
    return { collectionId, revision, writtenAt, spelling, fields };
  }

  /** The times of a revision's records before an instant, newest first, with plain dates as days of that zone. */
  timesOf(
    revision: Revision,
    timeZone: string,
    before: number,
    sessionNow = (): Session => this.environment.db.read,
  ): AsyncGenerator<RecordSpan[]> {
    return newestTimes(sessionNow, revision, timeZone, before);
  }

  /** As `session` sees it. It takes no lock. */
  async collectionIn(session: Session, collectionId: number): Promise<Collection | null> {
    const row = await findCollectionById(session, collectionId);
    return row && toCollection(row);
  }

  // For the transactions of `filters/`. Each locks the collection's row until `tx` ends.

  async lockNamed(tx: Session, caller: Caller, name: string): Promise<Collection | Held> {
    const row = sees(caller, name) ? await lockCollectionNamed(tx, name) : null;
    return row?.revision ? toCollection(row) : noSuchCollection("collection", name);
  }

  /** False if the collection was deleted, or versions of that revision were swept. */
  async lockRevision(tx: Session, { collectionId, revision }: Revision): Promise<boolean> {
    const row = await lockCollection(tx, collectionId);
    return row !== null && row.name !== null && row.whole_from <= revision;
  }

  /** For a snapshot that is being deleted: the sweeper goes back over what it kept for it. */
  async releaseRevision(tx: Session, { collectionId, revision }: Revision): Promise<void> {
    const row = await lockCollection(tx, collectionId);
    if (!row || row.sweep_died <= revision) return;
    await updateCollection(tx, collectionId, {
      sweep_died: revision + 1,
      sweep_key: "",
      ...plannedSweep(row, this.afterGrace()),
    });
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

  private afterGrace(): number {
    return this.environment.db.realClock.now() + this.environment.timing.grace;
  }

  private record(
    tx: Session,
    author: Author,
    name: string,
    before: object,
    after: object | null,
  ): Promise<void> {
    return recordChanges(
      tx,
      this.environment,
      author,
      editsBetween("COLLECTION", name, before, after),
    );
  }

  private async write(
    author: Author,
    name: string,
    batches: Batches,
    { create, replaces = null }: { create: boolean; replaces?: Replaces | null },
  ): Promise<RecordChanges | Held> {
    const field = "collection";
    const badName = checkName(field, name);
    if (badName) return badName;
    const outside = checkOwnName(author.caller, field, name);
    if (outside) return create ? outside : noSuchCollection(field, name);
    // A write can only keep up counts that are there.
    const row = await findCollection(this.environment.db.read, name);
    if (row) await this.fieldsIn(row);
    return this.writer.write(author, { name, field, create }, batches, replaces);
  }

  /** A collection that an earlier release wrote last is read whole, once. */
  private async fieldsIn(row: CollectionRow): Promise<FieldCounts> {
    const counts = FieldCounts.of(row) ?? this.recounts.get(row.id);
    if (counts) return counts;
    const recount = this.recount(row).finally(() => this.recounts.delete(row.id));
    this.recounts.set(row.id, recount);
    return recount;
  }

  private async recount(row: CollectionRow): Promise<FieldCounts> {
    const fields = new FieldCounts();
    await this.reader.forEachInWindow(toCollection(row), ({ data }) => fields.add(data));
    await this.environment.db.write(async (tx) => {
      const isUnchanged = (await lockCollection(tx, row.id))?.revision === row.revision;
      if (isUnchanged) await updateCollection(tx, row.id, fields.toColumns(row.revision));
    });
    return fields;
  }
}

function toCollection(row: CollectionRow): Collection {
  return {
    id: `col_${row.id.toString(36)}`,
    name: row.name ?? "",
    count: row.count,
    changedAt: row.changed_at,
    writtenAt: row.written_at,
    keepHistory: row.keep_history,
    collectionId: row.id,
    revision: row.revision,
    window: null,
  };
}
