// A thread of each task process. It keeps watch even while the task spins on the main thread.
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

/** An orphan gets a new parent, but on Windows, where the old one has to be asked for. */
function isOrphan(): boolean {
  if (process.platform !== "win32") return process.ppid !== serverPid;
  try {
    return !process.kill(serverPid, 0);
  } catch {
    return true;
  }
}
