// The three statements that an import spends its time in, written for SQLite. A call into the
// driver, a parameter and a result column each cost about as much as the work on the row itself.

import type { Session } from "../../db/session.js";
import { slicesOf } from "../slices.js";
import type { VersionRow } from "../tables.js";
import type { Revision } from "../read/version-reads.js";

export type CurrentVersion = Pick<VersionRow, "born" | "serial" | "time" | "date_only" | "data">;
export type NewVersion = Pick<VersionRow, "key" | "serial" | "time" | "date_only" | "data">;

const ROWS_PER_INSERT = 100;

/** JSON text never has a raw control character, so one can stand between the columns. */
const FIND = `select concat_ws(char(31), k.key, v.born, v.serial, v.time, v.date_only, v.data) as packed
  from json_each(?) as k cross join record_versions as v
  where v.collection_id = ? and v.key = k.value and v.died is null and v.born = (
    select max(born) from record_versions where collection_id = ? and key = k.value)`;

const END = `update or fail record_versions set died = ?
  where collection_id = ? and key in (select value from json_each(?)) and died is null`;

function insertOf(rows: number): string {
  const values = Array.from({ length: rows }, () => "(?, ?, ?, ?, ?)");
  return `insert or fail into record_versions (collection_id, born, key, serial, time, date_only, data)
    select ?, ?, * from (values ${values.join(", ")})`;
}

const INSERT_MANY = insertOf(ROWS_PER_INSERT);
const INSERT_ONE = insertOf(1);

export async function findCurrent(
  session: Session,
  { collectionId }: Revision,
  keys: readonly string[],
): Promise<(CurrentVersion | null)[]> {
  const parameters = [JSON.stringify(keys), collectionId, collectionId];
  const { rows } = await session.run({ sql: FIND, parameters });
  const versions = keys.map((): CurrentVersion | null => null);
  for (const { packed } of rows as { packed: string }[]) {
    const [index, born, serial, time, dateOnly, data = ""] = packed.split("\x1f");
    versions[Number(index)] = {
      born: Number(born),
      serial: Number(serial),
      time: Number(time),
      date_only: Number(dateOnly),
      data,
    };
  }
  return versions;
}

export async function endCurrent(
  tx: Session,
  draft: Revision,
  keys: readonly string[],
): Promise<void> {
  await tx.run({
    sql: END,
    parameters: [draft.revision, draft.collectionId, JSON.stringify(keys)],
  });
}

export async function insertVersions(
  tx: Session,
  draft: Revision,
  versions: readonly NewVersion[],
): Promise<void> {
  const insert = (sql: string, group: readonly NewVersion[]): Promise<unknown> => {
    const parameters: unknown[] = [draft.collectionId, draft.revision];
    for (const { key, serial, time, date_only, data } of group)
      parameters.push(key, serial, time, date_only, data);
    return tx.run({ sql, parameters });
  };
  for (const group of slicesOf(versions, ROWS_PER_INSERT)) {
    if (group.length === ROWS_PER_INSERT) await insert(INSERT_MANY, group);
    else for (const version of group) await insert(INSERT_ONE, [version]);
  }
}
