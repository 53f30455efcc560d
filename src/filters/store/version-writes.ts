import { sql } from "kysely";
import { insertRows, isAmong, selectEach, updateRows } from "../../db/batch.js";
import type { Session } from "../../db/session.js";
import { SLICE_BYTES, rowWeight, slicesOf } from "../slices.js";
import type { CollectionRow, Tables, VersionRow } from "../tables.js";

export type NewVersion = Omit<VersionRow, "died">;
export type Ending = Pick<VersionRow, "collection_id" | "key" | "born" | "died">;

export interface Edits {
  added: NewVersion[];
  ended: Ending[];
}

const IDENTITY = { collection_id: "bigint", key: "text", born: "bigint" } as const;
const REMOVAL_ROWS = 1000;
/** An index entry is passed over far faster than a row is removed. */
const SEARCHED_ENTRIES = 10_000;

export async function applyEdits(tx: Session, { added, ended }: Edits): Promise<void> {
  await updateRows<Ending, Ending>(
    tx,
    {
      table: "record_versions",
      columns: { ...IDENTITY, died: "bigint" },
      match: ["collection_id", "key", "born"],
    },
    ended,
  );
  await insertRows<NewVersion>(
    tx,
    "record_versions",
    { ...IDENTITY, serial: "bigint", time: "bigint", date_only: "bigint", data: "text" },
    added,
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
): Promise<(Ending & { died: number })[]> {
  const [rows = []] = await selectEach<typeof range, Ending & { died: number; bytes: number }>(
    session,
    { collectionId: "bigint", died: "bigint", key: "text", upTo: "bigint" },
    [range],
    (cells) => sql`select v.collection_id, v.key, v.born, v.died, octet_length(v.data) as bytes
      from ${session.table("record_versions")} as v
      where v.collection_id = ${cells.collectionId} and v.died is not null
        and (v.died, v.key) > (${cells.died}, ${cells.key}) and v.died <= ${cells.upTo}
      order by v.died, v.key limit ${sql.lit(REMOVAL_ROWS)}`,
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
      order by v.key limit ${sql.lit(REMOVAL_ROWS)}`,
    "v.key, octet_length(v.data) as bytes",
  );
  const keys = firstSlice(later).map(({ key }) => key);
  await tx
    .on<Tables>()
    .deleteFrom("record_versions")
    .where("collection_id", "=", id)
    .where(isAmong(tx, "key", keys))
    .where("born", ">", revision)
    .execute();
  return keys.at(-1) ?? end?.key ?? null;
}
