import type { TableSet } from "../db/migrate.js";

export interface CollectionRow {
  id: number;
  /** Null once it is deleted, until its versions are removed. */
  name: string | null;
  /** The last one published. At 0 the collection is not visible yet. */
  revision: number;
  count: number;
  last_serial: number;
  changed_at: number;
  written_at: number;
  /** The lease of a write in slices. While it is set, versions of `revision + 1` may exist. */
  writer: string | null;
  writer_until: number | null;
  /** The real time from which the versions that ended by `sweep_revision` may be removed. */
  sweep_at: number | null;
  sweep_revision: number;
  /** How far removal has got, in the order of `record_versions_ended`. */
  sweep_died: number;
  sweep_key: string;
  /** A revision before this one is whole only if a snapshot has it. */
  whole_from: number;
}

/** A record as it was in the revisions `born <= revision < died`. */
export interface VersionRow {
  collection_id: number;
  key: string;
  born: number;
  died: number | null;
  /** Counts a collection's versions, so that a write can note one in a single bit. */
  serial: number;
  time: number;
  date_only: number;
  data: string;
}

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
}

export interface Tables {
  collections: CollectionRow;
  record_versions: VersionRow;
  filters: FilterRow;
  snapshots: SnapshotRow;
}

/** A transaction that locks both a collection's row and a filter's takes the collection's first. */
export const filterTables: TableSet = {
  name: "filters",
  tables: {
    collections: ["id"],
    record_versions: ["collection_id", "key", "born"],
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
  ],
};
