import { grouped, plural } from "../../base/words.js";
import type {
  CatchUpMode,
  ClosedDayMove,
  CronDialect,
  EventOrigin,
  EventStatus,
  Health,
  Overlap,
  ScheduleState,
  SkipReason,
  TriggerOutcome,
} from "../../client/index.js";

export { grouped as count, plural };

export const STATES: Record<ScheduleState, string> = {
  ACTIVE: "Active",
  PAUSED: "Paused",
  HELD: "Held",
  ENDED: "Ended",
};

export const HEALTHS: Record<Health, string> = {
  OK: "Healthy",
  FAILING: "Failing",
  OVERDUE: "Overdue",
  STALLED: "Stalled",
};

export const STATUSES: Record<EventStatus, string> = {
  PENDING: "Pending",
  RUNNING: "Running",
  SUCCEEDED: "Succeeded",
  FAILED: "Failed",
  CANCELLED: "Cancelled",
};

export const ORIGINS: Record<EventOrigin, string> = {
  ON_TIME: "On time",
  REPLAY: "Replay",
  BACKFILL: "Backfill",
  MANUAL: "Manual",
};

export const OUTCOMES: Record<TriggerOutcome, string> = {
  ON_TIME: "On time",
  REPLAYED: "Replayed",
  SKIPPED: "Skipped",
  UNDECIDED: "Undecided",
  UPCOMING: "Upcoming",
};

export const SKIP_REASONS: Record<SkipReason, string> = {
  FUTURE_ONLY: "future only",
  SUPERSEDED: "superseded",
  OUTSIDE_WINDOW: "too old",
  OVER_LIMIT: "over the limit",
  OVERLAP: "overlap",
  BY_HAND: "by hand",
};

export const SKIP_EXPLANATIONS: Record<SkipReason, string> = {
  FUTURE_ONLY: "missed, and only future triggers were to run",
  SUPERSEDED: "missed, and a newer trigger replayed instead",
  OUTSIDE_WINDOW: "missed, and older than the catch-up window",
  OVER_LIMIT: "missed, and beyond the catch-up limit",
  OVERLAP: "an earlier event had not finished",
  BY_HAND: "a person chose that",
};

export const RESUME_MODES = { REPLAY: "Replay", LATEST: "Latest", FUTURE_ONLY: "Future only" };

export const MODES: Record<CatchUpMode, string> = { ...RESUME_MODES, ASK: "Ask" };

export const MODE_EXPLANATIONS: Record<CatchUpMode, string> = {
  REPLAY: "Run each missed trigger, oldest first.",
  LATEST: "Run the newest missed trigger only.",
  FUTURE_ONLY: "Skip what was missed, and carry on.",
  ASK: "Hold the schedule until someone decides.",
};

export const OVERLAPS: Record<Overlap, string> = {
  QUEUE: "Queue: one event at a time",
  SKIP: "Skip while one is unfinished",
  ALLOW: "Allow side by side",
};

export const DIALECTS: Record<CronDialect, string> = {
  UNIX: "Unix",
  NODE_CRON: "node-cron",
  QUARTZ: "Quartz",
  EVENTBRIDGE: "EventBridge",
  TEMPORAL: "Temporal",
};

export const CLOSED_MOVES: Record<ClosedDayMove, string> = {
  PREVIOUS: "Moves to the open day before",
  NEXT: "Moves to the open day after",
  SKIP: "Does not fire",
};

export function bytes(value: number): string {
  if (Math.abs(value) < 10_240) return plural(value, "byte");
  const [size, unit] = Math.abs(value) < 1024 ** 2 ? [1024, "KiB"] : [1024 ** 2, "MiB"];
  return `${(value / size).toFixed(1)} ${unit}`;
}

/** Whether two sizes differ, but are rounded to the same figure. */
export function looksEqual(first: number, second: number): boolean {
  return first !== second && parseFloat(bytes(first)) === parseFloat(bytes(second));
}

/** Two sizes, to the byte where rounding would make them look equal. */
export function comparedBytes(first: number, second: number): [string, string] {
  const write = looksEqual(first, second) ? (size: number): string => plural(size, "byte") : bytes;
  return [write(first), write(second)];
}

/** "Monday" for MONDAY. */
export function enumText(value: string): string {
  return value.charAt(0) + value.slice(1).toLowerCase().replaceAll("_", " ");
}

export function enumLabels(...values: string[]): Record<string, string> {
  return Object.fromEntries(values.map((value) => [value, enumText(value)]));
}
