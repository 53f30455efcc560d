// The rows of a CSV file or a sheet as a table: named columns, and rows that are checked to fit them.

import { type Held, ambiguous, invalid, isHeld, quote } from "../../base/held.js";
import { unguard } from "../export/csv-cells.js";
import { type CsvLayout, isBlank, twoTables } from "./csv-layout.js";
import type { CsvRow } from "./csv-splitter.js";
import { isDateText, isEpoch, stopsInsideNumber } from "./date-text.js";
import { TOTAL } from "./dated-totals.js";
import { isDateName } from "./field-names.js";
import { FILE_FIELD, type ImportOptions, OR_SKIP } from "./options.js";
import { type Field, type Table, hasSeparateAccents } from "./table.js";

/** Most cells are plain ASCII, which needs neither escapes nor its accents joined. */
const PLAIN = /^[ !#-[\]-~]*$/;

/** `allRows` gives every row of the file, with those above the table. */
export function csvTable(
  allRows: Table<CsvRow>["rows"],
  found: CsvLayout,
  { skipIncomplete }: ImportOptions,
): Table<CsvRow> {
  const layout = skipIncomplete ? withoutShortRows(found) : found;
  const { header, isExport } = layout;
  const clean = isExport ? unguard : tidy;
  const written = header.cells.slice(0, widthOf(layout)).map(clean);
  const given = written.map((name, index) => name || `column ${index + 1}`);
  const firstData = isExport ? 2 : 0;
  const names = [...given.slice(0, firstData), ...numberRepeats(given.slice(firstData))];
  const fields = names.map((name, index): Field<CsvRow> => ({
    name,
    repeats: name === given[index] ? undefined : given[index],
    read: (row) => clean(row.cells[index] ?? ""),
  }));
  // All that stands between two values is one piece, since each piece of a string costs time.
  const labels = names.map((name) => `${JSON.stringify(name)}:`);
  const openings = labels.map((label) => ["{", label].join(""));
  const joints = labels.map((label) => [",", label].join(""));
  const toJson = (cells: string[], amounts?: CsvRow["amounts"]): string => {
    let members = "";
    for (let index = firstData; index < labels.length; index++) {
      const cell = cells[index] ?? "";
      const amount = amounts?.[index];
      const isPlain = amount === undefined && !isExport && PLAIN.test(cell);
      const value = isPlain ? `"${cell.trim()}"` : JSON.stringify(amount ?? clean(cell));
      if (written[index] === "" && value === '""') continue;
      members += (members === "" ? openings : joints)[index]! + value;
    }
    return members === "" ? "{}" : `${members}}`;
  };

  return {
    fields,
    sample: layout.sample.filter(({ cells }) => !repeatsHeader(cells, header)),
    exported: isExport ? { key: fields[0]!, time: fields[1]! } : null,
    rows: (onProgress) =>
      new DataRows(layout, names.length, !!skipIncomplete).of(allRows(onProgress)),
    checkCells: (row) =>
      skipIncomplete && row.cells.length < names.length
        ? wrongWidth(layout, names.length, row)
        : null,
    isTotal: ({ cells }, key) => isTotal(cells) && (key === "" || TOTAL.test(key)),
    cellsOf: ({ cells }) => cells,
    dataOf: ({ cells, amounts }) => toJson(cells, amounts),
    // A row has the same key in a sheet as in the CSV of it.
    contentOf: ({ cells }) => toJson(cells),
  };
}

function tidy(cell: string): string {
  return hasSeparateAccents(cell) ? cell.trim().normalize() : cell.trim();
}

/** `Labels`, `Labels 2`, and so on, passing over any such name that the file has itself. */
function numberRepeats(names: string[]): string[] {
  const taken = new Set(names);
  const counts = new Map<string, number>();
  return names.map((name) => {
    let count = (counts.get(name) ?? 0) + 1;
    while (count > 1 && taken.has(`${name} ${count}`)) count++;
    counts.set(name, count);
    return count === 1 ? name : `${name} ${count}`;
  });
}

/** Rows that will be left out say nothing about the others. */
function withoutShortRows(layout: CsvLayout): CsvLayout {
  const named = layout.header.cells.findLastIndex((name) => name.trim() !== "") + 1;
  const sample = layout.sample.filter(({ cells }) => cells.length >= named);
  return sample.length > 0 ? { ...layout, sample } : layout;
}

function wrongWidth(
  { separator, header }: CsvLayout,
  width: number,
  { cells, line }: CsvRow,
): Held {
  const advice =
    cells.length < width
      ? `Complete the row or remove it, and check that the file is not cut short. ${OR_SKIP}`
      : `Put quotes around any cell that contains ${quote(separator)}, or name the extra column.`;
  const names = header.line === 0 ? "options.columns" : `the header on line ${header.line}`;
  return invalid(
    FILE_FIELD,
    `Line ${line}: ${quote(cells.join(separator))} has ${cells.length} ${cells.length === 1 ? "cell" : "cells"}, but ${names} ${header.cells.length > width ? "names" : "has"} ${width}. ${advice}`,
  );
}

/** Unnamed columns at the end count only if they are in use. Most are a trailing separator. */
function widthOf({ header, sample }: CsvLayout): number {
  // Where the rows differ in length, a few cells there are more likely a stray separator's doing.
  const isEven =
    sample.length > 1 && sample.every(({ cells }) => cells.length === header.cells.length);
  const isUsed = (index: number): boolean =>
    header.cells[index]!.trim() !== "" ||
    sample.filter(({ cells }) => cells[index]?.trim()).length > (isEven ? 0 : sample.length / 2);
  let width = header.cells.length;
  while (width > 1 && !isUsed(width - 1)) width--;
  return width;
}

/** Files that were joined end to end each bring their header, and perhaps a byte-order mark. */
function repeatsHeader(cells: string[], header: CsvRow): boolean {
  const isSame = (name: string, index: number): boolean =>
    name.trim() === (cells[index] ?? "").trim();
  return header.cells.every(isSame) && isBlank(cells.slice(header.cells.length));
}

function isTotal(cells: string[]): boolean {
  return cells.some((cell) => TOTAL.test(cell.trim())) && !cells.some(looksLikeTime);
}

function looksLikeTime(cell: string): boolean {
  return isDateText(cell.trim()) || isEpoch(cell.trim());
}

/** The rows under the header, each checked to have a cell for every column. */
class DataRows {
  /** Empty cells past the last column are harmless if the header or every row has them. */
  private readonly widest: number;
  private previous: CsvRow | null = null;

  constructor(
    private readonly layout: CsvLayout,
    private readonly width: number,
    private readonly keepsShort: boolean,
  ) {
    const lengths = layout.sample.map(({ cells }) => cells.length);
    this.widest = Math.max(layout.header.cells.length, lengths.length ? Math.min(...lengths) : 0);
  }

  /** A Held comes after the rows before it, so that the first fault of a file is the one reported. */
  async *of(slices: AsyncIterable<CsvRow[] | Held>): AsyncGenerator<CsvRow[] | Held> {
    for await (const slice of slices) {
      if (isHeld(slice)) return yield slice;
      const rows: CsvRow[] = [];
      const flaw = this.select(slice, rows);
      if (rows.length > 0) yield rows;
      if (flaw) return yield flaw;
    }
  }

  private select(slice: CsvRow[], rows: CsvRow[]): Held | null {
    const { header, above } = this.layout;
    const lastAbove = Math.max(header.line, above.at(-1)?.line ?? 0);
    for (const row of slice) {
      if (row.line <= lastAbove) continue;
      // A total is left out, so what its formulas would give does not matter.
      if (row.fault && !isTotal(row.cells)) return row.fault;
      if (isBlank(row.cells) || repeatsHeader(row.cells, header)) continue;
      const flaw = this.checkWidth(row) ?? this.checkSwallowed(row) ?? this.checkEnd(row);
      if (flaw) return flaw;
      rows.push((this.previous = row));
    }
    return null;
  }

  private checkWidth(row: CsvRow): Held | null {
    const { cells } = row;
    const { width, keepsShort } = this;
    if (cells.length === width) return null;
    const fits =
      cells.length < width
        ? keepsShort || isTotal(cells)
        : (cells.length <= this.widest || isTotal(cells)) && isBlank(cells.slice(width));
    if (fits) return null;
    const isHeader = cells.length > 1 && cells.some(isDateName) && !/\d/.test(cells.join());
    return isHeader ? twoTables(row.line) : wrongWidth(this.layout, width, row);
  }

  /** What is left of a date that a broken download cut off can be another valid date. */
  private checkEnd({ cells, line, endsInDigit }: CsvRow): Held | null {
    if (!endsInDigit) return null;
    const [last, above] = [cells.at(-1)!.trim(), this.previous?.cells.at(-1)!.trim() ?? ""];
    if (!stopsInsideNumber(last, above)) return null;
    return ambiguous(
      FILE_FIELD,
      `Line ${line}: the file ends in ${quote(last)}, which looks cut short beside ${quote(above)}. Export it again or, if it is whole, end it with a line break.`,
    );
  }

  /** Two stray quotes in one column are valid CSV, and hide every row between them in one cell. */
  private checkSwallowed({ cells, line, breaks }: CsvRow): Held | null {
    const { separator, isExport } = this.layout;
    if (breaks === 0 || isExport) return null;
    const lines = cells.join(separator).split(/\r\n?|\n/);
    const isRow = (text: string): boolean => {
      const parts = text.split(separator);
      return parts.length === cells.length && parts.some(looksLikeTime);
    };
    if (!lines.every(isRow)) return null;
    return ambiguous(
      FILE_FIELD,
      `Line ${line}: a quote in ${quote(lines[0]!)} stays open until line ${line + breaks}, and the lines up to there look like rows of their own. Remove the stray quotes.`,
    );
  }
}
