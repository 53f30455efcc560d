import type { RetentionCheck } from "../actions/kind.js";
import { counted } from "./sizes.js";

export const RETENTION_MEASURES = ["LISTED_BUFFERS", "BUFFERS", "HEAP_AND_BUFFERS"] as const;
export type RetentionMeasure = (typeof RETENTION_MEASURES)[number];

export interface Retainer {
  /** From the task or a global down to what is kept. Names from the source only, never data. */
  path: string[];
  objects: number;
  bytes: number;
}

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
}

/** The report of a real check. */
export type CheckReport = RetentionReport & { task: string; checkedAt: number };

export type Verdict = Pick<
  RetentionReport,
  "cycles" | "retainedBytes" | "allowedBytes" | "withinAllowance" | "measure" | "inWords"
>;

export const WHAT_IS_COUNTED: Record<RetentionMeasure, string> = {
  LISTED_BUFFERS:
    "Counted: the lengths of the Buffers left in the dry run's own list. Not counted: anything else; this is not the memory of the process.",
  BUFFERS:
    "Counted: ArrayBuffer storage that stayed reachable, whole pool slabs included. Not counted: JavaScript objects, strings and native memory.",
  HEAP_AND_BUFFERS:
    "Counted: JavaScript objects and ArrayBuffer storage that stayed reachable. Not counted: compiled code, hidden classes and native memory.",
};

type Allowance = Pick<RetentionCheck, "cycles" | "allowedBytes">;

/** The one decision that the dry run and a real check share. */
export function judge(
  growth: number,
  { cycles, allowedBytes }: Allowance,
  measure: RetentionMeasure,
): Verdict {
  const retainedBytes = Math.max(0, growth);
  const withinAllowance = retainedBytes <= allowedBytes;
  const verdict = { cycles, retainedBytes, allowedBytes, withinAllowance, measure };
  return { ...verdict, inWords: `${verdictInWords(verdict)} ${WHAT_IS_COUNTED[measure]}` };
}

export function verdictInWords(verdict: Omit<Verdict, "inWords">): string {
  const kept = `${counted(verdict.cycles, "cycle")} kept ${counted(verdict.retainedBytes, "byte")}`;
  const side = verdict.withinAllowance ? "within" : "over";
  return `${kept}, ${side} the allowance of ${counted(verdict.allowedBytes, "byte")}.`;
}
