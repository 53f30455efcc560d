// `duly copy`: moves every table of a SQLite installation into an unused PostgreSQL one.
import { sql } from "kysely";
import { SetupError } from "../base/errors.js";
import { readBackupMark, setBackupMark } from "./backup-mark.js";
import { requireInstallation } from "./backup.js";
import { insertRows } from "./batch.js";
import { countRows, describeTable, haveSameRows, slicesOf, type Table } from "./copy-table.js";
import { Database } from "./database.js";
import type { OwnTables, TableSet } from "./migrate.js";
import type { Session } from "./session.js";

export interface CopyProgress {
  step: "Copying" | "Verifying";
  table: string;
  /** Rows of all tables, in this step. */
  done: number;
  total: number;
}

export interface Copy {
  rows: number;
  tables: { name: string; rows: number }[];
}

export interface CopyOptions {
  from: string;
  to: string;
  sets: readonly TableSet[];
  onProgress: (progress: CopyProgress) => void;
}

const OWN_TABLES = ["duly_formats", "duly_installation", "duly_messages", "duly_servers"];

/** Moves a SQLite installation into PostgreSQL, in one transaction that commits once verified. */
export async function copyDatabase({ from, to, sets, onProgress }: CopyOptions): Promise<Copy> {
  requireInstallation(from);
  const opened: Database[] = [];
  const openAlone = async (location: string): Promise<Database> => {
    const database = await Database.open(location, sets);
    opened.push(database);
    await database.servers.join({ exclusive: true });
    return database;
  };

  try {
    const source = await openAlone(from);
    const target = await openAlone(to);
    const blank = await openAlone(":memory:");
    // The source's write lock keeps an import out. Its mark commits only if the copy has.
    return await source.write(async (frozen) => {
      const earlierMark = await readBackupMark(frozen);
      await setBackupMark(frozen, "COPIED");
      const tables = await listTables(frozen, sets);
      const fill = async (tx: Session): Promise<Copy> => {
        await clearUnused(tx, tables, blank.read);
        const copy = await copyTables(tables, frozen, tx, onProgress);
        // Public ids, cursors and the tokens of open attempts depend on these.
        const identity = { id: source.installation, signing_key: source.signingKey };
        await tx.on<OwnTables>().updateTable("duly_installation").set(identity).execute();
        await setBackupMark(tx, earlierMark);
        return copy;
      };
      return target.write(fill, { untimed: true });
    });
  } finally {
    await Promise.all(opened.map((database) => database.close()));
  }
}

async function listTables(source: Session, sets: readonly TableSet[]): Promise<Table[]> {
  const keys = new Map(sets.flatMap((set) => Object.entries(set.tables)));
  const { rows } = await sql<{ name: string }>`select name from sqlite_schema
    where type = 'table' and name not like 'sqlite%'`.execute(source.on());
  const stranger = rows.find(({ name }) => !keys.has(name) && !OWN_TABLES.includes(name));
  if (stranger) {
    throw new SetupError(
      `The table ${stranger.name} is not Duly's, and would be left behind. Move it out of the file first.`,
    );
  }
  return Promise.all([...keys].map(([name, key]) => describeTable(source, name, key)));
}

/** A new database may have rows of its own, such as counters, so empty means equal to a new one. */
async function clearUnused(target: Session, tables: Table[], blank: Session): Promise<void> {
  const names = sql.join(tables.map(({ name }) => target.table(name)));
  await sql`lock table ${names} in access exclusive mode`.execute(target.on());
  for (const table of tables) {
    if (await haveSameRows(table, blank, target)) continue;
    throw new SetupError(
      `The target is not empty: its table ${table.name} has been used. Copy into a new database, or add ?schema=name to the URL.`,
    );
  }
  await sql`truncate ${names}`.execute(target.on());
}

async function copyTables(
  tables: Table[],
  source: Session,
  target: Session,
  onProgress: CopyOptions["onProgress"],
): Promise<Copy> {
  const counts = await Promise.all(
    tables.map(async (table) => ({ name: table.name, rows: await countRows(source, table) })),
  );
  const total = counts.reduce((sum, { rows }) => sum + rows, 0);
  const done = { Copying: 0, Verifying: 0 };
  const advance = (step: CopyProgress["step"], table: Table, rows: number): void =>
    onProgress({ step, table: table.name, done: (done[step] += rows), total });

  for (const table of tables) {
    for await (const rows of slicesOf(source, table)) {
      await insertRows(target, table.name, table.columns, rows);
      advance("Copying", table, rows.length);
    }
    // Without statistics, PostgreSQL may sort the whole table for each slice.
    await sql`analyze ${target.table(table.name)}`.execute(target.on());
  }
  for (const [index, table] of tables.entries()) {
    const isVerified =
      (await haveSameRows(table, source, target, (rows) => advance("Verifying", table, rows))) &&
      (await countRows(target, table)) === counts[index]?.rows;
    if (!isVerified) throw new Error(`The copy of ${table.name} differs, so nothing was kept.`);
  }
  return { rows: total, tables: counts };
}
