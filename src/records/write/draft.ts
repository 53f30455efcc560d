// Compares a write with what is stored, and works out the versions to end and to add.

import { type Held, isHeld } from "../../base/held.js";
import type { Session } from "../../db/session.js";
import { FieldCounts } from "../fields.js";
import { type IncomingRecord, type RecordChanges, type Replaces, sameContent } from "../record.js";
import { slicesOf, yieldEventLoop } from "../../base/slices.js";
import { SLICE_BYTES, SLICE_ROWS, rowWeight } from "../slice-sizes.js";
import { type FoundVersion, findVersions, versionsByKey } from "../store/version-reads.js";
import type { Ending, NewVersion } from "../store/version-writes.js";
import type { CollectionRow } from "../tables.js";
import { type Batch, type Batches, repeatedKey } from "./batches.js";
import { KeySieve } from "./key-sieve.js";

/** How much stored data one batch may read. Short keys can name very large records. */
const STORED_BYTES = 8 * SLICE_BYTES;

type Stored = Map<string, FoundVersion>;

/** What a write does to one key. */
export interface Edit {
  ends: Ending | null;
  adds: NewVersion | null;
}

/** A collection's next revision, worked out batch by batch. No reader sees it until published. */
export class Draft {
  readonly changes: RecordChanges = { added: 0, changed: 0, unchanged: 0, deleted: 0 };
  private readonly revision: number;
  private lastSerial: number;
  private readonly fields: FieldCounts | null;
  /** The stored versions whose keys this write has named. */
  private readonly named = new SerialSet();
  /** In a collection that was empty, only a key that this write has seen can be stored. */
  private readonly seenKeys: KeySieve | null;

  constructor(private readonly base: CollectionRow) {
    this.revision = base.revision + 1;
    this.lastSerial = base.last_serial;
    this.fields = FieldCounts.of(base);
    this.seenKeys = base.last_serial === 0 ? new KeySieve() : null;
  }

  /** The edits must be applied before the next call. A batch that would read too much is split. */
  async editsFor(session: Session, batch: Batch): Promise<Edit[] | { parts: Batch[] } | Held> {
    const keys =
      "save" in batch
        ? batch.save.map(({ key }) => key).filter((key) => !this.seenKeys?.add(key))
        : batch.delete;
    const stored = await this.findStored(session, keys, true);
    const large = [...stored].filter(([, { data }]) => data === "");
    if (large.reduce((sum, [, { bytes }]) => sum + bytes, 0) > STORED_BYTES)
      return { parts: split(batch, stored) };
    const largeKeys = large.map(([key]) => key);
    for (const entry of await this.findStored(session, largeKeys, false)) stored.set(...entry);
    return "save" in batch ? this.save(batch.save, stored) : this.delete(stored);
  }

  /** Batches that delete the records that this write has not named, and that `replaces` chooses. */
  async *deletionsOfTheRest(session: Session, replaces: Replaces): Batches {
    if (this.base.count === 0) return;
    for (let after = { key: "", born: 0 }; ;) {
      const versions = await versionsByKey(session, this.base.id, after, SLICE_ROWS);
      const rest: typeof versions = [];
      for (const version of versions) {
        const { key, time, date_only, born, died, serial } = version;
        if (died !== null || born === this.revision || this.named.has(serial)) continue;
        const isReplaced = replaces({ key, time, dateOnly: date_only === 1 });
        if (isHeld(isReplaced)) return yield isReplaced;
        if (isReplaced) rest.push(version);
      }
      for (const slice of slicesOf(rest, SLICE_BYTES, ({ bytes }) => rowWeight(bytes)))
        yield { delete: slice.map(({ key }) => key) };
      const last = versions[SLICE_ROWS - 1];
      if (!last) return;
      after = last;
      await yieldEventLoop();
    }
  }

  /** What publishing changes in the collection's row. */
  publication(now: number): Partial<CollectionRow> {
    const { added, changed, deleted } = this.changes;
    if (added + changed + deleted === 0 && this.base.revision > 0) return { written_at: now };
    return {
      revision: this.revision,
      count: this.base.count + added - deleted,
      last_serial: this.lastSerial,
      changed_at: now,
      written_at: now,
      ...this.fields?.toColumns(this.revision),
    };
  }

  private save(records: readonly IncomingRecord[], stored: Stored): Edit[] | Held {
    const edits: Edit[] = [];
    for (const record of records) {
      const { key, time, data } = record;
      const old = stored.get(key);
      if (old) {
        const isRepeated = old.born === this.revision || !this.named.add(old.serial);
        if (isRepeated) return repeatedKey(record);
        const before = { key, time: old.time, dateOnly: old.date_only === 1, data: old.data };
        if (sameContent(before, record)) {
          this.changes.unchanged++;
          continue;
        }
      }
      this.changes[old ? "changed" : "added"]++;
      this.fields?.add(data);
      const adds = {
        collection_id: this.base.id,
        key,
        born: this.revision,
        serial: ++this.lastSerial,
        time,
        date_only: Number(record.dateOnly),
        data,
      };
      edits.push({ ends: old ? this.end(key, old) : null, adds });
    }
    return edits;
  }

  /** A key that the collection does not have is passed over. */
  private delete(stored: Stored): Edit[] {
    this.changes.deleted += stored.size;
    return [...stored].map(([key, old]) => ({ ends: this.end(key, old), adds: null }));
  }

  private end(key: string, { born, data }: FoundVersion): Ending {
    this.fields?.remove(data);
    return { collection_id: this.base.id, key, born, died: this.revision };
  }

  /** Each key's newest version, which may be one that this write has added. */
  private async findStored(
    session: Session,
    keys: readonly string[],
    onlySmall: boolean,
  ): Promise<Stored> {
    const wanted = keys.map((key) => ({
      collectionId: this.base.id,
      revision: this.revision,
      key,
    }));
    const stored = new Map<string, FoundVersion>();
    for (const [index, version] of (await findVersions(session, wanted, onlySmall)).entries())
      if (version) stored.set(keys[index]!, version);
    return stored;
  }
}

function split(batch: Batch, stored: Stored): Batch[] {
  const bytesOf = (key: string): number => stored.get(key)?.bytes ?? 0;
  return "save" in batch
    ? [...slicesOf(batch.save, SLICE_BYTES, ({ key }) => bytesOf(key))].map((save) => ({ save }))
    : [...slicesOf(batch.delete, SLICE_BYTES, bytesOf)].map((keys) => ({ delete: keys }));
}

/** As many bits as a small integer holds, so that the map stores no boxed numbers. */
const WORD_BITS = 30;

/** A set of whole numbers that takes about a byte for each, where they lie close together. */
class SerialSet {
  private readonly words = new Map<number, number>();

  has(serial: number): boolean {
    const word = this.words.get(Math.floor(serial / WORD_BITS)) ?? 0;
    return (word & (1 << (serial % WORD_BITS))) !== 0;
  }

  /** False if it was there already. */
  add(serial: number): boolean {
    if (this.has(serial)) return false;
    const index = Math.floor(serial / WORD_BITS);
    this.words.set(index, (this.words.get(index) ?? 0) | (1 << (serial % WORD_BITS)));
    return true;
  }
}
