import type { Database } from "../../db/database.js";
import type { Session } from "../../db/session.js";
import { type Held, isHeld } from "../../base/held.js";
import { messageOf } from "../../base/errors.js";
import type { Logger } from "../../base/logger.js";
import type { Clock } from "../../time/clock.js";
import { Draft } from "./draft.js";
import { Lease, NO_WRITER } from "./lease.js";
import { Pace } from "./pace.js";
import { ReadAhead } from "./read-ahead.js";
import type { RecordChanges } from "../record.js";
import { yieldEventLoop, yieldWriteLock } from "../slices.js";
import { updateCollection } from "../collection-store.js";
import { type Edit, applyEdits } from "./version-writes.js";
import { plannedSweep } from "./sweeper.js";
import type { CollectionRow } from "../tables.js";
import type { Timing } from "../timing.js";
import type { Target, Turns } from "./turns.js";

/** One slice of a write. */
export type Step = (draft: Draft, session: Session) => Promise<Edit[] | Held>;
export type Steps = AsyncGenerator<Step | Held, void>;

/** Makes a write of any size all or nothing, without a long transaction. */
export class Writer {
  constructor(
    private readonly db: Database,
    private readonly clock: Clock,
    private readonly log: Logger,
    private readonly timing: Timing,
    private readonly turns: Turns,
  ) {}

  async write(target: Target, steps: Steps): Promise<RecordChanges | Held> {
    try {
      const { value: first } = await steps.next();
      if (isHeld(first)) return first;
      const { value: second } = await steps.next();
      if (isHeld(second)) return second;
      if (!first || !second) return await this.writeAtOnce(target, first ?? null);
      const lease = await this.turns.take(target, (tx, row) =>
        Lease.take(this.db, this.timing, tx, row),
      );
      if (isHeld(lease)) return lease;
      return await lease.keptDuring(() =>
        this.writeOrUndo(lease, new ReadAhead([first, second], steps)),
      );
    } finally {
      await steps.return();
    }
  }

  private writeAtOnce(target: Target, step: Step | null): Promise<RecordChanges | Held> {
    return this.turns.take(target, async (tx, collection) => {
      const draft = new Draft(collection);
      const edits = await step?.(draft, tx);
      if (isHeld(edits)) return edits;
      if (edits) await applyEdits(tx, draft, edits);
      return this.publish(tx, collection, draft);
    });
  }

  private async writeOrUndo(
    lease: Lease,
    steps: ReadAhead<Step | Held>,
  ): Promise<RecordChanges | Held> {
    let result: RecordChanges | Held;
    try {
      result = await this.writeInSlices(lease, steps);
    } catch (error) {
      await lease.undo().catch((cause: unknown) => {
        this.log.warn(
          { error: messageOf(cause) },
          "A failed write is left for the next writer to undo",
        );
      });
      throw error;
    }
    // After a lost lease, what looked like a repeated key may have been another writer's.
    return isHeld(result) ? ((await lease.undo()) ?? result) : result;
  }

  private async writeInSlices(
    lease: Lease,
    steps: ReadAhead<Step | Held>,
  ): Promise<RecordChanges | Held> {
    const draft = new Draft(lease.collection);
    const pace = new Pace(this.db.dialect);
    for (let step = await steps.take(); step; step = await steps.take()) {
      if (isHeld(step)) return step;
      // Reading waits for the slice's one long statement, or it would only delay the short ones.
      if (!draft.isFirstContent) steps.start();
      // Compared outside a transaction, which leaves the write lock free for others meanwhile.
      const edits = await step(draft, this.db.read);
      if (isHeld(edits)) return edits;
      await yieldEventLoop();
      while (edits.length > 0) {
        // A small remainder goes along, since a commit costs the same for few rows as for many.
        const part = edits.splice(0, edits.length < 1.5 * pace.rows ? edits.length : pace.rows);
        const apply = (tx: Session): Promise<void> => {
          steps.start();
          return applyEdits(tx, draft, part);
        };
        const lost = await pace.time(() => lease.write(apply), part.length);
        if (isHeld(lost)) return lost;
        await (edits.length > 0 ? yieldWriteLock() : yieldEventLoop());
      }
    }
    return lease.write((tx, collection) => this.publish(tx, collection, draft));
  }

  private async publish(
    tx: Session,
    collection: CollectionRow,
    draft: Draft,
  ): Promise<RecordChanges> {
    const published = { ...draft.publication(this.clock.now()), ...NO_WRITER };
    const hasEnded = draft.changes.changed + draft.changes.deleted > 0;
    const sweepAt = this.db.realClock.now() + this.timing.grace;
    const sweep = hasEnded ? plannedSweep({ ...collection, ...published }, sweepAt) : {};
    await updateCollection(tx, collection.id, { ...published, ...sweep });
    return draft.changes;
  }
}
