import type { Database } from "../db/database.js";
import { type Held, conflict, quote } from "../base/held.js";
import { checkName } from "../base/limits.js";
import type { PageRequest } from "../base/page.js";
import type { IncomingRecord } from "./import/incoming.js";
import type { RecordChanges, RecordInput } from "./record.js";
import { deleteSteps, importSteps, saveSteps } from "./write/steps.js";
import { findCollection, listCollections, updateCollection } from "./collection-store.js";
import { nameOfFilterOn } from "../filters/store/filters.js";
import { idOfSnapshotOn } from "../filters/store/snapshots.js";
import type { CollectionRow } from "./tables.js";
import type { Timing } from "./timing.js";
import type { Turns } from "./write/turns.js";
import type { View } from "./read/view.js";
import type { Steps, Writer } from "./write/writer.js";

export interface Collection extends View {
  id: string;
  name: string;
  count: number;
  changedAt: number;
  writtenAt: number;
}

function toCollection(row: CollectionRow): Collection {
  return {
    id: `col_${row.id.toString(36)}`,
    name: row.name ?? "",
    count: row.count,
    changedAt: row.changed_at,
    writtenAt: row.written_at,
    collectionId: row.id,
    revision: row.revision,
    window: null,
    where: [],
  };
}

export class Collections {
  constructor(
    private readonly db: Database,
    private readonly timing: Timing,
    private readonly turns: Turns,
    private readonly writer: Writer,
  ) {}

  async find(name: string): Promise<Collection | null> {
    const row = await findCollection(this.db.read, name);
    return row && toCollection(row);
  }

  async list(page: PageRequest<[name: string]>): Promise<Collection[]> {
    return (await listCollections(this.db.read, page)).map(toCollection);
  }

  saveRecords(name: string, records: readonly RecordInput[]): Promise<RecordChanges | Held> {
    return this.write(name, saveSteps(records), { create: true });
  }

  importRecords(
    name: string,
    slices: AsyncIterable<IncomingRecord[] | Held>,
  ): Promise<RecordChanges | Held> {
    return this.write(name, importSteps(slices, this.db.dialect), { create: true });
  }

  deleteRecords(name: string, keys: readonly string[]): Promise<RecordChanges | Held> {
    return this.write(name, deleteSteps(keys), { create: false });
  }

  /** The name is free at once. The sweeper removes the records. */
  delete(name: string): Promise<{ id: string } | Held> {
    return this.turns.take({ name, field: "name", create: false }, async (tx, row) => {
      const filter = await nameOfFilterOn(tx, row.id);
      if (filter !== null) {
        return conflict(
          "name",
          `The filter ${quote(filter)} reads ${quote(name)}. Delete that filter first, or save it with another collection.`,
        );
      }
      const snapshot = await idOfSnapshotOn(tx, row.id);
      if (snapshot !== null) {
        return conflict(
          "name",
          `The snapshot ${snapshot} holds records of ${quote(name)}. Delete the collection's snapshots first.`,
        );
      }
      const sweep_at = this.db.realClock.now() + this.timing.grace;
      await updateCollection(tx, row.id, { name: null, sweep_at, sweep_key: "" });
      return { id: toCollection(row).id };
    });
  }

  private async write(
    name: string,
    steps: Steps,
    { create }: { create: boolean },
  ): Promise<RecordChanges | Held> {
    const field = "collection";
    return checkName(field, name) ?? this.writer.write({ name, field, create }, steps);
  }
}
