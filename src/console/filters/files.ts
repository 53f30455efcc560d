// Records as columns for a table on the page, and records or totals as a CSV download.
import { stringify } from "csv-stringify/browser/esm/sync";
import type { DataRecord } from "../../client/index.js";
import {
  BYTE_ORDER_MARK,
  CSV_OPTIONS,
  cellOf,
  KEY_COLUMN,
  TIME_COLUMN,
  totalCell,
} from "../../records/export/csv-cells.js";
import type { DecimalMark } from "../../records/numbers.js";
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
export function toCsv(records: DataRecord[], mark: DecimalMark | null = null): string {
  const columns = columnsOf(records);
  const rows = records.map((record) => {
    const cells = cellsOf(record);
    return [
      cellOf(record.key),
      record.time,
      ...columns.map((column) => cellOf(cells.get(column), mark)),
    ];
  });
  return csvText([KEY_COLUMN, TIME_COLUMN, ...columns], rows);
}

/** The rows alone, so that a column of them adds up. */
export function summaryToCsv(
  { definition, rows }: SummaryFragment,
  timeZone: string,
  mark: DecimalMark | null,
): string {
  const { every, groupBy, measures } = definition;
  const periodOf = (from: string): string =>
    toWallTime(from, timeZone)
      .slice(0, every === "MINUTE" || every === "HOUR" ? 16 : 10)
      .replace("T", " ");
  return csvText(
    [...(every ? ["period", "from"] : []), ...groupBy, ...measures.map(measureText)],
    rows.map(({ from, group, values }) => [
      ...(from ? [periodOf(from), from] : []),
      ...group.map((label) => cellOf(label)),
      ...values.map((value) => totalCell(value, mark)),
    ]),
  );
}

function csvText(header: string[], rows: string[][]): string {
  return stringify([header.map((name) => cellOf(name)), ...rows], CSV_OPTIONS);
}

export function saveFile(name: string, csv: string): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([BYTE_ORDER_MARK, csv], { type: "text/csv" }));
  link.download = `${name}.csv`;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
