import type { Action } from "../actions/kind.js";
import type { Held } from "../base/held.js";
import type { Warning } from "../base/warning.js";
import type { CadenceDefinition } from "../time/cadences/cadence.js";
import type { Window, WindowDefinition } from "../time/windows/window.js";
import type { Fields } from "./decide/fields.js";

export const CATCH_UP_MODES = ["REPLAY", "FUTURE_ONLY", "LATEST", "ASK"] as const;
export const OVERLAPS = ["QUEUE", "SKIP", "ALLOW"] as const;
export const ANCHORS = ["SCHEDULED", "ACTUAL"] as const;
export const SCHEDULE_STATES = ["ACTIVE", "PAUSED", "HELD", "ENDED"] as const;

export type CatchUpMode = (typeof CATCH_UP_MODES)[number];
export type ScheduleState = (typeof SCHEDULE_STATES)[number];
export type Overlap = (typeof OVERLAPS)[number];
export type Anchor = (typeof ANCHORS)[number];
export type SkipReason = "FUTURE_ONLY" | "SUPERSEDED" | "OUTSIDE_WINDOW" | "OVER_LIMIT" | "OVERLAP";
export type TriggerOutcome = "UPCOMING" | "ON_TIME" | "REPLAYED" | "SKIPPED" | "UNDECIDED";
export type EventOrigin = "ON_TIME" | "REPLAY" | "BACKFILL" | "MANUAL";
export type FinalStatus = "SUCCEEDED" | "FAILED" | "CANCELLED";
export type EventStatus = "PENDING" | "RUNNING" | FinalStatus;
/** A pending event is QUEUED behind its elders, or WAITING for a time of its own. */
export type EventState = "QUEUED" | "WAITING" | "RUNNING" | FinalStatus;

export interface Report {
  window: WindowDefinition | null;
  snapshotFilter: string | null;
  anchor: Anchor;
}

/** What an event keeps from the moment it was recorded. Stored once for each revision. */
export interface EventInputs {
  /** JSON text. */
  payload: string;
  report: Report | null;
}

export const NO_INPUTS: EventInputs = { payload: "null", report: null };

/** All but the name and the payload. Durations are kept as they were written. */
export interface Definition extends Fields {
  cadence: CadenceDefinition;
  catchUp: CatchUpMode;
  action: Action | null;
  report: Report | null;
}

export interface Schedule {
  readonly id: number;
  readonly name: string;
  readonly createdAt: number;
  definition: Definition;
  /** What a server must provide to run its action, such as a task. */
  requirement: string | null;
  /** Of its event inputs. 0 stands for `NO_INPUTS`. */
  revision: number;
  state: ScheduleState;
  hold: Held | null;
  pausedAt: number | null;
  note: string | null;
  /** The cursor: every trigger up to here has its outcome. It never moves back. */
  decidedUntil: number;
  /** The first trigger after the cursor. */
  nextAt: number | null;
  /** No event can start before this. Null when none waits to. */
  runAt: number | null;
  /** When the dispatcher last looked at it, in real time. */
  servedAt: number;
  onTime: number;
  replayed: number;
  skipped: number;
  /** History before this may be gone. */
  prunedBefore: number | null;
  /** Never stored: only the schedule that a save returns has them. */
  saveWarnings?: readonly Warning[];
}

/** Consecutive triggers of a cadence, both ends included. */
export interface Stretch {
  first: number;
  last: number;
  count: number;
}

export interface Skip extends Stretch {
  reason: SkipReason;
}

export interface Trigger {
  schedule: Schedule;
  scheduled: number;
  outcome: TriggerOutcome;
  skipReason: SkipReason | null;
}

export interface Attempt {
  number: number;
  startedAt: number;
  finishedAt: number | null;
  error: string | null;
  httpStatus: number | null;
}

export interface Frozen {
  window: Window;
  snapshot: { id: string; count: number; previousId: string | null } | null;
}

/** PAUSED and HELD schedules start nothing. */
export function isStopped({ state }: Schedule): boolean {
  return state === "PAUSED" || state === "HELD";
}
