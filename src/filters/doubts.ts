// The values that a run could not read for certain. Some of them hold the run, and the others
// are counted in its warnings.

import { type Held, ambiguous, quote } from "../base/held.js";
import { type Json, grouped } from "../base/limits.js";
import { type Warning, warning } from "../base/warning.js";
import { DATE_ORDERS } from "../records/import/options.js";
import { DECIMAL_MARKS, parseQuantity } from "../records/numbers.js";

export interface Doubt {
  kind:
    | "NOT_A_NUMBER"
    | "NOT_A_DATE"
    | "OTHER_UNIT"
    | "DECIMAL_MARK_ASSUMED"
    | "OPEN_DECIMAL_MARK"
    | "OPEN_DATE_ORDER"
    | "OTHER_DATE_ORDER";
  field: string;
  /** The input that named the field, such as `where.0.field`. */
  path: string;
  found: Json;
  readAs?: string;
}

/** Hears the doubts about one field, which it knows. */
export type DoubtListener = (doubt: Omit<Doubt, "field" | "path">) => void;

/** The doubts of one pass over the records, by field and kind. */
export class Doubts {
  /** Set by the first value that could only be read by guessing. */
  held: Held | null = null;
  private readonly tallies = new Map<string, { first: Doubt; count: number }>();

  readonly add = (doubt: Doubt): void => {
    this.held ??= heldFor(doubt);
    if (this.held) return;
    const name = `${doubt.kind} ${doubt.field}`;
    const tally = this.tallies.get(name);
    if (tally) tally.count++;
    else this.tallies.set(name, { first: doubt, count: 1 });
  };

  get warnings(): Warning[] {
    return [...this.tallies.values()].map(({ first, count }) => warningFor(first, count));
  }
}

/** Null for a doubt that only warns. */
export function heldFor({ kind, field, found }: Doubt): Held | null {
  switch (kind) {
    case "OPEN_DECIMAL_MARK": {
      const readings = typeof found === "string" ? parseQuantity(found)?.readings : undefined;
      return ambiguous(
        "decimalMark",
        `${shown(found)} in ${quote(field)} is ${Number(readings?.POINT)} with a decimal point and ${Number(readings?.COMMA)} with a decimal comma, and the field's other values do not settle it. Give the filter a decimalMark.`,
        DECIMAL_MARKS,
      );
    }
    case "OPEN_DATE_ORDER":
      return ambiguous(
        "dateOrder",
        `${shown(found)} could be more than one date, and the other values of ${quote(field)} do not settle the order of day, month and year. Give the filter a dateOrder.`,
        DATE_ORDERS,
      );
    case "OTHER_DATE_ORDER":
      return ambiguous(
        "dateOrder",
        `${shown(found)} is not written in the order of day and month that ${quote(field)} is read in. Correct that date, or the filter's dateOrder.`,
        DATE_ORDERS,
      );
    default:
      return null;
  }
}

function warningFor({ kind, field, path, found, readAs }: Doubt, count: number): Warning {
  const values = `${quote(field)} has ${grouped(count)} ${count === 1 ? "value" : "values"}`;
  if (kind === "DECIMAL_MARK_ASSUMED") {
    return warning(
      kind,
      "decimalMark",
      `${values} with two readings, such as ${shown(found)}, which was read as ${Number(readAs)}. Give the filter a decimalMark to be sure.`,
      DECIMAL_MARKS,
    );
  }
  const flaw =
    kind === "OTHER_UNIT"
      ? "in another unit than the condition's"
      : `that could not be read as a ${kind === "NOT_A_DATE" ? "date" : "number"}`;
  return warning(kind, path, `${values} ${flaw}, such as ${shown(found)}.`);
}

function shown(found: Json): string {
  return quote(typeof found === "string" ? found : JSON.stringify(found));
}
