import { type Held, isHeld, missing } from "../../base/held.js";
import { LIMITS } from "../../base/limits.js";
import { type Warning, warning } from "../../base/warning.js";
import type { IncomingRecord } from "../record.js";
import { chooseFields } from "./choose-fields.js";
import { findLayout } from "./csv-layout.js";
import { csvTable } from "./csv-table.js";
import { findRecordsPath, isJson } from "./json-layout.js";
import { jsonTable } from "./json-table.js";
import {
  FILE_FIELD,
  type ImportOptions,
  checkOptions,
  doesNotApply,
  replaceOption,
} from "./options.js";
import { RowReader } from "./row-reader.js";
import { type ImportSource, type SourceProgress, headOf, isSheet } from "./source.js";
import type { Field, Table } from "./table.js";
import type { TimeReader } from "./time-reader.js";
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

const ENCODING_ASSUMED = warning(
  "ENCODING_ASSUMED",
  "options.encoding",
  "The file is not UTF-8, and was read as Windows-1252. Check its accented letters, and name its encoding with options.encoding, such as windows-1250 for Central European text.",
  ["windows-1252", "windows-1250"],
);
const ERROR_CELLS = warning(
  "ERROR_CELLS",
  FILE_FIELD,
  "The workbook has cells that show an error, such as #N/A. Any in this sheet were read as empty, so totals leave them out. Mend them, and import it again.",
);

/**
 * The records of a file, in slices, with other work let in between.
 * A Held ends it, and means that none of the earlier slices may be kept.
 */
export async function* readRecords(
  file: ImportSource,
  given: ImportOptions | null | undefined,
  onProgress?: OnProgress,
): Slices {
  const options = checkOptions(given ?? {});
  if (isHeld(options)) return yield options;
  const source = await unpack(file, options);
  if (isHeld(source)) return yield source;
  const head = await headOf(source, HEAD_CHARACTERS);
  if (isHeld(head)) return yield head;

  if (!isSheet(source) && isJson(source, head)) {
    if (options.columns) return yield doesNotApply("columns", "a CSV file or a workbook");
    const path = await findRecordsPath(source, head, options);
    const table = isHeld(path) ? path : await jsonTable(source, path);
    if (isHeld(table)) yield table;
    else if (table.sample.length > 0) yield* readTable(table, options, onProgress);
    else yield* checkNotEmptying(options);
  } else if (options.recordsPath) {
    yield doesNotApply("recordsPath", "a JSON document");
  } else {
    const layout = await findLayout(head, head.length < HEAD_CHARACTERS, isSheet(source), options);
    const warnings = "hasErrorCells" in source && source.hasErrorCells ? [ERROR_CELLS] : [];
    if (isHeld(layout)) yield layout;
    else yield* readTable(csvTable(source, layout, options), options, onProgress, warnings);
  }
}

async function* readTable<Row extends { line: number }>(
  table: Table<Row>,
  options: ImportOptions,
  onProgress?: OnProgress,
  sourceWarnings: Warning[] = [],
): Slices {
  const fields = chooseFields(table, options);
  if (isHeld(fields)) return yield await faultOrElse(table, fields);
  const reader = new RowReader(table, fields, options);
  const { times } = reader;
  let read: SourceProgress = { share: 0, isEncodingAssumed: false };
  let count = 0;

  for await (const rows of table.rows((progress) => (read = progress))) {
    if (isHeld(rows)) return yield rows;
    const records: IncomingRecord[] = [];
    for (const row of rows) {
      let record = reader.read(row);
      if (
        isHeld(record) &&
        record.field === "options.dateOrder" &&
        !times.isOrderSettled(fields.time.read(row))
      ) {
        const fault = await settleOrder(table, fields.time, times, fields.time.read(row));
        record = fault ?? reader.read(row);
      }
      if (isHeld(record)) return yield record;
      if (record) records.push(record);
    }
    count += records.length;
    onProgress?.({ records: count, share: read.share, warnings: [] });
    if (records.length > 0) yield records;
  }
  if (count === 0) yield* checkNotEmptying(options);
  const warnings = [...(read.isEncodingAssumed ? [ENCODING_ASSUMED] : []), ...reader.warnings()];
  onProgress?.({ records: count, share: 1, warnings: [...sourceWarnings, ...warnings] });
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

/** Reads ahead only as far as the first date like `open` that can be read one way alone. */
async function settleOrder<Row extends { line: number }>(
  table: Table<Row>,
  time: Field<Row>,
  times: TimeReader,
  open: string,
): Promise<Held | null> {
  for await (const rows of table.rows()) {
    if (isHeld(rows)) return rows;
    for (const row of rows) times.settleOrder(time.read(row), row.line);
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
