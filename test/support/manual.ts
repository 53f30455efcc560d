// Reads the manual's code blocks, so that tests can run them as they are written.
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { runInThisContext } from "node:vm";
import { packageFile } from "../../src/base/package-files.js";
import { temporaryFolder } from "./process.js";

/** `language` is a pattern. */
export function blocksOf(page: string, language: string) {
  const pattern = new RegExp(`^\`\`\`(?:${language})\\n(.*?)^\`\`\`$`, "gms");
  return [...readFileSync(packageFile(page), "utf8").matchAll(pattern)].map(([, code]) => code);
}

/** The commands of a `console` block, each with the output that is shown for it. */
export function stepsOf(block: string) {
  return block
    .split(/^\$ /m)
    .slice(1)
    .map((step) => ({ line: step.split("\n")[0], shown: step.slice(step.indexOf("\n") + 1) }));
}

/** A new folder with Duly and Zod installed, and each block whose first line names its file. */
export function projectWithFilesOf(page: string, edit = (code: string) => code) {
  const folder = temporaryFolder();
  mkdirSync(join(folder, "node_modules"));
  symlinkSync(packageFile(""), join(folder, "node_modules/duly"));
  symlinkSync(packageFile("node_modules/zod"), join(folder, "node_modules/zod"));
  for (const code of blocksOf(page, "js|ts")) {
    const name = /^\/\/ (\S+)\n/.exec(code)?.[1];
    if (!name) continue;
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), edit(code));
  }
  return folder;
}

/** Runs an excerpt that has no imports, with these variables in scope. */
export function runExcerpt(code: string, variables: Record<string, unknown>): Promise<unknown> {
  const run = runInThisContext(`async ({ ${Object.keys(variables).join(", ")} }) => {\n${code}\n}`);
  return run(variables);
}
