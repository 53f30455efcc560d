// Keeps a server of release 0.1.0, which may still run on the same PostgreSQL during an upgrade, away
// from schedules that use something new. It would end or fail them, and it cannot be mended, so the
// database hides them: `schedules`, the name that it queries, is a view of the others.
// On SQLite there is no such view, so an old server fails on every query and changes no schedule.
import { sql } from "kysely";
import { usesOnly } from "../base/stored.js";
import type { TableSet } from "../db/migrate.js";
import type { Session } from "../db/session.js";
import { fitsFirstRelease } from "../time/cadences/cadence.js";
import type { Definition } from "./model.js";

/** All that 0.1.0 reads of a definition. These lists never grow. */
const FIELDS = [
  "description",
  "cadence",
  "catchUp",
  "catchUpWindow",
  "catchUpLimit",
  "grace",
  "overlap",
  "jitter",
  "action",
  "maxAttempts",
  "retryDelay",
  "timeout",
  "report",
];

export function usesSomethingNew(definition: Definition): boolean {
  const { cadence, action, report } = definition;
  return !(
    usesOnly(FIELDS, definition) &&
    fitsFirstRelease(cadence) &&
    usesOnly(["task", "webhook", "retentionCheck"], action) &&
    usesOnly(["url", "headers", "secret"], action?.webhook as object) &&
    usesOnly(
      ["task", "cycles", "allowedBytes", "measure", "payload"],
      action?.retentionCheck as object,
    ) &&
    usesOnly(["window", "snapshotFilter", "anchor"], report)
  );
}

/** Lets this transaction delete the events and spans of any schedule. */
export async function allowRemovingHistory(tx: Session): Promise<void> {
  if (tx.dialect === "postgres")
    await sql`select set_config('duly.removes_history', 'on', true)`.execute(tx.on());
}

/** It comes after the tables of schedules and of filters. */
export const firstReleaseGuards: TableSet = {
  name: "first-release",
  tables: {},
  migrations: [
    ({ dialect }) =>
      dialect === "sqlite"
        ? []
        : [
            // 0.1.0 would take a snapshot without the newer parts of a filter.
            `create view schedules as
              select id, name, definition, revision, task, filter_name, state, hold, paused_at, note,
                created_at, decided_until, next_at, run_at, served_at, on_time, replayed, skipped,
                pruned_before
              from all_schedules
              where uses_new = 0 and (filter_name is null or not exists (
                select 1 from filters where filters.name = filter_name
                  and filters.definition ~ '"(whereAny|decimalMark|summary)":(?!null|\\[\\])'))`,
            // It would prune a hidden schedule without noting how far, and a backfill would run twice.
            `create function guard_history() returns trigger language plpgsql set search_path from current as $$
              begin
                if exists (select 1 from all_schedules where id = old.schedule_id)
                  and not exists (select 1 from schedules where id = old.schedule_id) then
                  raise exception 'Only a later release of Duly may prune this schedule.';
                end if;
                return old;
              end $$`,
            ...["events", "skipped_spans"].map(
              (table) => `create trigger guard_history before delete on ${table} for each row
                when (current_setting('duly.removes_history', true) is distinct from 'on')
                execute function guard_history()`,
            ),
            // It would find no schedule that needs the filter.
            `create function guard_filter() returns trigger language plpgsql set search_path from current as $$
              begin
                if exists (
                  select 1 from event_inputs as inputs join all_schedules as schedule on schedule.id = inputs.schedule_id
                  where inputs.filter_name = old.name and (schedule.revision = inputs.revision or exists (
                    select 1 from events where schedule_id = inputs.schedule_id and revision = inputs.revision
                      and state in ('QUEUED', 'WAITING', 'RUNNING')))
                ) then
                  raise exception 'A schedule that only a later release of Duly shows uses this filter.';
                end if;
                return old;
              end $$`,
            `create trigger guard_filter before delete on filters for each row execute function guard_filter()`,
          ],
  ],
};
