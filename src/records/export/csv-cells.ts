// How values are written in a CSV download, by the command line and by the console. A spreadsheet
// can add its amounts and runs none of its cells, and an import reads it back as it was.

import { type DecimalMark, parseStrictNumber } from "../numbers.js";

/** A file that starts with these two columns is an export, and they are not part of the data. */
export const KEY_COLUMN = "_key";
export const TIME_COLUMN = "_time";

/** Without it, Excel reads UTF-8 as the machine's own encoding. */
export const BYTE_ORDER_MARK = "\uFEFF";

/** For csv-stringify. Some spreadsheets also split at semicolons and tabs, or trim what is not in quotes. */
export const CSV_OPTIONS = { record_delimiter: "\r\n", quoted_match: /[;\t\r\n]|^\s|\s$/ };

/** Apostrophes in front count too, so that taking one off again is never a guess. */
const LIKE_A_FORMULA = /^'*(?:[\t\r\n]|\s*[-=+@－＝＋＠])/;
/** In a formula, -USD100 and -R$45 name other cells. */
const CELL_REFERENCE = /(?<![\d.])[a-z]\$?\d/i;
const POINT_AMOUNT = /^[^\d.,]*\d+\.\d+[^\d.,]*$/;

/** Text as it is, null as nothing, and the rest as JSON. No cell can become a formula. */
export function cellOf(value: unknown, mark: DecimalMark | null = null): string {
  if (value == null) return "";
  if (typeof value === "number") return totalCell(String(value), mark);
  if (typeof value !== "string") return guard(JSON.stringify(value));
  // An amount such as 12.5 €, which is how a workbook's currency cell is stored.
  const amount = mark === "COMMA" && POINT_AMOUNT.test(value) ? parseStrictNumber(value) : null;
  return guard(amount?.currency && amount.shows === "POINT" ? value.replace(".", ",") : value);
}

/** `decimal` has a point, as a summary's figures do. */
export function totalCell(decimal: string | null, mark: DecimalMark | null): string {
  return guard((mark === "COMMA" ? decimal?.replace(".", ",") : decimal) ?? "");
}

/** A spreadsheet takes a cell that starts with an apostrophe as text, and so leaves it out of a sum. */
function guard(text: string): string {
  return LIKE_A_FORMULA.test(text) && !isSignedAmount(text) ? `'${text}` : text;
}

function isSignedAmount(text: string): boolean {
  const isNumber = /^[-+]/.test(text) && parseStrictNumber(text.replace(/%$/, "")) !== null;
  return isNumber && !CELL_REFERENCE.test(text);
}

export function unguard(cell: string): string {
  return cell.startsWith("'") && LIKE_A_FORMULA.test(cell) ? cell.slice(1) : cell;
}
