import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { vi } from "vitest";
import { isHeld } from "../../src/base/held.js";
import { packageFile } from "../../src/base/package-files.js";
import { runCheck } from "../../src/retention/run-check.js";
import { ManualClock } from "../../src/time/clock.js";
import { scratchFolder } from "../support/harness.js";

export const FIXTURES = packageFile("test/fixtures/tasks");

/** Writes files into a new folder, and returns the path of the first. */
export function writeTask(files: Record<string, string>, folder = scratchFolder()) {
  for (const [name, source] of Object.entries(files)) writeFileSync(join(folder, name), source);
  return join(folder, Object.keys(files)[0]);
}

/** Several fixtures share a process, since each check takes a second. The benchmark runs them singly. */
export function together(files: string[], folder = FIXTURES) {
  const imports = files.map(
    (file, at) => `import task${at} from ${JSON.stringify(join(folder, file))};`,
  );
  const calls = files.map((_, at) => `await task${at}();`);
  return writeTask({
    "all.mjs": `${imports.join("\n")}\nexport default async () => { ${calls.join(" ")} };`,
  });
}

export function check(file: string, changes = {}, options = {}) {
  return runCheck(
    {
      task: "task",
      cycles: 50,
      allowedBytes: 255,
      measure: "HEAP_AND_BUFFERS",
      payload: null,
      ...changes,
    },
    { file, clock: new ManualClock(0), ...options },
  );
}

export async function measure(file: string, changes = {}, options = {}) {
  const report = await check(file, changes, options);
  if (isHeld(report)) throw new Error(report.message);
  return report;
}

/** A task that starts two helpers, one of them detached, notes every pid in `pidFile`, then does `then`. */
export function spawningTask(pidFile: string, then: string) {
  return `
    import { spawn } from "node:child_process";
    import { renameSync, writeFileSync } from "node:fs";
    const file = ${JSON.stringify(pidFile)};
    let helpers;
    export default function run() {
      if (!helpers) {
        helpers = [false, true].map((detached) => spawn("sleep", ["100"], { detached, stdio: "ignore" }));
        writeFileSync(file + ".new", JSON.stringify([process.ppid, process.pid, ...helpers.map(({ pid }) => pid)]));
        renameSync(file + ".new", file);
      }
      ${then}
    }`;
}

/** The supervisor, the task's process, and its two helpers. */
export function pidsIn(pidFile: string): Promise<number[]> {
  return vi.waitFor(() => JSON.parse(readFileSync(pidFile, "utf8")), { timeout: 30_000 });
}

export function isRunning(pid: number) {
  try {
    process.kill(pid, 0);
    // A dead process is listed until its new parent collects it, which in a container may be never.
    return process.platform !== "linux" || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return false;
  }
}
