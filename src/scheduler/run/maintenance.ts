// One loop for the chores that keep a database in order, such as expiring events and pruning
// history. The chores take turns, a slice each, so a long one delays no other.
import { WRITE_PAUSE_MS, yieldEventLoop } from "../../base/slices.js";
import { stopwatch } from "../../time/clock.js";

/** One pass of a chore. It yields between its slices, and returns how long to rest before the next pass. */
export type Pass = AsyncGenerator<void, number>;
export type Chore = () => Pass;

const REST_AFTER_FAILURE_MS = 2000;

export class Maintenance {
  private readonly passes = new Map<Chore, Pass>();
  /** By the stopwatch. A chore that is not here is due. */
  private readonly restsUntil = new Map<Chore, number>();
  private readonly hurried = new Set<Chore>();

  constructor(private readonly chores: readonly Chore[]) {}

  /** Does one slice of each chore that is due, and returns how long to sleep. */
  async tick(): Promise<number> {
    for (const chore of this.chores) if (this.timeUntil(chore) <= 0) await this.doSlice(chore);
    return Math.max(WRITE_PAUSE_MS, Math.min(...this.chores.map((chore) => this.timeUntil(chore))));
  }

  /** Has a chore begin another pass without its rest. */
  hurry(chore: Chore): void {
    this.hurried.add(chore);
  }

  private timeUntil(chore: Chore): number {
    if (this.passes.has(chore) || this.hurried.has(chore)) return 0;
    return (this.restsUntil.get(chore) ?? 0) - stopwatch();
  }

  private async doSlice(chore: Chore): Promise<void> {
    if (!this.passes.has(chore)) this.hurried.delete(chore);
    const pass = this.passes.get(chore) ?? chore();
    // If the slice throws, the pass is over and the other chores get their turns during this rest.
    this.passes.delete(chore);
    this.restsUntil.set(chore, stopwatch() + REST_AFTER_FAILURE_MS);
    const step = await pass.next();
    if (step.done) this.restsUntil.set(chore, stopwatch() + step.value);
    else this.passes.set(chore, pass);
  }
}

/** Does a whole pass now, as `advanceClock` must before it answers. */
export async function doWhole(chore: Chore): Promise<void> {
  const pass = chore();
  while (!(await pass.next()).done) await yieldEventLoop();
}
