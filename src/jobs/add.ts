// Adds jobs without their schedule's lock. The usual case is one insert. Only where a key is taken is
// its holder read, and no holder is changed until every job is known to fit.
import { sql } from "kysely";
import { type Held, isHeld } from "../base/held.js";
import { manualEvent } from "../scheduler/decide/jobs.js";
import { newSerial } from "../scheduler/event.js";
import type { Schedule } from "../scheduler/model.js";
import { insertManualEvents, type NewManualEvent } from "../scheduler/store/queue.js";
import type { EventKey } from "../scheduler/tables.js";
import type { Job, Verdict } from "./keys.js";
import {
  cancelLocked,
  deleteJobs,
  findHolders,
  handOverKeys,
  type Holder,
  isTrue,
  isUnchanged,
  lockUnlessRunning,
} from "./store.js";
import type { Writer } from "./writer.js";

/** The schedule was edited, ended or deleted after it was read. Nothing was added. */
export const CHANGED = Symbol("changed");

export interface Addition {
  schedule: Schedule;
  /** No two have the same key. */
  jobs: readonly Job[];
  judge(this: void, job: Job, holder: Holder): Verdict;
  now: number;
}

export interface Placed {
  event: EventKey;
  outcome: "added" | "replaced" | "kept";
}

type Row = NewManualEvent & { job: Job };
type Taking = { row: Row; holder: Holder };

/** Returns what became of each job, in their order. */
export async function addJobs(
  writer: Writer,
  { schedule, jobs, judge, now }: Addition,
): Promise<Placed[] | Held | typeof CHANGED> {
  const { tx, isUsable } = writer;
  const placed = new Map<Job, Placed>();
  const added: Row[] = [];
  const cancelled: Holder[] = [];
  const replacing = new Set<Job>();
  const lockedSerials = new Set<number>();

  /** Keeps the holders that stay. Frees the others' keys once it has locked them all. */
  async function meetHolders(rows: readonly Row[]): Promise<Held | null> {
    const keys = rows.map(({ run_key }) => run_key);
    const holders = await findHolders(tx, schedule.id, keys);
    const takings: Taking[] = [];
    for (const [index, row] of rows.entries()) {
      const holder = holders[index];
      const verdict = holder && judge(row.job, holder);
      if (isHeld(verdict)) return verdict;
      // With no holder, another process has made the same serial, or the holder was just pruned.
      if (!holder) row.serial = newSerial();
      else if (verdict === "keep") placed.set(row.job, { event: holder, outcome: "kept" });
      else takings.push({ row, holder });
    }
    const unlocked = takings.flatMap(({ holder }) =>
      lockedSerials.has(holder.serial) ? [] : holder,
    );
    if (unlocked.length === 0) {
      if (!holders.includes(undefined)) await freeKeys(takings);
    } else if (await lockUnlessRunning(tx, unlocked)) {
      for (const { serial } of unlocked) lockedSerials.add(serial);
    }
    return null;
  }

  async function freeKeys(takings: readonly Taking[]): Promise<void> {
    const pending = takings.filter(({ holder }) => holder.state !== "CANCELLED");
    const holders = pending.map(({ holder }) => holder);
    cancelled.push(...(await cancelLocked(tx, holders, { reason: "REPLACED", now }, isUsable)));
    const handOvers = takings.map(({ row, holder }) => ({ ...holder, key_taken_by: row.serial }));
    await handOverKeys(tx, handOvers, isUsable);
    for (const { row } of pending) replacing.add(row.job);
  }

  let left = rowsOf(schedule, jobs, now);
  const isCurrent = isUnchanged(tx, schedule);
  // The schedule is checked until something was inserted or found. From then on it is kept.
  let condition = sql<boolean>`${isUsable} and ${isCurrent}`;
  for (let isFirst = true; isFirst || left.length > 0; isFirst = false) {
    for (const row of await insertManualEvents(tx, left, condition)) {
      added.push(row);
      placed.set(row.job, { event: row, outcome: replacing.has(row.job) ? "replaced" : "added" });
    }
    left = left.filter(({ job }) => !placed.has(job));
    if (left.length === 0 && added.length > 0) break;

    let refusal = await writer.refusal();
    if (!refusal && isFirst && added.length === 0 && !(await isTrue(tx, isCurrent))) return CHANGED;
    condition = isUsable;
    refusal ??= await meetHolders(left);
    if (refusal && writer.isBorrowed) await deleteJobs(tx, added);
    if (refusal) return refusal;
    left = left.filter(({ job }) => !placed.has(job));
  }
  await writer.announce(schedule, added, cancelled);
  return jobs.map((job) => placed.get(job) as Placed);
}

/**
 * A claim reads on from one job to the next, so of those without a key only the soonest needs a
 * wake-up. Each of the others has its own, since it may be the only one that is inserted.
 */
function rowsOf(schedule: Schedule, jobs: readonly Job[], now: number): Row[] {
  const rows = jobs.map((job) =>
    Object.assign(manualEvent(schedule, job, now), { is_job: 1, job }),
  );
  let soonest: Row | undefined;
  for (const row of rows) {
    if (row.run_key !== null) row.wake_at = row.due_at;
    else if (!soonest || row.due_at < soonest.due_at) soonest = row;
  }
  if (soonest) soonest.wake_at = soonest.due_at;
  return rows.sort(byKey);
}

/** Two calls that write the same keys in the same order cannot deadlock. */
function byKey({ run_key: left }: Row, { run_key: right }: Row): number {
  return (left ?? "") < (right ?? "") ? -1 : Number(left !== right);
}
