import { fileURLToPath } from "node:url";
import type { RetentionCheck, TaskEvent } from "../actions/kind.js";
import { type Held, invalid, isHeld } from "../base/held.js";
import type { WindowInput } from "../client/index.js";
import type { CheckReport } from "../retention/report.js";
import { checkShape, readRequest } from "../retention/request.js";
import { runCheck } from "../retention/run-check.js";
import { reportInWords } from "../retention/words.js";
import { systemClock } from "../time/clock.js";
import { formatInstant } from "../time/instant.js";

type Snapshot = NonNullable<TaskEvent["snapshot"]>;

export interface RetentionOptions {
  /** The runs to measure. The function runs twice as often, and ten times more. */
  cycles: number;
  /** What those runs may keep in all. */
  allowedBytes: number;
  measure: RetentionCheck["measure"];
  /** The files, sockets, timers and such that they may leave open. Without it, those only warn. */
  allowedHandles?: number;
  /** The function to run, if it is not the default export. */
  export?: string;
  payload?: unknown;
  /** Resolved at `anchor`, which is now by default. */
  window?: WindowInput & { anchor?: string };
  snapshot?: Pick<Snapshot, "id" | "count"> & Partial<Snapshot>;
  /** For the whole check: "2m" by default, and at most "1h". */
  timeout?: string;
  /** In bytes. The default and the limit are 2 GiB. */
  maxMemory?: number;
  /** Ends the check, which then rejects with the signal's reason. */
  signal?: AbortSignal;
}

export type RetentionResult = Omit<CheckReport, "checkedAt"> & { checkedAt: string };

const OPTIONS = {
  cycles: "number",
  allowedBytes: "number",
  measure: ["BUFFERS", "HEAP_AND_BUFFERS"],
  allowedHandles: "number",
  export: "string",
  payload: null,
  window: "object",
  snapshot: "object",
  timeout: "string",
  maxMemory: "number",
  signal: "object",
} satisfies Record<keyof RetentionOptions, unknown>;

/** `duly check` as a function. It really runs the export, in a process of its own. */
export async function checkRetention(
  file: string | URL,
  options: RetentionOptions,
): Promise<RetentionResult | Held> {
  if (typeof file !== "string" && !(file instanceof URL)) {
    return invalid(
      "task",
      "Give the path of the file, not a function: it runs in another process.",
    );
  }
  const path = String(file).startsWith("file:") ? fileURLToPath(String(file)) : String(file);
  const request =
    checkShape("options", options, OPTIONS) ?? readRequest(path, options, systemClock.now());
  if (isHeld(request)) return request;
  const { check, ...how } = request;
  const report = await runCheck(check, { ...how, clock: systemClock, signal: options.signal });
  return isHeld(report) ? report : { ...report, checkedAt: formatInstant(report.checkedAt) };
}

/** For `expect.extend`. */
export const retentionMatchers = {
  /** Throws where nothing was measured, so that `.not` cannot pass for the wrong reason. */
  toBeWithinAllowance(result: unknown): { pass: boolean; message: () => string } {
    if (isHeld(result)) {
      const choices = result.choices.length > 0 ? `\nChoices: ${result.choices.join(", ")}` : "";
      throw new Error(`The check was held (${result.reason}): ${result.message}${choices}`);
    }
    if (typeof result !== "object" || result === null || !("retainers" in result))
      throw new TypeError("toBeWithinAllowance takes the awaited result of checkRetention.");
    const report = result as RetentionResult;
    return { pass: report.withinAllowance, message: () => reportInWords(report) };
  },
};

/** What `retentionMatchers` adds to `expect`, for the runner's own `Matchers` to extend. */
export interface RetentionMatchers {
  toBeWithinAllowance(): void;
}
