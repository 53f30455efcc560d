import type { Warning } from "./warning.js";

export const HELD_REASONS = [
  "MISSING",
  "INVALID",
  "AMBIGUOUS",
  "OUT_OF_RANGE",
  "NOT_FOUND",
  "CONFLICT",
  "BUSY",
  "GONE",
  "TASK_FAILED",
] as const;
export type HeldReason = (typeof HELD_REASONS)[number];

/** Duly stored nothing, because it would have had to guess. Returned, never thrown. */
export interface Held {
  readonly held: true;
  readonly reason: HeldReason;
  /** The input to supply or correct, as a dotted path without the leading `input.`. */
  readonly field: string | null;
  readonly message: string;
  readonly choices: readonly string[];
}

type HeldConstructor = (field: string | null, message: string, choices?: readonly string[]) => Held;

function because(reason: HeldReason): HeldConstructor {
  return (field, message, choices = []) => ({ held: true, reason, field, message, choices });
}

export const missing = because("MISSING");
export const invalid = because("INVALID");
export const ambiguous = because("AMBIGUOUS");
export const outOfRange = because("OUT_OF_RANGE");
export const notFound = because("NOT_FOUND");
export const conflict = because("CONFLICT");
export const busy = because("BUSY");
export const gone = because("GONE");
export const taskFailed = because("TASK_FAILED");

export function isHeld(value: unknown): value is Held {
  return typeof value === "object" && value !== null && "held" in value && value.held === true;
}

/** The same Held or warning, seen from the input that contains its field. */
export function within<Note extends Held | Warning>(parent: string, note: Note): Note {
  return { ...note, field: note.field === null ? parent : `${parent}.${note.field}` };
}

/** Input as a message shows it: quoted, escaped, and cut short. */
export function quote(text: string): string {
  return JSON.stringify(text.length > 80 ? `${text.slice(0, 80)}…` : text);
}
