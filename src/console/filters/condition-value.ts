// What the text typed for a condition's value means, and how a saved value is spelt to mean the same.
import type { Operator } from "../../client/index.js";
import { isAmbiguous, parseNumber } from "../../records/numbers.js";
import { FieldError, isJson, json } from "../lib/values.js";

export const ORDERINGS: Operator[] = ["LT", "LTE", "GT", "GTE"];
const QUOTED = /"(?:\\.|[^"\\])*"/g;
/** As a number, it would lose its first zeros or its last digits. */
const ID = /^(?:0\d+|\d{16,})$/;

/** Throws a question for a number with two readings. `name` is the form's field. */
export function readValue(name: string, op: Operator, typed: string): unknown {
  const asJson = (text: string): unknown => json({ [name]: text }, name);
  if (op === "IN" && !typed.startsWith("["))
    return itemsOf(typed).map((item) => readValue(name, "EQ", item));
  if (op === "IN") return asJson(typed);
  if (typed.startsWith('"') && isJson(typed)) return asJson(typed);
  if (op === "CONTAINS" || (ID.test(typed) && !ORDERINGS.includes(op))) return typed;
  const number = parseNumber(typed);
  if (!number) return isJson(typed) ? asJson(typed) : typed;
  if (isAmbiguous(number)) {
    const readings = Object.values(number.readings).map(Number);
    const choices = readings.toSorted((a, b) => Math.abs(a) - Math.abs(b)).map(spellNumber);
    throw new FieldError(name, `Is ${typed} the number ${choices.join(" or ")}?`, choices);
  }
  const decimal = number.readings.POINT;
  return isJson(decimal) ? asJson(decimal) : Number(decimal);
}

/**
 * The items of a typed list. Commas part them, but semicolons go first, and a comma between digits
 * belongs to its number where the list has commas with a space. Quotes keep an item whole.
 */
function itemsOf(typed: string): string[] {
  const unquoted = typed.replace(QUOTED, "");
  const comma = unquoted.includes(", ") ? /(?<!\d),|,(?!\d)/ : /,/;
  const separator = unquoted.includes(";") ? /;/ : comma;
  const item = new RegExp(`(?:${QUOTED.source}|(?!${separator.source}).)+`, "g");
  return (typed.match(item) ?? []).map((each) => each.trim()).filter(Boolean);
}

export function spellValue(op: Operator, value: unknown): string {
  if (typeof value === "number") return spellNumber(value);
  const isBare =
    typeof value === "string" &&
    /^[^\s"](.*\S)?$/.test(value) &&
    (op === "CONTAINS" || (!isJson(value) && !parseNumber(value)));
  return isBare ? value : JSON.stringify(value);
}

/** 1.125 could be thousands, and 1.1250 cannot. */
function spellNumber(value: number): string {
  const number = parseNumber(String(value));
  return number && isAmbiguous(number) ? `${value}0` : String(value);
}
