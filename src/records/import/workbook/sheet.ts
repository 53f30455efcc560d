// One sheet of a workbook as the rows of a table. A first pass finds what only the whole sheet can
// tell, such as its merged cells, which are listed at its end. Later passes give the rows.

import { slicesOf, yieldEventLoop } from "../../../base/slices.js";
import {
  type Held,
  ambiguous,
  invalid,
  isHeld,
  missing,
  notFound,
  outOfRange,
  quote,
} from "../../../base/held.js";
import { type Warning, warning } from "../../../base/warning.js";
import { isAmbiguous, parseNumber } from "../../numbers.js";
import type { CsvRow } from "../csv-splitter.js";
import { EMPTY_FILE, FILE_FIELD } from "../options.js";
import { type ByteSource, type OnRead, PIECE_SIZE, tooLarge } from "../source.js";
import { MAX_CHOICES, foldName } from "../table.js";
import { CellTexts, isNumberCell } from "./cell-text.js";
import type { Format } from "./formats.js";
import {
  type StoredCell,
  type StoredRow,
  type Workbook,
  addressOf,
  openWorkbook,
  placeOf,
} from "./workbook.js";

const MOST_MERGES = 1_000_000;
const UNREADABLE = invalid(
  FILE_FIELD,
  "The file is a zip archive, but no .xlsx workbook that can be read. Save the sheet as CSV, or unpack the archive.",
);
const ERROR_CELLS = warning(
  "ERROR_CELLS",
  FILE_FIELD,
  "The sheet has cells that show an error, such as #N/A. They were read as empty, so totals leave them out. Mend them, and import it again.",
);

export async function openSheet(source: ByteSource, name: string | null): Promise<Sheet | Held> {
  try {
    const workbook = await openWorkbook(source);
    if (isHeld(workbook)) return workbook;
    const path = await chooseSheet(workbook, name);
    if (isHeld(path)) return path;
    const sheet = new Sheet(workbook, path);
    return (await sheet.survey()) ?? sheet;
  } catch (error) {
    // A failure to read the disk is no fault of the file's.
    if (error instanceof Error && "syscall" in error) throw error;
    return UNREADABLE;
  }
}

async function chooseSheet(workbook: Workbook, wanted: string | null): Promise<string | Held> {
  const filled: [path: string, name: string][] = [];
  for (const [path, name] of workbook.sheets) {
    if (wanted !== null && foldName(name) === foldName(wanted)) return path;
    const rows = workbook.rows(path);
    if (!(await rows.next()).done) filled.push([path, name]);
    await rows.return(null);
  }
  const names = filled.slice(0, MAX_CHOICES).map(([, name]) => name);
  if (wanted !== null) {
    return notFound(
      "options.sheet",
      `The workbook has no sheet ${quote(wanted)}. Give options.sheet one of its sheets.`,
      names,
    );
  }
  if (filled.length <= 1) return filled[0]?.[0] ?? EMPTY_FILE;
  return ambiguous(
    "options.sheet",
    `Several sheets have rows: ${names.slice(0, 5).map(quote).join(", ")}. Choose one with options.sheet.`,
    names,
  );
}

export class Sheet {
  private readonly texts: CellTexts;
  private width = 0;
  private lastLine = 0;
  private hasErrors = false;
  private mergedNumber: string | null = null;
  /** The last row of each range that is merged downwards, by the address of its first cell. */
  private readonly merges = new Map<string, number>();
  /** The columns in which some formula has a result other than 0. */
  private readonly calculated = new Set<number>();
  /** By column, the units that its formats show, such as kg and lb. */
  private readonly units = new Map<number, Set<string>>();

  constructor(
    private readonly workbook: Workbook,
    private readonly path: string,
  ) {
    this.texts = new CellTexts(workbook.countsFrom1904);
  }

  /** The first pass. Held for a sheet that is too large. */
  async survey(): Promise<Held | null> {
    const { limit } = this.workbook;
    const onMerge = (range: string): void => {
      const [first = "", last = ""] = range.split(":");
      if (placeOf(last).line > placeOf(first).line) this.merges.set(first, placeOf(last).line);
      if (this.merges.size > MOST_MERGES) throw new Error("The sheet has too many merged cells.");
    };
    // Cells can share one long text, and so be far larger than the parts that hold them.
    let size = 0;
    for await (const rows of this.workbook.rows(this.path, onMerge)) {
      for (const { line, cells } of rows) {
        this.lastLine = line;
        for (const cell of cells) {
          this.note(cell);
          size += cell.value.length;
        }
      }
      if (size > limit) return tooLarge(limit);
    }
    if (this.width * this.lastLine <= limit) return null;
    return outOfRange(
      FILE_FIELD,
      `The sheet reaches to ${addressOf(this.width - 1, this.lastLine)}, which is over the limit of ${limit / 1e6} million cells. Remove any stray cells far from the table, or save the sheet as CSV.`,
    );
  }

