// Finds the files of Duly's own package. An application that has bundled Duly may have none of them.
import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { SetupError } from "./errors.js";

/** This module runs from `src/base/` in development and from `dist/` or `dist/chunks/` once built. */
function findPackageRoot(): string | null {
  // A bundle in CommonJS has no `import.meta`.
  if (!import.meta.url?.startsWith("file:")) return null;
  const folder = dirname(fileURLToPath(import.meta.url));
  return [dirname(folder), dirname(dirname(folder))].find(isDulyPackage) ?? null;
}

function isDulyPackage(folder: string): boolean {
  const manifest = join(folder, "package.json");
  return existsSync(manifest) && readFileSync(manifest, "utf8").includes('"#libraries"');
}

export function isBundled(): boolean {
  return findPackageRoot() === null;
}

export function packageFile(path: string): string {
  const root = findPackageRoot();
  if (root !== null) return join(root, path);
  throw new SetupError(
    'SQLite, task files and retention checks need the files of the installed package. Mark "duly" as external in your bundler.',
  );
}

/** The script built from `src/<name>.entry.ts`, for a child process or a worker thread. */
export function entryScript(name: string): string {
  return packageFile(`dist/${name}.entry.js`);
}
