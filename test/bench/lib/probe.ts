// A probe is the part of a workload that runs beside the subject, in a process of its own.
// Probes are compiled first, because a TypeScript loader would add to memory and start-up time.
import { fork } from "node:child_process";
import { once } from "node:events";
import { rmSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";

const inBench = (path: string) => fileURLToPath(new URL(`../${path}`, import.meta.url));
let compiled = false;

export function compileProbes() {
  if (compiled) return;
  rmSync(inBench(".build"), { recursive: true, force: true });
  buildSync({
    absWorkingDir: inBench(""),
    entryPoints: ["probes/*.ts", "lib/probe-main.ts"],
    entryNames: "[name]",
    outdir: ".build",
    bundle: true,
    splitting: true,
    format: "esm",
    platform: "node",
    packages: "external",
  });
  compiled = true;
}

/** Calls the default export of `probes/<name>.ts`. Its process lives until `stop`. */
export async function startProbe<Result>(name: string, options: object, flags: string[] = []) {
  compileProbes();
  const child = fork(inBench(".build/probe-main.js"), [name, JSON.stringify(options)], {
    execArgv: ["--expose-gc", ...flags],
    // Standard output is the report's, so whatever a subject prints goes to standard error.
    stdio: ["ignore", 2, 2, "ipc"],
  });
  const { label = "Duly" } = options as { label?: string };
  const exited = once(child, "exit");
  const result = await new Promise<Result>((resolve, reject) => {
    child.once("message", (message: { result: Result }) => resolve(message.result));
    child.once("close", (status, signal) =>
      reject(new Error(`Probe ${name} of ${label} ended with ${signal ?? status}; see above.`)),
    );
  });
  const stop = async () => {
    child.kill("SIGKILL");
    await exited;
  };
  return { result, pid: child.pid!, stop };
}

export async function probe<Result = number[]>(
  name: string,
  options: object,
  flags?: string[],
): Promise<Result> {
  const { result, stop } = await startProbe<Result>(name, options, flags);
  await stop();
  return result;
}
