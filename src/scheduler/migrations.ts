// The migrations that make the scheduler's tables. `tables.ts` has them as they are now.
import type { Ddl, TableSet } from "../db/migrate.js";

/** The last six digits of `id`, as SQL. No database has had two thousand million schedules. */
const BASE_36_DIGITS = [5, 4, 3, 2, 1, 0].map(
  (power) =>
    `substr('0123456789abcdefghijklmnopqrstuvwxyz', cast(id / ${36 ** power} % 36 + 1 as integer), 1)`,
);

/** See `run/overlooked.ts`. */
const EVENTS_OVERLOOKABLE = `create index events_overlookable on events (schedule_id, due_at)
  where run_key is not null and wake_at is null and state in ('QUEUED', 'WAITING')`;

/**
 * Locks events for an application's transaction, or none if one of them runs, whose result would
 * wait for that transaction. No plain statement can: it keeps the lock on a row that has just
 * ceased to match. An exception that is caught gives the locks back.
 */
const LOCK_UNLESS_RUNNING = `create function lock_unless_running(events regclass, keys json)
  returns boolean language plpgsql as $body$
  declare key json; state text;
  begin
    for key in select json_array_elements(keys) loop
      execute 'select state from ' || events || ' where (scheduled, schedule_id, serial) = ($1, $2, $3) for no key update'
        into state using (key->>0)::bigint, (key->>1)::bigint, (key->>2)::bigint;
      if state = 'RUNNING' then raise object_in_use; end if;
    end loop;
    return true;
  exception when object_in_use then return false;
  end $body$`;

