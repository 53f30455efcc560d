// The scheduler's tables, as the type of each row. `migrations.ts` makes them.
import type { EventOrigin, EventState, Health, ScheduleState, SkipReason } from "./model.js";

export interface ScheduleRow {
  id: number;
  name: string;
  /** See `store/tags.ts`. */
  tag: string;
  definition: string;
  inputs_revision: number;
  revision: number;
  /** Null where release 0.1.0 saved it last. */
  updated_at: number | null;
  task: string | null;
  ping_digest: string | null;
  filter_name: string | null;
  state: ScheduleState;
  hold: string | null;
  paused_at: number | null;
  note: string | null;
  created_at: number;
  decided_until: number;
  next_at: number | null;
  on_time: number;
  replayed: number;
  skipped: number;
  pruned_before: number | null;
  ended_at: number | null;
  resumes_at: number | null;
  ran_early: string | null;
  adjustments: string | null;
  trigger_serial: number;
  is_followed: number;
  covered_until: number | null;
  last_success_at: number | null;
  failure: string | null;
  succeeded_through: number | null;
  succeeded_serial: number | null;
  resumed_at: number | null;
  dismissed_at: number | null;
  review_at: number | null;
  reviewed_at: number | null;
  health: Health | null;
  /** Separated by spaces. */
  announced: string;
  group_name: string | null;
  failures_in_row: number;
  /** When its closed dates may be running out, and the `knownThrough` that was last announced. */
  dates_due_at: number | null;
  dates_announced: string | null;
}

/** See `store/waiting.ts`. */
export interface WaitingRow {
  schedule_id: number;
  /** When to read its events again, whether or not a slot is free. */
  look_at: number | null;
  /** Set, with `place`, while one of its events waits only for a slot or its group. */
  line: string | null;
  /** In a group's line, that event's scheduled time. In any other, the real time at which it joined. */
  place: number | null;
  /** See `targetOf`. Empty where its events have nothing to run. */
  target: string;
  requirement: string | null;
}

export interface EventKey {
  scheduled: number;
  schedule_id: number;
  /** The schedule's `triggerSerial` for a trigger's event, so the key is also the last guard against a double. A manual event's is above 0. */
  serial: number;
}

export interface EventRow extends EventKey {
  origin: EventOrigin;
  /** The revision of the schedule's inputs with which the event was recorded. */
  revision: number;
  state: EventState;
  /** When it may start. */
  due_at: number;
  /**
   * When the dispatcher is to read its schedule's events. This is how an event is announced by a
   * transaction that does not have the schedule's lock. Null once that was done.
   */
  wake_at: number | null;
  /**
   * The `topic` and `at` of the obstacle that it waits for, or has failed for. `error` has the reason,
   * and while it waits, `due_at` is when to ask again.
   */
  awaits: string | null;
  awaits_at: number | null;
  /** What `due_at` was, during a wait that has no deadline. */
  awaits_since: number | null;
  /** When it began to wait for its report's data. */
  data_wait_from: number | null;
  /** The number of the latest attempt, which fences its result. */
  attempts: number;
  /** Those that do not count against `maxAttempts`: interrupted, or from before a retry by hand. */
  free_attempts: number;
  lost_leases: number;
  /** 1 if the latest attempt was cut short, so that its own result may still arrive. */
  interrupted: number;
  /** In real time, whatever the clock. */
  lease_until: number | null;
  /** When an open attempt times out, by the schedules' clock. */
  deadline: number | null;
  /** The group that an open attempt counts for. */
  open_in_group: string | null;
  /** What the latest attempt has heard from outside. */
  heard: "START" | "END" | null;
  actual: number | null;
  // The latest attempt lives in the row, so that the usual event costs no second one.
  attempt_started_at: number | null;
  attempt_finished_at: number | null;
  error: string | null;
  http_status: number | null;
  earlier_attempts: string | null;
  finished_at: number | null;
  /** Null where it is large: see `store/outputs.ts`. */
  output: string | null;
  /** The window and snapshot that the first attempt was given. */
  frozen: string | null;
  retention_report_id: string | null;
  /** 1 if it was enqueued. Until its first attempt, a job waits from `due_at`, which may be after `scheduled`. */
  is_job: number;
  /** JSON text, in place of that of its `revision`. Only a manual event has one of its own. */
  payload: string | null;
  run_key: string | null;
  /** 0 while the key is its own. A cancelled event keeps it until a job takes it, whose serial this then is. */
  key_taken_by: number;
  expires_at: number | null;
  /** On a running event, a request to its server. */
  cancel_reason: "EXPIRED" | "ABORTED" | "REPLACED" | null;
  dismissed_at: number | null;
  /** Its time before a closed day moved it, or null if none did. */
  nominal: number | null;
}

/** Concerns the schedule's events that await `topic` at a time from `first_at` to `last_at`. */
export interface RecheckRow {
  schedule_id: number;
  id: string;
  topic: string;
  first_at: number;
  last_at: number;
  /** 1 if those that have failed for it are queued again too. */
  revives: number;
}

/** The follower has the leader's name in its `after`. */
export interface FollowerRow {
  leader: string;
  follower_id: number;
}

export interface OutputRow extends EventKey {
  output: string;
}

export interface GroupRow {
  name: string;
  concurrency: number | null;
  rate: number | null;
  per: string | null;
  paced_from: number;
  paced_starts: number;
  last_start_at: number | null;
  recent_starts: string;
}

/** An event without the columns that can be large, which are read only when they are asked for. */
export type EventSummary = Omit<EventRow, "payload" | "output" | "earlier_attempts"> &
  Pick<ScheduleRow, "tag">;

export interface SpanRow {
  schedule_id: number;
  first_at: number;
  last_at: number;
  triggers: number;
  reason: SkipReason;
  cadence: string;
}

/** Why triggers were missed, where no person paused them. */
export type MissedBy = "OUTAGE" | "EDIT";

/** See `store/lapses.ts`. */
export interface LapseRow {
  schedule_id: number;
  /** The first two are of one event, and the others of a stretch of skipped triggers. */
  cause: "FAILED" | "EXPIRED" | MissedBy | "OVERLAP";
  first_at: number;
  last_at: number;
  triggers: number;
  /** The event's, or 0. */
  serial: number;
  /** Only for skipped triggers. */
  cadence: string | null;
  /** Whether the work was owed when it lapsed, so that no later edit cancels the debt. */
  is_owed: number;
  noted_at: number;
}

export interface InputsRow {
  schedule_id: number;
  revision: number;
  payload: string;
  report: string | null;
  filter_name: string | null;
  /** Once it is no longer the schedule's own: no event that has it was due later than this. */
  used_until: number | null;
}

export interface SchedulerTables {
  schedule_ids: { last_id: number };
  schedules: ScheduleRow;
  clock_marks: { id: number; seen_at: number; jumped_at: number | null };
  deleted_schedules: { id: number };
  deleted_names: { first_tag: string; deletions: number };
  waiting_schedules: WaitingRow;
  rechecks: RecheckRow;
  followers: FollowerRow;
  event_inputs: InputsRow;
  events: EventRow;
  event_outputs: OutputRow;
  schedule_groups: GroupRow;
  skipped_spans: SpanRow;
  lapses: LapseRow;
}
