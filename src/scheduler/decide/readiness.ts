// Decides which of a schedule's unfinished events are ready: they wait for nothing but a slot and
// their group. This is the one place for a condition on when an event may begin.
import { inScheduledOrder } from "../event.js";
import type { Overlap } from "../model.js";
import type { EventKey, EventRow } from "../tables.js";

export type Unfinished = EventKey & Pick<EventRow, "state" | "due_at" | "expires_at">;

export interface Readiness<Event> {
  /** May start now, in this order. */
  ready: Event[];
  /** When to look again if all of those start. Null if only a result or a new event changes anything. */
  laterAt: number | null;
  /** Nothing is ready until its expired events have been ended, which gives it another look. */
  hasExpired?: true;
}

/** `isInstant` events end as they start, so even a queue lets many of them through at once. */
export function readyEvents<Event extends Unfinished>(
  overlap: Overlap,
  unfinished: readonly Event[],
  isInstant: boolean,
  now: number,
): Readiness<Event> {
  const pending = unfinished.filter((event) => event.state !== "RUNNING").sort(inScheduledOrder);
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
  const blocker = pending.find((event) => event.due_at > now);
  const ready = blocker ? pending.slice(0, pending.indexOf(blocker)) : pending;
  if (ready.length > 0 && !isInstant) return { ready: ready.slice(0, 1), laterAt: null };
  return { ready, laterAt: blocker?.due_at ?? null };
}
