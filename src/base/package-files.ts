import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

/** This module runs from `src/` in development and from a chunk under `dist/` once built. */
function findPackageRoot(): string {
  let folder = dirname(fileURLToPath(import.meta.url));
  while (!existsSync(join(folder, "package.json")) && dirname(folder) !== folder) {
    folder = dirname(folder);
  }
  return folder;
}

export function packageFile(path: string): string {
  return join(findPackageRoot(), path);
}

/** The script built from `src/<name>.entry.ts`, for a child process or a worker thread. */
export function entryScript(name: string): string {
  return packageFile(`dist/${name}.entry.js`);
}
