// Builds an earlier release from the repository's history, with today's node_modules.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { packageFile } from "../../src/base/package-files.js";

export const RELEASE_COMMITS = { "0.1.0": "e685deb", "0.2.0": "981922d" };

/** A new folder with the release's files. */
export function checkOutRelease(version: string) {
  const folder = mkdtempSync(join(tmpdir(), `duly-${version}-`));
  const input = execFileSync("git", ["archive", RELEASE_COMMITS[version]], {
    cwd: packageFile(""),
    maxBuffer: 2 ** 28,
  });
  execFileSync("tar", ["-x"], { cwd: folder, input });
  return folder;
}

export function buildRelease(version: string) {
  const folder = checkOutRelease(version);
  symlinkSync(packageFile("node_modules"), join(folder, "node_modules"));
  execFileSync("npm", ["run", "--silent", "build:server"], { cwd: folder });
  return {
    folder,
    main: join(folder, "dist/cli/main.js"),
    remove: () => rmSync(folder, { recursive: true, force: true }),
  };
}
