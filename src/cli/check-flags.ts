import { statSync } from "node:fs";
import { basename, extname, resolve } from "node:path";
import type { RetentionCheck } from "../actions/kind.js";
import { type Held, invalid, isHeld, notFound, outOfRange, quote } from "../base/held.js";
import { LIMITS } from "../base/limits.js";
import { defineCheck } from "../retention/define.js";
import { parseSize, sizeInWords } from "../retention/sizes.js";
import { parseDuration } from "../time/duration.js";
import type { OutputOptions } from "./output.js";

export interface CheckFlags extends OutputOptions {
  cycles?: string;
  allowedBytes?: string;
  measure?: string;
  payload?: string;
  timeout: string;
  maxMemory: string;
}

export interface CheckRequest {
  check: RetentionCheck;
  file: string;
  timeoutMs: number;
  maxMemoryBytes: number;
}

const MEASURES = new Map<string, RetentionCheck["measure"]>([
  ["buffers", "BUFFERS"],
  ["heap-and-buffers", "HEAP_AND_BUFFERS"],
]);
/** Node itself needs nearly this much to take a heap snapshot. */
const LEAST_MEMORY = 64 * 1024 ** 2;

/** A Held keeps the API's field name, while its message and choices are spelled as flags are. */
export function readCheckFlags(path: string, flags: CheckFlags): CheckRequest | Held {
  const request = read(path, flags);
  if (!isHeld(request) || request.field === null || request.field === "task") return request;
  const flag = `--${request.field.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
  return {
    ...request,
    message: request.message.replace(request.field, flag),
    choices: request.field === "measure" ? [...MEASURES.keys()] : request.choices,
  };
}

function read(path: string, flags: CheckFlags): CheckRequest | Held {
  const check = readCheck(basename(path, extname(path)), flags);
  if (isHeld(check)) return check;

  const timeoutMs = parseDuration("timeout", flags.timeout);
  if (isHeld(timeoutMs)) return timeoutMs;
  if (timeoutMs <= 0 || timeoutMs > LIMITS.checkMilliseconds) {
    return outOfRange("timeout", "timeout must be above zero and within the limit of 2 minutes.");
  }
  const maxMemoryBytes = readSize("maxMemory", flags.maxMemory);
  if (isHeld(maxMemoryBytes)) return maxMemoryBytes;
  if (maxMemoryBytes < LEAST_MEMORY || maxMemoryBytes > LIMITS.checkMemoryBytes) {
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
  return { check, file, timeoutMs, maxMemoryBytes };
}

function readCheck(task: string, flags: CheckFlags): RetentionCheck | Held {
  if (flags.cycles !== undefined && !/^-?\d+(\.\d+)?$/.test(flags.cycles)) {
    return invalid("cycles", `cycles must be a whole number, not ${quote(flags.cycles)}.`);
  }
  const allowedBytes =
    flags.allowedBytes === undefined ? null : readSize("allowedBytes", flags.allowedBytes);
  if (isHeld(allowedBytes)) return allowedBytes;
  const measure = MEASURES.get(flags.measure?.toLowerCase().replaceAll("_", "-") ?? "");
  if (flags.measure !== undefined && !measure) {
    return invalid("measure", `measure cannot be ${quote(flags.measure)}. Choose what to count.`);
  }
  let payload: unknown;
  try {
    payload = JSON.parse(flags.payload ?? "null");
  } catch {
    return invalid("payload", `payload is not JSON. Write it like '{"region":"eu"}'.`);
  }
  const cycles = flags.cycles === undefined ? null : Number(flags.cycles);
  return defineCheck({ task, cycles, allowedBytes, measure, payload });
}

function readSize(field: string, text: string): number | Held {
  return (
    parseSize(text) ??
    invalid(field, `${field} ${quote(text)} is not a size. Write it like 4096, 64KiB or 256MiB.`)
  );
}