export const schedulerTables: TableSet = {
  name: "scheduler",
  replaces: "first-release",
  tables: {
    schedule_ids: ["last_id"],
    schedules: ["id"],
    clock_marks: ["id"],
    deleted_schedules: ["id"],
    deleted_names: ["first_tag"],
    waiting_schedules: ["schedule_id"],
    rechecks: ["schedule_id", "id"],
    followers: ["leader", "follower_id"],
    event_inputs: ["schedule_id", "revision"],
    events: ["scheduled", "schedule_id", "serial"],
    event_outputs: ["scheduled", "schedule_id", "serial"],
    schedule_groups: ["name"],
    skipped_spans: ["schedule_id", "first_at"],
    lapses: ["schedule_id", "cause", "first_at", "serial"],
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
    ({ dialect, integer, text }) => {
      const newest = (columns: string, condition: string): string =>
        `(select ${columns} from events where schedule_id = all_schedules.id and ${condition}
          order by schedule_id desc, scheduled desc, serial desc limit 1)`;
      const object = dialect === "sqlite" ? "json_object" : "json_build_object";
      const failure = `case when error is not null and state <> 'CANCELLED' then
        cast(${object}('scheduled', scheduled, 'serial', serial, 'error', error) as text) end`;
      return [
        `alter table schedules rename to all_schedules`,
        ...[
          `uses_new ${integer} not null default 0`,
          `ended_at ${integer}`,
          `resumes_at ${integer}`,
          `ran_early ${text}`,
          `trigger_serial ${integer} not null default 0`,
          `last_success_at ${integer}`,
          `overdue_at ${integer}`,
          `failure ${text}`,
          `announced_health ${text} not null default 'OK'`,
        ].map((column) => `alter table all_schedules add column ${column}`),
        `update all_schedules set last_success_at = ${newest("finished_at", "state = 'SUCCEEDED'")},
          failure = ${newest(failure, "attempt_finished_at is not null")}`,
        `create index schedules_to_resume on all_schedules (resumes_at) where resumes_at is not null`,
        `alter table event_inputs add column used_until ${integer}`,
        // SQLite would read through each payload to reach the column.
        `create index event_inputs_used_until on event_inputs (schedule_id, revision, used_until)`,
        `create table clock_marks (id ${integer} primary key, seen_at ${integer} not null, jumped_at ${integer})`,
        `insert into clock_marks select 0, decided_until, null from all_schedules order by decided_until desc limit 1`,
      ];
    },
    ({ integer, text }) => [
      ...[
        `target ${text}`,
        `group_name ${text}`,
        `group_order ${integer}`,
        `failures_in_row ${integer} not null default 0`,
      ].map((column) => `alter table all_schedules add column ${column}`),
      `create index schedules_without_slot on all_schedules ((run_at + 0), served_at)
        where run_at is not null and state in ('ACTIVE', 'ENDED') and (target is null or group_name is not null)`,
      `create index schedules_of_group on all_schedules (group_name, run_at) where group_name is not null`,
      `create index schedules_queued on all_schedules (group_name, group_order, id)
        where group_order is not null and state in ('ACTIVE', 'ENDED')`,
      `create table schedule_groups (
        name ${text} primary key, concurrency ${integer}, rate ${integer}, per ${text},
        paced_from ${integer} not null, paced_starts ${integer} not null, last_start_at ${integer},
        recent_starts ${text} not null
      )`,
      ...[`expires_at ${integer}`, `cancel_reason ${text}`, `dismissed_at ${integer}`].map(
        (column) => `alter table events add column ${column}`,
      ),
      `create index events_expiring on events (expires_at)
        where expires_at is not null and state in ('QUEUED', 'WAITING')`,
      // Not clustered: on SQLite such a table has the same small limit on a row as `events`.
      `create table event_outputs (
        scheduled ${integer} not null, schedule_id ${integer} not null, serial ${integer} not null,
        output ${text} not null, primary key (scheduled, schedule_id, serial),
        foreign key (scheduled, schedule_id, serial) references events on delete cascade
      )`,
    ],
    ({ integer, text }) => [
      `alter table events add column nominal ${integer}`,
      `alter table all_schedules add column dates_due_at ${integer}`,
      `alter table all_schedules add column dates_announced ${text}`,
      `create index schedules_dates_due on all_schedules (dates_due_at)
        where dates_due_at is not null and state <> 'ENDED'`,
    ],
    ({ integer }) => [
      `alter table all_schedules add column edition ${integer} not null default 1`,
      `alter table all_schedules add column updated_at ${integer}`,
      `create index events_given_up_of_schedule on events (schedule_id, state, scheduled, serial)
        where state = 'FAILED' or state = 'CANCELLED'`,
      `create index schedules_by_cursor on all_schedules (decided_until)`,
      `create index schedules_by_task on all_schedules (task) where task is not null`,
      `create index schedules_overdue on all_schedules (overdue_at) where overdue_at is not null`,
      `create index schedules_failing on all_schedules (id) where failure is not null`,
      `create index schedules_announced on all_schedules (id) where announced_health <> 'OK'`,
    ],
    ({ dialect, integer, text, clustered }) => [
      // On PostgreSQL, release 0.2.0 kept a view and triggers for servers of release 0.1.0.
      ...(dialect === "postgres"
        ? [
            "drop function if exists guard_history, guard_filter cascade",
            "drop view if exists schedules",
          ]
        : []),
      `delete from duly_formats where name = 'first-release'`,
      `alter table all_schedules rename to schedules`,

      `create table waiting_schedules (
        schedule_id ${integer} primary key, look_at ${integer}, line ${text}, place ${integer},
        target ${text} not null, requirement ${text}
      )`,
      `create index waiting_for_time on waiting_schedules (look_at) where look_at is not null`,
      // With `line desc`, a search for the next line meets its last schedule first. See `findLines`.
      `create index waiting_in_line on waiting_schedules (line desc, place, schedule_id) where line is not null`,
      `insert into waiting_schedules (schedule_id, look_at, target)
        select id, 0, '' from schedules where run_at is not null or group_order is not null`,
      ...(dialect === "postgres"
        ? [
            `alter table waiting_schedules set (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 2000)`,
          ]
        : []),
      ...["to_run", "without_slot", "of_group", "queued"].map(
        (index) => `drop index schedules_${index}`,
      ),
      ...["run_at", "served_at", "target", "group_order", "uses_new"].map(
        (column) => `alter table schedules drop column ${column}`,
      ),
      `create index schedules_of_group on schedules (group_name) where group_name is not null`,
      `alter table schedules rename column revision to inputs_revision`,
      `alter table schedules rename column edition to revision`,

      // A schedule that exists keeps the ids of its events, which have its number in base 36.
      `alter table schedules add column tag ${text} not null default ''`,
      `update schedules set tag = ltrim(${BASE_36_DIGITS.join(" || ")}, '0')`,
      `create unique index schedules_by_tag on schedules (tag)`,
      `create table deleted_names (first_tag ${text} primary key, deletions ${integer} not null)`,

      ...[
        `adjustments ${text}`,
        `covered_until ${integer}`,
        `is_followed ${integer} not null default 0`,
      ].map((column) => `alter table schedules add column ${column}`),
      `create table followers (
        leader ${text} not null, follower_id ${integer} not null, primary key (leader, follower_id)
      )`,
      `create index followers_by_follower on followers (follower_id)`,
      `create index events_waiting_in_order on events (schedule_id, (scheduled + 0)) where state = 'WAITING'`,
      ...[`awaits ${text}`, `awaits_at ${integer}`, `awaits_since ${integer}`].map(
        (column) => `alter table events add column ${column}`,
      ),
      `create index events_awaiting on events (schedule_id, awaits, awaits_at)
        where awaits is not null and state <> 'CANCELLED'`,
      `alter table events add column data_wait_from ${integer}`,
      `create table rechecks (
        schedule_id ${integer} not null, id ${text} not null, topic ${text} not null,
        first_at ${integer} not null, last_at ${integer} not null, revives ${integer} not null,
        primary key (schedule_id, id)
      )`,

      `alter table events add column is_job ${integer} not null default 0`,
      `alter table events add column key_taken_by ${integer} not null default 0`,
      `alter table events add column payload ${text}`,
      `drop index events_run_key`,
      `create unique index events_by_key on events (run_key, schedule_id, key_taken_by)
        where run_key is not null`,
      ...[`deadline ${integer}`, `open_in_group ${text}`, `heard ${text}`].map(
        (column) => `alter table events add column ${column}`,
      ),
      `create index events_open on events (schedule_id) where state = 'OPEN'`,
      `create index events_open_until on events (deadline) where state = 'OPEN' and deadline is not null`,
      `create index events_open_in_group on events (open_in_group) where state = 'OPEN' and open_in_group is not null`,
      `alter table schedules add column ping_digest ${text}`,
      `create unique index schedules_by_ping on schedules (ping_digest) where ping_digest is not null`,

      `alter table events add column wake_at ${integer}`,
      `create index events_waking on events (wake_at) where wake_at is not null`,
      ...(dialect === "postgres" ? [EVENTS_OVERLOOKABLE, LOCK_UNLESS_RUNNING] : []),
      `alter table events add column interrupted ${integer} not null default 0`,
      `update events set interrupted = 1 where state = 'WAITING'
        and (error like 'The server shut down %' or error like 'The server that ran this attempt %')`,

      ...addLapses({ dialect, integer, text, clustered }),
    ],
  ],
};

