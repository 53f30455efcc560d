import type { RetentionCheck } from "../actions/kind.js";
import { type Held, invalid, isHeld, missing, outOfRange } from "../base/held.js";
import { grouped, type Json, jsonText, LIMITS } from "../base/limits.js";
import type { RetentionMeasure } from "./report.js";

export interface RetentionCheckInput {
  task: string;
  cycles?: number | null;
  allowedBytes?: number | null;
  allowedHandles?: number | null;
  measure?: RetentionMeasure | null;
  payload?: unknown;
}

const REAL_MEASURES = ["BUFFERS", "HEAP_AND_BUFFERS"];
const MOST_ALLOWED_HANDLES = 1_000_000;

/** `purpose` completes the sentence "Give …". */
export function wholeNumber(
  field: string,
  value: number | null | undefined,
  most: number,
  purpose: string,
): number | Held {
  if (value == null) return missing(field, `${field} has no default. Give ${purpose}.`);
  if (!Number.isInteger(value))
    return invalid(field, `${field} must be a whole number, not ${value}.`);
  if (value >= 0 && value <= most) return value;
  const problem = value < 0 ? "is negative" : `is over the limit of ${grouped(most)}`;
  return outOfRange(field, `${field} ${problem}. Give a number from 0 to ${grouped(most)}.`);
}

/** Everything about a check but whether its task exists. */
export function defineCheck(input: RetentionCheckInput): RetentionCheck | Held {
  const cycles = wholeNumber(
    "cycles",
    input.cycles,
    LIMITS.checkCycles,
    "the number of runs to measure, such as 50",
  );
  if (isHeld(cycles)) return cycles;
  const allowedBytes = wholeNumber(
    "allowedBytes",
    input.allowedBytes,
    Number.MAX_SAFE_INTEGER,
    "the bytes that all the measured cycles together may keep",
  );
  if (isHeld(allowedBytes)) return allowedBytes;
  const allowedHandles =
    input.allowedHandles == null
      ? null
      : wholeNumber("allowedHandles", input.allowedHandles, MOST_ALLOWED_HANDLES, "a count");
  if (isHeld(allowedHandles)) return allowedHandles;
  const { measure } = input;
  if (measure == null) {
    return missing(
      "measure",
      "measure has no default. Choose whether to count only buffers, or the heap and buffers.",
      REAL_MEASURES,
    );
  }
  if (measure === "LISTED_BUFFERS") {
    return invalid(
      "measure",
      "LISTED_BUFFERS is the dry run's measure. Choose another for a real task.",
      REAL_MEASURES,
    );
  }
  const payload = jsonText("payload", input.payload ?? null);
  if (isHeld(payload)) return payload;
  const check = {
    task: input.task,
    cycles,
    allowedBytes,
    measure,
    payload: JSON.parse(payload) as Json,
  };
  // Left out where it is unused, so that the check equals one that was saved before it existed.
  return allowedHandles === null ? check : { ...check, allowedHandles };
}
