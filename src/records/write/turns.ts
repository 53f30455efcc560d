import { setTimeout as sleep } from "node:timers/promises";
import type { Database } from "../../db/database.js";
import type { Session } from "../../db/session.js";
import { type Held, busy, isHeld, notFound, quote } from "../../base/held.js";
import { stopwatch } from "../../time/clock.js";
import { Lease } from "./lease.js";
import { yieldEventLoop } from "../slices.js";
import { addUnpublishedCollection, lockCollectionNamed } from "../collection-store.js";
import type { CollectionRow } from "../tables.js";
import type { Timing } from "../timing.js";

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

/** Gives a collection to one writer at a time, across processes and servers. */
export class Turns {
  private readonly queues = new Map<string, Promise<void>>();

  constructor(
    private readonly db: Database,
    private readonly timing: Timing,
  ) {}

  /** Runs `work` in a transaction that has the row locked, once nothing unpublished is left. */
  async take<Result>(
    target: Target,
    work: (tx: Session, collection: CollectionRow) => Promise<Result | Held>,
  ): Promise<Result | Held> {
    let waiting = { behind: "", since: 0 };
    for (;;) {
      const attempt = await this.inQueue(target.name, () =>
        this.db.write((tx) => this.attempt(tx, target, work), { byIndex: true }),
      );
      if (isHeld(attempt)) return attempt;
      if ("done" in attempt) return attempt.done;
      if ("abandoned" in attempt) {
        await attempt.abandoned.undo();
        continue;
      }
      if (attempt.behind !== waiting.behind) waiting = { ...attempt, since: stopwatch() };
      if (stopwatch() - waiting.since > this.timing.patience) {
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
    if ((collection.writer_until ?? 0) > this.db.realClock.now())
      return { behind: collection.writer };
    return { abandoned: await Lease.take(this.db, this.timing, tx, collection) };
  }

  /** A burst waits here and not on the row's lock, where it would use up the connections. */
  private inQueue<Result>(name: string, run: () => Promise<Result>): Promise<Result> {
    const result = this.queues.get(name)?.then(run) ?? run();
    const end = result.then(yieldEventLoop, yieldEventLoop).then(() => {
      if (this.queues.get(name) === end) this.queues.delete(name);
    });
    this.queues.set(name, end);
    return result;
  }
}
