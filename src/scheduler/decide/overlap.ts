import { inScheduledOrder } from "../event.js";
import type { Overlap } from "../model.js";
import type { EventKey, EventRow } from "../tables.js";

export type Unfinished = EventKey & Pick<EventRow, "state" | "due_at" | "expires_at">;

export interface Readiness<Event> {
  /** May start now, in this order. */
  ready: Event[];
  /** When to look again if all of those start. Null if only a finish or a new event changes anything. */
  laterAt: number | null;
}

/**
 * Which of a schedule's oldest unfinished events its overlap policy lets start. `isInstant` events
 * end as they start, so even a queue lets many through.
 */
export function readyEvents<Event extends Unfinished>(
  overlap: Overlap,
  unfinished: readonly Event[],
  isInstant: boolean,
  now: number,
): Readiness<Event> {
  const pending = unfinished.filter((event) => event.state !== "RUNNING").sort(inScheduledOrder);
  if (overlap === "ALLOW") {
    const later = pending.filter((event) => event.due_at > now).map((event) => event.due_at);
    return {
      ready: pending.filter((event) => event.due_at <= now),
      laterAt: later.length > 0 ? Math.min(...later) : null,
    };
  }
  if (pending.length < unfinished.length) return { ready: [], laterAt: null };
  const blocker = pending.find((event) => event.due_at > now);
  const ready = blocker ? pending.slice(0, pending.indexOf(blocker)) : pending;
  if (ready.length > 0 && !isInstant) return { ready: ready.slice(0, 1), laterAt: null };
  return { ready, laterAt: blocker?.due_at ?? null };
}
