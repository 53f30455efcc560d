// How an action says that a retry would not help, or should wait.
import { type Held, isHeld, outOfRange } from "../base/held.js";
import { checkCount } from "../base/limits.js";
import { parseDuration } from "../time/duration.js";
import type { AttemptOutcome } from "./kind.js";

const LONGEST_WAIT_MS = 365 * 86_400_000;

/** Thrown by a task, it fails the event with no retry. Any error with this `name` does. */
export class PermanentError extends Error {
  override readonly name = "PermanentError";
}

/** Thrown by a task, it sets the least wait before the retry. Any error with this `name` does. */
export class RetryAfterError extends Error {
  override readonly name = "RetryAfterError";

  constructor(
    message: string,
    /** A duration such as `90s`, or milliseconds. */
    readonly retryAfter: string | number,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

/** Recognises the two errors by name, since a task file need not import Duly, or may import another copy of it. */
export function verdictOf(thrown: unknown, error: string): AttemptOutcome {
  const { name, retryAfter } = Object(thrown) as Record<string, unknown>;
  if (name === "PermanentError") return { error, final: true };
  if (name !== "RetryAfterError") return { error };
  const wait =
    typeof retryAfter === "string" ? parseDuration("retryAfter", retryAfter) : retryAfter;
  if (typeof wait === "number" && Number.isFinite(wait)) {
    return { error, retryAfterMs: Math.min(Math.max(0, wait), LONGEST_WAIT_MS) };
  }
  const problem = isHeld(wait) ? wait.message : "Give a duration, or milliseconds.";
  return { error: `${error} (Its retryAfter was ignored. ${problem})` };
}

/** A list of statuses or exit codes that are permanent: sorted, each once, and all within range. */
export function defineCodes(
  field: string,
  given: readonly number[] | null | undefined,
  least: number,
  most: number,
): number[] | Held {
  const codes = given ?? [];
  const tooMany = checkCount(field, codes.length, most - least + 1);
  if (tooMany) return tooMany;
  const index = codes.findIndex((code) => code < least || code > most);
  if (index === -1) return [...new Set(codes)].sort((left, right) => left - right);
  const message = `${codes[index]} is not a failure's code. Give numbers from ${least} to ${most}.`;
  return outOfRange(`${field}.${index}`, message);
}
