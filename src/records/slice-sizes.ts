// How many records go into one slice of long work. `base/slices.ts` cuts the slices and pauses between them.

import type { Dialect } from "../db/engine.js";
import { stopwatch } from "../time/clock.js";

export const SLICE_ROWS = 2000;
export const SLICE_BYTES = 1_000_000;

/** A row's share of `SLICE_BYTES`, and never so little that a slice passes `SLICE_ROWS`. */
export function rowWeight(bytes: number): number {
  return Math.max(bytes, SLICE_BYTES / SLICE_ROWS);
}

const TARGET_MS = 25;
const FEWEST_ROWS = 400;

/**
 * Sizes a run of transactions so that each takes about the same short time. A row that lands on a
 * page of its own costs ten times what its neighbour in order does, so no fixed size would suit.
 */
export class SliceSizer {
  /** How many rows the next transaction should take. */
  rows: number;

  constructor(private readonly dialect: Dialect) {
    this.rows = dialect === "sqlite" ? SLICE_ROWS / 2 : SLICE_ROWS;
  }

  /** `rows` is how many `transaction` takes, if it is fewer than were offered. */
  async time<Result>(transaction: () => Promise<Result>, rows = this.rows): Promise<Result> {
    // A PostgreSQL transaction holds up neither this process nor any schedule.
    if (this.dialect !== "sqlite") return transaction();
    const startedAt = stopwatch();
    const result = await transaction();
    const fitting = (rows * TARGET_MS) / (stopwatch() - startedAt);
    // Averaged, as every few commits one also writes the log back to the file.
    const next = this.rows + (Math.min(fitting, 2 * this.rows) - this.rows) / 3;
    this.rows = Math.max(FEWEST_ROWS, Math.min(SLICE_ROWS, Math.round(next / 100) * 100));
    return result;
  }
}
