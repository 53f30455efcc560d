import type { Command } from "commander";
import { SetupError } from "../base/errors.js";
import { grouped } from "../base/limits.js";
import { dbOption, jsonOption, type OutputOptions, printResult } from "./output.js";

export function defineBackup(program: Command): void {
  program
    .command("backup")
    .description("write a consistent copy of a SQLite database, even while a server runs on it")
    .argument("<file>", "the new file")
    .addOption(dbOption())
    .addOption(jsonOption())
    .action(async (file: string, options: OutputOptions & { db: string }) => {
      if (options.db.includes("://")) {
        throw new SetupError("duly backup copies a SQLite file. For PostgreSQL, use pg_dump.");
      }
      const { backUp } = await import("../db/backup.js");
      printResult(
        await backUp(options.db, file),
        options,
        ({ bytes }) => `Backed up ${options.db} to ${file} (${grouped(bytes)} bytes).`,
      );
    });
}
