// The scheduler's nouns as the code sees them: a schedule, its definition, triggers and attempts.
import type { Action } from "../actions/kind.js";
import type { Held } from "../base/held.js";
import type { Warning } from "../base/warning.js";
import type { CadenceDefinition } from "../time/cadences/cadence.js";
import type { Window, WindowDefinition } from "../time/windows/window.js";
import type { Fields } from "./decide/fields.js";
import type { SendIf } from "./decide/send-if.js";

export const CATCH_UP_MODES = ["REPLAY", "FUTURE_ONLY", "LATEST", "ASK"] as const;
/** The origins of the events that belong to a trigger. */
export const TRIGGER_ORIGINS = ["ON_TIME", "REPLAY", "BACKFILL"] as const;
export const HEALTHS = ["OK", "FAILING", "OVERDUE", "STALLED"] as const;
export const SCHEDULE_STATES = ["ACTIVE", "PAUSED", "HELD", "ENDED"] as const;

export type CatchUpMode = (typeof CATCH_UP_MODES)[number];
export type ScheduleState = (typeof SCHEDULE_STATES)[number];
export type Health = (typeof HEALTHS)[number];
/** The problems that a schedule can have. `src/problems/rule.ts` says when. */
export type ProblemCode =
  | "HELD"
  | "STALLED"
  | "FAILED"
  | "OVERDUE"
  | "BEHIND"
  | "MISSED"
  | "PAUSED";
export type { OnInterrupt, Overlap } from "./decide/fields.js";
export type Anchor = "SCHEDULED" | "ACTUAL";
export type SkipReason =
  | "FUTURE_ONLY"
  | "SUPERSEDED"
  | "OUTSIDE_WINDOW"
  | "OVER_LIMIT"
  | "OVERLAP"
  | "BY_HAND";
export type TriggerOutcome = "UPCOMING" | "ON_TIME" | "REPLAYED" | "SKIPPED" | "UNDECIDED";
export type EventOrigin = "ON_TIME" | "REPLAY" | "BACKFILL" | "MANUAL";
export type FinalStatus = "SUCCEEDED" | "FAILED" | "CANCELLED";
export type EventStatus = "PENDING" | "RUNNING" | FinalStatus;
/**
 * A pending event is QUEUED behind its schedule's older ones, or WAITING for a time of its own or a
 * condition. An OPEN one shows as running, but its work is elsewhere, so it has no slot and no
 * lease.
 */
export const UNFINISHED_STATES = ["QUEUED", "WAITING", "RUNNING", "OPEN"] as const;
export type EventState = (typeof UNFINISHED_STATES)[number] | FinalStatus;

export interface Report {
  window: WindowDefinition | null;
  snapshotFilter: string | null;
  anchor: Anchor;
  /**
   * Absent unless it was given, so that a definition from an earlier release compares as unchanged.
   */
  dataAnchor?: Anchor;
  sendIf?: SendIf;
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
  /** The prefix of a tenant that has saved the schedule, and so may have chosen its action. */
  tenantPrefix?: string;
}

export interface Schedule {
  readonly id: number;
  readonly name: string;
  /** Stands for the schedule in the ids of its events. See `store/tags.ts`. */
  readonly tag: string;
  readonly createdAt: number;
  definition: Definition;
  /** What a server must provide to run its action, such as a task. */
  requirement: string | null;
  /** The digest of its ping secret, if it waits for pings. */
  pingDigest: string | null;
  /** How many events in a row have failed for good. Counted only under `holdAfterFailures`. */
  failuresInRow: number;
  /** Numbers its current `EventInputs`. 0 stands for `NO_INPUTS`. */
  inputsRevision: number;
  /** Counts the saves that changed it, from 1. */
  revision: number;
  /** When the last of those was. */
  updatedAt: number;
  state: ScheduleState;
  hold: Held | null;
  pausedAt: number | null;
  note: string | null;
  /** The cursor: every trigger up to here has its outcome. Only a rewind, or an edit that misses a period, moves it back. */
  decidedUntil: number;
  /** The first trigger after the cursor, even if it is marked to be skipped. */
  nextAt: number | null;
  onTime: number;
  replayed: number;
  skipped: number;
  /** History before this may be gone. */
  prunedBefore: number | null;
  /** When a person ended it. It has no triggers until it is reopened. */
  endedAt: number | null;
  /** When its pause is over. */
  resumesAt: number | null;
  /** Triggers after the cursor that got their events under a wrong clock, oldest first. */
  ranEarly: readonly TimeRange[];
  adjustments: Adjustments;
  /** The serial of its triggers' events: 0, and one less after each rewind that discarded some, so that ids differ. */
  triggerSerial: number;
  /** A schedule has named it in `after`, now or earlier. Only then is there a look for followers. */
  isFollowed: boolean;
  /** Under `coverFrom`, the end of the last window that succeeded. */
  coveredUntil: number | null;
  lastSuccessAt: number | null;
  /** Its latest finished attempt, if that failed and is not dismissed or cancelled. */
  failure: (Position & { error: string }) | null;
  /** Of the events that are not owed, the latest that has succeeded. */
  succeededThrough: Position | null;
  /** When its last pause or hold ended. */
  resumedAt: number | null;
  /** When a person last dismissed its problems. */
  dismissedAt: number | null;
  /** When its problems are next to be judged, and when they last were. */
  reviewAt: number | null;
  reviewedAt: number | null;
  /** Null while it has no problem, failure or lapse. Lists by health read it. */
  reviewedHealth: Health | null;
  /** The problems that have alerted, and whose end has not. */
  announced: readonly ProblemCode[];
  /** Never stored: only the schedule that a save returns has them. */
  saveWarnings?: readonly Warning[];
}

/** An event's place among its schedule's. */
export interface Position {
  scheduled: number;
  serial: number;
}

/** How a schedule's triggers differ from its cadence's. All but `marked` are from `decide/periods.ts`. */
export interface Adjustments {
  /** The triggers after the cursor that a person wants skipped, oldest first. */
  readonly marked: readonly number[];
  /**
   * Times at which the cadence must not fire, since those periods had a trigger under an earlier
   * cadence.
   */
  readonly dropped: readonly TimeRange[];
  /**
   * Extra triggers for the periods that an edit missed. Each is recorded `at` the ledger's end,
   * since the time that it was `due` lies before that.
   */
  readonly added: readonly { at: number; due: number }[];
  /** The last trigger, where an edit has moved it so that `count` keeps its total. */
  readonly lastAt: number | null;
  /** Periods that are decided, whatever their time says: all `through` a date, and some after it. */
  readonly decided: { through: number | null; periods: readonly string[] };
}

export const NO_ADJUSTMENTS: Adjustments = {
  marked: [],
  dropped: [],
  added: [],
  lastAt: null,
  decided: { through: null, periods: [] },
};

/** Both ends are included. */
export interface TimeRange {
  first: number;
  last: number;
}

/** Consecutive triggers of a cadence. */
export interface Stretch extends TimeRange {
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
  /** Only where the snapshot has a summary. Kept, since the records that they come from may be replaced. */
  previousTotals?: (string | null)[] | null;
}

/** PAUSED and HELD schedules start nothing. */
export function isStopped({ state }: Schedule): boolean {
  return state === "PAUSED" || state === "HELD";
}

/** Whether it has a problem, a failure or a lapse. If not, a result needs no look at those. */
export function isTroubled({ reviewedHealth }: Schedule): boolean {
  return reviewedHealth !== null;
}
