// A schedule as it is before its first trigger.
import { SCHEDULE_TRANSITIONS } from "../lifecycle.js";
import { type Definition, NO_ADJUSTMENTS, type Schedule } from "../model.js";

export function newSchedule(
  identity: Pick<Schedule, "id" | "name" | "tag">,
  definition: Definition,
  now: number,
): Schedule {
  return {
    ...identity,
    definition,
    requirement: null,
    pingDigest: null,
    failuresInRow: 0,
    createdAt: now,
    inputsRevision: 0,
    revision: 0,
    updatedAt: now,
    state: SCHEDULE_TRANSITIONS.create.to,
    hold: null,
    pausedAt: null,
    note: null,
    decidedUntil: definition.since ?? now,
    nextAt: null,
    onTime: 0,
    replayed: 0,
    skipped: 0,
    prunedBefore: null,
    endedAt: null,
    resumesAt: null,
    ranEarly: [],
    adjustments: NO_ADJUSTMENTS,
    triggerSerial: 0,
    isFollowed: false,
    coveredUntil: null,
    lastSuccessAt: null,
    failure: null,
    succeededThrough: null,
    resumedAt: null,
    dismissedAt: null,
    reviewAt: null,
    reviewedAt: null,
    reviewedHealth: null,
    announced: [],
  };
}
