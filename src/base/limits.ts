import { type Held, invalid, missing, outOfRange } from "./held.js";

export const LIMITS = {
  bodyBytes: 16 * 1024 * 1024,
  queryDepth: 15,
  queryAliases: 100,
  replyRows: 50_000,
  replyBytes: 64 * 1024 * 1024,
  allRepliesBytes: 96 * 1024 * 1024,
  defaultPage: 100,
  page: 1000,
  schedulesPerSave: 1000,
  jobsPerEnqueue: 10_000,
  previewCount: 1000,
  listItems: 100_000,
  eventsPerReplay: 100_000,
  markedTriggers: 100,
  jsonBytes: 256 * 1024,
  jsonDepth: 32,
  nameCharacters: 200,
  noteCharacters: 10_000,
  checkCycles: 100_000,
  checkMilliseconds: 120_000,
  checkMemoryBytes: 2 * 1024 ** 3,
} as const;

export type Json = null | boolean | number | string | Json[] | { [key: string]: Json };

export function grouped(count: number): string {
  return String(count).replace(/\B(?=(\d{3})+$)/g, ",");
}

/** False for text that a database would refuse or change: NUL, or half of a surrogate pair. */
export function isStorable(text: string): boolean {
  return !text.includes("\0") && text.isWellFormed();
}

export function checkText(field: string, text: string, maxCharacters: number): Held | null {
  const tooLong =
    text.length > maxCharacters &&
    (text.length > 2 * maxCharacters || Array.from(text).length > maxCharacters);
  if (tooLong) {
    return outOfRange(
      field,
      `${field} is over the limit of ${grouped(maxCharacters)} characters. Shorten it.`,
    );
  }
  if (isStorable(text)) return null;
  return invalid(
    field,
    `${field} contains a NUL or half of a surrogate pair, which cannot be stored. Remove it.`,
  );
}

export function checkName(field: string, name: string): Held | null {
  if (name.trim() === "") return missing(field, `${field} is empty. Give it a value.`);
  return checkText(field, name, LIMITS.nameCharacters);
}

export function checkCount(field: string, count: number, limit: number): Held | null {
  if (count <= limit) return null;
  return outOfRange(
    field,
    `${field} is over the limit of ${grouped(limit)} items. Send fewer at a time.`,
  );
}

/** The value as JSON text, if it is within the limits for a payload, an output or a record. */
export function jsonText(field: string, value: unknown): string | Held {
  const flaw = findFlaw(value, LIMITS.jsonDepth);
  if (flaw === "depth") {
    return outOfRange(
      field,
      `${field} is over the limit of ${LIMITS.jsonDepth} levels. Flatten it.`,
    );
  }
  if (flaw === "number") {
    return invalid(field, `${field} contains a number that JSON cannot hold. Write it as text.`);
  }
  const text = JSON.stringify(value) ?? "null";
  if (Buffer.byteLength(text) <= LIMITS.jsonBytes) return text;
  return outOfRange(
    field,
    `${field} is over the limit of 256 KiB. Keep the data elsewhere and pass a reference to it.`,
  );
}

function findFlaw(value: unknown, levelsLeft: number): "depth" | "number" | null {
  if (typeof value === "number") return Number.isFinite(value) ? null : "number";
  if (typeof value !== "object" || value === null) return null;
  if (levelsLeft === 0) return "depth";
  for (const child of Object.values(value)) {
    const flaw = findFlaw(child, levelsLeft - 1);
    if (flaw) return flaw;
  }
  return null;
}
