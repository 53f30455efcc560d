// Conditions are decided here and never in SQL, so both databases give the same answer.

import type { Json } from "../base/limits.js";
import type { Condition, Scalar } from "./condition.js";
import { compareText } from "../records/text-order.js";

/** Whether a record's data, as JSON text, meets every condition. */
export function matcherFor(conditions: readonly Condition[]): (data: string) => boolean {
  if (conditions.length === 0) return () => true;
  const tests = conditions.map(testFor);
  return (text) => {
    const data: Json = JSON.parse(text);
    return tests.every((test) => test(data));
  };
}

function testFor(condition: Condition): (data: Json) => boolean {
  const accepts = acceptorFor(condition);
  const acceptsAbsence = condition.op === "EXISTS" && !condition.value;
  return (data) => {
    const found = valueAt(data, condition.field);
    return found === undefined ? acceptsAbsence : accepts(found);
  };
}

const ORDERS = {
  LT: (order: number) => order < 0,
  LTE: (order: number) => order <= 0,
  GT: (order: number) => order > 0,
  GTE: (order: number) => order >= 0,
};

function acceptorFor({ op, value }: Condition): (found: Json) => boolean {
  switch (op) {
    case "EXISTS":
      return () => value;
    case "EQ":
      return isOneOf([value]);
    case "NE": {
      const isEqual = isOneOf([value]);
      return (found) => !isEqual(found);
    }
    case "IN":
      return isOneOf(value);
    case "CONTAINS": {
      const part = foldCase(value);
      const contains = (found: Json): boolean => {
        const text = asText(found);
        return text !== undefined && foldCase(text).includes(part);
      };
      return (found) => (Array.isArray(found) ? found.some(contains) : contains(found));
    }
    default:
      return (found) => ORDERS[op](compare(found, value));
  }
}

function isOneOf(values: readonly Scalar[]): (found: Json) => boolean {
  const wanted = new Set<Scalar | undefined>(values);
  const hasNumber = (found: Json): boolean => {
    const number = asNumber(found);
    return number !== undefined && wanted.has(number) && roundedOff(found, number) === 0;
  };
  return (found) =>
    found === null
      ? wanted.has(null)
      : wanted.has(asText(found)) || hasNumber(found) || wanted.has(asBoolean(found));
}

/** NaN where the two have no order, which fails every comparison. */
function compare(found: Json, value: number | string): number {
  if (typeof value === "number") {
    const number = asNumber(found) ?? NaN;
    return number === value ? roundedOff(found, value) : number - value;
  }
  const text = asText(found);
  return text === undefined ? NaN : compareText(text, value);
}

/** Narrower than `Number`, which also reads "", "0x10" and "Infinity". */
const DECIMAL = /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i;

function asNumber(found: Json): number | undefined {
  if (typeof found === "number") return found;
  return typeof found === "string" && DECIMAL.test(found.trim()) ? Number(found) : undefined;
}

/** The sign of what long digits lost in becoming that whole number, which keeps only about sixteen. */
function roundedOff(found: Json, number: number): number {
  if (typeof found !== "string" || found.length < 16 || !Number.isInteger(number)) return 0;
  const [exact, rounded] = [digitsOf(found.trim()), digitsOf(String(number))];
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

function asText(found: Json): string | undefined {
  return typeof found === "object" ? undefined : String(found);
}

/** A CSV has only text, and a spreadsheet writes TRUE. */
function asBoolean(found: Json): boolean | undefined {
  if (typeof found === "boolean") return found;
  if (typeof found !== "string" || !/^(?:true|false)$/i.test(found)) return undefined;
  return found.toLowerCase() === "true";
}

/** Ends in upper case, where ß meets SS and the two sigmas meet each other. */
function foldCase(text: string): string {
  return text.toLowerCase().toUpperCase();
}

/** A key that has dots in it goes before the path that it looks like. */
function valueAt(data: Json, path: string): Json | undefined {
  const whole = childOf(data, path);
  if (whole !== undefined) return whole;
  for (let dot = path.indexOf("."); dot !== -1; dot = path.indexOf(".", dot + 1)) {
    const child = childOf(data, path.slice(0, dot));
    const found = child === undefined ? undefined : valueAt(child, path.slice(dot + 1));
    if (found !== undefined) return found;
  }
  return undefined;
}

function childOf(data: Json, key: string): Json | undefined {
  if (typeof data !== "object" || data === null || !Object.hasOwn(data, key)) return undefined;
  return Array.isArray(data) ? data[Number(key)] : data[key];
}
