import { execFile } from "node:child_process";
import { readFile } from "node:fs/promises";
import { promisify } from "node:util";

/** False when the group has no process left. Signal 0 only asks. */
export function signalGroup(leader: number, signal: "SIGKILL" | 0): boolean {
  try {
    return process.kill(-leader, signal);
  } catch {
    return false;
  }
}

/** The process groups that a check has started. One that ends is forgotten: its id may be reused. */
export class ProcessGroups {
  private readonly leaders = new Set<number>();

  note({ pid, alive }: { pid: number; alive: boolean }): void {
    if (alive) this.leaders.add(pid);
    else this.leaders.delete(pid);
  }

  killAll(): void {
    for (const leader of this.leaders) signalGroup(leader, "SIGKILL");
    this.leaders.clear();
  }
}

/** 0 once the process is gone. */
export async function residentBytes(pid: number): Promise<number> {
  try {
    const kibibytes =
      process.platform === "linux"
        ? /^VmHWM:\s*(\d+)/m.exec(await readFile(`/proc/${pid}/status`, "utf8"))?.[1]
        : (await promisify(execFile)("ps", ["-o", "rss=", "-p", String(pid)])).stdout;
    return 1024 * Number(kibibytes ?? 0);
  } catch {
    return 0;
  }
}
