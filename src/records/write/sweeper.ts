// Removes what nothing can see any more. It stays a grace behind the writers, so that a reader
// needs no lock, and it locks the collection's row, so that it cannot race with a new snapshot.

import type { Database } from "../../db/database.js";
import type { Session } from "../../db/session.js";
import { messageOf } from "../../base/errors.js";
import type { Logger } from "../../base/logger.js";
import { Loop } from "../../base/loop.js";
import { Lease } from "./lease.js";
import { Pace } from "./pace.js";
import { yieldWriteLock } from "../slices.js";
import {
  collectionsAbandonedBy,
  collectionsToSweep,
  lockCollection,
  removeCollection,
  updateCollection,
} from "../collection-store.js";
import { endedVersions, removeLaterVersions, removeUnseen } from "./version-writes.js";
import type { CollectionRow } from "../tables.js";
import type { Timing } from "../timing.js";

/** A sweep that is planned already keeps its time, or steady writes would put it off for ever. */
export function plannedSweep(collection: CollectionRow, at: number): Partial<CollectionRow> {
  return collection.sweep_at === null ? { sweep_at: at, sweep_revision: collection.revision } : {};
}

export class Sweeper {
  private loop: Loop | null = null;
  private running: Promise<void> | null = null;
  private closed = false;

  constructor(
    private readonly db: Database,
    private readonly log: Logger,
    private readonly timing: Timing,
  ) {}

  get isStarted(): boolean {
    return this.loop !== null;
  }

  start(): void {
    const tick = (): Promise<number> => this.tick().then(() => this.timing.grace / 4);
    this.loop ??= new Loop("The sweeper", tick, this.log);
    this.loop.start();
  }

  /** Never rejects: what is left over is still due at the next tick. */
  tick(): Promise<void> {
    return (this.running ??= this.sweepAll()
      .catch((error: unknown) =>
        this.log.warn({ error: messageOf(error) }, "Could not remove old versions"),
      )
      .finally(() => (this.running = null)));
  }

  async close(): Promise<void> {
    this.closed = true;
    await this.loop?.stop();
    await this.running;
  }

  private async sweepAll(): Promise<void> {
    const { db } = this;
    const silentSince = db.realClock.now() - this.timing.grace;
    for (const { id } of await collectionsAbandonedBy(db.read, silentSince)) {
      const lease = await db.write(async (tx) => {
        const row = await lockCollection(tx, id);
        const isAbandoned = row && (row.writer_until ?? Infinity) <= silentSince;
        return isAbandoned ? Lease.take(db, this.timing, tx, row) : null;
      });
      await lease?.undo(() => this.closed);
    }
    for (const { id } of await collectionsToSweep(db.read, db.realClock.now())) {
      const pace = new Pace(db.dialect);
      const sweep = () => db.write((tx) => this.sweepSlice(tx, id, pace.rows), { byIndex: true });
      while (!this.closed && (await pace.time(sweep))) {
        await yieldWriteLock();
      }
    }
  }

  /** True if there is more to do. */
  private async sweepSlice(tx: Session, id: number, limit: number): Promise<boolean> {
    const collection = await lockCollection(tx, id);
    const now = this.db.realClock.now();
    if (!collection || (collection.sweep_at ?? Infinity) > now) return false;
    if (collection.name === null) return removeDeleted(tx, collection, limit);

    const { revision, sweep_revision: upTo, sweep_died: died, sweep_key: key } = collection;
    const ended = await endedVersions(tx, { collectionId: id, died, key, upTo }, limit);
    const last = ended.at(-1);
    if (last) {
      await removeUnseen(tx, id, ended);
      await updateCollection(tx, id, {
        whole_from: upTo,
        sweep_died: last.died,
        sweep_key: last.key,
      });
      return true;
    }
    const sweep_at = revision > upTo ? now + this.timing.grace : null;
    await updateCollection(tx, id, { sweep_at, sweep_revision: revision });
    return false;
  }
}

async function removeDeleted(
  tx: Session,
  { id, revision, sweep_key }: CollectionRow,
  limit: number,
): Promise<boolean> {
  const next = await removeLaterVersions(tx, { id, revision: 0 }, sweep_key, limit);
  if (next === null) await removeCollection(tx, id);
  else await updateCollection(tx, id, { whole_from: revision + 1, sweep_key: next });
  return next !== null;
}
