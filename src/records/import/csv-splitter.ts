// Splits CSV text into rows. It is written here because csv-parse 7.0 takes over four times as long,
// and counts a CRLF inside quotes as two lines. The tests compare the two.

import { type Held, invalid, outOfRange, quote } from "../../base/held.js";
import { FILE_FIELD } from "./options.js";
import type { Splitter } from "./source.js";
import { MAX_ROW_CHARACTERS } from "./table.js";

export interface CsvRow {
  /** Without their quotes, and not yet trimmed. */
  cells: string[];
  line: number;
  /** How many line breaks its quoted cells hold. */
  breaks: number;
  /** The file ends in a digit of this row, with no line break after it. */
  endsInDigit?: boolean;
  /** In a sheet, by column: what a number cell is stored as, in place of its text. */
  amounts?: (number | string | undefined)[];
  /** In a sheet, why one of its cells cannot be read. */
  fault?: Held | null;
}

const [TAB, LF, CR, SPACE, QUOTE] = [9, 10, 13, 32, 34];
const LINE_BREAKS = /\r\n?|\n/g;

/** RFC 4180, with any line ends, spaces around quotes, and quotes inside unquoted cells. */
export class CsvSplitter implements Splitter<CsvRow> {
  private readonly separatorCode: number;
  private text = "";
  private at = 0;
  private line = 1;
  private breaks = 0;

  constructor(private readonly separator: string) {
    this.separatorCode = separator.charCodeAt(0);
  }

  push(piece: string, isLast: boolean, rows: CsvRow[]): Held | null {
    // Unlike +, join makes a flat string, which is quicker to scan.
    this.text = [this.text.slice(this.at), piece].join("");
    this.at = 0;
    while (this.at < this.text.length) {
      const start = this.at;
      const cells = this.readRow(isLast);
      if (cells === null) {
        this.at = start;
        return this.text.length - start > MAX_ROW_CHARACTERS ? this.tooLong() : null;
      }
      if (!Array.isArray(cells)) return cells;
      rows.push({ cells, line: this.line, breaks: this.breaks });
      this.line += this.breaks + 1;
      if (isLast && this.at >= this.text.length)
        rows.at(-1)!.endsInDigit = /\d/.test(this.text.at(-1)!);
    }
    return null;
  }

  /** Null when the row may go on in the next piece. */
  private readRow(isLast: boolean): string[] | Held | null {
    const { text } = this;
    const cells: string[] = [];
    this.breaks = 0;
    for (;;) {
      const first = this.skipSpaces(this.at);
      const cell =
        text.charCodeAt(first) === QUOTE ? this.readQuoted(first, isLast) : this.readPlain();
      if (typeof cell !== "string") return cell;
      cells.push(cell);
      const end = text.charCodeAt(this.at++);
      if (end === this.separatorCode) continue;
      if (end !== LF && this.at >= text.length && !isLast) return null;
      if (end === CR && text.charCodeAt(this.at) === LF) this.at++;
      return cells;
    }
  }

  private readPlain(): string {
    const start = this.at;
    let end = start;
    while (!this.endsCell(end)) end++;
    this.at = end;
    return this.text.slice(start, end);
  }

  private readQuoted(opening: number, isLast: boolean): string | Held | null {
    const { text } = this;
    let closing = text.indexOf('"', opening + 1);
    let hasDoubled = false;
    while (closing >= 0 && text.charCodeAt(closing + 1) === QUOTE) {
      hasDoubled = true;
      closing = text.indexOf('"', closing + 2);
    }
    if (closing < 0) return isLast ? this.strayQuote(opening, "is never closed") : null;
    const inner = text.slice(opening + 1, closing);
    const breaks = inner.match(LINE_BREAKS)?.length ?? 0;
    const end = this.skipSpaces(closing + 1);
    if (this.endsCell(end)) {
      this.at = end;
      this.breaks += breaks;
      return hasDoubled ? inner.replaceAll('""', '"') : inner;
    }
    // In `"Big" Joe` the quotes are part of the text, and the cell ends in the same place either way.
    if (breaks === 0 && !inner.includes(this.separator)) return this.readPlain();
    return this.strayQuote(opening, "closes in the middle of a cell");
  }

  private endsCell(at: number): boolean {
    if (at >= this.text.length) return true;
    const code = this.text.charCodeAt(at);
    return code === this.separatorCode || code === LF || code === CR;
  }

  private skipSpaces(from: number): number {
    let at = from;
    for (; at < this.text.length; at++) {
      const code = this.text.charCodeAt(at);
      if ((code !== SPACE && code !== TAB) || code === this.separatorCode) break;
    }
    return at;
  }

  private strayQuote(opening: number, what: string): Held {
    const excerpt = /^.{0,60}/.exec(this.text.slice(opening))![0];
    return invalid(
      FILE_FIELD,
      `Line ${this.line + this.breaks}: the quote that opens ${quote(excerpt)} ${what}. Close it, and write each quote inside a quoted cell twice.`,
    );
  }

  private tooLong(): Held {
    return outOfRange(
      FILE_FIELD,
      `Line ${this.line}: the row is over the limit of 256 KiB for one record. Close any quote that it leaves open, or shorten it.`,
    );
  }
}
