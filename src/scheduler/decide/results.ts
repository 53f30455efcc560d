// What a schedule remembers of its events' results, so that its health never needs a look at them.
import type { Schedule } from "../model.js";
import { triggersOf } from "./cadence.js";
import { milliseconds } from "./durations.js";

export function noteSuccess(schedule: Schedule, at: number): void {
  schedule.lastSuccessAt = at;
  schedule.failure = null;
  awaitSuccess(schedule, at);
}

/**
 * Sets when it becomes overdue. `unmet` is a trigger that has come due with no success since.
 * Without one, the wait begins with the first trigger after `after`.
 */
export function awaitSuccess(schedule: Schedule, after: number, unmet: number | null = null): void {
  const { succeedWithin } = schedule.definition;
  if (succeedWithin === null || schedule.endedAt !== null) {
    schedule.overdueAt = null;
    return;
  }
  const trigger = unmet ?? triggersOf(schedule).next(after);
  schedule.overdueAt = trigger === null ? null : trigger + milliseconds(succeedWithin);
}

/** The oldest trigger that has come due with no success since. */
export function unmetTrigger(schedule: Schedule, now: number): number | null {
  const { definition, overdueAt, lastSuccessAt, createdAt } = schedule;
  const trigger =
    definition.succeedWithin === null
      ? triggersOf(schedule).next(lastSuccessAt ?? definition.since ?? createdAt)
      : overdueAt === null
        ? null
        : overdueAt - milliseconds(definition.succeedWithin);
  return trigger !== null && trigger <= now ? trigger : null;
}
