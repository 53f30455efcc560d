// From a file of any format to its records: unpack it, find its table, and read the rows.

import pLimit from "p-limit";
import { type Held, isHeld, missing } from "../../base/held.js";
import { LIMITS } from "../../base/limits.js";
import type { Warning } from "../../base/warning.js";
import type { IncomingRecord } from "../record.js";
import { chooseFields } from "./choose-fields.js";
import { findLayout, findSheetLayout } from "./csv-layout.js";
import { CsvSplitter } from "./csv-splitter.js";
import { csvTable } from "./csv-table.js";
import { findRecordsPath, isJson } from "./json-layout.js";
import { jsonTable } from "./json-table.js";
import { type ImportOptions, doesNotApply, replaceOption } from "./options.js";
import { RowReader } from "./row-reader.js";
import { type ByteSource, type ImportSource, type OnRead, headOf, split } from "./source.js";
import type { Table } from "./table.js";
import { unpack } from "./unpack.js";

export interface ImportProgress {
  records: number;
  /** How much of the file has been read, from 0 to 1, where its size is known. */
  share: number;
  /** Filled in by the last call. */
  warnings: Warning[];
}

type Slices = AsyncGenerator<IncomingRecord[] | Held>;
type OnProgress = (progress: ImportProgress) => void;

/** Room for a header and a first row of the largest size. */
const HEAD_CHARACTERS = 2 * LIMITS.jsonBytes;

/** A workbook's texts stay in memory while it is read, and those of several uploads must not add up. */
const oneWorkbook = pLimit(1);

/**
 * The records of a file, in slices, with other work let in between.
 * A Held ends it, and means that none of the earlier slices may be kept.
 * `options` have passed `checkOptions`.
 */
export async function* readRecords(
  file: ImportSource,
  options: ImportOptions,
  onProgress?: OnProgress,
): Slices {
  const source = await unpack(file, options);
  if (isHeld(source)) return yield source;
  if ("workbook" in source) return yield* readWorkbook(source.workbook, options, onProgress);
  const head = await headOf(source, HEAD_CHARACTERS);
  if (isHeld(head)) return yield head;

  if (isJson(source, head)) {
    if (options.columns) return yield doesNotApply("columns", "a CSV file or a workbook");
    const path = await findRecordsPath(source, head, options);
    const table = isHeld(path) ? path : await jsonTable(source, path);
    if (isHeld(table)) yield table;
    else if (table.sample.length > 0) yield* readTable(table, options, onProgress);
    else yield* checkNotEmptying(options);
  } else if (options.recordsPath) {
    yield doesNotApply("recordsPath", "a JSON document");
  } else {
    const layout = await findLayout(head, head.length < HEAD_CHARACTERS, options);
    if (isHeld(layout)) return yield layout;
    const rows = (onRead?: OnRead) => split(source, new CsvSplitter(layout.separator), onRead);
    yield* readTable(csvTable(rows, layout, options), options, onProgress);
  }
}

async function* readWorkbook(
  source: ByteSource,
  options: ImportOptions,
  onProgress?: OnProgress,
): Slices {
  if (options.recordsPath) return yield doesNotApply("recordsPath", "a JSON document");
  const { openSheet } = await import("./workbook/sheet.js");
  const endTurn = await new Promise<() => void>((begin) => {
    void oneWorkbook(() => new Promise<void>(begin));
  });
  try {
    const sheet = await openSheet(source, options.sheet ?? null);
    if (isHeld(sheet)) return yield sheet;
    const layout = await findSheetLayout(sheet.rows(), options);
    if (isHeld(layout)) return yield layout;
    const table = csvTable((onRead) => sheet.rows(onRead), layout, options);
    yield* readTable({ ...table, warnings: () => sheet.warnings() }, options, onProgress);
  } finally {
    endTurn();
  }
}

async function* readTable(table: Table, options: ImportOptions, onProgress?: OnProgress): Slices {
  const fields = chooseFields(table, options);
  if (isHeld(fields)) return yield await faultOrElse(table, fields);
  const reader = new RowReader(table, fields, options);
  let share = 0;
  let count = 0;
  for await (const rows of table.rows((read) => (share = read))) {
    const records = isHeld(rows) ? rows : await reader.read(rows);
    if (isHeld(records)) return yield records;
    count += records.length;
    onProgress?.({ records: count, share, warnings: [] });
    if (records.length > 0) yield records;
  }
  if (count === 0) yield* checkNotEmptying(options);
  onProgress?.({ records: count, share: 1, warnings: reader.warnings() });
}

/** A file with no records is more often a failed export than a wish to delete. */
function* checkNotEmptying(options: ImportOptions): Generator<Held> {
  const option = replaceOption(options);
  if (!option) return;
  yield missing(
    option,
    `The file has no records, so ${option} would only delete. Check the file, or import without that option.`,
  );
}

/** A broken first row hides the columns, and is then the better thing to report. */
async function faultOrElse(table: Table, held: Held): Promise<Held> {
  for await (const rows of table.rows()) return isHeld(rows) ? rows : held;
  return held;
}
