import type { Json } from "../base/limits.js";

/** What a task is called with, and the `data` of a webhook. Times are ISO text. */
export interface TaskEvent<Payload = Json> {
  /** The same for every attempt: deduplicate by it. */
  id: string;
  /** The schedule's name. */
  schedule: string;
  origin: "ON_TIME" | "REPLAY" | "BACKFILL" | "MANUAL" | "CHECK";
  /** When the event was due. */
  scheduled: string;
  /** When its first attempt began. */
  actual: string;
  /** Counts from 1. */
  attempt: number;
  payload: Payload;
  window: { anchor: string; from: string; to: string; timeZone: string } | null;
  snapshot: { id: string; count: number; previousId: string | null } | null;
}

export interface TaskContext {
  /** Aborts when the attempt times out, loses its lease, or is handed back at shutdown. */
  readonly signal: AbortSignal;
}

/** Declared as a method so that a task may narrow its payload: `TaskEvent<Invoice>`. */
export type Task = { run(event: TaskEvent<unknown>, context: TaskContext): unknown }["run"];

export interface WebhookTarget {
  url: string;
  headers: { name: string; value: string }[];
  secret: string;
}

export interface RetentionCheck {
  task: string;
  cycles: number;
  allowedBytes: number;
  measure: "BUFFERS" | "HEAP_AND_BUFFERS";
  payload: Json;
}

/** How one attempt went. */
export interface AttemptOutcome {
  /** Null on success. */
  error: string | null;
  /** JSON text, within the limits. */
  output?: string | null;
  httpStatus?: number;
  /** Another attempt would not help. */
  final?: boolean;
  /** The receiver answered 410, so the schedule is held. */
  gone?: boolean;
  /** The least wait before the next attempt. */
  retryAfterMs?: number;
  retentionReportId?: string;
}
