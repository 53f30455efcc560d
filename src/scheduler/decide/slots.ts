// A server's slots, and how it lends them while a task, command or receiver hangs. A slot is lent
// only once, so fewer than twice the concurrency ever run at the same time.
import type { Actions } from "../../actions/kind.js";
import type { Definition } from "../model.js";

/** An attempt that has run this long is slow, and may lend its slot. */
const SLOW_ATTEMPT_MS = 150;
/**
 * Ends each of a target's two parts, so that a prefix can match a whole receiver or one of its
 * endpoints.
 */
const END = "\n";

/**
 * What a schedule's attempts wait for: a task, a command or a receiver, and then the endpoint on
 * it. Null if its events have nothing to run. It is stored, so that a query can pass over
 * thousands of schedules whose target hangs.
 */
export function targetOf(
  { action, report }: Pick<Definition, "action" | "report">,
  actions: Pick<Actions, "dependencyOf">,
): string | null {
  const dependency = action && actions.dependencyOf(action);
  if (!dependency) return report?.snapshotFilter ? REPORT_TARGET : null;
  const { type, name, endpoint = "" } = dependency;
  return `${type} ${name}${END}${endpoint}${END}`;
}

/** The target of an event that has no action, but a snapshot or window to prepare. */
export const REPORT_TARGET = `report${END}${END}`;

export function dependencyIn(target: string): string {
  return target.slice(0, target.indexOf(END) + 1);
}

export interface SlotUser {
  scheduleId: number;
  target: string;
}

/** What one server is running. The times are by the stopwatch. */
export interface Load {
  concurrency: number;
  attempts: readonly (SlotUser & { startedAt: number })[];
  /** When the round began. An attempt that becomes slow during the round lends nothing in it. */
  at: number;
}

/** While every slot is taken: when another attempt becomes slow. That may have passed by now. */
export function nextLendingAt({ concurrency, attempts, at }: Load): number {
  if (attempts.length < concurrency) return Infinity;
  const slowAt = attempts.map(({ startedAt }) => startedAt + SLOW_ATTEMPT_MS);
  return Math.min(...slowAt.filter((time) => time > at));
}

/** The schedules and targets that get no slot, even while one is available. */
export interface Refusals {
  scheduleIds: number[];
  targetPrefixes: string[];
}

/**
 * Counts out a server's slots. The dependency with the most slow attempts lends the slots of all
 * but one of them. Nobody gets a lent slot who already has more than are left, which rules out the
 * lender, and keeps a second thing that hangs from taking them all.
 */
export class Slots {
  /** The slots that any schedule may take. */
  private free: number;
  /** The free ones and the lent ones. */
  available: number;
  // Three counts, so that one schedule that hangs is not blamed on its target's other schedules,
  // nor one endpoint on its receiver's others.
  private readonly attemptsOf = new Map<number, number>();
  private readonly schedulesOf = new Map<string, number>();
  private readonly targetsOf = new Map<string, number>();

  constructor({ concurrency, attempts, at }: Load) {
    const slow = new Map<string, number>();
    for (const attempt of attempts) {
      this.count(attempt);
      if (attempt.startedAt + SLOW_ATTEMPT_MS <= at) increment(slow, dependencyIn(attempt.target));
    }
    const lent = Math.min(concurrency, Math.max(1, ...slow.values())) - 1;
    this.free = Math.max(0, concurrency - attempts.length);
    this.available = Math.max(0, concurrency + lent - attempts.length);
  }

  private allows({ scheduleId, target }: SlotUser): boolean {
    if (this.free > 0) return true;
    const most = Math.max(
      1,
      this.attemptsOf.get(scheduleId) ?? 0,
      this.schedulesOf.get(target) ?? 0,
      this.targetsOf.get(dependencyIn(target)) ?? 0,
    );
    return most <= this.available;
  }

  /** The rule of `allows`, as a query can use it. */
  refusals(): Refusals {
    const over = <Key>(counts: Map<Key, number>): Key[] =>
      this.free > 0 ? [] : [...counts].flatMap(([key, n]) => (n > this.available ? [key] : []));
    return {
      scheduleIds: over(this.attemptsOf),
      targetPrefixes: [...over(this.schedulesOf), ...over(this.targetsOf)],
    };
  }

  /** Takes a slot, if it may have one. */
  take(user: SlotUser): boolean {
    if (!this.allows(user)) return false;
    this.free = Math.max(0, this.free - 1);
    this.available--;
    this.count(user);
    return true;
  }

  private count({ scheduleId, target }: SlotUser): void {
    if (increment(this.attemptsOf, scheduleId) > 1) return;
    if (increment(this.schedulesOf, target) > 1) return;
    increment(this.targetsOf, dependencyIn(target));
  }
}

function increment<Key>(counts: Map<Key, number>, key: Key): number {
  const count = (counts.get(key) ?? 0) + 1;
  counts.set(key, count);
  return count;
}
