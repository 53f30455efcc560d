// Opens better-sqlite3, and says how to mend an install that lacks its native part.
import type Sqlite from "better-sqlite3";
import { loadSqlite } from "../../base/libraries.cjs";
import { codeOf, SetupError } from "../../base/errors.js";

const Database: typeof Sqlite = loadSqlite();

/** better-sqlite3, which loads its native part when it first opens a database. */
export class Driver extends Database {
  constructor(file: string, options: Sqlite.Options) {
    try {
      super(file, options);
    } catch (error) {
      // The error for a missing binding has `tries`, the paths that were searched.
      const isMissing = error instanceof Error && "tries" in error;
      if (!isMissing && codeOf(error) !== "ERR_DLOPEN_FAILED") throw error;
      const remedy = isMissing ? "pnpm approve-builds" : "pnpm rebuild better-sqlite3";
      throw new SetupError(
        `better-sqlite3 is not built for this Node (${process.version}). Run \`npm rebuild better-sqlite3 --ignore-scripts=false\`, or with pnpm \`${remedy}\`.`,
        { cause: error },
      );
    }
  }
}
