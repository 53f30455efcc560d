// The collection's id goes in as a cell, never as a constant. PostgreSQL takes an id that its
// statistics have not seen for a single row, and would then sort a new collection for each page.

import { type Expression, type RawBuilder, sql } from "kysely";
import { selectEach } from "../../db/batch.js";
import type { Session } from "../../db/session.js";
import type { Tables, VersionRow } from "../tables.js";

/** A collection as it was at one moment. */
export interface Revision {
  collectionId: number;
  revision: number;
}

/** A slice of one of the two time indexes: after a version, and before the time `end`. */
export interface IndexSlice extends Revision {
  time: number;
  key: string;
  born: number;
  end: number;
  limit: number;
}

/** `data` is null for a version that the revision does not have, and empty for a large one. */
export type ScannedVersion = Pick<VersionRow, "time" | "key" | "born"> & { data: string | null };
export type FoundVersion = Omit<VersionRow, "collection_id" | "key"> & { bytes: number };

/** Data past this size is left out of a scan, so that no slice can be many megabytes. */
const SCANNED_BYTES = 4096;

const REVISION = { collectionId: "bigint", revision: "bigint" } as const;
const INDEX_SLICE = {
  ...REVISION,
  time: "bigint",
  key: "text",
  born: "bigint",
  end: "bigint",
  limit: "bigint",
} as const;

function isIn(revision: Expression<number>): RawBuilder<boolean> {
  return sql`v.born <= ${revision} and (v.died is null or v.died > ${revision})`;
}

const smallData = sql`case when octet_length(v.data) > ${sql.lit(SCANNED_BYTES)} then '' else v.data end`;

function rowsOf(
  session: Session,
  dateOnly: boolean,
  cells: Record<keyof IndexSlice, Expression<unknown>>,
): RawBuilder<unknown> {
  return sql`from ${session.table("record_versions")} as v
    where v.collection_id = ${cells.collectionId} and v.date_only = ${sql.lit(Number(dateOnly))}
      and (v.time, v.key, v.born) > (${cells.time}, ${cells.key}, ${cells.born})
      and v.time < ${cells.end}
    order by v.time, v.key, v.born`;
}

/** Versions of other revisions count towards the limit, which bounds the work of one query. */
export function scanVersions(
  session: Session,
  dateOnly: boolean,
  slices: readonly IndexSlice[],
): Promise<ScannedVersion[][]> {
  return selectEach<IndexSlice, ScannedVersion>(
    session,
    INDEX_SLICE,
    slices,
    (
      cells,
    ) => sql`select v.time, v.key, v.born, case when ${isIn(cells.revision)} then ${smallData} end as data
      ${rowsOf(session, dateOnly, cells)} limit ${cells.limit}`,
  );
}

/** Counts what `scanVersions` would find. `last` is null if a slice ends before its limit. */
export async function countVersions(
  session: Session,
  dateOnly: boolean,
  slices: readonly IndexSlice[],
): Promise<{ count: number; last: Omit<ScannedVersion, "data"> | null }[]> {
  type Row = { count: number; time: number; key: string | null; born: number };
  // One statement, so that no writer can add versions between the count and the end of it.
  const found = await selectEach<IndexSlice, Row>(session, INDEX_SLICE, slices, (cells) => {
    const slice = rowsOf(session, dateOnly, cells);
    return sql`select counted.count, ending.time, ending.key, ending.born
      from (select count(*) as count
        from (select v.born, v.died ${slice} limit ${cells.limit}) as v
        where ${isIn(cells.revision)}) as counted
      left join (select v.time, v.key, v.born ${slice} limit 1 offset ${cells.limit} - 1) as ending
        on true`;
  });
  return found.flat().map(({ count, time, key, born }) => ({
    count,
    last: key === null ? null : { time, key, born },
  }));
}

/** The version that each key has in its revision. With `onlySmall`, large data is left empty. */
export async function findVersions(
  session: Session,
  wanted: readonly (Revision & { key: string })[],
  onlySmall = false,
): Promise<(FoundVersion | null)[]> {
  const newest = await selectEach<Revision & { key: string }, FoundVersion>(
    session,
    { ...REVISION, key: "text" },
    wanted,
    (cells) => sql`select v.born, v.died, v.serial, v.time, v.date_only,
        ${onlySmall ? smallData : sql`v.data`} as data, octet_length(v.data) as bytes
      from ${session.table("record_versions")} as v
      where v.collection_id = ${cells.collectionId} and v.key = ${cells.key}
        and v.born <= ${cells.revision}
      order by v.born desc limit 1`,
  );
  return wanted.map(({ revision }, index) => {
    const version = newest[index]?.[0];
    return version && (version.died ?? Infinity) > revision ? version : null;
  });
}

type KeyedVersion = Omit<VersionRow, "collection_id" | "data"> & { bytes: number };

/** The next versions of any revision, in the order of their keys. */
export async function versionsByKey(
  session: Session,
  collectionId: number,
  { key, born }: Pick<VersionRow, "key" | "born">,
  limit: number,
): Promise<KeyedVersion[]> {
  const after = { collectionId, key, born };
  const [found = []] = await selectEach<typeof after, KeyedVersion>(
    session,
    { collectionId: "bigint", key: "text", born: "bigint" },
    [after],
    (cells) => sql`select v.key, v.born, v.died, v.serial, v.time, v.date_only,
        octet_length(v.data) as bytes
      from ${session.table("record_versions")} as v
      where v.collection_id = ${cells.collectionId} and (v.key, v.born) > (${cells.key}, ${cells.born})
      order by v.key, v.born limit ${limit}`,
  );
  return found;
}

/** Whether every version of each revision is still stored. */
export async function areWhole(
  session: Session,
  revisions: readonly Revision[],
): Promise<boolean[]> {
  const found = await selectEach<Revision, Pick<Tables["collections"], "id">>(
    session,
    REVISION,
    revisions,
    ({ collectionId, revision }) => sql`select c.id from ${session.table("collections")} as c
      where c.id = ${collectionId} and c.whole_from <= ${revision}`,
  );
  return found.map((rows) => rows.length > 0);
}
