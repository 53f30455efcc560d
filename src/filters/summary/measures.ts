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

export interface Accumulator<Value> {
  add(value: Value): void;
  result(): string | null;
}

/** Counts the values that all of one summary's distinct counts remember. */
export interface Memory {
  values: number;
}

export type MeasureRule =
  | { takes: "values"; start(memory: Memory): Accumulator<Json> }
  | { takes: "numbers"; start(): Accumulator<Big> };

export const MEASURES: Record<MeasureOp, MeasureRule> = {
  COUNT: { takes: "values", start: count },
  COUNT_DISTINCT: { takes: "values", start: countDistinct },
  SUM: { takes: "numbers", start: () => adding((sum) => sum) },
  AVERAGE: { takes: "numbers", start: () => adding((sum, n) => (n > 0 ? sum.div(n) : null)) },
  MIN: { takes: "numbers", start: () => extreme(-1) },
  MAX: { takes: "numbers", start: () => extreme(1) },
};

function count(): Accumulator<Json> {
  let values = 0;
  return { add: () => void values++, result: () => String(values) };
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

function adding(finish: (sum: Big, values: number) => Big | null): Accumulator<Big> {
  let [sum, values] = [new Decimal(0), 0];
  return {
    add(number) {
      sum = sum.plus(number);
      values++;
    },
    result: () => finish(sum, values)?.toFixed() ?? null,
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
