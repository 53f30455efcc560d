// The arithmetic of each measure, exact in decimal.

import { createHash } from "node:crypto";
import Big from "big.js";
import type { Json } from "../../base/limits.js";
import type { MeasureOp } from "./definition.js";

/** Its own constructor, so that a host program's settings for big.js change nothing here. */
export const Decimal = Big();
Decimal.DP = 6;
Decimal.RM = Big.roundHalfEven;

/** A longer value is remembered by its hash, which bounds the memory of a distinct count. */
const LONGEST_REMEMBERED = 44;

/** One measure of one row. */
export interface Accumulator<Value> {
  add(value: Value): void;
  result(): string | null;
}

/** One measure of all the rows that it has handed out. */
export interface Total<Value> {
  newRow(): Accumulator<Value>;
  result(): string | null;
}

/** Counts the values that all of one summary's distinct counts remember. */
export interface Memory {
  values: number;
}

export type MeasureRule =
  | { takes: "values"; start(memory: Memory): Total<Json> }
  | { takes: "numbers"; start(): Total<Big> };

export const MEASURES: Record<MeasureOp, MeasureRule> = {
  COUNT: { takes: "values", start: () => addingToBoth(count) },
  COUNT_DISTINCT: { takes: "values", start: (memory) => addingToBoth(() => countDistinct(memory)) },
  SUM: { takes: "numbers", start: () => adding((sum) => sum) },
  AVERAGE: { takes: "numbers", start: () => adding((sum, n) => (n > 0 ? sum.div(n) : null)) },
  MIN: { takes: "numbers", start: () => addingToBoth(() => extreme(-1)) },
  MAX: { takes: "numbers", start: () => addingToBoth(() => extreme(1)) },
};

function addingToBoth<Value>(start: () => Accumulator<Value>): Total<Value> {
  const total = start();
  return {
    newRow() {
      const row = start();
      return { add: (value) => (row.add(value), total.add(value)), result: () => row.result() };
    },
    result: () => total.result(),
  };
}

function count(): Accumulator<Json> {
  let values = 0;
  return { add: () => (values += 1), result: () => String(values) };
}

function countDistinct(memory: Memory): Accumulator<Json> {
  const seen = new Set<string>();
  return {
    add(value) {
      const text = JSON.stringify(value);
      const before = seen.size;
      const isLong = text.length > LONGEST_REMEMBERED;
      seen.add(isLong ? createHash("sha256").update(text).digest("base64") : text);
      memory.values += seen.size - before;
    },
    result: () => String(seen.size),
  };
}

/** Adding is the costly step, so the total is the sum of the rows' sums. */
function adding(finish: (sum: Big, values: number) => Big | null): Total<Big> {
  const rows: { sum: Big; values: number }[] = [];
  const resultOf = (parts: typeof rows): string | null => {
    const sum = parts.reduce((all, part) => all.plus(part.sum), new Decimal(0));
    const values = parts.reduce((all, part) => all + part.values, 0);
    return finish(sum, values)?.toFixed() ?? null;
  };
  return {
    newRow() {
      const row = { sum: new Decimal(0), values: 0 };
      rows.push(row);
      return {
        add(number) {
          row.sum = row.sum.plus(number);
          row.values++;
        },
        result: () => resultOf([row]),
      };
    },
    result: () => resultOf(rows),
  };
}

function extreme(direction: 1 | -1): Accumulator<Big> {
  let furthest: Big | null = null;
  return {
    add(number) {
      if (furthest === null || number.cmp(furthest) === direction) furthest = number;
    },
    result: () => furthest?.toFixed() ?? null,
  };
}
