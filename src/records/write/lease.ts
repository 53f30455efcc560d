import { randomUUID } from "node:crypto";
import type { Database } from "../../db/database.js";
import type { Session } from "../../db/session.js";
import { type Held, busy, isHeld, quote } from "../../base/held.js";
import { Pace } from "./pace.js";
import { yieldWriteLock } from "../slices.js";
import { renewLease, updateCollection } from "../collection-store.js";
import { endedVersions, removeLaterVersions, setEndings } from "./version-writes.js";
import type { CollectionRow } from "../tables.js";
import type { Timing } from "../timing.js";

export const NO_WRITER = { writer: null, writer_until: null } as const;

/**
 * The sole right to write a collection over many transactions. Each of them checks that the right
 * still stands, so a writer that was taken for dead can do no harm when it wakes.
 */
export class Lease {
  private constructor(
    private readonly db: Database,
    private readonly timing: Timing,
    private readonly token: string,
    readonly collection: CollectionRow,
  ) {}

  /** `tx` has locked the collection's row. */
  static async take(
    db: Database,
    timing: Timing,
    tx: Session,
    collection: CollectionRow,
  ): Promise<Lease> {
    const writer = randomUUID();
    await updateCollection(tx, collection.id, {
      writer,
      writer_until: db.realClock.now() + timing.lease,
    });
    return new Lease(db, timing, writer, collection);
  }

  /** One transaction, with the collection's row locked. Held if the lease is lost. */
  write<Result>(
    work: (tx: Session, row: CollectionRow) => Promise<Result>,
  ): Promise<Result | Held> {
    const { db, collection } = this;
    return db.write(
      async (tx) => {
        const until = db.realClock.now() + this.timing.lease;
        const row = await renewLease(tx, collection.id, this.token, until);
        if (row) return work(tx, row);
        return busy(
          "collection",
          `This write to ${quote(collection.name ?? "")} stalled, and was undone so that others could go ahead. Send it again.`,
        );
      },
      { byIndex: true },
    );
  }

  /** Keeps the lease while `work` runs, also while it waits for a slow file. */
  async keptDuring<Result>(work: () => Promise<Result>): Promise<Result> {
    // A renewal that fails is not the end: the next write finds out whether the lease still stands.
    const renew = (): void => void this.write(async () => {}).catch(() => {});
    const timer = setInterval(renew, this.timing.lease / 5).unref();
    try {
      return await work();
    } finally {
      clearInterval(timer);
    }
  }

  /**
   * Takes back all that is unpublished, and ends the lease. Held if it was lost first. If it is
   * told to stop, the lease runs out and the next writer does the rest.
   */
  async undo(mustStop = (): boolean => false): Promise<Held | null> {
    if (this.collection.revision === 0) return this.write((tx, { id }) => this.discard(tx, id));
    const pace = new Pace(this.db.dialect);
    let after: string | null = "";
    while (after !== null) {
      const key: string = after;
      const next: string | null | Held = await pace.time(() =>
        this.write((tx, row) => removeLaterVersions(tx, row, key, pace.rows)),
      );
      if (isHeld(next)) return next;
      if (mustStop()) return null;
      after = next;
      await yieldWriteLock();
    }
    while (!mustStop()) {
      const hasMore = await pace.time(() =>
        this.write((tx, row) => restoreEnded(tx, row, pace.rows)),
      );
      if (hasMore !== true) return hasMore || null;
      await yieldWriteLock();
    }
    return null;
  }

  /** A collection that was never published goes like a deleted one, so nobody waits for its rows. */
  private async discard(tx: Session, id: number): Promise<null> {
    const sweep_at = this.db.realClock.now() + this.timing.grace;
    await updateCollection(tx, id, { ...NO_WRITER, name: null, sweep_at });
    return null;
  }
}

/** Ends the lease once there is nothing left to restore, and then returns false. */
async function restoreEnded(
  tx: Session,
  { id, revision }: CollectionRow,
  limit: number,
): Promise<boolean> {
  const draft = revision + 1;
  const range = { collectionId: id, died: draft, key: "", upTo: draft };
  const ended = await endedVersions(tx, range, limit);
  await setEndings(
    tx,
    ended.map((version) => ({ ...version, died: null })),
  );
  if (ended.length === 0) await updateCollection(tx, id, NO_WRITER);
  return ended.length > 0;
}
