import { messageOf } from "../../base/errors.js";
import { type Held, ambiguous, invalid, outOfRange, quote } from "../../base/held.js";
import { LIMITS } from "../../base/limits.js";
import type { JsonPiece } from "./json-splitter.js";
import { FILE_FIELD } from "./options.js";
import { hasSeparateAccents } from "./table.js";

export type JsonObject = Record<string, unknown>;

export interface JsonRow {
  value: JsonObject;
  text: string;
  line: number;
}

const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d+(?:\.\d+)?(?:[eE][-+]?\d+)?/g;
const MAY_LOSE_DIGITS = /[:,[]\s*-?(?:[\d.]{16}|[\d.]+[eE][-+]?\d{3})/;
const MAY_ESCAPE_ACCENTS = /\\u(?:03[0-6]|309|11)/;
const DOUBLE_DIGITS = 17;

/** `isExport` is for Duly's own `{ key, time, data }`, whose text is taken exactly as it is. */
export function parseRecord(piece: JsonPiece, isExport: boolean): JsonRow | Held {
  const { text, line } = piece;
  if (piece.depth > LIMITS.jsonDepth + (isExport ? 1 : 0)) {
    return outOfRange(
      FILE_FIELD,
      `Line ${line}: the record is over the limit of ${LIMITS.jsonDepth} levels. Flatten it.`,
    );
  }
  let value: JsonObject;
  try {
    value = JSON.parse(text) as JsonObject;
  } catch (error) {
    return invalid(
      FILE_FIELD,
      `Line ${line}: the record ${quote(text)} is not valid JSON (${messageOf(error).replace(/\s+/g, " ")}). Correct it.`,
    );
  }
  const joinsAccents = !isExport && (hasSeparateAccents(text) || MAY_ESCAPE_ACCENTS.test(text));
  if (joinsAccents || MAY_LOSE_DIGITS.test(text)) {
    const rewritten = text.replace(STRING_OR_NUMBER, (token) => {
      if (!token.startsWith('"')) return losesDigits(token) ? `"${token}"` : token;
      return joinsAccents ? JSON.stringify((JSON.parse(token) as string).normalize()) : token;
    });
    if (rewritten !== text) value = JSON.parse(rewritten) as JsonObject;
  }
  if (countMembers(value) === piece.members) return { value, text, line };
  return ambiguous(
    FILE_FIELD,
    `Line ${line}: the record ${quote(text)} gives one name two values. Remove or rename one of them.`,
  );
}

/** The record with each number as the text that was written, so that 1.10 is not 1.1. */
export function withNumbersAsText({ text }: JsonRow): JsonObject {
  const quoted = text.replace(STRING_OR_NUMBER, (token) =>
    token.startsWith('"') ? token : `"${token}"`,
  );
  return JSON.parse(quoted) as JsonObject;
}

/** Such a number is kept as text, since every JSON reader after this one would round it. */
function losesDigits(token: string): boolean {
  const number = Number(token);
  if (/^-?\d+$/.test(token)) return String(number) !== token && !Number.isSafeInteger(number);
  const digits = token.replace(/[eE].*|\D/g, "").replace(/^0+/, "");
  if (!Number.isFinite(number) || (number === 0 && digits !== "")) return true;
  return /[1-9]/.test(digits.slice(DOUBLE_DIGITS));
}

function countMembers(value: unknown): number {
  if (typeof value !== "object" || value === null) return 0;
  let members = 0;
  if (Array.isArray(value)) for (const item of value) members += countMembers(item);
  else for (const name in value) members += 1 + countMembers((value as JsonObject)[name]);
  return members;
}

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
