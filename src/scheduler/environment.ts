// What the scheduler needs from the rest of Duly, as interfaces, so that it imports no other feature.
import type { EventEmitter } from "node:events";
import type { Author, Caller } from "../access/caller.js";
import type { Actions, TaskEvent } from "../actions/kind.js";
import type { Database } from "../db/database.js";
import type { Session } from "../db/session.js";
import type { Held } from "../base/held.js";
import type { Logger } from "../base/logger.js";
import type { ReportSummary } from "../base/report-summary.js";
import type { Clock } from "../time/clock.js";
import type { Window, WindowAnchor } from "../time/windows/window.js";
import type { Ending } from "./decide/retry.js";
import type { FinalStatus, ProblemCode } from "./model.js";
import type { EventKey } from "./tables.js";

export interface Snapshots {
  /** Held unless a schedule can report on the filter, which then cannot be deleted until the commit. */
  checkFilter(
    tx: Session,
    caller: Caller,
    name: string,
    needs: { history?: boolean; measure?: number },
  ): Promise<Held | null>;
  /**
   * Whether an event's filter or snapshot reads data outside the prefix. `currentFilter` itself
   * does not count.
   */
  reportsOutside(
    session: Session,
    prefix: string,
    event: { id: string; filter: string; hasSnapshot: boolean },
    currentFilter: string | null,
  ): Promise<boolean>;
  /** Null if the answer needs more reading than `readUntil` allows. The next call goes on from there. */
  dataEndsEarly(
    tx: Session,
    question: {
      eventId: string;
      filter: string;
      anchor: WindowAnchor;
      now: number;
      readUntil: number;
    },
  ): Promise<boolean | null>;
  /** The same snapshot every time for one event. */
  snapshotForEvent(request: {
    filter: string;
    anchor: WindowAnchor;
    dataAt: number | null;
    eventId: string;
    eventIdPrefix: string;
    title: string;
    isManual: boolean;
    previousAnchors(): Promise<WindowAnchor[]>;
  }): Promise<
    | {
        id: string;
        count: number;
        previousId: string | null;
        window: Window;
        summary?: ReportSummary;
      }
    | Held
  >;
  summaryForEvent(
    snapshotId: string,
    title: string,
    previousTotals: ReportSummary["previousTotals"],
  ): Promise<ReportSummary | Held>;
  /** Of the events whose ids have that prefix, the snapshots after the newest `keep`. */
  oldSnapshots(
    prefix: string,
    keep: number,
    limit: number,
  ): Promise<{ id: string; eventId: string }[]>;
  pruneSnapshots(ids: readonly string[]): Promise<void>;
}

/** `alerts/notifier.ts` describes its fields. */
export interface Alert {
  type:
    | `duly.event.${"failed" | "output"}`
    | `duly.schedule.${Lowercase<Exclude<ProblemCode, "FAILED">> | "reminder" | "recovered" | "warning"}`;
  data: object;
  only?: "people" | "programs";
  attempt?: EventKey & { attempt: number };
}

export interface Alerts {
  record(tx: Session, alerts: Alert[]): Promise<void>;
}

/**
 * What this server did, for metrics and for `duly/testing`. All but `attempted` are sent only after
 * the commit.
 */
export type Activity = EventEmitter<{
  triggers: [outcome: "ON_TIME" | "REPLAYED" | "SKIPPED", count: number];
  started: [delayMs: number];
  attempted: [describe: () => TaskEvent, ending: Ending];
  finished: [status: FinalStatus];
}>;

export interface Environment {
  db: Database;
  clock: Clock;
  isManual: boolean;
  log: Logger;
  actions: Actions;
  snapshots: Snapshots;
  alerts: Alerts;
  activity: Activity;
}

/** The environment of a change that someone asked for. The background loops act for nobody. */
export type Asked = Environment & Author;

/** Broadcast topics. */
export const TOPIC = {
  /** A trigger may be due sooner than the planner thinks. */
  plan: "plan",
  /** An event may start sooner than the dispatcher thinks. */
  dispatch: "dispatch",
  /** A pending event has expired. */
  expire: "expire",
  /** An attempt was opened, whose deadline may be the next. */
  timeOut: "timeOut",
  /** Someone asked to abort a running event. */
  abort: "abort",
  /** Items are event ids. */
  events: "events",
  /** Items are schedule names. */
  schedules: "schedules",
} as const;

/** No loop sleeps longer than this, so a broadcast that is lost only costs time. */
export const POLL_MS = 1000;
/** How long a loop waits before it asks again for rows that another transaction has locked. */
export const CONTENDED_MS = 20;
