// Makes a write of any size all or nothing, without a long transaction. `batches.ts` cuts it up,
// `lock.ts` gives it the collection, and `draft.ts` turns each batch into versions of the next
// revision. Publishing that revision is one update of the collection's row.

import { Readable } from "node:stream";
import type { Author } from "../../access/caller.js";
import { recordChanges } from "../../access/changes.js";
import type { Session } from "../../db/session.js";
import { type Held, isHeld } from "../../base/held.js";
import { messageOf } from "../../base/errors.js";
import type { Environment } from "../environment.js";
import { noteRevision } from "../history.js";
import type { RecordChanges, Replaces } from "../record.js";
import { yieldEventLoop, yieldWriteLock } from "../../base/slices.js";
import { SliceSizer } from "../slice-sizes.js";
import { updateCollection } from "../store/collections.js";
import { addVersions, setEndings } from "../store/version-writes.js";
import { plannedSweep } from "../sweeper.js";
import type { CollectionRow } from "../tables.js";
import type { Batch, Batches } from "./batches.js";
import { Draft, type Edit } from "./draft.js";
import { Lease, NO_WRITER, type Target, type WriteLocks } from "./lock.js";

/** A write that takes several transactions. */
interface LongWrite {
  lease: Lease;
  draft: Draft;
  batches: Batches;
  sizer: SliceSizer;
}

export class Writer {
  constructor(
    private readonly environment: Environment,
    private readonly locks: WriteLocks,
  ) {}

  /** Of the records that the batches do not name, those that `replaces` chooses are deleted. */
  async write(
    author: Author,
    target: Target,
    batches: Batches,
    replaces: Replaces | null,
  ): Promise<RecordChanges | Held> {
    try {
      const { value: first } = await batches.next();
      if (isHeld(first)) return first;
      const { value: second } = await batches.next();
      if (isHeld(second)) return second;
      const isShort = !second && !replaces;
      const done = isShort ? await this.writeAtOnce(author, target, first ?? { save: [] }) : null;
      if (done) return done;
      const lease = await this.locks.withLock(target, (tx, row) =>
        Lease.take(this.environment, tx, row),
      );
      if (isHeld(lease)) return lease;
      const write = this.prepare(lease, [first, second], batches, replaces);
      return await lease.keptDuring(() => this.writeOrUndo(author, write));
    } finally {
      await batches.return();
    }
  }

  private prepare(
    lease: Lease,
    taken: (Batch | void)[],
    rest: Batches,
    replaces: Replaces | null,
  ): LongWrite {
    const { read, dialect } = this.environment.db;
    const draft = new Draft(lease.collection);
    const all = async function* (): Batches {
      yield* taken.filter((batch) => batch !== undefined);
      // The stream reads the next batch of a file while PostgreSQL stores this one.
      yield* Readable.from(rest, { highWaterMark: 1 }) as AsyncIterable<Batch | Held>;
      if (replaces) yield* draft.deletionsOfTheRest(read, replaces);
    };
    return { lease, draft, batches: all(), sizer: new SliceSizer(dialect) };
  }

  /** Null if the batch is too much for one transaction after all. */
  private writeAtOnce(
    author: Author,
    target: Target,
    batch: Batch,
  ): Promise<RecordChanges | Held | null> {
    return this.locks.withLock(target, async (tx, collection) => {
      const draft = new Draft(collection);
      const edits = await draft.editsFor(tx, batch);
      if (isHeld(edits)) return edits;
      if ("parts" in edits) return null;
      await applyEdits(tx, edits);
      return this.publish(tx, author, collection, draft);
    });
  }

  private async writeOrUndo(author: Author, write: LongWrite): Promise<RecordChanges | Held> {
    const { lease } = write;
    let result: RecordChanges | Held;
    try {
      result = await this.writeInSlices(author, write);
    } catch (error) {
      await lease.undo().catch((cause: unknown) => {
        this.environment.log.warn(
          { error: messageOf(cause) },
          "A failed write is left for the next writer to undo",
        );
      });
      throw error;
    }
    // After a lost lease, what looked like a repeated key may have been another writer's.
    return isHeld(result) ? ((await lease.undo()) ?? result) : result;
  }

  private async writeInSlices(author: Author, write: LongWrite): Promise<RecordChanges | Held> {
    const { lease, draft, batches } = write;
    for await (const batch of batches) {
      const held = isHeld(batch) ? batch : await this.writeBatch(write, batch);
      if (held) return held;
    }
    return lease.write((tx, collection) => this.publish(tx, author, collection, draft));
  }

  private async writeBatch(write: LongWrite, batch: Batch): Promise<Held | null> {
    const { lease, draft, sizer } = write;
    // Compared outside a transaction, which leaves the write lock free for others meanwhile.
    const edits = await draft.editsFor(this.environment.db.read, batch);
    if (isHeld(edits)) return edits;
    await yieldEventLoop();
    if ("parts" in edits) {
      for (const part of edits.parts) {
        const held = await this.writeBatch(write, part);
        if (held) return held;
      }
      return null;
    }
    while (edits.length > 0) {
      // A small remainder goes along, since a commit costs the same for few rows as for many.
      const part = edits.splice(0, edits.length < 1.5 * sizer.rows ? edits.length : sizer.rows);
      const lost = await sizer.time(() => lease.write((tx) => applyEdits(tx, part)), part.length);
      if (isHeld(lost)) return lost;
      await (edits.length > 0 ? yieldWriteLock() : yieldEventLoop());
    }
    return null;
  }

  private async publish(
    tx: Session,
    author: Author,
    collection: CollectionRow,
    draft: Draft,
  ): Promise<RecordChanges> {
    const { db, clock, timing } = this.environment;
    const now = clock.now();
    const published = { ...draft.publication(now), ...NO_WRITER };
    const row = { ...collection, ...published };
    const hasEnded = draft.changes.changed + draft.changes.deleted > 0;
    const needsSweep = hasEnded || row.keep_history !== null;
    const sweep = needsSweep ? plannedSweep(row, db.realClock.now() + timing.grace) : {};
    await updateCollection(tx, row.id, { ...published, ...sweep });
    await noteRevision(tx, row, now);
    if (row.revision !== collection.revision) {
      await this.environment.dependents.noteChange(tx, row.id);
      const { added, changed, deleted } = draft.changes;
      await recordChanges(tx, this.environment, author, [
        {
          kind: "COLLECTION",
          subject: row.name ?? "",
          before: collection.revision === 0 ? null : { count: collection.count },
          after: { count: row.count, added, changed, deleted },
        },
      ]);
    }
    return draft.changes;
  }
}

async function applyEdits(tx: Session, edits: readonly Edit[]): Promise<void> {
  await setEndings(
    tx,
    edits.map(({ ends }) => ends).filter((ends) => ends !== null),
  );
  await addVersions(
    tx,
    edits.map(({ adds }) => adds).filter((adds) => adds !== null),
  );
}
