import type { RetentionCheck } from "../actions/kind.js";
import { grouped } from "../base/limits.js";
import { type Warning, warning } from "../base/warning.js";
import { plural } from "../base/words.js";

export const RETENTION_MEASURES = ["LISTED_BUFFERS", "BUFFERS", "HEAP_AND_BUFFERS"] as const;
export type RetentionMeasure = (typeof RETENTION_MEASURES)[number];

export interface Retainer {
  /** From the task or a global down to what is kept. Names from the source only, never data. */
  path: string[];
  objects: number;
  bytes: number;
}

export const HANDLE_KINDS = [
  "FILE",
  "SOCKET",
  "CHILD_PROCESS",
  "TIMER",
  "WATCHER",
  "WORKER",
  "OTHER",
] as const;
export type HandleKind = (typeof HANDLE_KINDS)[number];

export interface OpenHandles {
  kind: HandleKind;
  count: number;
  /** The task's own file and line, where that is known. */
  openedAt: string | null;
}

const HANDLE_NOUNS: Record<HandleKind, [one: string, several: string]> = {
  FILE: ["file", "files"],
  SOCKET: ["socket", "sockets"],
  CHILD_PROCESS: ["child process", "child processes"],
  TIMER: ["timer", "timers"],
  WATCHER: ["watcher", "watchers"],
  WORKER: ["worker", "workers"],
  OTHER: ["other handle", "other handles"],
};

/** Every nullable field is null for the dry run. */
export interface RetentionReport {
  id: string | null;
  cycles: number;
  retainedBytes: number;
  allowedBytes: number;
  withinAllowance: boolean;
  measure: RetentionMeasure;
  inWords: string;
  task: string | null;
  totalRuns: number | null;
  checkedAt: number | null;
  nodeVersion: string | null;
  bufferBytes: number | null;
  heapBytes: number | null;
  settlingBytes: number | null;
  retainers: Retainer[];
  handles: OpenHandles[];
  allowedHandles: number | null;
  warnings: Warning[];
}

/** The report of a real check. */
export type CheckReport = RetentionReport & { task: string; checkedAt: number };

export type Verdict = Pick<
  RetentionReport,
  | "cycles"
  | "retainedBytes"
  | "allowedBytes"
  | "withinAllowance"
  | "measure"
  | "inWords"
  | "handles"
  | "allowedHandles"
  | "warnings"
>;

export const WHAT_IS_COUNTED: Record<RetentionMeasure, string> = {
  LISTED_BUFFERS:
    "Counted: the lengths of the Buffers left in the dry run's own list. Not counted: anything else; this is not the memory of the process.",
  BUFFERS:
    "Counted: ArrayBuffer and Blob storage that stayed reachable, whole pool slabs included. Not counted: JavaScript objects, strings and other native memory.",
  HEAP_AND_BUFFERS:
    "Counted: JavaScript objects, and ArrayBuffer and Blob storage, that stayed reachable. Not counted: compiled code, hidden classes and other native memory.",
};

type Allowance = Pick<RetentionCheck, "cycles" | "allowedBytes" | "allowedHandles">;

/** The one decision that the dry run and a real check share. Handles never add to bytes. */
export function judge(
  { growth, handles }: { growth: number; handles: OpenHandles[] },
  { cycles, allowedBytes, allowedHandles }: Allowance,
  measure: RetentionMeasure,
): Verdict {
  const retainedBytes = Math.max(0, growth);
  const withinAllowance =
    retainedBytes <= allowedBytes && totalOf(handles) <= (allowedHandles ?? Infinity);
  const figures = {
    cycles,
    retainedBytes,
    allowedBytes,
    handles,
    allowedHandles: allowedHandles ?? null,
  };
  const inWords = `${verdictInWords(figures)} ${WHAT_IS_COUNTED[measure]}`;
  return { ...figures, withinAllowance, measure, inWords, warnings: warningsAbout(figures) };
}

type Figures = Omit<Verdict, "withinAllowance" | "measure" | "inWords" | "warnings">;

function warningsAbout({ cycles, handles, allowedHandles }: Figures): Warning[] {
  if (cycles === 0) {
    const message = "No cycle was measured, so any task passes. Measure 50 or more.";
    return [warning("NOTHING_MEASURED", "cycles", message)];
  }
  if (!handles[0] || allowedHandles !== null) return [];
  const which = handles.length === 1 ? ":" : ", among them";
  const message = `${plural(totalOf(handles), "handle")} stayed open${which} ${handlesInWords(handles[0])}. Set allowedHandles to fail a check for that.`;
  return [warning("HANDLES_LEFT_OPEN", "allowedHandles", message)];
}

export function verdictInWords(figures: Figures): string {
  const { cycles, retainedBytes, allowedBytes, handles, allowedHandles } = figures;
  const against = (amount: number, allowed: number, noun: string): string =>
    `${amount <= allowed ? "within" : "over"} the allowance of ${plural(allowed, noun)}.`;
  const bytes = `${plural(cycles, "cycle")} kept ${plural(retainedBytes, "byte")}, ${against(retainedBytes, allowedBytes, "byte")}`;
  if (allowedHandles === null) return bytes;
  const open = totalOf(handles);
  return `${bytes} ${plural(open, "handle")} stayed open, ${against(open, allowedHandles, "handle")}`;
}

export function handlesInWords({ kind, count, openedAt }: OpenHandles): string {
  const noun = HANDLE_NOUNS[kind][count === 1 ? 0 : 1];
  return `${grouped(count)} ${noun}${openedAt === null ? "" : `, opened at ${openedAt}`}`;
}

function totalOf(handles: readonly OpenHandles[]): number {
  return handles.reduce((sum, { count }) => sum + count, 0);
}
