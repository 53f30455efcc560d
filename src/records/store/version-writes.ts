import { sql } from "kysely";
import { deleteRows, insertRows, isAmong, selectEach, updateRows } from "../../db/batch.js";
import type { Session } from "../../db/session.js";
import { slicesOf } from "../../base/slices.js";
import { SLICE_BYTES, rowWeight } from "../slice-sizes.js";
import type { CollectionRow, Tables, VersionRow } from "../tables.js";

export type NewVersion = Omit<VersionRow, "died">;
export type Ending = Pick<VersionRow, "collection_id" | "key" | "born" | "died">;

export type EndedVersion = Ending & Pick<VersionRow, "time" | "date_only"> & { died: number };

const IDENTITY = { collection_id: "bigint", key: "text", born: "bigint" } as const;
/** An index entry is passed over far faster than a row is removed. */
const SEARCHED_ENTRIES = 10_000;

export function addVersions(tx: Session, versions: readonly NewVersion[]): Promise<void> {
  return insertRows<NewVersion>(
    tx,
    "record_versions",
    // The first column is always sent whole, so it is one that differs from row to row.
    { serial: "bigint", ...IDENTITY, time: "bigint", date_only: "bigint", data: "text" },
    versions,
  );
}

export function removeVersions(tx: Session, versions: readonly Ending[]): Promise<void> {
  return deleteRows<Omit<Ending, "died">>(tx, "record_versions", IDENTITY, versions);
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
): Promise<EndedVersion[]> {
  const [rows = []] = await selectEach<typeof range, EndedVersion & { bytes: number }>(
    session,
    { collectionId: "bigint", died: "bigint", key: "text", upTo: "bigint" },
    [range],
    (cells) => sql`select v.collection_id, v.key, v.born, v.died, v.time, v.date_only,
        octet_length(v.data) as bytes
      from ${session.table("record_versions")} as v
      where v.collection_id = ${cells.collectionId} and v.died is not null
        and (v.died, v.key) > (${cells.died}, ${cells.key}) and v.died <= ${cells.upTo}
      order by v.died, v.key limit ${limit}`,
  );
  return firstSlice(rows);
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
