import { type Held, invalid, isHeld, missing, outOfRange, quote } from "../../base/held.js";
import { LIMITS, grouped } from "../../base/limits.js";
import { type ChosenFields, chooseFields } from "./choose-fields.js";
import { findLayout } from "./csv-layout.js";
import { csvTable } from "./csv-table.js";
import type { IncomingRecord } from "../record.js";
import { findRecordsPath, isJson } from "./json-layout.js";
import { jsonTable } from "./json-table.js";
import { FILE_FIELD, type ImportOptions, checkOptions } from "./options.js";
import { type ImportSource, headOf } from "./source.js";
import type { Table } from "./table.js";
import { TimeReader } from "./time-reader.js";

export type { ImportOptions, ImportSource };

export interface ImportProgress {
  records: number;
  bytes: number;
  /** What was settled by a rule and is worth telling a person. Filled in by the last call. */
  notes: string[];
}

type Slices = AsyncGenerator<IncomingRecord[] | Held>;
type OnProgress = (progress: ImportProgress) => void;

/** Room for a header and a first row of the largest size. */
const HEAD_CHARACTERS = 2 * LIMITS.jsonBytes;

/**
 * The records of a CSV, TSV, JSON or JSON Lines file, in slices, with other work let in between.
 * A Held ends it, and means that none of the earlier slices may be kept.
 */
export async function* readRecords(
  source: ImportSource,
  given: ImportOptions | null | undefined,
  onProgress?: OnProgress,
): Slices {
  const options = checkOptions(given ?? {});
  if (isHeld(options)) return yield options;
  const head = await headOf(source, HEAD_CHARACTERS);
  if (isHeld(head)) return yield head;

  if (isJson(source, head)) {
    const path = await findRecordsPath(source, head, options);
    const table = isHeld(path) ? path : await jsonTable(source, path);
    if (isHeld(table)) yield table;
    else if (table.sample.length > 0) yield* readTable(table, options, onProgress);
  } else if (options.recordsPath) {
    yield invalid(
      "options.recordsPath",
      "options.recordsPath is for a JSON document, and this file is not one. Leave it out.",
    );
  } else {
    const layout = await findLayout(head, head.length < HEAD_CHARACTERS, options);
    const table = isHeld(layout) ? layout : csvTable(source, layout);
    if (isHeld(table)) yield table;
    else yield* readTable(table, options, onProgress);
  }
}

async function* readTable<Row extends { line: number }>(
  table: Table<Row>,
  options: ImportOptions,
  onProgress?: OnProgress,
): Slices {
  const fields = chooseFields(table, options);
  if (isHeld(fields)) return yield await faultOrElse(table, fields);
  const times = new TimeReader(options, fields.time.name);
  const progress: ImportProgress = { records: 0, bytes: 0, notes: [] };
  const totals: Row[] = [];

  for await (const rows of table.rows((bytes) => (progress.bytes = bytes))) {
    if (isHeld(rows)) return yield rows;
    const records: IncomingRecord[] = [];
    for (const row of rows) {
      const number = progress.records + 1;
      let record = toRecord(table, fields, times, row, number);
      if (
        isHeld(record) &&
        record.field === "options.dateOrder" &&
        !times.isOrderSettled(fields.time.read(row))
      ) {
        const fault = await settleOrder(table, fields, times, fields.time.read(row));
        record = fault ?? toRecord(table, fields, times, row, number);
      }
      if (isHeld(record)) {
        if (!table.isTotal(row, fields.key?.read(row) ?? "")) return yield record;
        totals.push(row);
      } else if (totals.length > 0) {
        return yield invalid(
          FILE_FIELD,
          `Line ${totals[0]!.line} has no time and looks like a total, but more records follow it. Remove the row, or give it a time.`,
        );
      } else {
        records.push(record);
        progress.records++;
      }
    }
    onProgress?.(progress);
    if (records.length > 0) yield records;
  }
  onProgress?.({ ...progress, notes: notesOn(totals, times) });
}

function toRecord<Row extends { line: number }>(
  table: Table<Row>,
  fields: ChosenFields<Row>,
  times: TimeReader,
  row: Row,
  number: number,
): IncomingRecord | Held {
  const { line } = row;
  const key = fields.key ? fields.key.read(row) : String(number);
  if (key === "") return emptyField(line, "key", fields.key!.name);
  const written = fields.time.read(row);
  if (written === "") return emptyField(line, "time", fields.time.name);
  const time = times.read(written, line);
  if ("held" in time) return time;
  const data = table.dataOf(row);
  if (typeof data !== "string") return data;
  if (data.length > LIMITS.jsonBytes / 3 && Buffer.byteLength(data) > LIMITS.jsonBytes) {
    return outOfRange(
      FILE_FIELD,
      `Line ${line}: the record is over the limit of 256 KiB. Shorten it.`,
    );
  }
  return { key, time: time.time, dateOnly: time.dateOnly, data, line };
}

function emptyField(line: number, role: "key" | "time", name: string): Held {
  return missing(
    `options.${role}Field`,
    `Line ${line} has no ${role} in ${quote(name)}. Fill it in, remove the row, or name another column with options.${role}Field.`,
  );
}

/** Reads ahead only as far as the first date like `open` that can be read one way alone. */
async function settleOrder<Row extends { line: number }>(
  table: Table<Row>,
  fields: ChosenFields<Row>,
  times: TimeReader,
  open: string,
): Promise<Held | null> {
  for await (const rows of table.rows()) {
    if (isHeld(rows)) return rows;
    for (const row of rows) times.settleOrder(fields.time.read(row), row.line);
    if (times.isOrderSettled(open)) break;
  }
  return null;
}

/** A broken first row hides the columns, and is then the better thing to report. */
async function faultOrElse<Row extends { line: number }>(
  table: Table<Row>,
  held: Held,
): Promise<Held> {
  for await (const rows of table.rows()) return isHeld(rows) ? rows : held;
  return held;
}

function notesOn(totals: { line: number }[], { clockChanges }: TimeReader): string[] {
  const notes = totals.map(({ line }) => `Line ${line} is a total, and was left out.`);
  const { count, firstLine } = clockChanges;
  if (count === 0) return notes;
  return [
    ...notes,
    `Times that a clock change skipped or repeated: ${grouped(count)}, the first on line ${firstLine}. A skipped time moves forward, and a repeated one takes its first pass.`,
  ];
}
