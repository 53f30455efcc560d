// `duly backup`: a consistent copy of a SQLite database.
import { randomBytes } from "node:crypto";
import { existsSync, lstatSync, renameSync } from "node:fs";
import { open, rm, stat, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { codeOf, messageOf, SetupError } from "../base/errors.js";
import { markInSqlite } from "./backup-mark.js";
import { Driver } from "./sqlite/driver.js";

export interface Backup {
  file: string;
  bytes: number;
}

/**
 * Copies a SQLite database as of one moment, without holding up a server that is writing to it.
 * `file` appears only once it is whole, checked and on disk.
 */
export async function backUp(database: string, file: string): Promise<Backup> {
  requireInstallation(database);
  requireUnused(file);
  if (!existsSync(dirname(file))) {
    throw new SetupError(`The folder ${dirname(file)} does not exist. Create it first.`);
  }

  const partial = `${file}.${randomBytes(4).toString("hex")}.partial`;
  try {
    await writeFile(partial, "", { flag: "wx", mode: 0o600 });
    withFile(database, (source) => source.prepare("vacuum into ?").run(partial));
    withFile(partial, (copy) => copy.exec(markInSqlite("RESTORED")));
    const verdict = withFile(partial, (copy) => copy.pragma("quick_check(1)", { simple: true }));
    if (verdict !== "ok") throw new Error(`the copy is damaged (${String(verdict)})`);
    await flush(partial, "r+");
    // The copy may have taken minutes, and a rename would replace a file that appeared meanwhile.
    requireUnused(file);
    renameSync(partial, file);
    // Windows cannot open a folder.
    if (process.platform !== "win32") await flush(dirname(file), "r");
  } catch (error) {
    if (error instanceof SetupError) throw error;
    throw new SetupError(`Cannot back up ${database} to ${file}: ${messageOf(error)}`);
  } finally {
    await rm(partial, { force: true });
    await rm(`${partial}-journal`, { force: true });
  }
  return { file, bytes: (await stat(file)).size };
}

/** Opening a database would create one, and a mistyped name must not pass for an empty one. */
export function requireInstallation(file: string): void {
  if (!existsSync(file)) throw new SetupError(`There is no database at ${file}.`);
  try {
    withFile(file, (database) => database.prepare("select id from duly_installation").get());
  } catch (error) {
    const isForeign = codeOf(error) === "SQLITE_NOTADB" || codeOf(error) === "SQLITE_ERROR";
    throw new SetupError(
      isForeign ? `${file} is not a Duly database.` : `Cannot open ${file}: ${messageOf(error)}`,
    );
  }
}

function withFile<Result>(file: string, use: (database: Driver) => Result): Result {
  const database = new Driver(file, { fileMustExist: true });
  try {
    return use(database);
  } finally {
    database.close();
  }
}

async function flush(path: string, flags: string): Promise<void> {
  const handle = await open(path, flags);
  await handle.sync().finally(() => handle.close());
}

/** Also the side files: SQLite would apply a leftover log to the new file. */
function requireUnused(file: string): void {
  const taken = [file, `${file}-wal`, `${file}-journal`].find((path) =>
    lstatSync(path, { throwIfNoEntry: false }),
  );
  if (taken === undefined) return;
  throw new SetupError(`${taken} already exists, and a backup overwrites nothing. Use a new name.`);
}
