import { spawn } from "node:child_process";
import type { RetentionCheck, TaskEvent } from "../actions/kind.js";
import { childEnvironment } from "../actions/processes.js";
import { type Held, quote, taskFailed } from "../base/held.js";
import { LIMITS } from "../base/limits.js";
import { entryScript } from "../base/package-files.js";
import type { Clock } from "../time/clock.js";
import { formatInstant } from "../time/instant.js";
import { ProcessGroups } from "./processes.js";
import {
  type CheckEnd,
  type CheckJob,
  type SupervisorMessage,
  type Progress,
  totalRuns,
} from "./protocol.js";
import { judge, type CheckReport } from "./report.js";

export interface CheckOptions {
  file: string;
  /** The default export, unless this names another. */
  exportName?: string;
  clock: Clock;
  /** The event that the check is the action of, or what stands in for it. */
  event?: Partial<TaskEvent>;
  timeoutMs?: number;
  maxMemoryBytes?: number;
  /** Sends what the task prints to standard error. Otherwise it is dropped. */
  showOutput?: boolean;
  onProgress?: (progress: Progress) => void;
  /** Stops the check, which then rejects with the signal's reason. */
  signal?: AbortSignal;
}

/** Really runs the task. By the time this settles, every process that the check started is ended. */
export async function runCheck(
  check: RetentionCheck,
  options: CheckOptions,
): Promise<CheckReport | Held> {
  const end = await runSupervisor(
    {
      file: options.file,
      exportName: options.exportName ?? "default",
      cycles: check.cycles,
      measure: check.measure,
      event: eventFor(check, options),
      timeoutMs: options.timeoutMs ?? LIMITS.checkMilliseconds,
      maxMemoryBytes: options.maxMemoryBytes ?? LIMITS.checkMemoryBytes,
    },
    options,
  );
  options.signal?.throwIfAborted();
  if (end.type === "fault")
    throw new Error(`The retention check could not be made. ${end.message}`);
  if (end.type === "failed") {
    const what = end.what.replace(/[\0\p{Surrogate}]/gu, "\uFFFD").replace(/\.$/, "");
    return taskFailed(
      "task",
      `The task ${quote(check.task)} ${what}. Nothing was measured: mend that and check again.`,
    );
  }
  const { measurement } = end;
  return {
    id: null,
    task: check.task,
    ...judge(measurement, check, check.measure),
    totalRuns: totalRuns(check.cycles),
    checkedAt: options.clock.now(),
    nodeVersion: process.version,
    bufferBytes: Math.max(0, measurement.bufferBytes),
    heapBytes: Math.max(0, measurement.heapBytes),
    settlingBytes: Math.max(0, measurement.settlingGrowth),
    retainers: measurement.retainers,
  };
}

function eventFor(check: RetentionCheck, { event, clock }: CheckOptions): TaskEvent {
  const now = formatInstant(clock.now());
  return {
    id: `check-${crypto.randomUUID()}`,
    schedule: event?.schedule ?? check.task,
    origin: "CHECK",
    scheduled: event?.scheduled ?? now,
    actual: event?.actual ?? now,
    attempt: 1,
    payload: check.payload ?? event?.payload ?? null,
    window: event?.window ?? null,
    snapshot: event?.snapshot ?? null,
  };
}

function runSupervisor(
  job: CheckJob,
  { signal, showOutput, onProgress }: CheckOptions,
): Promise<CheckEnd> {
  signal?.throwIfAborted();
  const output = showOutput ? 2 : "ignore";
  const supervisor = spawn(process.execPath, [entryScript("retention/supervisor")], {
    env: childEnvironment(),
    detached: true,
    stdio: ["ignore", output, output, "ipc"],
  });
  const groups = new ProcessGroups();
  const stop = (): void => void supervisor.kill("SIGTERM");
  signal?.addEventListener("abort", stop);
  return new Promise<CheckEnd>((resolve, reject) => {
    let end: CheckEnd | undefined;
    supervisor.on("message", (message: SupervisorMessage) => {
      if (message.type === "progress") onProgress?.(message);
      else if (message.type === "group") groups.note(message);
      else end = message;
    });
    supervisor.on("error", reject);
    supervisor.on("close", (status, killedBy) => {
      // A supervisor that was itself killed has not cleared up.
      if (!end) groups.killAll();
      resolve(
        end ?? {
          type: "fault",
          message: `Its supervisor process ended with ${killedBy ?? `status ${status}`}.`,
        },
      );
    });
    supervisor.send?.(job, () => {});
  }).finally(() => signal?.removeEventListener("abort", stop));
}
