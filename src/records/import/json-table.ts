import { type Held, invalid, isHeld, quote } from "../../base/held.js";
import { checkRecordsPath } from "./json-layout.js";
import {
  type JsonObject,
  type JsonRow,
  isObject,
  parseRecord,
  withNumbersAsText,
} from "./json-record.js";
import { type JsonPiece, JsonSplitter } from "./json-splitter.js";
import { FILE_FIELD } from "./options.js";
import { type ImportSource, type Splitter, split } from "./source.js";
import { type Field, SAMPLE_ROWS, type Table, foldName } from "./table.js";

const MAX_FIELDS = 2000;
const MAX_SAMPLE_CHARACTERS = 1024 * 1024;

export async function jsonTable(
  source: ImportSource,
  recordsPath: string,
): Promise<Table<JsonRow> | Held> {
  const sample: JsonRow[] = [];
  let sampled = 0;
  for await (const slice of split(source, jsonRows(recordsPath, true))) {
    if (isHeld(slice)) return slice;
    for (const row of slice.slice(0, SAMPLE_ROWS - sample.length)) {
      sample.push(row);
      sampled += row.text.length;
    }
    if (sample.length >= SAMPLE_ROWS || sampled > MAX_SAMPLE_CHARACTERS) break;
  }
  const isExport = sample.length > 0 && sample.every(({ value }) => isExported(value));
  const paths = new Map<string, string[]>();
  for (const { value } of sample) collectPaths(value, [], paths);

  return {
    fields: [...paths.values()].map((path) => fieldAt(path, false)),
    sample,
    exported: isExport ? { key: fieldAt(["key"], true), time: fieldAt(["time"], false) } : null,
    rows: (onProgress) => split(source, jsonRows(recordsPath, isExport), onProgress),
    checkCells: () => null,
    isTotal: () => false,
    cellsOf: ({ value }) => Object.values(value),
    dataOf({ value, text, line }) {
      if (!isExport) return JSON.stringify(value);
      if (isExported(value)) return JSON.stringify(value.data);
      return invalid(
        FILE_FIELD,
        `Line ${line}: ${quote(text)} does not have just key, time and data, as the records before it do. Give it that shape.`,
      );
    },
  };
}

function jsonRows(recordsPath: string, isExport: boolean): Splitter<JsonRow> {
  const splitter = new JsonSplitter(recordsPath);
  return {
    push(text, isLast, rows) {
      const pieces: JsonPiece[] = [];
      const fault = splitter.push(text, isLast, pieces);
      for (const piece of pieces) {
        const row = parseRecord(piece, isExport);
        if (isHeld(row)) return row;
        rows.push(row);
      }
      return fault ?? (isLast ? checkRecordsPath(recordsPath, splitter.outline) : null);
    },
  };
}

/** The shape that `duly export` writes and `saveRecords` takes. */
function isExported(value: JsonObject): boolean {
  return Object.keys(value).length === 3 && "key" in value && "time" in value && "data" in value;
}

/** Names that differ only in case are one field, unless a record has both. */
function collectPaths(value: JsonObject, parents: string[], paths: Map<string, string[]>): void {
  const seen = new Set<string>();
  for (const [name, child] of Object.entries(value)) {
    if (paths.size >= MAX_FIELDS) return;
    const path = [...parents, name];
    const folded = foldName(path.join("."));
    const identity = seen.has(folded) ? JSON.stringify(path) : folded;
    seen.add(folded);
    if (isObject(child)) collectPaths(child, path, paths);
    else if (!paths.has(identity)) paths.set(identity, path);
  }
}

function fieldAt(path: string[], isExact: boolean): Field<JsonRow> {
  return {
    name: path.join("."),
    read(row) {
      const value = valueAt(row.value, path);
      if (typeof value === "string") return isExact ? value : value.trim();
      if (typeof value !== "number") return "";
      return String(Number.isSafeInteger(value) ? value : valueAt(withNumbersAsText(row), path));
    },
  };
}

function valueAt(record: JsonObject, path: string[]): unknown {
  let value: unknown = record;
  for (const step of path) {
    if (!isObject(value)) return undefined;
    const name = Object.hasOwn(value, step)
      ? step
      : Object.keys(value).find((other) => foldName(other) === foldName(step));
    value = name === undefined ? undefined : value[name];
  }
  return value;
}
