import { Option } from "commander";
import { type Held, isHeld } from "../base/held.js";
import type { Warning } from "../base/warning.js";
import { stopwatch } from "../time/clock.js";
import { printable, printableLines } from "./printable.js";

/** `failed` is also the status of a retention check that is over its allowance. */
export const EXIT = { done: 0, failed: 1, held: 2 } as const;

export interface OutputOptions {
  json?: boolean;
}

export function dbOption(): Option {
  return new Option("--db <file|url>", "a SQLite file or a postgres:// URL")
    .env("DULY_DB")
    .default("duly.db");
}

export function jsonOption(): Option {
  return new Option("--json", "print the result as JSON, with the API's field names");
}

/** Prints a result on standard output, or a Held as `printHeld` does. */
export function printResult<Result>(
  result: Result | Held,
  options: OutputOptions,
  toText: (result: Result) => string,
): void {
  if (isHeld(result)) printHeld(result, options);
  else
    process.stdout.write(`${options.json ? printable(JSON.stringify(result)) : toText(result)}\n`);
}

/** Sets the exit status. As text it goes to standard error, so that no pipe takes it for a result. */
export function printHeld(held: Held, options: OutputOptions): void {
  process.exitCode = EXIT.held;
  if (options.json) {
    process.stdout.write(`${printable(JSON.stringify(held))}\n`);
    return;
  }
  printNote(`Held (${held.reason}): ${held.message}`);
  if (held.choices.length > 0) printNote(`Choices: ${held.choices.join(", ")}`);
}

/** On standard error, so that no pipe takes them for a result. */
export function printWarnings(warnings: readonly Warning[]): void {
  for (const { code, message } of warnings) printNote(`Warning (${code}): ${message}`);
}

export function printFailure(message: string): void {
  process.exitCode = EXIT.failed;
  printNote(`duly: ${message}`);
}

/** For a person, on standard error. */
export function printNote(text: string): void {
  process.stderr.write(`${printableLines(text)}\n`);
}

export interface ProgressLine {
  update(text: string): void;
  /** Call it before printing anything else. */
  clear: () => void;
}

const REDRAW_MS = 100;
const ERASE_LINE = "\r\u001B[K";

/** One line on standard error that rewrites itself. Silent unless that is a terminal. */
export function progressLine(stream: NodeJS.WriteStream = process.stderr): ProgressLine {
  let drawnAt: number | null = null;
  return {
    update(text) {
      if (!stream.isTTY || (drawnAt !== null && stopwatch() - drawnAt < REDRAW_MS)) return;
      drawnAt = stopwatch();
      stream.write(ERASE_LINE + text.slice(0, (stream.columns || 80) - 1));
    },
    clear() {
      if (drawnAt !== null) stream.write(ERASE_LINE);
      drawnAt = null;
    },
  };
}

/** Counts the seconds of work that cannot say how far it is. */
export async function withProgress<Result>(doing: string, work: Promise<Result>): Promise<Result> {
  const progress = progressLine();
  let seconds = 0;
  const timer = setInterval(() => progress.update(`${doing}: ${++seconds}s`), 1000);
  try {
    return await work;
  } finally {
    clearInterval(timer);
    progress.clear();
  }
}
