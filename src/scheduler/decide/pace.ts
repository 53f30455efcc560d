// How many events to claim beyond the free slots. A commit takes far longer than a quick attempt,
// so without this the slots would stand empty for most of a backlog.
import { dependencyIn } from "./slots.js";

/** A claim that has not begun this long after it was written is handed back. */
export const LONGEST_WAIT_MS = 80;
/** As much work as should take this long is claimed, which leaves room for a misjudgement. */
const PLANNED_WAIT_MS = LONGEST_WAIT_MS / 2;
const MOST_AHEAD = 1000;

export interface Ahead {
  most: number;
  /** The tasks, commands and receivers whose latest attempts were quick. */
  quick: ReadonlySet<string>;
}

export const NONE_AHEAD: Ahead = { most: 0, quick: new Set() };

/** Judges by the attempts that ended since it was last asked. */
export class Pace {
  private readonly ended = new Map<string, { count: number; totalMs: number }>();
  private limit = MOST_AHEAD;

  note(target: string, tookMs: number): void {
    const dependency = dependencyIn(target);
    const { count, totalMs } = this.ended.get(dependency) ?? { count: 0, totalMs: 0 };
    this.ended.set(dependency, { count: count + 1, totalMs: totalMs + tookMs });
  }

  /** Only so many of the last claims began, and the rest were handed back. */
  fellShort(begun: number): void {
    this.limit = Math.floor(begun / 2);
  }

  /** `slots` leaves out those that long attempts hold. */
  next(slots: number): Ahead {
    const quick = [...this.ended].filter(
      ([, { count, totalMs }]) => totalMs / count <= PLANNED_WAIT_MS,
    );
    this.ended.clear();
    if (quick.length === 0 || slots <= 0) return NONE_AHEAD;
    const slowestMs = Math.max(...quick.map(([, { count, totalMs }]) => totalMs / count));
    // It recovers slowly, so that claiming and handing back never becomes the server's main work.
    this.limit = Math.min(MOST_AHEAD, Math.ceil(1.25 * this.limit) + 1);
    return {
      most: Math.min(
        this.limit,
        Math.floor((slots * PLANNED_WAIT_MS) / Math.max(slowestMs, 0.001)),
      ),
      quick: new Set(quick.map(([dependency]) => dependency)),
    };
  }
}
