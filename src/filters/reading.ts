// How one run or snapshot reads its records' values. A snapshot keeps its reading for good, so
// that neither a later import nor a later release changes its records or its totals.

import { foldText, usualForm } from "../base/fold-text.js";
import type { Json } from "../base/limits.js";
import { entryFor } from "../records/fields.js";
import type { DateOrder } from "../records/import/options.js";
import {
  type DecimalMark,
  isAmbiguous,
  isPlainNumber,
  parseNumber,
  parseStrictNumber,
} from "../records/numbers.js";
import { NO_SPELLING, type Spelling, type StoredSpelling } from "../records/spelling.js";
import type { DoubtListener } from "./doubts.js";

export interface Reading extends Spelling {
  /** The filter's own `decimalMark` and `dateOrder` go before what the collection's values show. */
  decimalMark: DecimalMark | null;
  dateOrder: DateOrder | null;
  /** The window's, for dates in the data. */
  timeZone: string;
  /**
   * For a snapshot of an earlier release. Those matched text exactly, ordered dates as text, read
   * a bare 1.200 as 1.2 and `12,-` as no number, and added up amounts in any currency.
   */
  isLegacy: boolean;
}

/** The part of a filter's definition that says how to read values. */
type Settings = Pick<Reading, "decimalMark" | "dateOrder"> & { window: { timeZone: string } };

export function readingOf(definition: Settings, spelling: StoredSpelling): Reading {
  const { decimalMark, dateOrder, window } = definition;
  const isLegacy = !("dateOrders" in spelling);
  return {
    ...NO_SPELLING,
    ...spelling,
    decimalMark,
    dateOrder,
    timeZone: window.timeZone,
    isLegacy,
  };
}

/** Makes the texts that count as the same equal. */
export type Fold = (text: string) => string;

export const asWritten: Fold = (text) => text;

/** For a whole value. An import removes the spaces around one from CSV, but not from JSON. */
export const foldValue: Fold = (text) => foldText(text).trim();

export function foldOf({ isLegacy }: Reading): Fold {
  return isLegacy ? asWritten : foldText;
}

export interface Amount {
  /** Such as `-1120.5`, or with an exponent. */
  decimal: string;
  /** Its currency as it is written, or a unit such as `%`. */
  unit: string | null;
}

/** Undefined for a value that is no number. */
export type NumberReader = (found: Json) => Amount | undefined;

/** How snapshots of release 0.1.0 were taken, and so how they must always be read. */
export const readPlainNumber: NumberReader = (found) => {
  if (typeof found !== "number" && !(typeof found === "string" && isPlainNumber(found)))
    return undefined;
  return { decimal: String(found).trim(), unit: null };
};

export function numberReader(
  field: string,
  reading: Reading,
  onDoubt: DoubtListener,
  parse = reading.isLegacy ? parseStrictNumber : parseNumber,
): NumberReader {
  const { decimalMark, marks, isLegacy } = reading;
  const mark = decimalMark ?? entryFor(marks, field, foldOf(reading)) ?? null;
  return (found) => {
    if (typeof found === "number") return { decimal: String(found), unit: null };
    const number = typeof found === "string" ? parse(found) : null;
    if (!number || typeof found !== "string") {
      if (!isEmpty(found, foldOf(reading))) onDoubt({ kind: "NOT_A_NUMBER", found });
      return undefined;
    }
    const decimal = number.readings[mark ?? "POINT"];
    if (decimalMark === null && mark !== "POINT" && isAmbiguous(number)) {
      if (mark === null && !(isLegacy && isPlainNumber(found))) {
        onDoubt({ kind: "OPEN_DECIMAL_MARK", found });
        return undefined;
      }
      onDoubt({ kind: "DECIMAL_MARK_ASSUMED", found, readAs: decimal });
    }
    return { decimal, unit: number.currency };
  };
}

export function isEmpty(found: Json, fold: Fold = usualForm): boolean {
  return found === null || (typeof found === "string" && fold(found).trim() === "");
}
