// Writes records as CSV, JSON or JSON Lines, a slice at a time.

import { stringify } from "csv-stringify/sync";
import { type Held, outOfRange } from "../../base/held.js";
import { type Json, grouped } from "../../base/limits.js";
import type { DecimalMark } from "../numbers.js";
import type { DataRecord } from "../record.js";
import { BYTE_ORDER_MARK, CSV_OPTIONS, KEY_COLUMN, TIME_COLUMN, cellOf } from "./csv-cells.js";

export type ExportFormat = "csv" | "json" | "jsonl";

export interface RecordSlices {
  /** Gives the same records each time that it is called. */
  slices(): AsyncIterable<DataRecord[]>;
  /** That of their filter. A CSV has its numbers with that mark. */
  decimalMark?: DecimalMark | null;
}

const SPREADSHEET_COLUMNS = 16_384;
/** The column for data that is not an object. */
const VALUE_COLUMN = "data";

/** The text of an export, piece by piece. A Held comes before any of it. */
export async function writeRecords(
  records: RecordSlices,
  format: ExportFormat,
): Promise<AsyncIterable<string> | Held> {
  if (format === "json") return asJson(records);
  if (format === "jsonl") return asJsonLines(records);
  const columns = await columnsOf(records);
  return Array.isArray(columns) ? asCsv(records, columns) : columns;
}

function lineOf({ key, time, data }: DataRecord): string {
  return JSON.stringify({ key, time, data });
}

async function* asJsonLines(records: RecordSlices): AsyncGenerator<string> {
  for await (const slice of records.slices()) {
    yield slice.map((record) => `${lineOf(record)}\n`).join("");
  }
}

async function* asJson(records: RecordSlices): AsyncGenerator<string> {
  let before = "[\n";
  for await (const slice of records.slices()) {
    if (slice.length === 0) continue;
    yield before + slice.map(lineOf).join(",\n");
    before = ",\n";
  }
  yield before === "[\n" ? "[]\n" : "\n]\n";
}

/** Any record may bring a new field, so the header takes a pass of its own. */
async function columnsOf(records: RecordSlices): Promise<string[] | Held> {
  const columns = new Set<string>();
  for await (const slice of records.slices()) {
    for (const { data } of slice) for (const name of Object.keys(fieldsOf(data))) columns.add(name);
    if (columns.size + 2 > SPREADSHEET_COLUMNS) {
      return outOfRange(
        "format",
        `The records have more fields than the ${grouped(SPREADSHEET_COLUMNS)} columns of a spreadsheet. Export them as JSON.`,
        ["json", "jsonl"],
      );
    }
  }
  return [...columns];
}

async function* asCsv(records: RecordSlices, columns: string[]): AsyncGenerator<string> {
  const header = [KEY_COLUMN, TIME_COLUMN, ...columns.map((name) => cellOf(name))];
  yield BYTE_ORDER_MARK + stringify([header], CSV_OPTIONS);
  for await (const slice of records.slices()) {
    const rows = slice.map((record) => cellsOf(record, columns, records.decimalMark ?? null));
    yield stringify(rows, CSV_OPTIONS);
  }
}

function cellsOf(
  { key, time, data }: DataRecord,
  columns: string[],
  mark: DecimalMark | null,
): string[] {
  const fields = fieldsOf(data);
  const cells = [cellOf(key), time];
  for (const name of columns)
    cells.push(cellOf(Object.hasOwn(fields, name) ? fields[name] : null, mark));
  return cells;
}

function fieldsOf(data: Json): Record<string, Json> {
  if (data === null) return {};
  return typeof data === "object" && !Array.isArray(data) ? data : { [VALUE_COLUMN]: data };
}
