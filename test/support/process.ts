import { spawn } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { packageFile } from "../../src/base/package-files.js";

export interface CommandOptions {
  env?: Record<string, string | undefined>;
  /** By default a new, empty folder, so that no `duly.db` lands in the repository. */
  cwd?: string;
  /** A program to start Node with, such as `["prlimit", "--fsize=1000"]`. */
  wrapper?: string[];
  /** The script of another build. */
  main?: string;
}

const running = new Set<ReturnType<typeof startCommand>["stop"]>();
const folders: string[] = [];

/** Kills every process and removes every folder made here. Use as `afterEach(cleanUp)`. */
export async function cleanUp() {
  await Promise.all([...running].map((stop) => stop("SIGKILL")));
  for (const folder of folders.splice(0)) rmSync(folder, { recursive: true, force: true });
}

process.once("exit", () => {
  for (const stop of running) void stop("SIGKILL");
});

export function temporaryFolder() {
  const folder = mkdtempSync(join(tmpdir(), "duly-"));
  folders.push(folder);
  return folder;
}

/** Starts the built `duly` with these arguments, and none of the caller's `DULY_*` variables. */
export function startCommand(args: string[], options: CommandOptions = {}) {
  const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith("DULY_"));
  const [program, ...rest] = [
    ...(options.wrapper ?? []),
    process.execPath,
    options.main ?? packageFile("dist/cli/main.js"),
    ...args,
  ];
  const child = spawn(program, rest, {
    cwd: options.cwd ?? temporaryFolder(),
    env: { ...Object.fromEntries(inherited), ...options.env },
    stdio: ["ignore", "pipe", "pipe"],
  });
  const output = { stdout: "", stderr: "" };
  child.stdout.setEncoding("utf8").on("data", (text) => (output.stdout += text));
  child.stderr.setEncoding("utf8").on("data", (text) => (output.stderr += text));

  const exited = new Promise<{ status: number | null; stdout: string; stderr: string }>(
    (resolve, reject) => {
      const finish = (status: number | null) => {
        running.delete(stop);
        resolve({ status, ...output });
      };
      child.once("error", reject).once("close", finish);
      // A task's process may keep the pipes open after its server is killed.
      child.once("exit", (status) => setTimeout(finish, 500, status).unref());
    },
  );
  function stop(signal: NodeJS.Signals = "SIGTERM") {
    child.kill(signal);
    return exited;
  }
  running.add(stop);
  return { child, output, exited, stop };
}

/** Runs a command to its end. */
export function runCommand(args: string[], options?: CommandOptions) {
  return startCommand(args, options).exited;
}

/** Starts `duly serve` on a free port, and returns once it answers. */
export async function startServer(args: string[] = [], options: CommandOptions = {}) {
  const command = startCommand(["serve", ...args], {
    ...options,
    env: { DULY_PORT: "0", ...options.env },
  });
  const url = await new Promise<string>((resolve, reject) => {
    command.child.stdout.on("data", () => {
      const address = /(http:\/\/[^\s/]+)\s/.exec(command.output.stdout)?.[1];
      if (address) resolve(address);
    });
    command.exited.then(({ stderr }) => reject(new Error(`duly serve ended: ${stderr}`)), reject);
  });

  /** The whole reply, with its errors. */
  async function post(query: string, variables?: object, token = options.env?.DULY_TOKEN) {
    const response = await fetch(`${url}/graphql`, {
      method: "POST",
      headers: {
        "content-type": "application/json",
        ...(token ? { authorization: `Bearer ${token}` } : {}),
      },
      body: JSON.stringify({ query, variables }),
    });
    return response.json();
  }

  /** The reply's data. Throws if it has errors. */
  async function query(text: string, variables?: object) {
    const { data, errors } = await post(text, variables);
    if (errors) throw new Error(JSON.stringify(errors));
    return data;
  }

  return { ...command, url, post, query };
}

export type Server = Awaited<ReturnType<typeof startServer>>;
