// How a collection's fields write their numbers, dates and currencies. A revision in the history
// and a snapshot each keep theirs, so that no later import changes how they are read.

import type { DateOrder } from "./import/options.js";
import type { DecimalMark } from "./numbers.js";

/** By the separator of the dates, such as `/`. Null where they do not settle their order. */
export type OrdersBySeparator = Record<string, DateOrder | null>;

export interface Spelling {
  /** The fields that have numbers like 1.200, with the mark that their other values agree on. */
  marks: ReadonlyMap<string, DecimalMark | null>;
  /** The fields that have dates like 03/04/2026, with the order that those dates agree on. */
  dateOrders: ReadonlyMap<string, OrdersBySeparator>;
  /** The fields that name a record's currency. */
  currencyFields: readonly string[];
}

/** Release 0.2.0 stored only the marks. */
export type StoredSpelling = Spelling | Pick<Spelling, "marks">;

export const NO_SPELLING: Spelling = {
  marks: new Map(),
  dateOrders: new Map(),
  currencyFields: [],
};

export function spellingToText({ marks, dateOrders, currencyFields }: Spelling): string {
  return JSON.stringify({ marks: [...marks], dateOrders: [...dateOrders], currencyFields });
}

export function spellingFromText(text: string): StoredSpelling {
  type Marks = [string, DecimalMark | null][];
  const stored = JSON.parse(text) as
    | Marks
    | { marks: Marks; dateOrders: [string, OrdersBySeparator][]; currencyFields: string[] };
  if (Array.isArray(stored)) return { marks: new Map(stored) };
  return { ...stored, marks: new Map(stored.marks), dateOrders: new Map(stored.dateOrders) };
}
