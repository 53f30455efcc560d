// The messages between the server and a task's child process.
import type { Held } from "../../base/held.js";
import type { Json } from "../../base/limits.js";
import type { AttemptOutcome, TaskEvent } from "../kind.js";

export type ToChild =
  | { type: "load"; file: string }
  | { type: "run"; number: number; event: TaskEvent; traceparent?: string }
  | { type: "check"; payload: Json }
  | { type: "abort"; reason: string };

export type FromChild =
  | { type: "loaded"; error: string | null; residentBytes: number; hasSchema: boolean }
  | { type: "checked"; misfit: Held | null }
  | { type: "ready" }
  | { type: "began" }
  | {
      type: "finished";
      outcome: AttemptOutcome;
      stack?: string;
      tookMs: number;
      reusable: boolean;
      residentBytes: number;
      /** A program that an attempt started still runs, and may print to the process's pipes. */
      hasLeftovers: boolean;
    }
  /** An error from work that an attempt left running after it ended. */
  | { type: "stray"; eventId: string | null; error: string; stack?: string };

export interface WatchdogSettings {
  serverPid: number;
  maxMemoryBytes: number;
}

/** The watchdog thread cannot use the IPC channel, so it says why it kills on standard error. */
export const OVER_MEMORY_MARK = "duly: the task process is over its memory limit";
