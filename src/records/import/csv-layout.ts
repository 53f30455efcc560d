// Finds where the table is in a CSV file or a sheet: its separator, its header, and what stands above.

import { yieldEventLoop } from "../../base/slices.js";
import { type Held, ambiguous, invalid, isHeld, quote } from "../../base/held.js";
import { KEY_COLUMN, TIME_COLUMN } from "../export/csv-cells.js";
import { type CsvRow, CsvSplitter } from "./csv-splitter.js";
import { isDateText, isTimeNumber } from "./date-text.js";
import { KEY_NAMES, isDateName, isTimeName } from "./field-names.js";
import { EMPTY_FILE, FILE_FIELD, type ImportOptions } from "./options.js";
import { SAMPLE_ROWS, foldName } from "./table.js";

export interface CsvLayout {
  separator: string;
  above: CsvRow[];
  /** On line 0 where `options.columns` stands in for it. */
  header: CsvRow;
  /** The first rows under the header, blank ones left out. */
  sample: CsvRow[];
  /** Written by `duly export`. */
  isExport: boolean;
}

const SEPARATORS = [",", ";", "\t", "|"];
const SEPARATOR_LINE = /^"?sep=([^\r\n"])"?[,;\t ]*[\r\n]/i;
const MAX_TITLE_ROWS = 50;
/** Details above a table may hold a date or two. After this many, the data has begun. */
const MAX_DATED_TITLE_ROWS = 5;
const NUMBER = /^[-+]?[\d.,]+$/;
const NAMED_KEY_SCORE = 100;
/** Enough for a header with one unnamed column to beat a row of words under it. */
const TIME_NAME_SCORE = 1;
const SCAN_SIZE = 8192;

/** Finds the separator and the header in the start of a file. */
export async function findLayout(
  head: string,
  isWhole: boolean,
  options: ImportOptions,
): Promise<CsvLayout | Held> {
  const declared = SEPARATOR_LINE.exec(head)?.[1];
  const separators = declared === undefined ? SEPARATORS : [declared];
  let best: { layout: CsvLayout; score: number } | null = null;
  let fault: Held | null = null;
  for (const separator of separators) {
    const splitter = new CsvSplitter(separator);
    let rows: CsvRow[] = [];
    for (let at = 0; at < head.length && rows.length < SAMPLE_ROWS; at += SCAN_SIZE) {
      const found: CsvRow[] = [];
      const isLast = isWhole && at + SCAN_SIZE >= head.length;
      const held = splitter.push(head.slice(at, at + SCAN_SIZE), isLast, found);
      rows = rows.concat(found.filter((row) => !isBlank(row.cells)));
      await yieldEventLoop();
      if (separator === (declared ?? ",")) fault = held;
      if (held) break;
    }
    const above = rows.splice(0, declared === undefined ? 0 : 1);
    const found = judge(separator, above, rows, options);
    if (found && (best === null || found.score > best.score)) best = found;
  }
  if (best) return checkAbove(best.layout) ?? best.layout;
  return fault ?? noHeader(/[^\s,;|].*/.exec(head)?.[0]);
}

export async function findSheetLayout(
  slices: AsyncIterable<CsvRow[] | Held>,
  options: ImportOptions,
): Promise<CsvLayout | Held> {
  const rows: CsvRow[] = [];
  for await (const slice of slices) {
    if (isHeld(slice)) return slice;
    rows.push(...slice.filter((row) => !isBlank(row.cells)));
    if (rows.length >= SAMPLE_ROWS) break;
  }
  const layout = judge(",", [], rows, options)?.layout;
  return layout ? (checkAbove(layout) ?? layout) : noHeader(rows[0]?.cells.join(","));
}

function noHeader(firstLine: string | undefined): Held {
  if (firstLine === undefined) return EMPTY_FILE;
  return invalid(
    FILE_FIELD,
    `The file has no header: it starts with ${quote(firstLine)}. Name its columns with options.columns, or in a first line.`,
  );
}

function judgeHeaderless(
  separator: string,
  above: CsvRow[],
  rows: CsvRow[],
  columns: readonly string[],
): { layout: CsvLayout; score: number } | null {
  if (rows.length === 0) return null;
  const header = { cells: [...columns], line: 0, breaks: 0 };
  const sample = rows.slice(0, SAMPLE_ROWS);
  const share = (test: (row: CsvRow) => boolean): number =>
    sample.filter(test).length / sample.length;
  // Decimal commas can give the right number of cells too, but leave no date in a cell of its own.
  const score =
    4 * share(hasDate) +
    2 * share(({ cells }) => cells.length === columns.length) +
    share(({ cells }) => cells.length > 1);
  return { layout: { separator, above, header, sample, isExport: false }, score };
}

function isTime(cell: string): boolean {
  return isDateText(cell) || isTimeNumber(cell);
}

function hasDate(row: CsvRow): boolean {
  return shapeOf(row).includes("date");
}

