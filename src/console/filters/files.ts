import type { DataRecord } from "../../client/index.js";
import { FieldError } from "../lib/values.js";

/** The API takes text, so the file is decoded here. An encoding that is only likely needs consent. */
export function decodeFile(bytes: Uint8Array, allowWindows1252: boolean): string {
  const [first, second] = bytes;
  if ((first === 0xff && second === 0xfe) || (first && second === 0))
    return new TextDecoder("utf-16le").decode(bytes);
  if ((first === 0xfe && second === 0xff) || (first === 0 && second))
    return new TextDecoder("utf-16be").decode(bytes);
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    const text = new TextDecoder("windows-1252").decode(bytes);
    if (allowWindows1252) return text;
    const odd = text.search(/\P{ASCII}/u);
    const sample = text.slice(Math.max(0, odd - 20), odd + 20).replaceAll(/\s+/g, " ");
    throw new FieldError(
      "windows1252",
      `The file is not UTF-8. As Windows-1252 it reads “${sample}”. If that looks right, tick this box; if not, save the file as UTF-8.`,
    );
  }
}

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
  return [["_key", "_time", ...columns], ...rows]
    .map((row) => `${row.map(csvCell).join(",")}\r\n`)
    .join("");
}

const LIKE_A_FORMULA = /^'*(?:[\t\r\n]|\s*[-=+@－＝＋＠])/;
const NEGATIVE_NUMBER = /^-(?:\d+(?:\.\d+)?|\.\d+)(?:e[-+]?\d+)?$/i;

/** A spreadsheet would run a cell that starts like a formula; an apostrophe keeps it text. */
function csvCell(text: string): string {
  const safe = LIKE_A_FORMULA.test(text) && !NEGATIVE_NUMBER.test(text) ? `'${text}` : text;
  return /[",;\t\r\n]|^\s|\s$/.test(safe) ? `"${safe.replaceAll('"', '""')}"` : safe;
}

export function saveCsv(name: string, records: DataRecord[]): void {
  const link = document.createElement("a");
  // The byte order mark makes Excel read it as UTF-8.
  link.href = URL.createObjectURL(new Blob(["\uFEFF", toCsv(records)], { type: "text/csv" }));
  link.download = `${name}.csv`;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
