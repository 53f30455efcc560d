import { type Command, InvalidArgumentError } from "commander";
import { TRUSTED } from "../access/caller.js";
import type { FileSource } from "../records/import/file-source.js";
import type { DateOrder, ImportOptions, NumericTimeUnit } from "../records/import/options.js";
import type { RecordChanges } from "../records/record.js";
import { type Held, isHeld } from "../base/held.js";
import { grouped } from "../base/limits.js";
import { type ProgressLine, dbOption, jsonOption, printResult, progressLine } from "./output.js";

interface ImportFlags extends ImportOptions {
  collection: string;
  db: string;
  json?: boolean;
}

const DATE_ORDERS: DateOrder[] = ["DMY", "MDY"];
const TIME_UNITS: NumericTimeUnit[] = ["SECONDS", "MILLISECONDS", "EXCEL_DAYS"];
/** An option's name in a message, unless it stands inside a value quoted from the file. */
const OPTION_NAME = /"(?:[^"\\]|\\.)*"|\boptions\.([a-zA-Z]+)/g;

export function defineImport(program: Command): void {
  program
    .command("import")
    .description("add or replace a collection's records from a file, all or nothing")
    .argument("<file>", "CSV, TSV, JSON or JSON Lines; - for standard input")
    .requiredOption("--collection <name>", "the collection, which is created if it is new")
    .addOption(dbOption())
    .option("--key-field <name>", "the column that identifies a record")
    .option("--row-keys", "number the rows from 1, for a file with no key column")
    .option("--time-field <name>", "the column that holds a record's time")
    .option("--time-zone <zone>", "the IANA zone of times that have no offset")
    .option("--date-order <order>", "dmy or mdy, for dates such as 03/04/2026", oneOf(DATE_ORDERS))
    .option("--first-year <year>", "two-digit years fall in the hundred years from here", year)
    .option("--time-unit <unit>", "seconds, milliseconds or excel-days", oneOf(TIME_UNITS))
    .option("--records-path <path>", "the dotted path to the records in a JSON document")
    .addOption(jsonOption())
    .action(runImport);
}

async function runImport(file: string, flags: ImportFlags): Promise<void> {
  const { openFileSource } = await import("../records/import/file-source.js");
  const progress = progressLine();
  const source = await openFileSource(file, (bytes) =>
    progress.update(`Receiving: ${grouped(bytes)} bytes`),
  );
  const { result, notes } = await importFrom(source, flags, progress).finally(() => {
    progress.clear();
    return source.close();
  });
  if (isHeld(result)) return printResult(inFlags(result, flags), flags, String);
  for (const note of notes) process.stderr.write(`Note: ${note}\n`);
  printResult(result, flags, ({ added, changed, unchanged }) => {
    const counts = `${grouped(added)} added, ${grouped(changed)} changed, ${grouped(unchanged)} unchanged`;
    return `Imported into ${flags.collection}: ${counts}.`;
  });
}

async function importFrom(
  source: FileSource,
  flags: ImportFlags,
  progress: ProgressLine,
): Promise<{ result: RecordChanges | Held; notes: string[] }> {
  const { readRecords } = await import("../records/import/read-records.js");
  const { openRecords } = await import("../app/open-records.js");
  const { setFlagsFromString } = await import("node:v8");
  let notes: string[] = [];
  const slices = readRecords(source, flags, (read) => {
    const percent = Math.floor((100 * read.bytes) / source.size);
    progress.update(`Importing: ${percent}%, ${grouped(read.records)} records`);
    notes = read.notes;
  });
  // On a large machine V8 would grow its young generation by 130 MB, for rows that are soon gone.
  setFlagsFromString("--semi-space-growth-factor=1");
  const opened = await openRecords(flags.db);
  try {
    return { result: await opened.records.importRecords(TRUSTED, flags.collection, slices), notes };
  } finally {
    await opened.close();
  }
}

/** The Held in the command line's words. As JSON, its field and choices stay the API's. */
function inFlags(held: Held, { json }: ImportFlags): Held {
  const message = held.message.replace(OPTION_NAME, (match, name?: string) =>
    name ? `--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}` : match,
  );
  const isEnum = held.field === "options.dateOrder" || held.field === "options.timeUnit";
  return { ...held, message, choices: isEnum && !json ? held.choices.map(asTyped) : held.choices };
}

function asTyped(value: string): string {
  return value.toLowerCase().replaceAll("_", "-");
}

function oneOf<Value extends string>(values: Value[]): (typed: string) => Value {
  return (typed) => {
    const value = values.find((candidate) => asTyped(candidate) === asTyped(typed));
    if (value) return value;
    throw new InvalidArgumentError(`Give one of ${values.map(asTyped).join(", ")}.`);
  };
}

function year(typed: string): number {
  if (/^\d+$/.test(typed)) return Number(typed);
  throw new InvalidArgumentError("Give a year, such as 1950.");
}
