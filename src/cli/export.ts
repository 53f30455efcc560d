import { once } from "node:events";
import { existsSync } from "node:fs";
import { type Command, Option } from "commander";
import { TRUSTED } from "../access/caller.js";
import { SetupError } from "../base/errors.js";
import type { ExportFormat } from "../records/export/write-records.js";
import { type Held, invalid, isHeld, missing } from "../base/held.js";
import { dbOption, jsonOption, printHeld } from "./output.js";

interface ExportFlags {
  db: string;
  snapshot?: string;
  filter?: string;
  at?: string;
  collection?: string;
  format?: ExportFormat;
  json?: boolean;
}

type Selection = { snapshot: string } | { filter: string; at: string } | { collection: string };

const SELECTORS = ["--snapshot", "--filter", "--collection"];

export function defineExport(program: Command): void {
  const formats = new Option("--format <format>", "the default is csv, or json with --json");
  program
    .command("export")
    .description("write the records of a snapshot, a filter or a collection to standard output")
    .addOption(dbOption())
    .option("--snapshot <id>", "the records that a snapshot froze")
    .option("--filter <name>", "the records that a saved filter selects; needs --at")
    .option("--at <time>", "the filter's anchor: an instant with an offset, or now")
    .option("--collection <name>", "every record of a collection")
    .addOption(formats.choices(["csv", "json", "jsonl"]))
    .addOption(jsonOption())
    .action(async (flags: ExportFlags) => {
      const held = await runExport(flags);
      if (held) printHeld(held, flags);
    });
}

async function runExport(flags: ExportFlags): Promise<Held | null> {
  const selection = selectionOf(flags);
  if (isHeld(selection)) return selection;
  const { writeRecords } = await import("../records/export/write-records.js");
  const { openRecords } = await import("../app/open-records.js");
  const { isPostgresUrl } = await import("../db/database.js");
  if (!isPostgresUrl(flags.db) && !existsSync(flags.db)) {
    throw new SetupError(`There is no database at ${flags.db}. Check --db.`);
  }
  const opened = await openRecords(flags.db);
  try {
    const records = await opened.filters.streamRecords(TRUSTED, selection);
    if (isHeld(records)) return records;
    const pieces = await writeRecords(records, flags.format ?? (flags.json ? "json" : "csv"));
    if (isHeld(pieces)) return pieces;
    for await (const piece of pieces) {
      if (!process.stdout.write(piece)) await once(process.stdout, "drain");
    }
    return null;
  } finally {
    await opened.close();
  }
}

function selectionOf({ snapshot, filter, at, collection }: ExportFlags): Selection | Held {
  if ([snapshot, filter, collection].filter((value) => value !== undefined).length > 1) {
    return invalid(null, "An export has one source. Give only one of these.", SELECTORS);
  }
  if (filter !== undefined) {
    if (at !== undefined) return { filter, at };
    return missing("at", "A filter has no default anchor. Give --at an instant, or now.");
  }
  if (at !== undefined) return invalid("at", "--at is the anchor of --filter. Leave it out.");
  if (snapshot !== undefined) return { snapshot };
  if (collection !== undefined) return { collection };
  return missing(null, "Say what to export: a snapshot, a filter or a collection.", SELECTORS);
}
