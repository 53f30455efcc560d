import type { Command } from "commander";
import type { CopyProgress } from "../db/copy.js";
import { SetupError } from "../base/errors.js";
import { grouped } from "../base/limits.js";
import {
  jsonOption,
  type OutputOptions,
  printResult,
  type ProgressLine,
  progressLine,
} from "./output.js";

export function defineCopy(program: Command): void {
  program
    .command("copy")
    .description("move a stopped SQLite installation into an empty PostgreSQL")
    .requiredOption("--from <file>", "the SQLite file")
    .requiredOption("--to <url>", "a postgres:// URL")
    .addOption(jsonOption())
    .action(async (options: OutputOptions & { from: string; to: string }) => {
      const { from, to } = options;
      const { isPostgresUrl } = await import("../db/database.js");
      if (from.includes("://")) throw new SetupError("--from takes a SQLite file, not a URL.");
      if (!isPostgresUrl(to)) throw new SetupError("--to takes a postgres:// URL.");
      const { copyDatabase } = await import("../db/copy.js");
      const { TABLE_SETS } = await import("../app/migrations.js");

      const line = progressLine();
      const copying = copyDatabase({ from, to, sets: TABLE_SETS, onProgress: showOn(line) });
      printResult(
        await copying.finally(() => line.clear()),
        options,
        ({ rows, tables }) =>
          `Copied and verified ${grouped(rows)} rows in ${tables.length} tables. Start the servers on PostgreSQL. One that starts on ${from} will hold every schedule.`,
      );
    });
}

/** A terminal gets a line that rewrites itself, and a log gets one for each tenth. */
function showOn(line: ProgressLine): (progress: CopyProgress) => void {
  let logged = "";
  return ({ step, table, done, total }) => {
    const text = `${step} ${table}: ${grouped(done)} of ${grouped(total)} rows in all`;
    const tenth = `${step} ${Math.floor((10 * done) / total)}`;
    if (process.stderr.isTTY) line.update(text);
    else if (tenth !== logged) process.stderr.write(`${text}\n`);
    logged = tenth;
  };
}
