import { once } from "node:events";
import { existsSync } from "node:fs";
import { type Command, Option } from "commander";
import { SetupError } from "../base/errors.js";
import type { RecordSelection, ResultSelection } from "../filters/api.js";
import type { ExportFormat } from "../records/export/write-records.js";
import { type Held, invalid, isHeld, missing, quote } from "../base/held.js";
import { parseInstant } from "../time/instant.js";
import type { ExportSource } from "./export-sources.js";
import { dbOption, jsonOption, printHeld, printWarnings } from "./output.js";
import { type LocationFlags, openDatabase, serverOf, serverOption } from "./records-location.js";

interface ExportFlags extends LocationFlags {
  snapshot?: string;
  filter?: string;
  at?: string;
  dataAt?: string;
  collection?: string;
  summary?: boolean;
  format?: ExportFormat;
  json?: boolean;
}

const SELECTORS = ["--snapshot", "--filter", "--collection"];

export function defineExport(program: Command): void {
  const formats = new Option("--format <format>", "the default is csv, or json with --json");
  program
    .command("export")
    .description("write the records of a snapshot, a filter or a collection to standard output")
    .addOption(dbOption())
    .addOption(serverOption())
    .option("--snapshot <id>", "the records that a snapshot froze")
    .option("--filter <name>", "the records that a saved filter selects; needs --at")
    .option("--at <time>", "the filter's anchor: an instant with an offset, or now")
    .option("--data-at <time>", "with --filter, the records as they were at this instant")
    .option("--collection <name>", "every record of a collection")
    .option("--summary", "the summary of the snapshot or filter, in place of its records")
    .addOption(formats.choices(["csv", "json", "jsonl"]))
    .addOption(jsonOption())
    .action(async (flags: ExportFlags, command: Command) => {
      const held = await runExport(flags, serverOf(command));
      if (held) printHeld(held, flags);
    });
}

async function runExport(flags: ExportFlags, url: string | null): Promise<Held | null> {
  const selection = selectionOf(flags);
  if (isHeld(selection)) return selection;
  const { fromDatabase, fromServer } = await import("./export-sources.js");
  if (url) {
    const { withClient } = await import("./connect.js");
    return withClient(url, (client) => write(fromServer(client), selection, flags));
  }
  const { isPostgresUrl } = await import("../db/database.js");
  if (!isPostgresUrl(flags.db) && !existsSync(flags.db)) {
    throw new SetupError(
      `There is no database at ${flags.db}. Check --db, or give a server's --url.`,
    );
  }
  const opened = await openDatabase(flags.db);
  try {
    return await write(fromDatabase(opened.filters), selection, flags);
  } finally {
    await opened.close();
  }
}

async function write(
  source: ExportSource,
  selection: RecordSelection,
  flags: ExportFlags,
): Promise<Held | null> {
  const format = flags.format ?? (flags.json ? "json" : "csv");
  const pieces =
    flags.summary && !("collection" in selection)
      ? await summaryText(source, selection, format)
      : await recordsText(source, selection, format);
  if (isHeld(pieces)) return pieces;
  for await (const piece of pieces) {
    if (!process.stdout.write(piece)) await once(process.stdout, "drain");
  }
  return null;
}

async function recordsText(
  source: ExportSource,
  selection: RecordSelection,
  format: ExportFormat,
): Promise<AsyncIterable<string> | Held> {
  const { writeRecords } = await import("../records/export/write-records.js");
  const records = await source.records(selection);
  if (isHeld(records)) return records;
  printWarnings(await records.warnings());
  return writeRecords(records, format);
}

async function summaryText(
  source: ExportSource,
  selection: ResultSelection,
  format: ExportFormat,
): Promise<string[] | Held> {
  const { writeSummary } = await import("../filters/summary/export.js");
  const totals = await source.totals(selection);
  if (isHeld(totals)) return totals;
  const { definition, timeZone, summary, warnings } = totals;
  if (summary === null) {
    const name = quote(definition.name);
    return missing("summary", `${name} has no summary here. Save the filter with a \`summary\`.`);
  }
  if (isHeld(summary)) return summary;
  printWarnings([...warnings, ...summary.warnings]);
  return [writeSummary(summary, timeZone, format, definition.decimalMark)];
}

function selectionOf(flags: ExportFlags): RecordSelection | Held {
  const { snapshot, filter, at, collection } = flags;
  if ([snapshot, filter, collection].filter((value) => value !== undefined).length > 1) {
    return invalid(null, "An export has one source. Give only one of these.", SELECTORS);
  }
  if (filter !== undefined) {
    const dataAt = flags.dataAt === undefined ? undefined : parseInstant(flags.dataAt);
    if (dataAt === null)
      return invalid("dataAt", "--data-at is not an instant. Write it like 2026-03-10T09:00:00Z.");
    if (at !== undefined) return { filter, at, dataAt };
    return missing("at", "A filter has no default anchor. Give --at an instant, or now.");
  }
  if (at !== undefined) return invalid("at", "--at is the anchor of --filter. Leave it out.");
  if (flags.dataAt !== undefined)
    return invalid("dataAt", "--data-at goes with --filter. Leave it out.");
  if (snapshot !== undefined) return { snapshot };
  if (flags.summary)
    return invalid("summary", "--summary goes with --snapshot or --filter. Give one of them.");
  if (collection !== undefined) return { collection };
  return missing(null, "Say what to export: a snapshot, a filter or a collection.", SELECTORS);
}