  /** Every row that has a value of its own, in slices, each row as wide as the sheet. */
  async *rows(onRead?: OnRead): AsyncGenerator<CsvRow[] | Held> {
    const { limit } = this.workbook;
    const merged = new Map<number, { cell: StoredCell; lastLine: number }>();
    const weightOf = ({ cells }: StoredRow): number =>
      cells.reduce((sum, { value }) => sum + value.length, this.width);
    let size = 0;
    for await (const stored of this.workbook.rows(this.path)) {
      for (const slice of slicesOf(this.withMerges(stored, merged), PIECE_SIZE, weightOf)) {
        size += slice.reduce((sum, row) => sum + weightOf(row) - this.width, 0);
        if (size > limit) return yield tooLarge(limit);
        onRead?.(slice.at(-1)!.line / this.lastLine);
        yield slice.map((row) => this.toRow(row));
        await yieldEventLoop();
      }
    }
  }

  /** Complete once the rows have been read. */
  warnings(): Warning[] {
    const warnings = this.hasErrors ? [ERROR_CELLS] : [];
    if (this.mergedNumber === null) return warnings;
    const message = `${this.mergedNumber} is part of a number that is merged over several rows, and each row got that number. If it is an amount for all of them together, a sum counts it several times: unmerge it, and import the file again.`;
    return [...warnings, warning("MERGED_NUMBERS", FILE_FIELD, message)];
  }

  private note(cell: StoredCell): void {
    const { column, value, format } = cell;
    this.width = Math.max(this.width, column + 1);
    this.hasErrors ||= cell.type === "e";
    this.texts.note(cell);
    if (cell.isFormula && value !== "" && value !== "0") this.calculated.add(column);
    const unit = isNumberCell(cell) ? unitOf(format) : null;
    if (unit) this.units.set(column, (this.units.get(column) ?? new Set<string>()).add(unit));
  }

  /** Gives each row the merged cells that reach into it. `merged` carries them on to the next call. */
  private *withMerges(
    rows: StoredRow[],
    merged: Map<number, { cell: StoredCell; lastLine: number }>,
  ): Generator<StoredRow> {
    if (this.merges.size === 0) return yield* rows;
    for (const { line, cells: own } of rows) {
      const cells = [...own];
      for (const [column, { cell, lastLine }] of merged) {
        if (lastLine < line) merged.delete(column);
        else cells.push(cell);
        if (lastLine >= line && isNumberCell(cell)) this.mergedNumber ??= addressOf(column, line);
      }
      for (const cell of own) {
        const lastLine = this.merges.get(addressOf(cell.column, line));
        if (lastLine) merged.set(cell.column, { cell, lastLine });
      }
      yield { line, cells };
    }
  }

  private toRow({ line, cells: stored }: StoredRow): CsvRow {
    const cells = Array<string>(this.width).fill("");
    const amounts: (number | string)[] = [];
    let fault: Held | null = null;
    for (const cell of stored) {
      const text = this.texts.read(cell);
      cells[cell.column] = text;
      if (isNumberCell(cell)) amounts[cell.column] = this.amountOf(cell, text);
      fault ??= this.checkFormula(cell, line) ?? checkSign(cell, text, line);
    }
    return { cells, line, breaks: 0, amounts, fault };
  }

  /** A number, or text where a number would lose its currency, its unit or some of its digits. */
  private amountOf({ column, format }: StoredCell, text: string): number | string {
    const { before, after, currency } = format;
    const hasOwnUnit = (this.units.get(column)?.size ?? 0) > 1 && unitOf(format) !== null;
    if (!currency && !hasOwnUnit) return isExact(text) ? Number(text) : text;
    // A fourth decimal keeps 41.237 from being read as 41,237.
    const digits = isAmbiguous(parseNumber(text)!) ? `${text}0` : text;
    if (!currency) return `${before} ${digits} ${after}`.trim();
    if (!before.includes(currency)) return `${digits} ${currency}`;
    return digits.replace(
      /^-?/,
      (sign) => sign + currency + (/\p{Sc}$/u.test(currency) ? "" : " "),
    );
  }

  /** A program that cannot calculate saves no result, or saves 0 and asks for a calculation. */
  private checkFormula({ column, type, value, isFormula }: StoredCell, line: number): Held | null {
    if (!isFormula) return null;
    const isPlaceholder = this.workbook.needsCalculation && !this.calculated.has(column);
    if (!isPlaceholder && (value !== "" || type === "str")) return null;
    return missing(
      FILE_FIELD,
      `Line ${line}: the formula in ${addressOf(column, line)} has no calculated result. Open the workbook in a spreadsheet, recalculate it and save it again.`,
    );
  }
}

/** Whether JSON writes the same digits for it, which it does not for a long id. */
function isExact(text: string): boolean {
  return String(Number(text)) === text || /^-?0\.0{6,300}\d{1,15}$/.test(text);
}

function unitOf({ before, after, currency }: Format): string | null {
  return currency ?? (/\p{L}/u.test(before + after) ? `${before} ${after}` : null);
}

function checkSign(cell: StoredCell, text: string, line: number): Held | null {
  const { addsSign, before, after } = cell.format;
  if (!addsSign || !isNumberCell(cell) || Number(text) === 0) return null;
  return ambiguous(
    FILE_FIELD,
    `Line ${line}: ${addressOf(cell.column, line)} holds ${text} but shows ${quote(`${before}${text} ${after}`.trim())}, so its sign is only in its format. Put the sign into the number, and give the cell a plain format.`,
  );
}
