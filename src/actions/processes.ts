// What task files and commands have in common: a folder of programs, run in process groups.
import { readdirSync } from "node:fs";
import { codeOf, messageOf, SetupError } from "../base/errors.js";

/** The variables that no task or command inherits, since they hold the server's own secrets. */
const serverSecrets = new Set([
  "DULY_DB",
  "DULY_SMTP",
  "DULY_NOTIFY",
  "DULY_TOKEN",
  "DULY_READ_TOKEN",
  "DULY_NOTIFY_SECRET",
  "DULY_NOTIFY_AUTHORIZATION",
]);

/** For a variable that is the server's secret only in some setups, and otherwise its jobs' own. */
export function withholdFromChildren(name: string): void {
  serverSecrets.add(name);
}

/** The server's environment without its secrets. */
export function childEnvironment(): NodeJS.ProcessEnv {
  const env = { ...process.env };
  for (const name of serverSecrets) delete env[name];
  return env;
}

/** The names in the folder, sorted. Throws a SetupError that says what is wrong with it. */
export function listFolder(folder: string, of: "task" | "command"): string[] {
  try {
    return readdirSync(folder).sort();
  } catch (error) {
    if (codeOf(error) === "ENOENT") {
      throw new SetupError(
        `The ${of}s folder ${folder} does not exist. Create it, or name another.`,
      );
    }
    if (codeOf(error) === "ENOTDIR") {
      throw new SetupError(`${folder} is a file. Name the folder that holds the ${of} files.`);
    }
    throw new SetupError(`The ${of}s folder ${folder} cannot be read: ${messageOf(error)}`);
  }
}

/** Signals a process together with whatever it started. It may be gone already. */
export function killGroup(pid: number, signal: NodeJS.Signals = "SIGKILL"): void {
  try {
    process.kill(process.platform === "win32" ? pid : -pid, signal);
  } catch {
    // Nothing was left to kill.
  }
}
