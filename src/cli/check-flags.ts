import type { RetentionCheck } from "../actions/kind.js";
import { type Held, invalid, isHeld, quote } from "../base/held.js";
import type { Warning } from "../base/warning.js";
import { type CheckRequest, type FileCheckInput, readRequest } from "../retention/request.js";
import { parseSize } from "../retention/sizes.js";
import { systemClock } from "../time/clock.js";
import type { OutputOptions } from "./output.js";

export interface CheckFlags extends OutputOptions {
  cycles?: string;
  allowedBytes?: string;
  allowedHandles?: string;
  measure?: string;
  export?: string;
  payload?: string;
  window?: string;
  snapshot?: string;
  timeout: string;
  maxMemory: string;
}

const MEASURES = new Map<string, RetentionCheck["measure"]>([
  ["buffers", "BUFFERS"],
  ["heap-and-buffers", "HEAP_AND_BUFFERS"],
]);
const JSON_EXAMPLES = {
  payload: '{"region":"eu"}',
  window: '{"from":"now-1w/w","to":"now/w","timeZone":"UTC"}',
  snapshot: '{"id":"…","count":120}',
};

export function readCheckFlags(path: string, flags: CheckFlags): CheckRequest | Held {
  const input = inputOf(flags);
  const request = isHeld(input) ? input : readRequest(path, input, systemClock.now());
  return isHeld(request) ? spelledAsFlag(request) : request;
}

/** It keeps the API's field name, while its message and choices are spelled as flags are. */
export function spelledAsFlag<Note extends Held | Warning>(note: Note): Note {
  const field = note.field?.split(".")[0];
  if (field === undefined || field === "task") return note;
  const flag = `--${field.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
  const named = note.message.replace(new RegExp(`\\b${field}\\b`), flag);
  return {
    ...note,
    message: field in JSON_EXAMPLES && !named.startsWith(flag) ? `${flag}: ${note.message}` : named,
    choices: field === "measure" ? [...MEASURES.keys()] : note.choices,
  };
}

function inputOf(flags: CheckFlags): FileCheckInput | Held {
  const input: FileCheckInput = { export: flags.export, timeout: flags.timeout };
  for (const field of ["cycles", "allowedHandles"] as const) {
    const text = flags[field];
    if (text === undefined) continue;
    if (!/^-?\d+(\.\d+)?$/.test(text))
      return invalid(field, `${field} must be a whole number, not ${quote(text)}.`);
    input[field] = Number(text);
  }
  for (const field of ["allowedBytes", "maxMemory"] as const) {
    const text = flags[field];
    const bytes = text === undefined ? undefined : readSize(field, text);
    if (isHeld(bytes)) return bytes;
    input[field] = bytes;
  }
  input.measure = MEASURES.get(flags.measure?.toLowerCase().replaceAll("_", "-") ?? "");
  if (flags.measure !== undefined && !input.measure) {
    return invalid("measure", `measure cannot be ${quote(flags.measure)}. Choose what to count.`);
  }
  for (const field of ["payload", "window", "snapshot"] as const) {
    try {
      input[field] = JSON.parse(flags[field] ?? "null");
    } catch {
      return invalid(field, `${field} is not JSON. Write it like '${JSON_EXAMPLES[field]}'.`);
    }
  }
  return input;
}

function readSize(field: string, text: string): number | Held {
  return (
    parseSize(text) ??
    invalid(field, `${field} ${quote(text)} is not a size. Write it like 4096, 64KiB or 256MiB.`)
  );
}
