import { chmodSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { openTasks } from "../../../src/actions/task/task-runner.js";

/** A folder outside the project, so that neither its package.json nor its packages are found. */
export function folderWith(files) {
  const folder = mkdtempSync(join(tmpdir(), "duly-tasks-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  for (const [name, text] of Object.entries<string>(files)) writeFileSync(join(folder, name), text);
  return folder;
}

/** The same, with every file executable. */
export function commandsWith(files) {
  const folder = folderWith(files);
  for (const name of Object.keys(files)) chmodSync(join(folder, name), 0o755);
  return folder;
}

export function recordingLog() {
  const lines = [];
  const at = (level) => (fields, message) => void lines.push({ level, message, ...fields });
  return { lines, debug: at("debug"), info: at("info"), warn: at("warn"), error: at("error") };
}

export function eventWith(payload = null, id = "event-1") {
  const time = "2026-01-01T00:00:00.000Z";
  const when = { origin: "MANUAL" as const, scheduled: time, actual: time, attempt: 1 };
  return { id, schedule: "test", ...when, payload, window: null, snapshot: null };
}

export async function open(source, options = {}) {
  const log = recordingLog();
  const runner = await openTasks(source, { log, maxProcesses: 8, ...options });
  onTestFinished(() => runner.close());
  const run = (name, payload = null, signal = new AbortController().signal) =>
    runner.run(name, eventWith(payload), { signal });
  return { runner, run, log };
}

/** In a container without an init process, a dead orphan stays listed as a zombie. */
export function isRunning(pid) {
  try {
    process.kill(pid, 0);
    if (process.platform !== "linux") return true;
    return !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return false;
  }
}
