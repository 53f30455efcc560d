// Reads a field's values as numbers for one run or snapshot, and keeps what was doubtful.

import { type Held, ambiguous, quote } from "../base/held.js";
import { type Json, grouped } from "../base/limits.js";
import { type Warning, warning } from "../base/warning.js";
import { type Marks, entryFor } from "../records/fields.js";
import {
  DECIMAL_MARKS,
  type DecimalMark,
  isAmbiguous,
  isPlainNumber,
  parseNumber,
} from "../records/numbers.js";

/** What settles text such as 1.200. */
export interface Reading {
  /** The filter's own, which goes first. */
  decimalMark: DecimalMark | null;
  marks: Marks;
}

export interface Amount {
  /** Such as `-1120.5`, or with an exponent. */
  decimal: string;
  currency: string | null;
}

/** A value that was not read as a number for certain. */
export interface Doubt {
  kind: "NOT_A_NUMBER" | "DECIMAL_MARK_ASSUMED" | "AMBIGUOUS";
  field: string;
  /** The input that named the field, such as `where.0.field`. */
  path: string;
  found: Json;
  readAs?: string;
}

/** Undefined for a value that is no number. */
export type NumberReader = (found: Json) => Amount | undefined;

/** How snapshots of release 0.1.0 were taken, and so how they must always be read. */
export const readPlainNumber: NumberReader = (found) => {
  if (typeof found !== "number" && !(typeof found === "string" && isPlainNumber(found)))
    return undefined;
  return { decimal: String(found).trim(), currency: null };
};

export function numberReader(
  { field, path }: Pick<Doubt, "field" | "path">,
  { decimalMark, marks }: Reading,
  onDoubt: (doubt: Doubt) => void,
): NumberReader {
  const mark = decimalMark ?? entryFor(marks, field) ?? null;
  return (found) => {
    if (typeof found === "number") return { decimal: String(found), currency: null };
    const number = typeof found === "string" ? parseNumber(found) : null;
    if (!number || typeof found !== "string") {
      if (!isEmpty(found)) onDoubt({ kind: "NOT_A_NUMBER", field, path, found });
      return undefined;
    }
    const decimal = number.readings[mark ?? "POINT"];
    if (decimalMark === null && mark !== "POINT" && isAmbiguous(number)) {
      // Release 0.1.0 read a bare 1.200 as 1.2, and that must stay. It read none of the others.
      if (mark === null && !isPlainNumber(found)) {
        onDoubt({ kind: "AMBIGUOUS", field, path, found });
        return undefined;
      }
      onDoubt({ kind: "DECIMAL_MARK_ASSUMED", field, path, found, readAs: decimal });
    }
    return { decimal, currency: number.currency };
  };
}

export function isEmpty(found: Json): boolean {
  return found === null || (typeof found === "string" && found.trim() === "");
}

/** The doubts of one pass over the records, by field and kind. */
export class Doubts {
  /** Set by the first value that has two readings and nothing to settle it. */
  held: Held | null = null;
  private readonly tallies = new Map<string, { first: Doubt; count: number }>();

  readonly add = (doubt: Doubt): void => {
    if (doubt.kind === "AMBIGUOUS") {
      this.held ??= twoReadings(doubt);
      return;
    }
    const name = `${doubt.kind} ${doubt.field}`;
    const tally = this.tallies.get(name);
    if (tally) tally.count++;
    else this.tallies.set(name, { first: doubt, count: 1 });
  };

  get warnings(): Warning[] {
    return [...this.tallies.values()].map(({ first, count }) => {
      const { kind, field, path, found, readAs } = first;
      const values = `${quote(field)} has ${grouped(count)} ${count === 1 ? "value" : "values"}`;
      if (kind === "NOT_A_NUMBER") {
        const message = `${values} that could not be read as a number, such as ${shown(found)}.`;
        return warning(kind, path, message);
      }
      return warning(
        kind,
        "decimalMark",
        `${values} with two readings, such as ${shown(found)}, which was read as ${Number(readAs)}. Give the filter a decimalMark to be sure.`,
        DECIMAL_MARKS,
      );
    });
  }
}

export function twoReadings({ field, found }: Doubt): Held {
  const readings = typeof found === "string" ? parseNumber(found)?.readings : undefined;
  return ambiguous(
    "decimalMark",
    `${shown(found)} in ${quote(field)} is ${Number(readings?.POINT)} with a decimal point and ${Number(readings?.COMMA)} with a decimal comma, and the field's other values do not settle it. Give the filter a decimalMark.`,
    DECIMAL_MARKS,
  );
}

function shown(found: Json): string {
  return quote(typeof found === "string" ? found : JSON.stringify(found));
}
