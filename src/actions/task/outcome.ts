// Turns what a task returned or threw into the outcome of its attempt.
import { inspect } from "node:util";
import type { AttemptOutcome } from "../kind.js";
import { hideTokens } from "../../base/attempt-token.js";
import { messageOf } from "../../base/errors.js";
import { isHeld } from "../../base/held.js";
import { jsonText } from "../../base/limits.js";
import { verdictOf } from "../verdicts.js";

const ERROR_CHARACTERS = 2000;

const DEFERRED = Symbol.for("duly.deferred");

/** A task's `context.defer`. */
export function defer(): symbol {
  return DEFERRED;
}

/** An output that cannot be kept fails for good: a retry would repeat work that was done. */
export function outcomeOfReturn(value: unknown): AttemptOutcome {
  if (value === undefined || value === null) return { error: null, output: null };
  if (value === DEFERRED) return { error: null, isDeferred: true };
  let problem: string;
  try {
    const text = JSON.stringify(value, refuseLossyValue) as string | undefined;
    if (text === undefined) throw new Error(`it is a ${typeof value}`);
    const output = jsonText("Its output", JSON.parse(text));
    if (!isHeld(output)) return { error: null, output };
    problem = output.message;
  } catch (error) {
    problem = `Its output is not JSON: ${describeError(error).split("\n")[0]}. Return plain data.`;
  }
  return { error: `The task did run, and is not retried. ${problem}`, final: true };
}

export function outcomeOfThrow(thrown: unknown): AttemptOutcome {
  return verdictOf(thrown, describeError(thrown));
}

/** JSON.stringify would turn these into `null` or `{}` without a word. */
function refuseLossyValue(_key: string, value: unknown): unknown {
  if (typeof value === "number" && !Number.isFinite(value)) throw new Error(`it holds ${value}`);
  if (value instanceof Map || value instanceof Set || value instanceof Promise) {
    throw new Error(`it holds a ${value.constructor.name}`);
  }
  return value;
}

/** Whatever was thrown, as text of bounded length that both databases can store. */
export function describeError(thrown: unknown): string {
  const cause = thrown instanceof Error && thrown.cause ? ` (${textOf(thrown.cause)})` : "";
  const text = hideTokens(textOf(thrown) + cause);
  const cut = text.length > ERROR_CHARACTERS ? `${text.slice(0, ERROR_CHARACTERS)}…` : text;
  return cut.replaceAll("\0", "\uFFFD").replace(/\p{Surrogate}/gu, "\uFFFD");
}

function textOf(thrown: unknown): string {
  if (thrown instanceof Error) return messageOf(thrown) || thrown.name;
  return typeof thrown === "string" && thrown !== ""
    ? thrown
    : inspect(thrown, { breakLength: Infinity });
}

export function stackOf(thrown: unknown): string | undefined {
  return thrown instanceof Error
    ? hideTokens(thrown.stack)?.slice(0, 4 * ERROR_CHARACTERS)
    : undefined;
}

export function abortedOutcome(signal: AbortSignal): AttemptOutcome {
  return { error: describeError(signal.reason) };
}
