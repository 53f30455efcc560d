// One writer at a time has a collection, across processes and servers. A short write locks its row
// for one transaction. A long one takes a lease, which the next writer undoes if it runs out.

import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import pLimit, { type LimitFunction } from "p-limit";
import type { Session } from "../../db/session.js";
import { type Held, busy, isHeld, notFound, quote } from "../../base/held.js";
import { stopwatch } from "../../time/clock.js";
import type { Environment } from "../environment.js";
import { yieldEventLoop, yieldWriteLock } from "../../base/slices.js";
import { SliceSizer } from "../slice-sizes.js";
import {
  addUnpublishedCollection,
  lockCollectionNamed,
  renewLease,
  updateCollection,
} from "../store/collections.js";
import { endedVersions, removeLaterVersions, setEndings } from "../store/version-writes.js";
import type { CollectionRow } from "../tables.js";

export const NO_WRITER = { writer: null, writer_until: null } as const;

const POLL_MS = 50;

export interface Target {
  name: string;
  /** The argument that gave the name. */
  field: string;
  create: boolean;
}

type Attempt<Result> = { done: Result } | { behind: string } | { abandoned: Lease } | Held;

export function noSuchCollection(field: string, name: string): Held {
  return notFound(
    field,
    `There is no collection ${quote(name)}. Check the name, or save or import records to create it.`,
  );
}

export class WriteLocks {
  private readonly queues = new Map<string, LimitFunction>();

  constructor(private readonly environment: Environment) {}

  /** Runs `work` in a transaction that has the row locked, once nothing unpublished is left. */
  async withLock<Result>(
    target: Target,
    work: (tx: Session, collection: CollectionRow) => Promise<Result | Held>,
  ): Promise<Result | Held> {
    let waiting = { behind: "", since: 0 };
    for (;;) {
      const attempt = await this.inQueue(target.name, () =>
        this.environment.db.write((tx) => this.attempt(tx, target, work), { byIndex: true }),
      );
      if (isHeld(attempt)) return attempt;
      if ("done" in attempt) return attempt.done;
      if ("abandoned" in attempt) {
        await attempt.abandoned.undo();
        continue;
      }
      if (attempt.behind !== waiting.behind) waiting = { ...attempt, since: stopwatch() };
      if (stopwatch() - waiting.since > this.environment.timing.patience) {
        return busy(
          target.field,
          `A long import is writing to ${quote(target.name)}. Try again when it has finished.`,
        );
      }
      await sleep(POLL_MS);
    }
  }

  private async attempt<Result>(
    tx: Session,
    { name, field, create }: Target,
    work: (tx: Session, collection: CollectionRow) => Promise<Result | Held>,
  ): Promise<Attempt<Result>> {
    let collection = await lockCollectionNamed(tx, name);
    if (!create && !collection?.revision) return noSuchCollection(field, name);
    while (!collection) {
      await addUnpublishedCollection(tx, name);
      collection = await lockCollectionNamed(tx, name);
    }
    if (collection.writer === null) {
      const result = await work(tx, collection);
      return isHeld(result) ? result : { done: result };
    }
    if ((collection.writer_until ?? 0) > this.environment.db.realClock.now())
      return { behind: collection.writer };
    return { abandoned: await Lease.take(this.environment, tx, collection) };
  }

  /** A burst waits here and not on the row's lock, where it would use up the connections. */
  private async inQueue<Result>(name: string, run: () => Promise<Result>): Promise<Result> {
    const queue = this.queues.get(name) ?? pLimit(1);
    this.queues.set(name, queue);
    return queue(async () => {
      try {
        return await run();
      } finally {
        if (queue.pendingCount === 0) this.queues.delete(name);
        else await yieldEventLoop();
      }
    });
  }
}

/**
 * The sole right to write a collection over many transactions. Each of them checks that the right
 * still stands, so a writer that was taken for dead can do no harm when it wakes.
 */
export class Lease {
  private constructor(
    private readonly environment: Environment,
    private readonly token: string,
    readonly collection: CollectionRow,
  ) {}

  /** `tx` has locked the collection's row. */
  static async take(
    environment: Environment,
    tx: Session,
    collection: CollectionRow,
  ): Promise<Lease> {
    const { db, timing } = environment;
    const writer = randomUUID();
    await updateCollection(tx, collection.id, {
      writer,
      writer_until: db.realClock.now() + timing.lease,
    });
    return new Lease(environment, writer, collection);
  }

  /** One transaction, with the collection's row locked. Held if the lease is lost. */
  write<Result>(
    work: (tx: Session, row: CollectionRow) => Promise<Result>,
  ): Promise<Result | Held> {
    const { collection } = this;
    const { db, timing } = this.environment;
    return db.write(
      async (tx) => {
        const until = db.realClock.now() + timing.lease;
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
    const timer = setInterval(renew, this.environment.timing.lease / 5).unref();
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
    const sizer = new SliceSizer(this.environment.db.dialect);
    let after: string | null = "";
    while (after !== null) {
      const key: string = after;
      const next: string | null | Held = await sizer.time(() =>
        this.write((tx, row) => removeLaterVersions(tx, row, key, sizer.rows)),
      );
      if (isHeld(next)) return next;
      if (mustStop()) return null;
      after = next;
      await yieldWriteLock();
    }
    while (!mustStop()) {
      const hasMore = await sizer.time(() =>
        this.write((tx, row) => restoreEnded(tx, row, sizer.rows)),
      );
      if (hasMore !== true) return hasMore || null;
      await yieldWriteLock();
    }
    return null;
  }

  /** A collection that was never published goes like a deleted one, so nobody waits for its rows. */
  private async discard(tx: Session, id: number): Promise<null> {
    const { db, timing } = this.environment;
    const sweep_at = db.realClock.now() + timing.grace;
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
