import { stringify } from "csv-stringify/sync";
import type { Json } from "../../base/limits.js";
import { guard } from "./csv-cells.js";

/** Without it, Excel reads UTF-8 as the machine's own encoding. */
export const BYTE_ORDER_MARK = "\uFEFF";

/** Text as it is, null as nothing, and the rest as JSON. No cell can become a formula. */
export function cellOf(value: Json | undefined): string {
  return value == null ? "" : guard(typeof value === "string" ? value : JSON.stringify(value));
}

export function csvLines(rows: string[][]): string {
  // Some spreadsheets also split at semicolons and tabs, or trim what is not in quotes.
  return stringify(rows, { record_delimiter: "\r\n", quoted_match: /[;\t\r\n]|^\s|\s$/ });
}
