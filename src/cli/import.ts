import { type Command, InvalidArgumentError } from "commander";
import { TRUSTED } from "../access/caller.js";
import type { FileSource } from "../records/import/file-source.js";
import type { DateOrder, ImportOptions, NumericTimeUnit } from "../records/import/options.js";
import type { ImportResult } from "../records/import/import-file.js";
import { type CsvRow, CsvSplitter } from "../records/import/csv-splitter.js";
import type { Warning } from "../base/warning.js";
import { type Held, isHeld } from "../base/held.js";
import { grouped } from "../base/limits.js";
import { asTyped, oneOf } from "./flags.js";
import {
  type ProgressLine,
  dbOption,
  jsonOption,
  printResult,
  printWarnings,
  progressLine,
} from "./output.js";
import { type LocationFlags, openDatabase, serverOf, serverOption } from "./records-location.js";

interface ImportFlags extends ImportOptions, LocationFlags {
  collection: string;
  json?: boolean;
}

const DATE_ORDERS: DateOrder[] = ["DMY", "MDY", "YMD"];
const TIME_UNITS: NumericTimeUnit[] = ["SECONDS", "MILLISECONDS", "EXCEL_DAYS"];
/** An option's name in a message, unless it stands inside a value quoted from the file. */
const OPTION_NAME = /"(?:[^"\\]|\\.)*"|\boptions\.([a-zA-Z]+)/g;

export function defineImport(program: Command): void {
  program
    .command("import")
    .description("add or replace a collection's records from a file, all or nothing")
    .argument("<file>", "CSV, TSV, JSON, JSON Lines or .xlsx, also gzipped; - for standard input")
    .requiredOption("--collection <name>", "the collection, which is created if it is new")
    .addOption(dbOption())
    .addOption(serverOption())
    .option("--key-field <name>", "the column that identifies a record")
    .option("--key-fields <names>", "several columns that do so together, as a,b", names)
    .option("--content-keys", "know each row by its cells, for a file with no key column")
    .option("--row-keys", "number the rows from 1; a later file overwrites them by position")
    .option("--time-field <name>", "the column that holds a record's time")
    .option("--time-of-day-field <name>", "a column of times, to join to the date")
    .option("--time-zone <zone>", "the IANA zone of times that have no offset")
    .option(
      "--date-order <order>",
      "dmy, mdy or ymd, for dates such as 03/04/26",
      oneOf(DATE_ORDERS),
    )
    .option("--first-year <year>", "two-digit years fall in the hundred years from here", year)
    .option("--time-unit <unit>", "seconds, milliseconds or excel-days", oneOf(TIME_UNITS))
    .option("--records-path <path>", "the dotted path to the records in a JSON document")
    .option("--columns <names>", "the names of the columns, as a,b,c, if there is no header", names)
    .option("--encoding <name>", "such as windows-1250, for a file that is not UTF-8")
    .option("--sheet <name>", "the sheet of a workbook")
    .option("--skip-incomplete", "leave out rows with no key, no readable time or too few cells")
    .option("--replace", "delete the records that the file lacks")
    .option("--replace-from <date>", "do that only from this date or instant on")
    .option("--replace-to <date>", "and only through this date, or up to this instant")
    .addOption(jsonOption())
    .action(runImport);
}

async function runImport(file: string, flags: ImportFlags, command: Command): Promise<void> {
  const url = serverOf(command);
  const { openFileSource } = await import("../records/import/file-source.js");
  const progress = progressLine();
  const source = await openFileSource(file, (bytes) =>
    progress.update(`Receiving: ${grouped(bytes)} bytes`),
  );
  const importing = url ? importThrough(url, source, flags) : importFrom(source, flags, progress);
  const result = await importing.finally(() => {
    progress.clear();
    return source.close();
  });
  if (isHeld(result)) return printResult(heldInFlags(result, flags), flags, String);
  const warnings = result.warnings.map(inFlags);
  for (const warning of warnings) {
    // What no flag would change is only a note.
    if (warning.field?.startsWith("options.")) printWarnings([warning]);
    else process.stderr.write(`Note: ${warning.message}\n`);
  }
  printResult({ ...result, warnings }, flags, ({ added, changed, unchanged, deleted }) => {
    const counts = `${grouped(added)} added, ${grouped(changed)} changed, ${grouped(unchanged)} unchanged`;
    const gone = flags.replace || flags.replaceFrom ? `, ${grouped(deleted)} deleted` : "";
    return `Imported into ${flags.collection}: ${counts}${gone}.`;
  });
}

async function importThrough(
  url: string,
  source: FileSource,
  { collection, db: _db, url: _url, json: _json, ...options }: ImportFlags,
): Promise<ImportResult | Held> {
  const { withClient } = await import("./connect.js");
  const { importOnServer } = await import("./import-remote.js");
  return withClient(url, (client) => importOnServer(client, collection, source, options));
}

async function importFrom(
  source: FileSource,
  flags: ImportFlags,
  progress: ProgressLine,
): Promise<ImportResult | Held> {
  const { importFile } = await import("../records/import/import-file.js");
  const { setFlagsFromString } = await import("node:v8");
  // On a large machine V8 would grow its young generation by 130 MB, for rows that are soon gone.
  setFlagsFromString("--semi-space-growth-factor=1");
  progress.clear();
  const opened = await openDatabase(flags.db);
  try {
    return await importFile(opened.records, TRUSTED, {
      collection: flags.collection,
      source,
      options: flags,
      onProgress: ({ share, records }) =>
        progress.update(`Importing: ${Math.floor(100 * share)}%, ${grouped(records)} records`),
    });
  } finally {
    await opened.close();
  }
}

/** A Held or warning with its message in the command line's words. */
function inFlags<Note extends Held | Warning>(note: Note): Note {
  const message = note.message.replace(OPTION_NAME, (match, name?: string) =>
    name ? `--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}` : match,
  );
  return { ...note, message };
}

/** As JSON, its field and choices stay the API's. */
function heldInFlags(held: Held, { json }: ImportFlags): Held {
  const isEnum = held.field === "options.dateOrder" || held.field === "options.timeUnit";
  return { ...inFlags(held), choices: isEnum && !json ? held.choices.map(asTyped) : held.choices };
}

/** Like a line of CSV, so that a name with a comma can stand in double quotes. */
function names(typed: string): string[] {
  const rows: CsvRow[] = [];
  const fault = new CsvSplitter(",").push(typed, true, rows);
  if (!fault && rows.length === 1) return rows[0]!.cells.map((name) => name.trim());
  throw new InvalidArgumentError('Give names with commas between them, such as date,"Net, EUR".');
}

function year(typed: string): number {
  if (/^\d+$/.test(typed)) return Number(typed);
  throw new InvalidArgumentError("Give a year, such as 1950.");
}
