// An event's id, and what can be read from its row.
import { randomInt } from "node:crypto";
import { systemClock } from "../time/clock.js";
import type { Attempt, EventStatus, Frozen } from "./model.js";
import type { EventKey, EventRow, EventSummary } from "./tables.js";

/** What an id is made of. `tag` is the schedule's. */
export type EventName = Pick<EventSummary, "tag" | "scheduled" | "serial">;

/**
 * An id follows from the schedule's tag and the event's key, so a trigger that is recorded again
 * after a restore from backup has the same id, and a receiver can still deduplicate by it.
 */
export function eventId(
  installation: string,
  { tag }: Pick<EventName, "tag">,
  { scheduled, serial }: Omit<EventName, "tag">,
): string {
  const id = eventIdPrefix(installation, tag) + scheduled.toString(36);
  return serial === 0 ? id : `${id}_${serial.toString(36)}`;
}

/** What the ids of all of a schedule's events begin with. */
export function eventIdPrefix(installation: string, tag: string): string {
  return `evt_${installation}_${tag}_`;
}

export function parseEventId(installation: string, id: string): EventName | null {
  const [, , tag = "", ...numbers] = id.split("_", 5);
  const [scheduled = NaN, serial = 0] = numbers.map((part) => parseInt(part, 36));
  const name = { tag, scheduled, serial };
  const isWellFormed = /^[0-9a-z]+$/.test(tag) && [scheduled, serial].every(Number.isSafeInteger);
  return isWellFormed && eventId(installation, name, name) === id ? name : null;
}

/** For a set or a map of events. */
export function keyText({ scheduled, schedule_id, serial }: EventKey): string {
  return `${scheduled} ${schedule_id} ${serial}`;
}

let lastSerial = 0;

/**
 * A manual event's serial. It follows the machine's clock, so that those of one scheduled time keep
 * their order, and none repeats an id that a restore from backup has forgotten. The last three
 * digits are random, and stay so through a batch, so that two processes seldom make the same one.
 */
export function newSerial(): number {
  return (lastSerial = Math.max(lastSerial + 1000, systemClock.now() * 1000 + randomInt(1000)));
}

export function statusOf({ state }: Pick<EventRow, "state">): EventStatus {
  if (state === "OPEN") return "RUNNING";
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
