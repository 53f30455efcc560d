// What fields a collection's records have, and how each spells its values. The counts follow
// every write, so that a run need not look beyond its window to tell what 1.200 or 03/04/2026 means.

import { foldText, usualForm } from "../base/fold-text.js";
import type { Json } from "../base/limits.js";
import { parseDateText, separatorOf } from "./import/date-text.js";
import { currencyOf, isAmbiguous, parseQuantity } from "./numbers.js";
import type { OrdersBySeparator, Spelling } from "./spelling.js";
import type { CollectionRow } from "./tables.js";

const MOST_FIELDS = 1000;
const LONGEST_PATH = 200;
/** No other text can show a decimal mark, or leave it in doubt. */
const MARK_BY_DIGIT = /\d[.,]|[.,]\d/;
/** No other text can be a date that starts with its day or its month. */
const MAY_BE_OPEN_DATE = /^\D{0,12}\d\d?[-/.] ?\d\d?[-/.]/;
const CURRENCY_SIGN = /^\p{Sc}$/u;
/** Folded, and at the end of a path. "Valuta" is not among them: in German it is a date. */
const CURRENCY_NAME =
  /(?:^|\.)(?:CURRENCY(?:[ _-]?CODE)?|CCY|WÄHRUNG|DEVISE|MONEDA|MOEDA|WALUTA|ВАЛЮТА|通貨|币种)$/;
const DATE_SEPARATORS = ["/", ".", "-"];

/**
 * How many of a field's values there are of each kind:
 * - `values`, `empty` and `codes`: all of them, the empty ones, and the currency codes or signs;
 * - `POINT`, `COMMA` and `ambiguous`: numbers that show that decimal mark, or could have either;
 * - `DMY/`, `MDY/` and `open/`: dates with that separator that show that order, or show none.
 */
type Counts = Partial<Record<string, number>>;

export class FieldCounts {
  constructor(
    /** By dotted path, in the order in which they were first seen. A list's items count as `0`. */
    private readonly fields = new Map<string, Counts>(),
    /** Some fields were left out. None is added after that, or its counts would be short. */
    private isFull = false,
    private readonly parse = parseQuantity,
  ) {}

  /** Null for a collection of an earlier release, until its records have been counted. */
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

  /** Fields whose names `fold` makes equal count as one, under the name that was seen first. */
  spelling(fold = foldText): Spelling {
    const merged = new Map<string, [name: string, counts: Counts]>();
    for (const [name, counts] of this.present()) {
      const [firstName, sum] = merged.get(fold(name)) ?? [name, {}];
      for (const kind in counts) sum[kind] = (sum[kind] ?? 0) + counts[kind]!;
      merged.set(fold(name), [firstName, sum]);
    }
    const fields = [...merged.values()];
    const marks = fields
      .filter(([, counts]) => counts.ambiguous)
      .map(([name, counts]) => [name, onlyOneOf(["POINT", "COMMA"], counts)] as const);
    const dateOrders = fields
      .map(([name, counts]) => [name, ordersOf(counts)] as const)
      .filter(([, orders]) => Object.keys(orders).length > 0);
    const currencyFields = fields
      .filter(([name, counts]) => isCurrencyField(name, counts))
      .map(([name]) => name);
    return { marks: new Map(marks), dateOrders: new Map(dateOrders), currencyFields };
  }

  /** Whether the field's values are counted, if it has any. */
  covers(path: string): boolean {
    return (
      entryFor(this.fields, path) !== undefined || (!this.isFull && path.length <= LONGEST_PATH)
    );
  }

  /** True only if it is certain that no record has the field, under any name that `fold` equates. */
  lacks(path: string, fold = foldText): boolean {
    if (!this.covers(path) || entryFor(this.fields, path)?.values) return false;
    return entryFor(new Map(this.present()), path, fold) === undefined;
  }

  /** `data` is a record's, as JSON text. */
  add(data: string): void {
    this.countChildren(null, JSON.parse(data), 1);
  }

  remove(data: string): void {
    this.countChildren(null, JSON.parse(data), -1);
  }

  private present(): [string, Counts][] {
    return [...this.fields].filter(([, { values }]) => values);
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
      this.fields.set(path, (counts = {}));
    }
    counts.values = (counts.values ?? 0) + change;
    const kind =
      value === null ? "empty" : typeof value === "string" ? kindOf(value, this.parse) : null;
    if (kind) counts[kind] = (counts[kind] ?? 0) + change;
    this.countChildren(path, value, change);
  }
}

/** The key of `Counts` under which the text counts, if any. */
function kindOf(written: string, parse: typeof parseQuantity): string | null {
  const text = usualForm(written).trim();
  if (text === "") return "empty";
  if (text.length <= 3 && (currencyOf(text) || CURRENCY_SIGN.test(text))) return "codes";
  const date = MAY_BE_OPEN_DATE.test(text) ? parseDateText(text) : null;
  if (date?.isOrderOpen) {
    const { month: first, day: second, hasCentury } = date;
    // With a two-digit year, a first number above 12 could be that year.
    const isDayFirst = first > 12 && second <= 12 && hasCentury;
    const order = isDayFirst ? "DMY" : second > 12 && first <= 12 ? "MDY" : "open";
    return order + separatorOf(text);
  }
  const number = MARK_BY_DIGIT.test(text) ? parse(written) : null;
  return number && (isAmbiguous(number) ? "ambiguous" : number.shows);
}

/**
 * A stray `n/a` or `BTC` must not hide a field of currencies, or their amounts would be added up.
 * Nearly all its values must be codes, though, since words such as `TOP` and `ALL` are codes too.
 */
function isCurrencyField(name: string, { values = 0, empty = 0, codes = 0 }: Counts): boolean {
  const filled = values - empty;
  return filled > 0 && (codes >= 0.9 * filled || CURRENCY_NAME.test(foldText(name)));
}

/** The one of the kinds that has values. Null if both have, or neither. */
function onlyOneOf<Kind extends string>(kinds: Kind[], counts: Counts, suffix = ""): Kind | null {
  const seen = kinds.filter((kind) => counts[kind + suffix]);
  return seen.length === 1 ? seen[0]! : null;
}

/** Each separator has its own custom: 3/14/2026, but 14.3.2026. */
function ordersOf(counts: Counts): OrdersBySeparator {
  const used = DATE_SEPARATORS.filter((separator) =>
    ["DMY", "MDY", "open"].some((order) => counts[order + separator]),
  );
  return Object.fromEntries(
    used.map((separator) => [separator, onlyOneOf(["DMY", "MDY"], counts, separator)]),
  );
}

/**
 * The entry for a path such as `items.3.price`, which is counted as `items.0.price`. With `fold`,
 * that of any name which it makes equal to the path will do.
 */
export function entryFor<Entry>(
  entries: ReadonlyMap<string, Entry>,
  path: string,
  fold?: (name: string) => string,
): Entry | undefined {
  const paths = [path, path.replace(/(?<=^|\.)\d+(?=\.|$)/g, "0")];
  const exact = paths.find((each) => entries.has(each));
  if (exact !== undefined) return entries.get(exact);
  if (!fold) return undefined;
  const folded = paths.map((each) => fold(each));
  return [...entries].find(([name]) => folded.includes(fold(name)))?.[1];
}
