import type { DataRecord } from "../../client/index.js";

/** The API takes text, so the encodings that `duly import` tells apart are told apart here. */
export function decodeFile(bytes: Uint8Array): string {
  const [first, second] = bytes;
  if ((first === 0xff && second === 0xfe) || (first && second === 0))
    return new TextDecoder("utf-16le").decode(bytes);
  if ((first === 0xfe && second === 0xff) || (first === 0 && second))
    return new TextDecoder("utf-16be").decode(bytes);
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    return new TextDecoder("windows-1252").decode(bytes);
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

export function toCsv(records: DataRecord[]): string {
  const columns = columnsOf(records);
  const titles = columns.map((column) =>
    /^(key|time)$/i.test(column) ? `data.${column}` : column,
  );
  const rows = records.map((record) => {
    const cells = cellsOf(record);
    return [record.key, record.time, ...columns.map((column) => cellText(cells.get(column)))];
  });
  return [["key", "time", ...titles], ...rows]
    .map((row) => `${row.map(csvCell).join(",")}\r\n`)
    .join("");
}

/** A spreadsheet would run a cell that starts like a formula; an apostrophe keeps it text. */
function csvCell(text: string): string {
  const isFormula = /^(\s*[=+\-@]|[\t\r])/.test(text) && !/^[+-]\d+(\.\d+)?$/.test(text);
  const safe = isFormula ? `'${text}` : text;
  return /[",;\t\r\n]/.test(safe) ? `"${safe.replaceAll('"', '""')}"` : safe;
}

export function saveCsv(name: string, records: DataRecord[]): void {
  const link = document.createElement("a");
  // The byte order mark makes Excel read it as UTF-8.
  link.href = URL.createObjectURL(new Blob(["\uFEFF", toCsv(records)], { type: "text/csv" }));
  link.download = `${name}.csv`;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
