import type { Session } from "../../db/session.js";
import { type Held, ambiguous, quote } from "../../base/held.js";
import type { IncomingRecord } from "../import/incoming.js";
import { KeySieve } from "./key-sieve.js";
import { type RecordChanges, sameContent } from "../record.js";
import { SerialSet } from "./serial-set.js";
import type { CurrentVersion } from "./sqlite-bulk.js";
import type { Revision } from "../read/version-reads.js";
import { type Edit, currentVersions } from "./version-writes.js";
import type { CollectionRow } from "../tables.js";

/** A collection's next revision, worked out slice by slice. No reader sees it until published. */
export class Draft implements Revision {
  readonly changes: RecordChanges = { added: 0, changed: 0, unchanged: 0, deleted: 0 };
  readonly collectionId: number;
  readonly revision: number;
  private lastSerial: number;
  /** The versions met unchanged. A key met in any other way has a version of this revision. */
  private readonly kept = new SerialSet();
  /** In a collection that was empty, only a key that this write has met can be stored. */
  private readonly met: KeySieve | null;

  constructor(private readonly base: CollectionRow) {
    this.collectionId = base.id;
    this.revision = base.revision + 1;
    this.lastSerial = base.last_serial;
    this.met = base.last_serial === 0 ? new KeySieve() : null;
  }

  /** Then its slices have next to nothing to look up. */
  get isFirstContent(): boolean {
    return this.met !== null;
  }

  /** The records' keys are distinct. The edits must be applied before the next call. */
  async save(session: Session, records: readonly IncomingRecord[]): Promise<Edit[] | Held> {
    const stored = await this.findStored(session, records);
    const edits: Edit[] = [];
    for (const record of records) {
      const { key, time, data } = record;
      const old = stored.get(record);
      if (old) {
        if (old.born === this.revision || !this.kept.add(old.serial)) return repeatedKey(record);
        const before = { key, time: old.time, dateOnly: old.date_only === 1, data: old.data };
        if (sameContent(before, record)) {
          this.changes.unchanged++;
          continue;
        }
      }
      this.changes[old ? "changed" : "added"]++;
      const adds = {
        key,
        serial: ++this.lastSerial,
        time,
        date_only: Number(record.dateOnly),
        data,
      };
      edits.push({ key, ends: old?.born ?? null, adds });
    }
    return edits;
  }

  /** `keys` are distinct. One that the collection does not have is passed over. */
  async delete(session: Session, keys: readonly string[]): Promise<Edit[]> {
    const stored = await currentVersions(session, this, keys);
    const edits = keys.flatMap((key, index) => {
      const old = stored[index];
      return old ? [{ key, ends: old.born, adds: null }] : [];
    });
    this.changes.deleted += edits.length;
    return edits;
  }

  private async findStored(
    session: Session,
    records: readonly IncomingRecord[],
  ): Promise<Map<IncomingRecord, CurrentVersion | null>> {
    const wanted = records.filter(({ key }) => !this.met?.add(key));
    const keys = wanted.map(({ key }) => key);
    const versions = keys.length === 0 ? [] : await currentVersions(session, this, keys);
    return new Map(versions.map((version, index) => [wanted[index]!, version]));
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
    };
  }
}

export function repeatedKey({ key, line }: IncomingRecord): Held {
  return ambiguous(
    "options.keyField",
    `Line ${line} repeats the key ${quote(key)}. Remove one of the two rows, name a column of unique values in options.keyField, or number the rows with options.rowKeys.`,
  );
}
