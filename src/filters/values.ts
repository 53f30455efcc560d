// How a value in a record's data is found, and compared with a condition's.

import type { Json } from "../base/limits.js";
import { compareText } from "../records/record.js";
import type { Fold, NumberReader } from "./reading.js";

export type Scalar = null | boolean | number | string;

export function isOneOf(
  values: readonly Scalar[],
  read: NumberReader,
  fold: Fold,
): (found: Json) => boolean {
  const wanted = new Set<Scalar | undefined>(
    values.map((value) => (typeof value === "string" ? fold(value) : value)),
  );
  const hasNumbers = values.some((value) => typeof value === "number");
  const isWantedNumber = (found: Json): boolean => {
    const decimal = hasNumbers ? read(found)?.decimal : undefined;
    if (decimal === undefined) return false;
    return wanted.has(Number(decimal)) && roundedOff(decimal, Number(decimal)) === 0;
  };
  return (found) => {
    if (found === null) return wanted.has(null);
    const written = asText(found);
    const text = written && fold(written);
    return wanted.has(text) || wanted.has(asBoolean(text)) || isWantedNumber(found);
  };
}

/** In a list, any item may have the text. */
export function contains(text: string, fold: Fold): (found: Json) => boolean {
  const part = fold(text);
  const hasPart = (found: Json): boolean => {
    const whole = asText(found);
    return whole !== undefined && fold(whole).includes(part);
  };
  return (found) => (Array.isArray(found) ? found.some(hasPart) : hasPart(found));
}

/** Negative where the decimal is less than the value, and NaN where there is none. */
export function compareNumbers(decimal: string | undefined, value: number): number {
  if (decimal === undefined) return NaN;
  const number = Number(decimal);
  return number === value ? roundedOff(decimal, value) : number - value;
}

/** The sign of what long digits lost in becoming that whole number, which keeps only about sixteen. */
function roundedOff(decimal: string, number: number): number {
  if (decimal.length < 16 || !Number.isInteger(number)) return 0;
  const [exact, rounded] = [digitsOf(decimal), digitsOf(String(number))];
  const order = exact.places - rounded.places || compareText(exact.digits, rounded.digits);
  return Math.sign(number) * order;
}

/** A decimal's digits without the zeros around them, and how many of them stand before the point. */
function digitsOf(decimal: string): { digits: string; places: number } {
  const [, whole = "", fraction = "", power = 0] = /(\d*)\.?(\d*)(?:e(.+))?$/i.exec(
    decimal.replace(/^[+-]/, ""),
  )!;
  const digits = (whole + fraction).replace(/^0+/, "");
  const places = digits.length - fraction.length + Number(power);
  return { digits: digits.slice(0, digits.search(/[1-9]0*$/) + 1), places };
}

export function asText(found: Json): string | undefined {
  return typeof found === "object" ? undefined : String(found);
}

/** A CSV has only text, and a spreadsheet writes TRUE. */
function asBoolean(text = ""): boolean | undefined {
  return /^(?:true|false)$/i.test(text) ? text.toLowerCase() === "true" : undefined;
}

/**
 * The value of a field. Its exact name goes first, and then any name that `fold` makes equal to it.
 * A key that has dots in it goes before the path that it looks like.
 */
export function valueAt(data: Json, path: string, fold: Fold): Json | undefined {
  const exact = follow(data, path, childOf);
  if (exact !== undefined) return exact;
  return follow(data, path, (parent, key) => {
    if (typeof parent !== "object" || parent === null || Array.isArray(parent))
      return childOf(parent, key);
    const folded = fold(key);
    return childOf(parent, Object.keys(parent).find((name) => fold(name) === folded) ?? key);
  });
}

function follow(data: Json, path: string, step: typeof childOf): Json | undefined {
  const whole = step(data, path);
  if (whole !== undefined) return whole;
  for (let dot = path.indexOf("."); dot !== -1; dot = path.indexOf(".", dot + 1)) {
    const child = step(data, path.slice(0, dot));
    const found = child === undefined ? undefined : follow(child, path.slice(dot + 1), step);
    if (found !== undefined) return found;
  }
  return undefined;
}

function childOf(data: Json, key: string): Json | undefined {
  if (typeof data !== "object" || data === null || !Object.hasOwn(data, key)) return undefined;
  return Array.isArray(data) ? data[Number(key)] : data[key];
}
