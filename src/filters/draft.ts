import type { Session } from "../db/session.js";
import { type Held, ambiguous, quote } from "../held.js";
import type { IncomingRecord } from "./import/incoming.js";
import { type RecordChanges, sameContent } from "./record.js";
import { SerialSet } from "./serial-set.js";
import { type FoundVersion, findVersions } from "./store/version-reads.js";
import type { Edits } from "./store/version-writes.js";
import type { CollectionRow } from "./tables.js";

/** A collection's next revision, worked out slice by slice. No reader sees it until published. */
export class Draft {
  readonly changes: RecordChanges = { added: 0, changed: 0, unchanged: 0, deleted: 0 };
  private readonly revision: number;
  private lastSerial: number;
  /** The versions met unchanged. A key met in any other way has a version of this revision. */
  private readonly kept = new SerialSet();

  constructor(private readonly base: CollectionRow) {
    this.revision = base.revision + 1;
    this.lastSerial = base.last_serial;
  }

  /** The edits must be applied before the next call. */
  async save(session: Session, records: readonly IncomingRecord[]): Promise<Edits | Held> {
    const { revision, changes } = this;
    const collection_id = this.base.id;
    const stored = await this.current(
      session,
      records.map(({ key }) => key),
    );
    const edits: Edits = { added: [], ended: [] };
    const keys = new Set<string>();
    for (const [index, record] of records.entries()) {
      const { key, time, data } = record;
      const old = stored[index];
      if (keys.has(key) || (old && (old.born === revision || !this.kept.add(old.serial)))) {
        return repeatedKey(record);
      }
      keys.add(key);
      if (
        old &&
        sameContent({ key, time: old.time, dateOnly: old.date_only === 1, data: old.data }, record)
      ) {
        changes.unchanged++;
        continue;
      }
      changes[old ? "changed" : "added"]++;
      if (old) edits.ended.push({ collection_id, key, born: old.born, died: revision });
      const date_only = Number(record.dateOnly);
      edits.added.push({
        collection_id,
        key,
        born: revision,
        serial: ++this.lastSerial,
        time,
        date_only,
        data,
      });
    }
    return edits;
  }

  /** `keys` are distinct. One that the collection does not have is passed over. */
  async delete(session: Session, keys: readonly string[]): Promise<Edits> {
    const stored = await this.current(session, keys);
    const ended = keys.flatMap((key, index) => {
      const old = stored[index];
      return old ? [{ collection_id: this.base.id, key, born: old.born, died: this.revision }] : [];
    });
    this.changes.deleted += ended.length;
    return { added: [], ended };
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

  private current(session: Session, keys: readonly string[]): Promise<(FoundVersion | null)[]> {
    const { revision } = this;
    return findVersions(
      session,
      keys.map((key) => ({ collectionId: this.base.id, revision, key })),
    );
  }
}

function repeatedKey({ key, line }: IncomingRecord): Held {
  return ambiguous(
    "options.keyField",
    `Line ${line} repeats the key ${quote(key)}. Remove one of the two rows, name a column of unique values in options.keyField, or number the rows with options.rowKeys.`,
  );
}
