// A check of a file, as `duly check` and `duly/testing` take it. No schema has checked its types.
import { statSync } from "node:fs";
import { basename, extname, resolve } from "node:path";
import type { RetentionCheck, TaskEvent } from "../actions/kind.js";
import {
  type Held,
  invalid,
  isHeld,
  missing,
  notFound,
  outOfRange,
  quote,
  within,
} from "../base/held.js";
import { jsonText, LIMITS } from "../base/limits.js";
import { WEEKDAYS } from "../time/calendar.js";
import { parseDuration } from "../time/duration.js";
import { formatInstant } from "../time/instant.js";
import { WINDOW_UNITS, type WindowInput } from "../time/windows/definition.js";
import { defineWindow, readAnchor, resolveWindow } from "../time/windows/window.js";
import { defineCheck, type RetentionCheckInput, wholeNumber } from "./define.js";
import { sizeInWords } from "./sizes.js";

export interface FileCheckInput extends Omit<RetentionCheckInput, "task"> {
  export?: string;
  window?: unknown;
  snapshot?: unknown;
  timeout?: string;
  maxMemory?: number;
}

export interface CheckRequest {
  check: RetentionCheck;
  file: string;
  exportName: string;
  event: Pick<TaskEvent, "window" | "snapshot">;
  timeoutMs: number;
  maxMemoryBytes: number;
}

/** For each field, its `typeof`, the values that it may have, or null for any. */
type Shape = Record<string, string | readonly string[] | null>;

const WINDOW: Shape = {
  last: "number",
  unit: WINDOW_UNITS,
  includeCurrent: "boolean",
  from: "string",
  to: "string",
  timeZone: "string",
  weekStart: WEEKDAYS,
  fiscalYearStartMonth: "number",
  anchor: "string",
} satisfies Record<keyof WindowInput | "anchor", unknown>;
const SNAPSHOT: Shape = { id: "string", count: "number", previousId: "string", summary: "object" };

const LONGEST_TIMEOUT_MS = 3_600_000;
/** Node itself needs nearly this much to take a heap snapshot. */
const LEAST_MEMORY = 64 * 1024 ** 2;

export function readRequest(path: string, input: FileCheckInput, now: number): CheckRequest | Held {
  const check = defineCheck({ ...input, task: basename(path, extname(path)) });
  if (isHeld(check)) return check;
  const window = readWindow(input.window, now);
  if (isHeld(window)) return window;
  const snapshot = readSnapshot(input.snapshot);
  if (isHeld(snapshot)) return snapshot;

  const timeoutMs =
    input.timeout == null ? LIMITS.checkMilliseconds : parseDuration("timeout", input.timeout);
  if (isHeld(timeoutMs)) return timeoutMs;
  if (timeoutMs <= 0 || timeoutMs > LONGEST_TIMEOUT_MS) {
    return outOfRange("timeout", "timeout must be above zero and within the limit of 1 hour.");
  }
  const maxMemoryBytes = input.maxMemory ?? LIMITS.checkMemoryBytes;
  if (!(maxMemoryBytes >= LEAST_MEMORY && maxMemoryBytes <= LIMITS.checkMemoryBytes)) {
    const range = `${sizeInWords(LEAST_MEMORY)} to the limit of ${sizeInWords(LIMITS.checkMemoryBytes)}`;
    return outOfRange("maxMemory", `maxMemory must be from ${range}. Write it like 256MiB.`);
  }

  const file = resolve(path);
  if (!statSync(file, { throwIfNoEntry: false })?.isFile()) {
    return notFound("task", `There is no file ${quote(path)}. Give the path of a task file.`);
  }
  if (!/\.(js|mjs|ts)$/.test(file)) {
    return invalid("task", `${quote(path)} is not a task file. Give a .js, .mjs or .ts file.`);
  }
  const exportName = input.export ?? "default";
  return { check, file, exportName, event: { window, snapshot }, timeoutMs, maxMemoryBytes };
}

function readWindow(value: unknown, now: number): TaskEvent["window"] | Held {
  if (value == null) return null;
  const flaw = checkShape("window", value, WINDOW);
  if (flaw) return flaw;
  const input = value as WindowInput & { anchor?: string | null };
  const anchor = readAnchor("anchor", input.anchor ?? "now", now);
  if (isHeld(anchor)) return within("window", anchor);
  const definition = defineWindow(input);
  const window = isHeld(definition) ? definition : resolveWindow(definition, anchor);
  if (isHeld(window)) return within("window", window);
  return {
    anchor: formatInstant(anchor),
    from: formatInstant(window.from),
    to: formatInstant(window.to),
    timeZone: window.timeZone,
  };
}

function readSnapshot(value: unknown): TaskEvent["snapshot"] | Held {
  if (value == null) return null;
  const flaw = checkShape("snapshot", value, SNAPSHOT);
  if (flaw) return flaw;
  const {
    id,
    count,
    previousId = null,
    summary,
  } = value as Partial<NonNullable<TaskEvent["snapshot"]>>;
  if (!id) return missing("snapshot.id", "snapshot.id is missing. Give the id of a snapshot.");
  const records = wholeNumber(
    "snapshot.count",
    count,
    Number.MAX_SAFE_INTEGER,
    "the number of its records",
  );
  if (isHeld(records)) return records;
  const text = jsonText("snapshot.summary", summary ?? null);
  return isHeld(text) ? text : { id, count: records, previousId, ...(summary && { summary }) };
}

export function checkShape(field: string, value: unknown, shape: Shape): Held | null {
  const names = Object.keys(shape);
  if (typeof value !== "object" || value === null || Array.isArray(value))
    return invalid(field, `${field} must be an object. Give it some of these fields.`, names);
  for (const [name, given] of Object.entries(value)) {
    if (!names.includes(name))
      return invalid(field, `${field} has no field ${quote(name)}. Use one of its own.`, names);
    const [path, wanted] = [`${field}.${name}`, shape[name]];
    if (given == null || !wanted || wanted === typeof given) continue;
    if (typeof wanted === "string") return invalid(path, `${path} must be of type ${wanted}.`);
    if (!wanted.includes(given as string))
      return invalid(path, `${path} is not one of its values. Choose one.`, [...wanted]);
  }
  return null;
}
