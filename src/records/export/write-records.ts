import { type Held, outOfRange } from "../../base/held.js";
import { type Json, grouped } from "../../base/limits.js";
import type { DataRecord } from "../record.js";
import { KEY_COLUMN, TIME_COLUMN } from "./csv-cells.js";
import { BYTE_ORDER_MARK, cellOf, csvLines } from "./csv-lines.js";

export type ExportFormat = "csv" | "json" | "jsonl";

export interface RecordSlices {
  /** Gives the same records each time that it is called. */
  slices(): AsyncIterable<DataRecord[]>;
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
  yield BYTE_ORDER_MARK + csvLines([[KEY_COLUMN, TIME_COLUMN, ...columns.map(cellOf)]]);
  for await (const slice of records.slices()) {
    yield csvLines(slice.map((record) => cellsOf(record, columns)));
  }
}

function cellsOf({ key, time, data }: DataRecord, columns: string[]): string[] {
  const fields = fieldsOf(data);
  const cells = [cellOf(key), time];
  for (const name of columns) cells.push(cellOf(Object.hasOwn(fields, name) ? fields[name] : null));
  return cells;
}

function fieldsOf(data: Json): Record<string, Json> {
  if (data === null) return {};
  return typeof data === "object" && !Array.isArray(data) ? data : { [VALUE_COLUMN]: data };
}
