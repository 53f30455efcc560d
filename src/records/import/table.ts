import { usualForm } from "../../base/fold-text.js";
import type { Held } from "../../base/held.js";
import type { Warning } from "../../base/warning.js";
import type { OnRead } from "./source.js";

/** How many rows are looked at to find the header, the key and the time. */
export const SAMPLE_ROWS = 200;

/** No row of this many characters fits in a record, so a reader stops buffering here. */
export const MAX_ROW_CHARACTERS = 2 * 1024 * 1024;

/** The most names that a Held offers. */
export const MAX_CHOICES = 50;

export interface Row {
  line: number;
}

export interface Field<Own extends Row = Row> {
  name: string;
  /** The name in the file, where an earlier column has it too. */
  repeats?: string;
  /** The trimmed value in this row, or "" where it has none. */
  read(row: Own): string;
}

/** A file of any format, seen as rows with named fields. */
export interface Table<Own extends Row = Row> {
  fields: Field<Own>[];
  sample: Own[];
  /** Set for Duly's own exports, which say where the key and the time are. */
  exported: { key: Field<Own>; time: Field<Own> } | null;
  /** Every row from the start of the file. A Held ends it. */
  rows(onProgress?: OnRead): AsyncIterable<Own[] | Held>;
  /** Held for a row with too few cells, which `rows` lets through only to be left out. */
  checkCells(row: Own): Held | null;
  /** True for a row that may be a spreadsheet's sum of the others. `key` is "" if it has none. */
  isTotal(row: Own, key: string): boolean;
  /** Its values as they are written, without those that are nested. */
  cellsOf(row: Own): readonly unknown[];
  /** The record's data as JSON text. */
  dataOf(row: Own): string | Held;
  /** What a content key is made from, where that is not the data. */
  contentOf?(row: Own): string;
  /** About the file as a whole, once its rows have been read. */
  warnings?(): Warning[];
}

/** Names match in any case, and however their accents and spaces were typed. */
export function foldName(name: string): string {
  return usualForm(name).normalize("NFKC").trim().toLowerCase();
}

const SEPARATE_ACCENT = /[\u0300-\u036f\u3099\u309a\u1160-\u11ff]/;

/** macOS saves "é" as two characters. They look the same as one, and must compare the same. */
export function hasSeparateAccents(text: string): boolean {
  return SEPARATE_ACCENT.test(text);
}
