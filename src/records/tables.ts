// The rows of this folder's tables. They share their migrations with `filters/tables.ts`.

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
  /** A revision before this one is whole only within the windows of its snapshots. */
  whole_from: number;
  /** `FieldCounts` as JSON. They hold only while `fields_revision` is the revision. */
  fields: string | null;
  fields_revision: number | null;
  /** A duration, as it was written. */
  keep_history: string | null;
}

/** A revision that the collection had from `since` until the next one. */
export interface HistoryRow {
  collection_id: number;
  revision: number;
  since: number;
  written_at: number;
  /** Its `Spelling`, so that its values are read as they were then. */
  marks: string;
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

export interface Tables {
  collections: CollectionRow;
  collection_history: HistoryRow;
  record_versions: VersionRow;
}
