// Removes what nothing can see any more. It stays a grace behind the writers, so that a reader
// needs no lock, and it locks the collection's row, so that it cannot race with a new snapshot.

import type { Session } from "../db/session.js";
import { messageOf } from "../base/errors.js";
import { Loop } from "../base/loop.js";
import { DAY } from "../time/calendar.js";
import type { Environment } from "./environment.js";
import { expireRevisions, oldestRevision } from "./history.js";
import { isWithin } from "./read/view.js";
import { yieldWriteLock } from "../base/slices.js";
import { SliceSizer } from "./slice-sizes.js";
import {
  collectionsAbandonedBy,
  collectionsToSweep,
  lockCollection,
  removeCollection,
  updateCollection,
} from "./store/collections.js";
import {
  type EndedVersion,
  endedVersions,
  removeLaterVersions,
  removeVersions,
} from "./store/version-writes.js";
import type { CollectionRow } from "./tables.js";
import { Lease } from "./write/lock.js";

/** A sweep that is planned already keeps its time, or steady writes would put it off for ever. */
export function plannedSweep(collection: CollectionRow, at: number): Partial<CollectionRow> {
  return collection.sweep_at === null ? { sweep_at: at, sweep_revision: collection.revision } : {};
}

export class Sweeper {
  private loop: Loop | null = null;
  private running: Promise<void> | null = null;
  private closed = false;

  constructor(private readonly environment: Environment) {}

  get isStarted(): boolean {
    return this.loop !== null;
  }

  start(): void {
    const { log, timing } = this.environment;
    const tick = (): Promise<number> => this.tick().then(() => timing.grace / 4);
    this.loop ??= new Loop("The sweeper", tick, log);
    this.loop.start();
  }

  /** Never rejects: what is left over is still due at the next tick. */
  tick(): Promise<void> {
    return (this.running ??= this.sweepAll()
      .catch(this.warn)
      .finally(() => (this.running = null)));
  }

  async close(): Promise<void> {
    this.closed = true;
    await this.loop?.stop();
    await this.running;
  }

  private readonly warn = (error: unknown): void =>
    this.environment.log.warn({ error: messageOf(error) }, "Could not remove old versions");

  /** A collection that fails does not stop the others. */
  private async sweepAll(): Promise<void> {
    const { db, timing } = this.environment;
    const silentSince = db.realClock.now() - timing.grace;
    for (const { id } of await collectionsAbandonedBy(db.read, silentSince))
      await this.undoAbandoned(id, silentSince).catch(this.warn);
    for (const { id } of await collectionsToSweep(db.read, db.realClock.now()))
      await this.sweep(id).catch(this.warn);
  }

  private async undoAbandoned(id: number, silentSince: number): Promise<void> {
    const lease = await this.environment.db.write(async (tx) => {
      const row = await lockCollection(tx, id);
      const isAbandoned = row && (row.writer_until ?? Infinity) <= silentSince;
      return isAbandoned ? Lease.take(this.environment, tx, row) : null;
    });
    await lease?.undo(() => this.closed);
  }

  private async sweep(id: number): Promise<void> {
    const { db } = this.environment;
    const sizer = new SliceSizer(db.dialect);
    const sweepSlice = (): Promise<boolean> =>
      db.write((tx) => this.sweepSlice(tx, id, sizer.rows), { byIndex: true });
    while (!this.closed && (await sizer.time(sweepSlice))) await yieldWriteLock();
  }

  /** True if there is more to do. */
  private async sweepSlice(tx: Session, id: number, limit: number): Promise<boolean> {
    const { db, clock, timing, trustsClock } = this.environment;
    const collection = await lockCollection(tx, id);
    const now = db.realClock.now();
    if (!collection || (collection.sweep_at ?? Infinity) > now) return false;
    if (collection.name === null) {
      const hasMore = await expireRevisions(tx, { ...collection, keep_history: null }, now, limit);
      return hasMore || removeDeleted(tx, collection, limit);
    }

    const { revision, sweep_died: died, sweep_key: key } = collection;
    const oldest = await oldestRevision(tx, id);
    const upTo = Math.min(collection.sweep_revision, oldest?.revision ?? revision);
    const ended = await endedVersions(tx, { collectionId: id, died, key, upTo }, limit);
    const last = ended.at(-1);
    if (last) {
      await removeVersions(tx, await this.unseen(tx, id, ended));
      await updateCollection(tx, id, {
        whole_from: Math.max(upTo, collection.whole_from),
        sweep_died: last.died,
        sweep_key: last.key,
      });
      return true;
    }
    // A revision that leaves the history here loses its versions in the next sweep, a grace later.
    const mayExpire =
      oldest && (collection.keep_history === null || ((await trustsClock?.(tx)) ?? true));
    if (mayExpire && (await expireRevisions(tx, collection, clock.now(), limit))) {
      await updateCollection(tx, id, { sweep_revision: upTo });
      return true;
    }
    const sweep_at = revision > upTo ? now + timing.grace : null;
    await updateCollection(tx, id, { sweep_at, sweep_revision: revision });
    return false;
  }

  /** Those that no snapshot has in both its revision and its window. */
  private async unseen(
    tx: Session,
    collectionId: number,
    ended: readonly EndedVersion[],
  ): Promise<EndedVersion[]> {
    const times = ended.map(({ time }) => time);
    const snapshots = await this.environment.dependents.snapshotsNear(tx, {
      collectionId,
      fromRevision: Math.min(...ended.map(({ born }) => born)),
      beforeRevision: Math.max(...ended.map(({ died }) => died)),
      // A plain date is stored in UTC, and begins up to a day apart in a window's zone.
      from: Math.min(...times) - DAY,
      to: Math.max(...times) + DAY,
    });
    const views = snapshots.map(({ revision, window }) => ({ revision, has: isWithin(window) }));
    return ended.filter(({ born, died, time, date_only }) => {
      const record = { time, dateOnly: date_only === 1 };
      return !views.some(({ revision, has }) => born <= revision && revision < died && has(record));
    });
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
