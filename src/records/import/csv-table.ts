import { type Held, ambiguous, invalid, isHeld, quote } from "../../base/held.js";
import { unguard } from "../export/csv-cells.js";
import { type CsvLayout, isBlank } from "./csv-layout.js";
import { type CsvRow, CsvSplitter } from "./csv-splitter.js";
import { isDateText, isEpoch, stopsInsideNumber } from "./date-text.js";
import { FILE_FIELD, type ImportOptions, OR_SKIP } from "./options.js";
import { type ImportSource, type Splitter, isSheet, split } from "./source.js";
import { type Field, type Table, hasSeparateAccents } from "./table.js";

const TOTAL =
  /^(grand |sub-?)?(totals?|sum|summe|gesamt|gesamtsumme|totaal|totale|итого|合計|合计):?$/i;
/** Most cells are plain ASCII, which needs neither escapes nor its accents joined. */
const PLAIN = /^[ !#-[\]-~]*$/;

export function csvTable(
  source: ImportSource,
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
  const reading = { width: names.length, keepsShort: !!skipIncomplete, isSheet: isSheet(source) };
  // All that stands between two cells is one piece, since each piece of a string costs time.
  const labels = names.map((name) => `${JSON.stringify(name)}:"`);
  const openings = labels.map((label) => ["{", label].join(""));
  const joints = labels.map((label) => ['",', label].join(""));

  return {
    fields,
    sample: layout.sample.filter(({ cells }) => !repeatsHeader(cells, header)),
    exported: isExport ? { key: fields[0]!, time: fields[1]! } : null,
    rows: (onProgress) => split(source, new DataRows(layout, reading), onProgress),
    checkCells: (row) =>
      skipIncomplete && row.cells.length < names.length
        ? wrongWidth(layout, names.length, row)
        : null,
    isTotal: ({ cells }, key) => isTotal(cells) && (key === "" || TOTAL.test(key)),
    dataOf({ cells }) {
      let members = "";
      for (let index = firstData; index < labels.length; index++) {
        const cell = cells[index] ?? "";
        const isPlain = !isExport && PLAIN.test(cell);
        const inner = isPlain ? cell.trim() : JSON.stringify(clean(cell)).slice(1, -1);
        if (inner === "" && written[index] === "") continue;
        members += (members === "" ? openings : joints)[index]! + inner;
      }
      return members === "" ? "{}" : `${members}"}`;
    },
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
  return header.cells.every(isSame);
}

function isTotal(cells: string[]): boolean {
  return cells.some((cell) => TOTAL.test(cell.trim())) && !cells.some(looksLikeTime);
}

function looksLikeTime(cell: string): boolean {
  return isDateText(cell.trim()) || isEpoch(cell.trim());
}

/** The rows under the header, each checked to have a cell for every column. */
class DataRows implements Splitter<CsvRow> {
  private readonly splitter: CsvSplitter;
  /** Empty cells past the last column are harmless if the header or every row has them. */
  private readonly widest: number;
  private previous: CsvRow | null = null;
  private endsInDigit = false;

  constructor(
    private readonly layout: CsvLayout,
    private readonly reading: { width: number; keepsShort: boolean; isSheet: boolean },
  ) {
    const lengths = layout.sample.map(({ cells }) => cells.length);
    this.splitter = new CsvSplitter(layout.separator, reading.isSheet);
    this.widest = Math.max(layout.header.cells.length, lengths.length ? Math.min(...lengths) : 0);
  }

  push(text: string, isLast: boolean, rows: CsvRow[]): Held | null {
    const { header, above } = this.layout;
    const lastAbove = Math.max(header.line, above.at(-1)?.line ?? 0);
    const found: CsvRow[] = [];
    const fault = this.splitter.push(text, isLast, found);
    if (text !== "") this.endsInDigit = /\d/.test(text.at(-1)!);
    for (const row of found) {
      if (row.line <= lastAbove || isBlank(row.cells)) continue;
      if (repeatsHeader(row.cells, header)) continue;
      const flaw =
        this.checkWidth(row) ?? this.checkSwallowed(row) ?? (isLast ? this.checkEnd(row) : null);
      if (isHeld(flaw)) return flaw;
      rows.push((this.previous = row));
    }
    return fault;
  }

  private checkWidth(row: CsvRow): Held | null {
    const { cells } = row;
    const { width, keepsShort } = this.reading;
    if (cells.length === width) return null;
    const fits =
      cells.length < width
        ? keepsShort || isTotal(cells)
        : cells.length <= this.widest && isBlank(cells.slice(width));
    return fits ? null : wrongWidth(this.layout, width, row);
  }

  /** What is left of a date that a broken download cut off can be another valid date. */
  private checkEnd({ cells, line }: CsvRow): Held | null {
    const [last, above] = [cells.at(-1)!.trim(), this.previous?.cells.at(-1)!.trim() ?? ""];
    if (!this.endsInDigit || !stopsInsideNumber(last, above)) return null;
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
