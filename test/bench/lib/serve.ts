import { spawn } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";
import { locationOf, type Store } from "./store.js";

const MAIN = fileURLToPath(new URL("../../../dist/cli/main.js", import.meta.url));

/** Starts `duly serve` and returns as it prints where it listens. */
export async function serve(store: Store) {
  const child = spawn(process.execPath, [MAIN, "serve", "--port", "0", "--db", locationOf(store)]);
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
