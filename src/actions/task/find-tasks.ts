import { readdirSync, statSync } from "node:fs";
import { basename, extname, resolve } from "node:path";
import { codeOf, messageOf, SetupError } from "../../base/errors.js";

/** The absolute path of each task file in the folder, by task name. */
export function findTasks(folder: string): Map<string, string> {
  const files = new Map<string, string>();
  for (const entry of listFolder(folder).filter(isTaskFileName).sort()) {
    const file = resolve(folder, entry);
    if (statSync(file, { throwIfNoEntry: false })?.isDirectory()) continue;
    const name = basename(entry, extname(entry));
    const twin = files.get(name);
    if (twin) {
      throw new SetupError(
        `${basename(twin)} and ${entry} in ${folder} would both be the task "${name}". Rename or remove one.`,
      );
    }
    files.set(name, file);
  }
  return files;
}

function isTaskFileName(name: string): boolean {
  return /^[^._].*\.(js|mjs|ts)$/.test(name) && !name.endsWith(".d.ts");
}

function listFolder(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch (error) {
    if (codeOf(error) === "ENOENT") {
      throw new SetupError(
        `The tasks folder ${folder} does not exist. Create it, or name another.`,
      );
    }
    if (codeOf(error) === "ENOTDIR") {
      throw new SetupError(`${folder} is a file. Name the folder that holds the task files.`);
    }
    throw new SetupError(`The tasks folder ${folder} cannot be read: ${messageOf(error)}`);
  }
}
