// Runs one executable file to its end, and leaves no process of its group behind.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { killGroup } from "../processes.js";

const KILL_AFTER_MS = 5000;
/** For a child that still writes after the program's exit, as in `exec > >(tee file)`. */
const LAST_OUTPUT_MS = 1000;

/**
 * Fixed text: the file arrives as `$0`, and is never parsed. The shell does what `spawn` cannot.
 *
 * - Descriptor 3 closes when the server dies, however it dies. The second line then kills the group.
 * - `cat` gives the program real pipes. Node's are sockets, on which `> /dev/stderr` fails.
 * - One pipe for both streams keeps their order.
 * - The traps let all but the program outlast SIGTERM, so that its last lines and status arrive.
 */
const SUPERVISOR = `
trap : TERM INT HUP
(trap '' TERM INT HUP; read -r _ <&3; kill -KILL 0) &
cat | { trap : TERM INT HUP; "$0" 2>&1 3>&-; echo $? >&3; } | { trap '' TERM INT HUP; cat; }
kill -KILL $!; wait
kill -KILL 0
`;

export interface Program {
  file: string;
  env: NodeJS.ProcessEnv;
  input: string;
  onOutput(chunk: Buffer): void;
  /** Sends the group SIGTERM, and SIGKILL five seconds later. */
  signal: AbortSignal;
}

/** The exit code, or null if the whole group was killed first. Rejects if nothing could start. */
export async function runProgram(program: Program): Promise<number | null> {
  const { file, env, input, signal } = program;
  const child = spawn("/bin/sh", ["-c", SUPERVISOR, file], {
    env,
    // A process group of its own: out of reach of the terminal's Ctrl-C, and killed as a whole.
    detached: true,
    stdio: ["pipe", "pipe", "ignore", "pipe"],
  });
  await once(child, "spawn");
  const pid = child.pid as number;
  const timers: NodeJS.Timeout[] = [];
  let isStopping = false;
  const stop = (): void => {
    if (isStopping) return;
    isStopping = true;
    killGroup(pid, "SIGTERM");
    timers.push(setTimeout(killGroup, KILL_AFTER_MS, pid));
  };
  let exitCode: number | null = null;

  // A program need not read its input.
  child.stdin?.on("error", () => {}).end(input);
  child.stdout?.on("data", (chunk: Buffer) => program.onOutput(chunk));
  child.stdio[3]?.once("data", (status: Buffer) => {
    exitCode = Number(status.toString());
    timers.push(setTimeout(stop, LAST_OUTPUT_MS));
  });
  // The shell kills its group as it ends, unless something killed the shell.
  child.on("exit", () => killGroup(pid));
  signal.addEventListener("abort", stop);
  if (signal.aborted) stop();

  await once(child, "close");
  signal.removeEventListener("abort", stop);
  timers.forEach(clearTimeout);
  return exitCode;
}
