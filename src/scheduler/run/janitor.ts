// The chore that removes the history of deleted schedules, and what is older than `--keep`.
// Tallies, snapshots, and events that are unfinished or still owed stay.
import { HOUR } from "../../time/calendar.js";
import { type Change, transact } from "../change/change.js";
import type { Environment } from "../environment.js";
import { isTroubled } from "../model.js";
import { isSteady, JUMP_MS, readClockMark, writeClockMark } from "../store/clock-marks.js";
import type { EventCursor } from "../store/events.js";
import {
  findDeleted,
  findOldEvents,
  findOldSpans,
  findReplacedInputs,
  pruneEvents,
  pruneInputs,
  pruneSpans,
  sweepDeleted,
} from "../store/history.js";
import type { InputsKey } from "../store/inputs.js";
import { pruneLapses } from "../store/lapses.js";
import { lockSchedules } from "../store/schedules.js";
import type { Pass } from "./maintenance.js";

const REST_MS = 60_000;
const MARK_EVERY_MS = HOUR / 6;

export interface Keeping {
  keepMs: number;
  /** Removes one slice of other features' history, and returns how much that was. */
  pruneOthers(before: number): Promise<number>;
}

export class Janitor {
  constructor(
    private readonly environment: Environment,
    private readonly keeping: Keeping | null,
  ) {}

  async *cleanUp(): Pass {
    yield* this.slices();
    return Math.min(REST_MS, Math.max(this.keeping?.keepMs ?? REST_MS, 1000));
  }

  private async *slices(): AsyncGenerator<void> {
    const { db, clock } = this.environment;
    for (const id of await findDeleted(db.read)) {
      while (await db.write((tx) => sweepDeleted(tx, id), { byIndex: true })) yield;
    }
    const now = clock.now();
    const isTrusted = await this.trustsClock(now);
    if (!this.keeping || !isTrusted) return;
    const cutoff = now - this.keeping.keepMs;
    yield* this.eventSlices(cutoff);
    for (let spans; (spans = await findOldSpans(db.longRead, cutoff)).length > 0; yield) {
      const old = spans;
      await this.prune(
        old.map((span) => [span.schedule_id, span.last_at]),
        cutoff,
        ({ tx }) => pruneSpans(tx, old),
      );
    }
    yield* this.inputSlices();
    while ((await this.keeping.pruneOthers(cutoff)) > 0) yield;
  }

  /** Also notes the time, with or without `--keep`, for whichever server prunes later. */
  private async trustsClock(now: number): Promise<boolean> {
    const { db, isManual, log } = this.environment;
    let mark = await readClockMark(db.read);
    if (mark && Math.abs(now - mark.seen_at) > MARK_EVERY_MS) {
      const hasJumped = !isManual && Math.abs(now - mark.seen_at) > JUMP_MS;
      const next = (mark = { seen_at: now, jumped_at: hasJumped ? now : mark.jumped_at });
      await db.write((tx) => writeClockMark(tx, next));
      if (hasJumped && this.keeping)
        log.warn(
          {},
          "The clock is more than a day from the time that the database last saw, so pruning waits an hour",
        );
    }
    return isManual || isSteady(mark, now);
  }

  private async *inputSlices(): AsyncGenerator<void> {
    const { db } = this.environment;
    for (let after: InputsKey | null = null; ; yield) {
      const { replaced, last } = await findReplacedInputs(db.read, after);
      if (!last) return;
      after = last;
      const unused = replaced.filter(
        ({ oldest, used_until }) => oldest === null || oldest > (used_until ?? Infinity),
      );
      const unmarked = replaced.filter(
        ({ oldest, used_until }) => oldest !== null && used_until === null,
      );
      if (unused.length + unmarked.length > 0)
        await db.write((tx) => pruneInputs(tx, unused, unmarked), { byIndex: true });
    }
  }

  private async *eventSlices(cutoff: number): AsyncGenerator<void> {
    for (let after: EventCursor | null = null; ; yield) {
      const events = await findOldEvents(this.environment.db.read, cutoff, after);
      const last = events.at(-1);
      if (!last) return;
      after = [last.scheduled, last.schedule_id, last.serial];
      const old = events.filter(({ is_old }) => is_old);
      await this.prune(
        old.map((event) => [event.schedule_id, event.scheduled]),
        cutoff,
        ({ tx }) => pruneEvents(tx, old, cutoff),
      );
    }
  }

  /** Notes how far each schedule's history is gone, so that no backfill runs it a second time. */
  private async prune(
    times: [scheduleId: number, time: number][],
    cutoff: number,
    remove: (change: Change) => Promise<void>,
  ): Promise<void> {
    if (times.length === 0) return;
    const latest = new Map<number, number>();
    for (const [id, time] of times) latest.set(id, Math.max(time, latest.get(id) ?? time));
    await transact(this.environment, async (change) => {
      const schedules = await lockSchedules(change.tx, { ids: [...latest.keys()] });
      for (const schedule of schedules) {
        schedule.prunedBefore = Math.max(
          schedule.prunedBefore ?? -Infinity,
          (latest.get(schedule.id) as number) + 1,
        );
        change.touch(schedule);
      }
      await remove(change);
      const troubled = schedules.filter(isTroubled).map(({ id }) => id);
      await pruneLapses(change.tx, troubled, cutoff);
    });
  }
}
