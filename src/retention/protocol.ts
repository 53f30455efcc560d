import type { RetentionCheck, TaskEvent } from "../actions/kind.js";
import type { HandleKind, OpenHandles, Retainer } from "./report.js";

/**
 * A check is three processes. The server or command starts a supervisor (supervisor.entry.ts), which
 * starts the child that runs the task (measure.entry.ts) and reads its snapshots on a thread
 * (reader.entry.ts). The supervisor runs none of the task's code, so it is always free to stop it,
 * also once its own parent is dead.
 */
export interface CheckJob {
  file: string;
  exportName: string;
  cycles: number;
  measure: RetentionCheck["measure"];
  /** Each run gets its own copy, with its own id and times. */
  event: TaskEvent;
  timeoutMs: number;
  maxMemoryBytes: number;
}

export const WARM_UP_RUNS = 10;

export function totalRuns(cycles: number): number {
  return WARM_UP_RUNS + 2 * cycles;
}

/** The child reports before every run of a short check, and a hundred times in a long round. */
export function runsPerReport(cycles: number): number {
  return Math.max(1, Math.ceil(cycles / 100));
}

/** The child's descriptors: it reads its job from a file, and writes its messages to a socket. */
export const CHILD_FD = { messages: 3, job: 4, sources: 5, snapshots: [6, 7, 8] } as const;

/** The first character of a script in the sources file. The runtime is Node and what loads the task. */
export const SOURCE_MARK = { task: "T", runtime: "R" } as const;

/** A script of Node or from a file, as against evaluated code, which may have been made from data. */
export const SCRIPT_URL = /^(node:|file:|\/)/;

export interface Progress {
  stage: "loading" | "running" | "snapshot" | "reading";
  /** How many runs have finished. */
  runs: number;
}

/** In a script as it ran. The line counts from 1, and the column from 0. */
export interface Position {
  url: string;
  line: number;
  column: number;
}

export interface OpenHandle {
  kind: HandleKind;
  /** The task's own call that opened it. */
  at: Position | null;
}

export type ChildMessage =
  | ({ type: "progress" } & Progress)
  | { type: "snapshot"; index: number }
  /** Sent before and after each snapshot. */
  | { type: "handles"; open: OpenHandle[] }
  | { type: "group"; pid: number; alive: boolean }
  | { type: "failed"; what: string }
  | { type: "finished" };

export interface Measurement {
  bufferBytes: number;
  heapBytes: number;
  /** The measured round's net growth, by the job's measure. It can be negative. */
  growth: number;
  settlingGrowth: number;
  retainers: Retainer[];
  handles: OpenHandles[];
}

export type CheckEnd =
  | { type: "measured"; measurement: Measurement }
  /** The task's doing. `what` completes the sentence "The task …". */
  | { type: "failed"; what: string }
  /** Not the task's doing. */
  | { type: "fault"; message: string };

export type SupervisorMessage =
  | ({ type: "progress" } & Progress)
  | { type: "group"; pid: number; alive: boolean }
  | CheckEnd;
