// The claims that this server made ahead of a free slot. Each begins within moments or is handed
// back, so that a pause soon takes hold, and another server can have what this one cannot start.
import { stopwatch } from "../../time/clock.js";
import type { Change } from "../change/change.js";
import { type Ahead, LONGEST_WAIT_MS, Pace } from "../decide/pace.js";
import { eventId, inScheduledOrder } from "../event.js";
import { findAborted } from "../store/endings.js";
import { handBackEvents } from "../store/queue.js";
import { ABORTED, type RunningAttempt } from "./attempt.js";
import { type Claim, LEASE_MS } from "./claim.js";
import type { Result } from "./finish.js";

/**
 * Handing back frees the attempt's number, so no server may be about to end that attempt as lost.
 * This much lease outlasts any transaction. With less, the claim is left to run out.
 */
const LEAST_LEASE_MS = LEASE_MS - 4000;

export class ClaimsAhead {
  /** Given up, and still leased to this server until a round has handed them back. */
  unwanted: Claim[] = [];
  private readonly pace = new Pace();
  /** The next to begin is last. */
  private waiting: Claim[] = [];
  private claimed = 0;
  private deadline = 0;

  get size(): number {
    return this.waiting.length + this.unwanted.length;
  }

  /** How many the next round may add. */
  allowance(concurrency: number, running: Iterable<RunningAttempt>): Ahead {
    const longBefore = stopwatch() - LONGEST_WAIT_MS;
    const long = [...running].filter(({ startedAt }) => startedAt < longBefore);
    return this.pace.next(concurrency - long.length);
  }

  /** Their time counts from when their schedules were still locked, so a later pause can outlast it. */
  add(claims: readonly Claim[], lockedAt: number): void {
    if (claims.length === 0) return;
    this.waiting = claims.toSorted((left, right) => inScheduledOrder(right.event, left.event));
    this.claimed = claims.length;
    this.deadline = lockedAt + LONGEST_WAIT_MS;
  }

  /** How long the waiting ones have left to begin. Zero if none waits. */
  timeLeft(): number {
    const left = this.deadline - stopwatch();
    if (left <= 0) this.giveUp();
    return this.waiting.length > 0 ? left : 0;
  }

  take(): Claim | undefined {
    return this.timeLeft() > 0 ? this.waiting.pop() : undefined;
  }

  /** A failure may hold its schedule, which must be stored before more of it begins. */
  noteEnd({ target }: Claim, tookMs: number, hasFailed: boolean): void {
    if (hasFailed) this.giveUp();
    else this.pace.note(target, tookMs);
  }

  giveUp(): void {
    if (this.waiting.length === 0) return;
    this.pace.fellShort(this.claimed - this.waiting.length);
    this.unwanted.push(...this.waiting.splice(0));
  }
}

/** Their schedules must be locked. Returns the results of those that were aborted meanwhile. */
export async function handBack(change: Change, claims: readonly Claim[]): Promise<Result[]> {
  if (claims.length === 0) return [];
  const { db, clock } = change.environment;
  const aborted = new Set((await findAborted(change.tx)).map((key) => eventId("", key)));
  const isAborted = (event: Claim["event"]): boolean => aborted.has(eventId("", event));
  const events = claims.map(({ event }) => event).sort(inScheduledOrder);
  const unbegun = events.filter((event) => !isAborted(event));
  await handBackEvents(change.tx, unbegun, db.realClock.now() + LEAST_LEASE_MS);
  for (const event of unbegun) change.announceEvent(event);
  return events
    .filter(isAborted)
    .map((event) => ({ event, ending: ABORTED, endedAt: clock.now() }));
}
