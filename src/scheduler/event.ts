import type { Attempt, EventStatus, Frozen } from "./model.js";
import type { EventKey, EventRow, EventSummary } from "./tables.js";

/**
 * An id is the event's key, so a trigger that is recorded again after a restore from backup has
 * the same id, and a receiver can still deduplicate by it.
 */
export function eventId(
  installation: string,
  { schedule_id, scheduled, serial }: EventKey,
): string {
  const id = eventIdPrefix(installation, schedule_id) + scheduled.toString(36);
  return serial === 0 ? id : `${id}_${serial.toString(36)}`;
}

/** What the ids of all of a schedule's events begin with. */
export function eventIdPrefix(installation: string, scheduleId: number): string {
  return `evt_${installation}_${scheduleId.toString(36)}_`;
}

export function parseEventId(installation: string, id: string): EventKey | null {
  const [schedule_id = NaN, scheduled = NaN, serial = 0] = id
    .split("_", 5)
    .slice(2)
    .map((part) => parseInt(part, 36));
  const key = { schedule_id, scheduled, serial };
  return Object.values(key).every(Number.isSafeInteger) && eventId(installation, key) === id
    ? key
    : null;
}

export function statusOf({ state }: Pick<EventRow, "state">): EventStatus {
  return state === "QUEUED" || state === "WAITING" ? "PENDING" : state;
}

/** `earlier` is the event's `earlier_attempts`. */
export function attemptsOf(event: EventSummary, earlier: string | null): Attempt[] {
  if (event.attempt_started_at === null) return [];
  return (JSON.parse(earlier ?? "[]") as Attempt[]).concat({
    number: event.attempts,
    startedAt: event.attempt_started_at,
    finishedAt: event.attempt_finished_at,
    error: event.error,
    httpStatus: event.http_status,
  });
}

export function frozenOf({ frozen }: Pick<EventRow, "frozen">): Frozen | null {
  return frozen === null ? null : (JSON.parse(frozen) as Frozen);
}

export function inScheduledOrder(left: EventKey, right: EventKey): number {
  return (
    left.scheduled - right.scheduled ||
    left.schedule_id - right.schedule_id ||
    left.serial - right.serial
  );
}
