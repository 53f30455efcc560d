/** Kills a task process together with whatever it started. It may be gone already. */
export function killGroup(pid: number): void {
  try {
    process.kill(process.platform === "win32" ? pid : -pid, "SIGKILL");
  } catch {
    // Nothing was left to kill.
  }
}
