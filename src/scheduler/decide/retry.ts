// What follows an attempt: success, another attempt after a wait, or failure for good.
import type { AttemptOutcome } from "../../actions/kind.js";
import { ABORTED_ERROR } from "../../base/words.js";
import { eventStateAfter, type EventTransition } from "../lifecycle.js";
import type { Definition, OnInterrupt } from "../model.js";
import type { EventRow } from "../tables.js";
import { milliseconds } from "./durations.js";

export interface Ending extends AttemptOutcome {
  /** The server stopped the attempt, so it says nothing about the action. */
  interrupted?: "LOST_LEASE" | "SHUTDOWN" | "ABORTED";
}

export const LOST_LEASE = {
  error: "The server that ran this attempt stopped renewing its lease, so its result is unknown.",
  interrupted: "LOST_LEASE",
} as const satisfies Ending;

export const ABORTED = {
  error: ABORTED_ERROR,
  interrupted: "ABORTED",
} as const satisfies Ending;

export const CUT_OFF = {
  error: "The server lost its database, and stopped this attempt before another took it over.",
  interrupted: "LOST_LEASE",
} as const satisfies Ending;

export const SHUTDOWN = {
  error: "The server shut down before this attempt finished.",
  interrupted: "SHUTDOWN",
} as const satisfies Ending;

export type AttemptCounts = Pick<EventRow, "attempts" | "free_attempts" | "lost_leases">;
export type Verdict = Pick<EventRow, "state" | "due_at" | "free_attempts" | "lost_leases">;

const LONGEST_WAIT_MS = 3_600_000;
/** An event that takes its server down every time must not do so for ever. */
const MOST_LOST_LEASES = 20;

/** By default, work that may not be tried twice is not begun twice either. */
export function onInterruptOf({
  onInterrupt,
  maxAttempts,
}: Pick<Definition, "onInterrupt" | "maxAttempts">): OnInterrupt {
  return onInterrupt ?? (maxAttempts === 1 ? "FAIL" : "RETRY");
}

export function afterAttempt(
  event: AttemptCounts,
  ending: Ending,
  definition: Pick<Definition, "maxAttempts" | "retryDelay" | "onInterrupt">,
  now: number,
): Verdict {
  const free_attempts = event.free_attempts + (ending.interrupted ? 1 : 0);
  const lost_leases = event.lost_leases + (ending.interrupted === "LOST_LEASE" ? 1 : 0);
  const verdict = (transition: EventTransition, wait = 0): Verdict => ({
    state: eventStateAfter(transition, "RUNNING"),
    due_at: now + wait,
    free_attempts,
    lost_leases,
  });
  if (ending.error === null) return verdict("succeed");
  if (ending.interrupted === "ABORTED") return verdict("abort");
  if (ending.interrupted) {
    const runsAgain = onInterruptOf(definition) === "RETRY" && lost_leases < MOST_LOST_LEASES;
    return verdict(runsAgain ? "backOff" : "fail");
  }
  const used = event.attempts - free_attempts;
  if (ending.final || ending.hold || used >= definition.maxAttempts) return verdict("fail");
  const firstWait = milliseconds(definition.retryDelay);
  const backOff = Math.max(firstWait, Math.min(firstWait * 2 ** (used - 1), LONGEST_WAIT_MS));
  return verdict("backOff", Math.max(backOff, Math.ceil(ending.retryAfterMs ?? 0)));
}

/** The error of an event that fails for good after an attempt that was interrupted. */
export function halfDone(error: string): string {
  return `${error} The work may be half done. Check it, and then retry or dismiss the event.`;
}

export function expiryMs({ expireAfter }: Pick<Definition, "expireAfter">): number | null {
  return expireAfter === null ? null : milliseconds(expireAfter);
}

/** When an event that counts from this time is cancelled, if it is pending then or later. */
export function expiresAt(
  definition: Pick<Definition, "expireAfter">,
  from: number,
): number | null {
  const afterMs = expiryMs(definition);
  return afterMs === null ? null : from + afterMs;
}