/** Failures that nobody has dismissed become lapses, and what has alerted does not alert again. */
function addLapses({ dialect, integer, text, clustered }: Ddl): string[] {
  const isOwed = `(definition like '%"catchUp":"REPLAY"%' or definition like '%"catchUp":"ASK"%'
    or definition like '%"report":{%')`;
  const failed = (field: string): string =>
    `cast(${dialect === "sqlite" ? "failure" : "cast(failure as json)"} ->> '${field}' as ${integer})`;
  const failedEvent = `select 1 from events
    where scheduled = ${failed("scheduled")} and schedule_id = id and serial = ${failed("serial")}`;
  const hasLapse = "id in (select schedule_id from lapses)";
  return [
    `create table lapses (
      schedule_id ${integer} not null, cause ${text} not null, first_at ${integer} not null,
      serial ${integer} not null, last_at ${integer} not null, triggers ${integer} not null,
      cadence ${text}, is_owed ${integer} not null, noted_at ${integer} not null,
      primary key (schedule_id, cause, first_at, serial)
    ) ${clustered}`,
    `insert into lapses select id, 'FAILED', scheduled, serial, scheduled, 1, null,
        case when ${isOwed} then 1 else 0 end, coalesce(finished_at, scheduled)
      from events as failed join schedules on id = schedule_id
      where failed.state = 'FAILED' and dismissed_at is null and (${isOwed} or not exists (
        select 1 from events where schedule_id = id and scheduled >= failed.scheduled
          and (scheduled, serial) > (failed.scheduled, failed.serial) and state = 'SUCCEEDED'))`,
    // A failure whose event was pruned is known only from its schedule's row.
    `insert into lapses select id, 'FAILED', ${failed("scheduled")}, ${failed("serial")}, ${failed("scheduled")},
        1, null, case when ${isOwed} then 1 else 0 end, ${failed("scheduled")}
      from schedules where failure is not null and not exists (${failedEvent})`,
    `update schedules set failure = null where failure is not null
      and exists (${failedEvent} and state = 'CANCELLED')`,

    ...["overdue", "failing", "announced"].map((index) => `drop index schedules_${index}`),
    `alter table schedules rename column overdue_at to review_at`,
    ...[
      ...["succeeded_through", "succeeded_serial", "resumed_at", "dismissed_at", "reviewed_at"].map(
        (column) => `${column} ${integer}`,
      ),
      `health ${text}`,
      `announced ${text} not null default ''`,
    ].map((column) => `alter table schedules add column ${column}`),
    `update schedules set review_at = 0, health = 'OK', announced = trim(replace(announced_health, 'OK', '')
        || case when state = 'HELD' then ' HELD' else '' end || case when ${hasLapse} then ' FAILED' else '' end)
      where state in ('PAUSED', 'HELD') or failure is not null or announced_health <> 'OK' or ${hasLapse}`,
    `alter table schedules drop column announced_health`,
    `create index schedules_to_review on schedules (review_at) where review_at is not null`,
    `create index schedules_by_health on schedules (health, name) where health is not null`,
  ];
}
