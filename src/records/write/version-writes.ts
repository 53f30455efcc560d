import { sql } from "kysely";
import { insertRows, isAmong, selectEach, updateRows } from "../../db/batch.js";
import type { Session } from "../../db/session.js";
import { SLICE_BYTES, rowWeight, slicesOf } from "../slices.js";
import type { CollectionRow, Tables, VersionRow } from "../tables.js";
import {
  type CurrentVersion,
  type NewVersion,
  endCurrent,
  findCurrent,
  insertVersions,
} from "./sqlite-bulk.js";
import { type Revision, findVersions } from "../read/version-reads.js";

export type Ending = Pick<VersionRow, "collection_id" | "key" | "born" | "died">;

/** What a write does to one key. */
export interface Edit {
  key: string;
  /** The revision in which the version that ends here was born. */
  ends: number | null;
  adds: NewVersion | null;
}

const IDENTITY = { collection_id: "bigint", key: "text", born: "bigint" } as const;
/** An index entry is passed over far faster than a row is removed. */
const SEARCHED_ENTRIES = 10_000;

/** Each key's newest version, which may be one of the revision that is being written. */
export function currentVersions(
  session: Session,
  draft: Revision,
  keys: readonly string[],
): Promise<(CurrentVersion | null)[]> {
  if (session.dialect === "sqlite") return findCurrent(session, draft, keys);
  const { collectionId, revision } = draft;
  return findVersions(
    session,
    keys.map((key) => ({ collectionId, revision, key })),
  );
}

export async function applyEdits(
  tx: Session,
  draft: Revision,
  edits: readonly Edit[],
): Promise<void> {
  const { collectionId: collection_id, revision } = draft;
  const ended: Ending[] = [];
  const added: NewVersion[] = [];
  for (const { key, ends, adds } of edits) {
    if (ends !== null) ended.push({ collection_id, key, born: ends, died: revision });
    if (adds) added.push(adds);
  }
  if (tx.dialect === "sqlite") {
    if (ended.length > 0)
      await endCurrent(
        tx,
        draft,
        ended.map(({ key }) => key),
      );
    return insertVersions(tx, draft, added);
  }
  await setEndings(tx, ended);
  await insertRows<Omit<VersionRow, "died">>(
    tx,
    "record_versions",
    // The first column is always sent whole, so it is one that differs from row to row.
    { serial: "bigint", ...IDENTITY, time: "bigint", date_only: "bigint", data: "text" },
    added.map(({ key, serial, time, date_only, data }) => ({
      collection_id,
      key,
      born: revision,
      serial,
      time,
      date_only,
      data,
    })),
  );
}

export async function setEndings(tx: Session, endings: readonly Ending[]): Promise<void> {
  await updateRows<Ending>(
    tx,
    {
      table: "record_versions",
      columns: { ...IDENTITY, died: "bigint" },
      match: ["collection_id", "key", "born"],
    },
    endings,
  );
}

function firstSlice<Row extends { bytes: number }>(rows: Row[]): Row[] {
  const [slice = []] = slicesOf(rows, SLICE_BYTES, (row) => rowWeight(row.bytes));
  return slice;
}

/** A slice of the ended versions that come after a position, up to those that ended in `upTo`. */
export async function endedVersions(
  session: Session,
  range: { collectionId: number; died: number; key: string; upTo: number },
  limit: number,
): Promise<(Ending & { died: number })[]> {
  const [rows = []] = await selectEach<typeof range, Ending & { died: number; bytes: number }>(
    session,
    { collectionId: "bigint", died: "bigint", key: "text", upTo: "bigint" },
    [range],
    (cells) => sql`select v.collection_id, v.key, v.born, v.died, octet_length(v.data) as bytes
      from ${session.table("record_versions")} as v
      where v.collection_id = ${cells.collectionId} and v.died is not null
        and (v.died, v.key) > (${cells.died}, ${cells.key}) and v.died <= ${cells.upTo}
      order by v.died, v.key limit ${limit}`,
  );
  return firstSlice(rows);
}

/** Removes those of `ended`, which is in order, that no snapshot has. */
export async function removeUnseen(
  tx: Session,
  collectionId: number,
  ended: readonly { key: string; died: number }[],
): Promise<void> {
  // `coalesce` keeps the search on the primary key.
  await sql`delete from ${tx.table("record_versions")} as v
    where v.collection_id = ${collectionId} and ${isAmong(
      tx,
      "v.key",
      ended.map(({ key }) => key),
    )}
      and coalesce(v.died, 0) between ${ended[0]?.died ?? 1} and ${ended.at(-1)?.died ?? 0}
      and not exists (select 1 from ${tx.table("snapshots")} as s
        where s.collection_id = v.collection_id and s.revision >= v.born and s.revision < v.died)
  `.execute(tx.on<Tables>());
}

/**
 * Removes a slice of the versions born after `revision`, going by key. Returns the key to go on
 * after, or null at the end.
 */
export async function removeLaterVersions(
  tx: Session,
  { id, revision }: Pick<CollectionRow, "id" | "revision">,
  afterKey: string,
  limit: number,
): Promise<string | null> {
  const table = tx.table("record_versions");
  const select = async <Row>(rest: ReturnType<typeof sql>, columns: string): Promise<Row[]> => {
    const [rows = []] = await selectEach<{ id: number; afterKey: string }, Row>(
      tx,
      { id: "bigint", afterKey: "text" },
      [{ id, afterKey }],
      (cells) => sql`select ${sql.raw(columns)} from ${table} as v
        where v.collection_id = ${cells.id} and v.key > ${cells.afterKey} ${rest}`,
    );
    return rows;
  };
  const [end] = await select<{ key: string }>(
    sql`order by v.key limit 1 offset ${sql.lit(SEARCHED_ENTRIES)}`,
    "v.key",
  );
  const later = await select<{ key: string; bytes: number }>(
    sql`${end ? sql`and v.key <= ${end.key}` : sql``} and v.born > ${revision}
      order by v.key limit ${limit}`,
    "v.key, octet_length(v.data) as bytes",
  );
  const keys = firstSlice(later).map(({ key }) => key);
  const lastKey = keys.at(-1);
  if (lastKey === undefined) return end?.key ?? null;
  await tx
    .on<Tables>()
    .deleteFrom("record_versions")
    .where("collection_id", "=", id)
    .where(isAmong(tx, "key", keys))
    .where("born", ">", revision)
    .execute();
  return lastKey;
}
