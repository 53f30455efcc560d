// Records as columns for a table on the page, and records or totals as a CSV download.
import { stringify } from "csv-stringify/browser/esm/sync";
import type { DataRecord } from "../../client/index.js";
import type { SummaryFragment } from "../generated/graphql.js";
import { toWallTime } from "../lib/time.js";
import { measureText } from "./words.js";

/** A record's data by column. Data that is not an object is one column. */
export function cellsOf({ data }: DataRecord): Map<string, unknown> {
  if (data == null) return new Map();
  return new Map(
    typeof data === "object" && !Array.isArray(data) ? Object.entries(data) : [["data", data]],
  );
}

export function columnsOf(records: DataRecord[]): string[] {
  const columns = new Set<string>();
  for (const record of records) for (const column of cellsOf(record).keys()) columns.add(column);
  return [...columns];
}

export function cellText(value: unknown): string {
  return typeof value === "string" ? value : value == null ? "" : JSON.stringify(value);
}

/** The layout of `duly export`, so that the file imports again as it was. */
export function toCsv(records: DataRecord[]): string {
  const columns = columnsOf(records);
  const rows = records.map((record) => {
    const cells = cellsOf(record);
    return [record.key, record.time, ...columns.map((column) => cellText(cells.get(column)))];
  });
  return csvText([["_key", "_time", ...columns], ...rows]);
}

/** The rows alone, so that a column of them adds up. */
export function summaryToCsv({ definition, rows }: SummaryFragment, timeZone: string): string {
  const { every, groupBy, measures } = definition;
  const periodOf = (from: string): string =>
    toWallTime(from, timeZone)
      .slice(0, every === "MINUTE" || every === "HOUR" ? 16 : 10)
      .replace("T", " ");
  return csvText([
    [...(every ? ["period", "from"] : []), ...groupBy, ...measures.map(measureText)],
    ...rows.map(({ from, group, values }) =>
      [...(from ? [periodOf(from), from] : []), ...group, ...values].map(cellText),
    ),
  ]);
}

function csvText(rows: string[][]): string {
  return stringify(rows, {
    cast: { string: guardFormula },
    record_delimiter: "\r\n",
    // Some spreadsheets also split at semicolons and tabs, or trim what is not in quotes.
    quoted_match: /[;\t\r\n]|^\s|\s$/,
  });
}

const LIKE_A_FORMULA = /^'*(?:[\t\r\n]|\s*[-=+@－＝＋＠])/;
const NEGATIVE_NUMBER = /^-(?:\d+(?:\.\d+)?|\.\d+)(?:e[-+]?\d+)?$/i;

/** Keeps a formula text. The library's `escape_formulas` would do that to negative numbers too. */
function guardFormula(text: string): string {
  return LIKE_A_FORMULA.test(text) && !NEGATIVE_NUMBER.test(text) ? `'${text}` : text;
}

export function saveFile(name: string, csv: string): void {
  const link = document.createElement("a");
  // The byte order mark makes Excel read it as UTF-8.
  link.href = URL.createObjectURL(new Blob(["\uFEFF", csv], { type: "text/csv" }));
  link.download = `${name}.csv`;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
