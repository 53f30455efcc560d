import { isDeepStrictEqual } from "node:util";
import { type Held, ambiguous, invalid, isHeld, missing, quote } from "../base/held.js";
import { type Json, checkText, jsonText } from "../base/limits.js";
import { DAY } from "../time/calendar.js";
import { formatInstant, parseDate, parseInstant } from "../time/instant.js";

/** At four bytes a character, this still fits in a PostgreSQL index entry. */
const KEY_CHARACTERS = 500;

export interface RecordInput {
  key: string;
  time: string;
  data?: unknown;
}

/** A record as the API and an export show it. */
export interface DataRecord {
  key: string;
  /** An instant in UTC, or a plain date. */
  time: string;
  data: Json;
}

export interface StoredRecord {
  key: string;
  time: number;
  /** The record has a plain date, and `time` is that date's midnight in UTC. */
  dateOnly: boolean;
  /** JSON text. */
  data: string;
}

/** A record on its way into a collection. */
export interface IncomingRecord extends StoredRecord {
  /** Where the record starts in its file, counted from 1. */
  line: number;
}

export interface RecordChanges {
  added: number;
  changed: number;
  unchanged: number;
  deleted: number;
}

/** Whether an import deletes this stored record if its file lacks it. */
export type Replaces = (record: Omit<StoredRecord, "data">) => boolean | Held;

export function checkKey(field: string, key: string): Held | null {
  if (key.trim() === "") return missing(field, `${field} is empty. Give every record a key.`);
  return checkText(field, key, KEY_CHARACTERS);
}

/** `path` is where the record stands in the request, such as `records.3`. */
export function defineRecord(path: string, input: RecordInput): StoredRecord | Held {
  const badKey = checkKey(`${path}.key`, input.key);
  if (badKey) return badKey;
  const day = parseDate(input.time);
  const time = day === null ? parseInstant(input.time) : day * DAY;
  if (time === null) return unreadableTime(`${path}.time`, input.time);
  const data = jsonText(`${path}.data`, input.data ?? {});
  return isHeld(data) ? data : { key: input.key, time, dateOnly: day !== null, data };
}

function unreadableTime(field: string, text: string): Held {
  if ((parseInstant(`${text}Z`) ?? parseInstant(`${text}:00Z`)) !== null) {
    return ambiguous(
      field,
      `${field} ${quote(text)} has no offset, so it could be in any zone. Write it like 2026-03-10T09:30:00Z or 2026-03-10T09:30:00+01:00.`,
    );
  }
  return invalid(
    field,
    `${field} ${quote(text)} is not a time. Give an instant such as 2026-03-10T09:30:00Z, or a plain date such as 2026-03-10.`,
  );
}

export function formatRecordTime({
  time,
  dateOnly,
}: Pick<StoredRecord, "time" | "dateOnly">): string {
  const instant = formatInstant(time);
  return dateOnly ? instant.slice(0, 10) : instant;
}

export function toDataRecord(record: StoredRecord): DataRecord {
  return { key: record.key, time: formatRecordTime(record), data: JSON.parse(record.data) };
}

/** The order of the keys in `data` is no difference. */
export function sameContent(a: StoredRecord, b: StoredRecord): boolean {
  if (a.time !== b.time || a.dateOnly !== b.dateOnly) return false;
  if (a.data === b.data) return true;
  // Reordering keeps the length, so most real edits are told apart without parsing.
  if (a.data.length !== b.data.length) return false;
  return isDeepStrictEqual(JSON.parse(a.data), JSON.parse(b.data));
}

/**
 * By code point, which is how both databases sort UTF-8. JavaScript's own `<` goes by UTF-16
 * unit, and so puts an emoji before a full-width letter.
 */
export function compareText(a: string, b: string): number {
  const shared = Math.min(a.length, b.length);
  for (let index = 0; index < shared; index++) {
    if (a.charCodeAt(index) !== b.charCodeAt(index)) {
      return (a.codePointAt(index) ?? 0) - (b.codePointAt(index) ?? 0);
    }
  }
  return a.length - b.length;
}
