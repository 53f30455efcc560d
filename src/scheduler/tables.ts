import type { TableSet } from "../db/migrate.js";
import type { EventOrigin, EventState, ScheduleState, SkipReason } from "./model.js";

export interface ScheduleRow {
  id: number;
  name: string;
  definition: string;
  revision: number;
  task: string | null;
  filter_name: string | null;
  state: ScheduleState;
  hold: string | null;
  paused_at: number | null;
  note: string | null;
  created_at: number;
  decided_until: number;
  next_at: number | null;
  run_at: number | null;
  served_at: number;
  on_time: number;
  replayed: number;
  skipped: number;
  pruned_before: number | null;
}

export interface EventKey {
  scheduled: number;
  schedule_id: number;
  /** 0 for a trigger's event, so the key is also the last guard against a double. Manual events count up. */
  serial: number;
}

export interface EventRow extends EventKey {
  origin: EventOrigin;
  /** Of the schedule's inputs, when the event was recorded. */
  revision: number;
  state: EventState;
  /** When it may start. */
  due_at: number;
  /** The number of the latest attempt, which fences its result. */
  attempts: number;
  /** Those that do not count against `maxAttempts`: interrupted, or from before a retry by hand. */
  free_attempts: number;
  lost_leases: number;
  /** In real time, whatever the clock. */
  lease_until: number | null;
  actual: number | null;
  // The latest attempt lives in the row, so that the usual event costs no second one.
  attempt_started_at: number | null;
  attempt_finished_at: number | null;
  error: string | null;
  http_status: number | null;
  earlier_attempts: string | null;
  finished_at: number | null;
  output: string | null;
  /** The window and snapshot that the first attempt was given. */
  frozen: string | null;
  retention_report_id: string | null;
  run_key: string | null;
}

export interface SpanRow {
  schedule_id: number;
  first_at: number;
  last_at: number;
  triggers: number;
  reason: SkipReason;
  cadence: string;
}

export interface InputsRow {
  schedule_id: number;
  revision: number;
  payload: string;
  report: string | null;
  filter_name: string | null;
}

export interface SchedulerTables {
  schedule_ids: { last_id: number };
  schedules: ScheduleRow;
  deleted_schedules: { id: number };
  event_inputs: InputsRow;
  events: EventRow;
  skipped_spans: SpanRow;
}

export const schedulerTables: TableSet = {
  name: "scheduler",
  tables: {
    schedule_ids: ["last_id"],
    schedules: ["id"],
    deleted_schedules: ["id"],
    event_inputs: ["schedule_id", "revision"],
    events: ["scheduled", "schedule_id", "serial"],
    skipped_spans: ["schedule_id", "first_at"],
  },
  migrations: [
    ({ dialect, integer, text, clustered }) => [
      `create table schedule_ids (last_id ${integer} primary key)`,
      `insert into schedule_ids values (0)`,
      `create table schedules (
        id ${integer} primary key, name ${text} not null unique, definition ${text} not null,
        revision ${integer} not null, task ${text}, filter_name ${text},
        state ${text} not null, hold ${text}, paused_at ${integer}, note ${text},
        created_at ${integer} not null, decided_until ${integer} not null, next_at ${integer},
        run_at ${integer}, served_at ${integer} not null,
        on_time ${integer} not null, replayed ${integer} not null, skipped ${integer} not null,
        pruned_before ${integer}
      )`,
      `create index schedules_to_plan on schedules (next_at) where state = 'ACTIVE'`,
      `create index schedules_to_run on schedules (run_at, served_at)
        where run_at is not null and state in ('ACTIVE', 'ENDED')`,
      `create index schedules_not_active on schedules (state, name) where state <> 'ACTIVE'`,
      `create table deleted_schedules (id ${integer} primary key)`,
      `create table event_inputs (
        schedule_id ${integer} not null, revision ${integer} not null,
        payload ${text} not null, report ${text}, filter_name ${text},
        primary key (schedule_id, revision)
      )`,
      `create table events (
        scheduled ${integer} not null, schedule_id ${integer} not null, serial ${integer} not null,
        origin ${text} not null, revision ${integer} not null, state ${text} not null,
        due_at ${integer} not null, attempts ${integer} not null default 0,
        free_attempts ${integer} not null default 0, lost_leases ${integer} not null default 0,
        lease_until ${integer}, actual ${integer}, attempt_started_at ${integer},
        attempt_finished_at ${integer}, finished_at ${integer}, http_status ${integer},
        run_key ${text}, retention_report_id ${text}, frozen ${text}, error ${text},
        earlier_attempts ${text}, output ${text},
        primary key (scheduled, schedule_id, serial)
      ) ${clustered}`,
      `create index events_of_schedule on events (schedule_id, scheduled, serial)`,
      // An event is in at most one of these four, and a succeeded one in none.
      // No other index has this order, so no statistics can send a claim through finished events.
      `create index events_queued on events (schedule_id, (scheduled + 0), serial) where state = 'QUEUED'`,
      `create index events_waiting on events (schedule_id, due_at) where state = 'WAITING'`,
      `create index events_running on events (schedule_id) where state = 'RUNNING'`,
      `create index events_given_up on events (state, scheduled, schedule_id, serial)
        where state = 'FAILED' or state = 'CANCELLED'`,
      `create unique index events_run_key on events (schedule_id, run_key) where run_key is not null`,
      `create table skipped_spans (
        schedule_id ${integer} not null, first_at ${integer} not null, last_at ${integer} not null,
        triggers ${integer} not null, reason ${text} not null, cadence ${text} not null,
        primary key (schedule_id, first_at)
      ) ${clustered}`,
      // The default waits for a fifth of the table to be dead, however long the history is.
      ...(dialect === "postgres"
        ? [
            `alter table events set (autovacuum_vacuum_scale_factor = 0.01, autovacuum_vacuum_threshold = 20000)`,
          ]
        : []),
    ],
  ],
};