/** How well the rows make a table. `declared` is a `sep=` line above them. */
function judge(
  separator: string,
  declared: CsvRow[],
  rows: CsvRow[],
  options: ImportOptions,
): { layout: CsvLayout; score: number } | null {
  if (options.columns) return judgeHeaderless(separator, declared, rows, options.columns);
  const found = findHeader(rows, options);
  if (!found) return null;
  const header = rows[found.index]!;
  const sample = rows.slice(found.index + 1, found.index + 1 + SAMPLE_ROWS);
  // Under the wrong separator, a record's date hides in a longer cell, and the row passes for names.
  const parts = header.cells.flatMap((cell) => cell.split(/[,;\t|"]/));
  const isRecord = parts.some((part) => isTime(part.trim())) && !sample.some(hasDate);
  if (isRecord && found.score < NAMED_KEY_SCORE) return null;
  // A first record has numbers in the same columns as the next one, where a header would have names.
  const shape = shapeOf(header);
  if (/number|date/.test(shape) && sample[0] && shape === shapeOf(sample[0])) return null;
  const width = header.cells.length;
  const fitting = sample.filter(({ cells }) => Math.abs(cells.length - width) <= 1).length;
  const fit = sample.length === 0 ? 1 : fitting / sample.length;
  const isExport = header.cells[0] === KEY_COLUMN && header.cells[1] === TIME_COLUMN;
  const layout = { separator, above: rows.slice(0, found.index), header, sample, isExport };
  if (width > 1) return { layout, score: found.score + 10 * fit };
  // Any line is a table of one column under the wrong separator.
  if (SEPARATORS.some((other) => header.cells[0]!.includes(other))) return null;
  return { layout, score: found.score > 1 ? found.score + 9 * fit : 0 };
}

/** The row that is most like a list of column names, among those above the data. */
function findHeader(
  rows: CsvRow[],
  options: ImportOptions,
): { index: number; score: number } | null {
  const { keyField, keyFields, timeField } = options;
  const named = [keyField, keyFields, timeField].flatMap((name) => name || []).map(foldName);
  const wanted = new Set([...KEY_NAMES, KEY_COLUMN, ...named]);
  let best: { index: number; score: number } | null = null;
  let filled = 0;
  let datedRows = 0;
  for (const [index, row] of rows.slice(0, MAX_TITLE_ROWS).entries()) {
    const cells = row.cells.map((cell) => cell.trim()).filter((cell) => cell !== "");
    const words = cells.filter((cell) => !NUMBER.test(cell) && !isDateText(cell));
    const isDated = cells.some(isTime);
    const hasKey = words.some((word) => wanted.has(foldName(word)));
    const hasTime = words.some((word) => (/\s/.test(word) ? isDateName(word) : isTimeName(word)));
    const hasBegun = best !== null && best.score >= NAMED_KEY_SCORE + 2;
    if (isDated && (hasBegun || !(hasKey && hasTime))) {
      if (hasBegun || ++datedRows >= MAX_DATED_TITLE_ROWS) break;
      continue;
    }
    // Whatever its words say, a row with values in it is data if the row above has names for them.
    if (words.length < cells.length && cells.length <= filled) continue;
    const isLabel = cells.length === 2 && words.length === 1;
    const names = hasTime ? cells.length + TIME_NAME_SCORE : words.length;
    const score = names + (hasKey && !isLabel ? NAMED_KEY_SCORE : 0);
    if (score <= (best?.score ?? 0)) continue;
    best = { index, score };
    filled = cells.length;
  }
  return best;
}

/** What stands above the header is passed over, so it must hold no records. */
function checkAbove(layout: CsvLayout): Held | null {
  return layout.above.length === 0 ? null : (checkTableAbove(layout) ?? checkRecordAbove(layout));
}

/**
 * A row of names with dated rows under it. One such row is more often a statement's details, such
 * as its period, unless the names are those of the header.
 */
function checkTableAbove({ above, header }: CsvLayout): Held | null {
  const namesOf = (row: CsvRow): string[] => row.cells.map(foldName).filter((name) => name !== "");
  const known = new Set(namesOf(header));
  const hasHeader = above.some((row, index) => {
    const names = namesOf(row);
    if (names.length < 2 || /number|date/.test(shapeOf(row))) return false;
    const [next, afterNext] = above.slice(index + 1);
    if (!next || !hasDate(next)) return false;
    if (names.filter((name) => known.has(name)).length > names.length / 2) return true;
    const isDetail = shapeOf(next).replace(/,+$/, "") === "text,date";
    return !isDetail && afterNext !== undefined && shapeOf(afterNext) === shapeOf(next);
  });
  return hasHeader ? twoTables(header.line) : null;
}

export function twoTables(secondHeader: number): Held {
  return ambiguous(
    FILE_FIELD,
    `The file has two tables with different columns: a second header stands on line ${secondHeader}. Put each table in a file of its own, or both under one header.`,
  );
}

/** Sorting a sheet can move records above its header, where they would pass for titles. */
function checkRecordAbove({ separator, above, header, sample }: CsvLayout): Held | null {
  const shapes = new Set(sample.map(shapeOf));
  const stray = above.find((row) => hasDate(row) && shapes.has(shapeOf(row)));
  const isDetail = stray?.cells.length === 2 && shapeOf(stray) === "text,date";
  if (!stray || isDetail) return null;
  return ambiguous(
    FILE_FIELD,
    `Line ${stray.line}: ${quote(stray.cells.join(separator))} looks like a record, but stands above the header on line ${header.line}. Move it under the header, or remove it.`,
  );
}

function shapeOf({ cells }: CsvRow): string {
  const kindOf = (cell: string): string => {
    if (isTime(cell)) return "date";
    return cell && (NUMBER.test(cell) ? "number" : "text");
  };
  return cells.map((cell) => kindOf(cell.trim())).join();
}

/** Empty but for separators and spaces, the fence of a code block, or an old end-of-file mark. */
export function isBlank(cells: string[]): boolean {
  if (cells.length === 1 && (cells[0] === "\u001A" || /^```\w*\s*$/.test(cells[0]!))) return true;
  return cells.every((cell) => cell.trim() === "");
}
