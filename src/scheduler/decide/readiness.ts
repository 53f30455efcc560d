// Decides which of a schedule's unfinished events are ready: they wait for nothing but a slot and
// their group. What needs more than the schedule's own events is a condition (`run/conditions.ts`).
import { inScheduledOrder, statusOf } from "../event.js";
import type { EventInputs, Overlap, Schedule } from "../model.js";
import type { UnfinishedEvent } from "../store/queue.js";
import type { EventKey, EventRow } from "../tables.js";

export type Unfinished = EventKey &
  Pick<EventRow, "state" | "due_at" | "expires_at" | "origin" | "awaits">;

/** An event that would have its first attempt if its conditions let it. */
export interface Asking {
  schedule: Schedule;
  event: UnfinishedEvent & { inputs: EventInputs };
}

/** Why a condition does not let an event begin. A recheck finds the event by `topic` and `at`. */
export interface Obstacle {
  topic: string;
  at: number;
  /** A sentence: what the event waits for, or its error. */
  reason: string;
  /** The event fails, with no attempt. */
  isFinal?: boolean;
  /** When to ask again at the latest. Such a wait was planned, so it does not count as being behind. */
  until?: number;
}

export function isAwaiting(event: Pick<EventRow, "awaits" | "due_at">, now: number): boolean {
  return event.awaits !== null && event.due_at > now;
}

export interface Readiness<Event> {
  /** May start now, in this order. */
  ready: Event[];
  /** When to look again if all of those start. Null if only a result or a new event changes anything. */
  laterAt: number | null;
  /** Nothing is ready until its expired events have been ended, which gives it another look. */
  hasExpired?: true;
}

/** A job that a person has hurried is due before its scheduled time, and takes its turn then. */
function inTurn(left: Unfinished, right: Unfinished): number {
  const turnOf = ({ scheduled, due_at }: Unfinished): number => Math.min(scheduled, due_at);
  return turnOf(left) - turnOf(right) || inScheduledOrder(left, right);
}

/** `isInstant` events end as they start, so even a queue lets many of them through at once. */
export function readyEvents<Event extends Unfinished>(
  overlap: Overlap,
  unfinished: readonly Event[],
  isInstant: boolean,
  now: number,
): Readiness<Event> {
  const pending = unfinished.filter((event) => statusOf(event) === "PENDING").sort(inTurn);
  if (pending.some(({ expires_at }) => (expires_at ?? Infinity) <= now))
    return { ready: [], laterAt: null, hasExpired: true };

  if (overlap === "ALLOW") {
    const later = pending.filter((event) => event.due_at > now).map((event) => event.due_at);
    return {
      ready: pending.filter((event) => event.due_at <= now),
      laterAt: later.length > 0 ? Math.min(...later) : null,
    };
  }

  const isRunning = pending.length < unfinished.length;
  if (isRunning) return { ready: [], laterAt: null };
  // An event that waits for a condition holds up later triggers, but no job or manual run.
  const awaiting = pending.find((event) => event.origin !== "MANUAL" && isAwaiting(event, now));
  const queue = pending.filter(
    (event) => !awaiting || event.origin === "MANUAL" || inScheduledOrder(event, awaiting) < 0,
  );
  const blocker = queue.find((event) => event.due_at > now);
  const ready = blocker ? queue.slice(0, queue.indexOf(blocker)) : queue;
  if (ready.length > 0 && !isInstant) return { ready: ready.slice(0, 1), laterAt: null };
  const laterAt = Math.min(blocker?.due_at ?? Infinity, awaiting?.due_at ?? Infinity);
  return { ready, laterAt: laterAt === Infinity ? null : laterAt };
}
