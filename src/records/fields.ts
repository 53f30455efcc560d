// What fields a collection's records have, and how each writes its numbers. The counts follow
// every write, so that a run need not look beyond its window to tell what 1.200 means.

import type { Json } from "../base/limits.js";
import { type DecimalMark, isAmbiguous, parseNumber } from "./numbers.js";
import type { CollectionRow } from "./tables.js";

const MOST_FIELDS = 1000;
const LONGEST_PATH = 200;
/** No other text can show a decimal mark, or leave it in doubt. */
const MARK_BY_DIGIT = /[\d０-９][.,．，]|[.,．，][\d０-９]/;

/** How many values a field has, and how many of them show each mark or could have either. */
type Counts = Record<DecimalMark | "values" | "ambiguous", number>;

/** The fields that have ambiguous values, with the mark that all their other values agree on. */
export type Marks = ReadonlyMap<string, DecimalMark | null>;

export class FieldCounts {
  constructor(
    /** By dotted path, in the order in which they were first seen. A list's items count as `0`. */
    private readonly fields = new Map<string, Counts>(),
    /** Some fields were left out. None is added after that, or its counts would be short. */
    private isFull = false,
  ) {}

  /** Null if a release that kept no counts has written to the collection since. */
  static of(row: CollectionRow): FieldCounts | null {
    if (row.count === 0) return new FieldCounts();
    if (row.fields === null || row.fields_revision !== row.revision) return null;
    const { fields, isFull } = JSON.parse(row.fields) as {
      fields: [string, Counts][];
      isFull: boolean;
    };
    return new FieldCounts(new Map(fields), isFull);
  }

  toColumns(revision: number): Pick<CollectionRow, "fields" | "fields_revision"> {
    const fields = JSON.stringify({ fields: this.present(), isFull: this.isFull });
    return { fields, fields_revision: revision };
  }

  get names(): string[] {
    return this.present().map(([name]) => name);
  }

  get marks(): Marks {
    const ambiguous = this.present().filter(([, counts]) => counts.ambiguous > 0);
    return new Map(
      ambiguous.map(([name, { POINT, COMMA }]) => {
        if (POINT > 0 === COMMA > 0) return [name, null];
        return [name, POINT > 0 ? "POINT" : "COMMA"];
      }),
    );
  }

  /** Whether the field's values are counted, if it has any. */
  covers(path: string): boolean {
    return (
      entryFor(this.fields, path) !== undefined || (!this.isFull && path.length <= LONGEST_PATH)
    );
  }

  /** True only if it is certain that no record has the field. */
  lacks(path: string): boolean {
    return this.covers(path) && !entryFor(this.fields, path)?.values;
  }

  /** `data` is a record's, as JSON text. */
  add(data: string): void {
    this.countChildren(null, JSON.parse(data), 1);
  }

  remove(data: string): void {
    this.countChildren(null, JSON.parse(data), -1);
  }

  private present(): [string, Counts][] {
    return [...this.fields].filter(([, { values }]) => values > 0);
  }

  private countChildren(parent: string | null, value: Json, change: 1 | -1): void {
    if (typeof value !== "object" || value === null) return;
    const prefix = parent === null ? "" : `${parent}.`;
    if (Array.isArray(value)) for (const item of value) this.count(`${prefix}0`, item, change);
    else for (const key in value) this.count(prefix + key, value[key] as Json, change);
  }

  private count(path: string, value: Json, change: 1 | -1): void {
    let counts = this.fields.get(path);
    if (!counts) {
      if (path.length > LONGEST_PATH) return;
      this.isFull ||= this.fields.size >= MOST_FIELDS;
      if (this.isFull) return;
      this.fields.set(path, (counts = { values: 0, ambiguous: 0, POINT: 0, COMMA: 0 }));
    }
    counts.values += change;
    if (typeof value !== "string") return this.countChildren(path, value, change);
    const number = MARK_BY_DIGIT.test(value) ? parseNumber(value) : null;
    if (number?.shows) counts[number.shows] += change;
    else if (number && isAmbiguous(number)) counts.ambiguous += change;
  }
}

/** The entry for a path such as `items.3.price`, which is counted as `items.0.price`. */
export function entryFor<Entry>(
  entries: ReadonlyMap<string, Entry>,
  path: string,
): Entry | undefined {
  return entries.get(entries.has(path) ? path : path.replace(/(?<=^|\.)\d+(?=\.|$)/g, "0"));
}

export function marksToText(marks: Marks): string {
  return JSON.stringify([...marks]);
}

export function marksFromText(text: string): Marks {
  return new Map(JSON.parse(text) as [string, DecimalMark | null][]);
}
