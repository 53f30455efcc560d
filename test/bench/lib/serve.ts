import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { locationOf, type Store } from "./store.js";

/** The `duly` command of the package in `root`, or of this one. */
export const commandIn = (root = fileURLToPath(new URL("../../../", import.meta.url))) =>
  join(root, "dist/cli/main.js");

/** Starts `duly serve` and returns as it prints where it listens. */
export async function serve(store: Store, root?: string) {
  const args = ["serve", "--port", "0", "--db", locationOf(store)];
  const child = spawn(process.execPath, [commandIn(root), ...args]);
  const exited = once(child, "exit");
  let output = "";
  const origin = await new Promise<string>((resolve, reject) => {
    const read = (chunk: Buffer) => {
      output += chunk.toString();
      const match = /http:\/\/127\.0\.0\.1:\d+/.exec(output);
      if (match) resolve(match[0]);
    };
    child.stdout.on("data", read);
    child.stderr.on("data", read);
    child.once("close", () => reject(new Error(`duly serve ended:\n${output}`)));
  });
  const stop = async () => {
    child.kill();
    await exited;
  };
  return { origin, pid: child.pid!, stop };
}
