import type { TableSet } from "../db/migrate.js";
import type { Tables as RecordTables } from "../records/tables.js";

export interface FilterRow {
  id: string;
  name: string;
  collection_id: number;
  definition: string;
  saved_at: number;
}

export interface SnapshotRow {
  id: string;
  filter_id: string;
  /** The order in which a filter's snapshots were taken, which a manual clock would not tell. */
  serial: number;
  event_id: string | null;
  collection_id: number;
  revision: number;
  definition: string;
  anchor: number;
  window_from: number;
  window_to: number;
  count: number;
  taken_at: number;
  data_changed_at: number;
  /** Null where the records are those of `taken_at`. */
  data_at: number | null;
  /** The `Spelling` that it reads values by. Null in one from release 0.1.0. */
  marks: string | null;
  warnings: string | null;
  /** The time of the newest record, where the data ends early. */
  data_ends_at: number | null;
}

export interface Tables extends RecordTables {
  filters: FilterRow;
  snapshots: SnapshotRow;
}

/**
 * The tables of `records/` too, since the two are stored as one format. A transaction that locks
 * both a collection's row and a filter's takes the collection's first.
 */
export const filterTables: TableSet = {
  name: "filters",
  tables: {
    collections: ["id"],
    record_versions: ["collection_id", "key", "born"],
    collection_history: ["collection_id", "revision"],
    filters: ["id"],
    snapshots: ["id"],
  },
  migrations: [
    ({ integer, text }) => [
      `create table collections (
        id ${integer} primary key,
        name ${text} unique,
        revision ${integer} not null,
        count ${integer} not null,
        last_serial ${integer} not null,
        changed_at ${integer} not null,
        written_at ${integer} not null,
        writer ${text},
        writer_until ${integer},
        sweep_at ${integer},
        sweep_revision ${integer} not null,
        sweep_died ${integer} not null,
        sweep_key ${text} not null,
        whole_from ${integer} not null
      )`,
      `create table record_versions (
        collection_id ${integer} not null,
        key ${text} not null,
        born ${integer} not null,
        died ${integer},
        serial ${integer} not null,
        time ${integer} not null,
        date_only ${integer} not null,
        data ${text} not null,
        primary key (collection_id, key, born)
      )`,
      // All three are partial, so that stale statistics cannot draw a look-up by key onto one.
      `create index record_versions_instants on record_versions (collection_id, time, key, born)
        where date_only = 0`,
      `create index record_versions_dates on record_versions (collection_id, time, key, born)
        where date_only = 1`,
      `create index record_versions_ended on record_versions (collection_id, died, key)
        where died is not null`,
      `create table filters (
        id ${text} primary key,
        name ${text} not null unique,
        collection_id ${integer} not null,
        definition ${text} not null,
        saved_at ${integer} not null
      )`,
      "create index filters_by_collection on filters (collection_id)",
      `create table snapshots (
        id ${text} primary key,
        filter_id ${text} not null,
        serial ${integer} not null,
        event_id ${text} unique,
        collection_id ${integer} not null,
        revision ${integer} not null,
        definition ${text} not null,
        anchor ${integer} not null,
        window_from ${integer} not null,
        window_to ${integer} not null,
        count ${integer} not null,
        taken_at ${integer} not null,
        data_changed_at ${integer} not null,
        unique (filter_id, serial)
      )`,
      "create index snapshots_by_revision on snapshots (collection_id, revision)",
    ],
    ({ integer, text, clustered }) => [
      `alter table collections add column fields ${text}`,
      `alter table collections add column fields_revision ${integer}`,
      `alter table collections add column keep_history ${text}`,
      `create table collection_history (
        collection_id ${integer} not null,
        revision ${integer} not null,
        since ${integer} not null,
        written_at ${integer} not null,
        marks ${text} not null,
        primary key (collection_id, revision)
      ) ${clustered}`,
      "create index collection_history_by_time on collection_history (collection_id, since, revision)",
      `alter table snapshots add column data_at ${integer}`,
      `alter table snapshots add column marks ${text}`,
      `alter table snapshots add column warnings ${text}`,
      // The sweeper goes back over the versions that were kept outside of any snapshot's window.
      `update collections set sweep_died = 0, sweep_key = '', sweep_at = coalesce(sweep_at, 0)
        where name is not null and id in (select collection_id from snapshots)`,
    ],
    ({ integer }) => [
      `alter table snapshots add column data_ends_at ${integer}`,
      "create index snapshots_by_anchor on snapshots (filter_id, anchor, serial)",
      // The counts now also tell dates and currencies, so each collection is counted again.
      "update collections set fields = null, fields_revision = null",
    ],
  ],
};
