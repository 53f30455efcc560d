// Kills a task process that passes its memory limit or outlives the server. It runs in a thread of
// that process, so it works even while the task blocks the main thread.
import { writeSync } from "node:fs";
import { workerData } from "node:worker_threads";
import { killGroup } from "../processes.js";
import { OVER_MEMORY_MARK, type WatchdogSettings } from "./protocol.js";

const WATCH_EVERY_MS = 50;
const STANDARD_ERROR = 2;

const { serverPid, maxMemoryBytes } = workerData as WatchdogSettings;

setInterval(() => {
  if (isOrphan()) killGroup(process.pid);
  if (process.memoryUsage.rss() <= maxMemoryBytes) return;
  try {
    writeSync(STANDARD_ERROR, `\n${OVER_MEMORY_MARK}\n`);
  } finally {
    killGroup(process.pid);
  }
}, WATCH_EVERY_MS);

/** On Unix an orphan gets a new parent. Windows keeps the old id, so there the server is probed. */
function isOrphan(): boolean {
  if (process.platform !== "win32") return process.ppid !== serverPid;
  try {
    return !process.kill(serverPid, 0);
  } catch {
    return true;
  }
}
