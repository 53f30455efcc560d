// Reads the manual's code blocks, so that tests can run them as they are written.
import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { runInThisContext } from "node:vm";
import { packageFile } from "../../src/base/package-files.js";
import { MAIN, scriptsFolder } from "../cli/support.js";
import { type CommandOptions, startServer, temporaryFolder } from "./process.js";

export const pagesIn = (folder: string) => [
  "README.md",
  ...readdirSync(join(folder, "docs"))
    .filter((file) => file.endsWith(".md"))
    .map((file) => `docs/${file}`),
];

export const textOf = (page: string) => readFileSync(packageFile(page), "utf8");

/** A page's fenced blocks. `kind` is set for those that examples.test.ts runs on any page. */
export function blocksIn(text: string) {
  const blocks: { language: string; code: string; kind?: string }[] = [];
  let previousEnd = 0;
  for (const match of text.matchAll(/^[ >]*(```+|~~~+)([^\n]*)\n(.*?)^[ >]*\1$/gms)) {
    const [whole, , language, code] = match;
    const isAdjacent = text.slice(previousEnd, match.index).trim() === "";
    blocks.push({ language, code, kind: kindOf(language, code, blocks.at(-1)?.kind, isAdjacent) });
    previousEnd = match.index + whole.length;
  }
  return blocks;
}

function kindOf(language: string, code: string, previousKind: string, isAdjacent: boolean) {
  if (language === "graphql") return code.startsWith("subscription") ? undefined : "operation";
  if (language === "json" && previousKind === "operation") return "reply";
  if (language === "sh" && linesOf(code).every(isDulyCommand)) return "commands";
  if (language === "text" && previousKind === "commands" && isAdjacent) return "output";
  if (language === "ts" && /^import .*(createTestDuly\(|createDuly\(.*\.close\(\))/s.test(code))
    return "program";
  return undefined;
}

/** The lines of a shell block, each joined with its continuations. */
export const linesOf = (code: string) => code.replaceAll("\\\n", "").trim().split("\n");

export const isDulyCommand = (line: string) => /^(\w+=\S+ )*(npx )?duly /.test(line);

/**
 * The one block of a page that has this text. Give both arguments as literals in double quotes:
 * coverage.test.ts finds these calls, to learn which blocks have a test.
 */
export function blockWith(page: string, text: string) {
  const found = blocksIn(textOf(page)).filter(({ code }) => code.includes(text));
  if (found.length !== 1) throw new Error(`${found.length} blocks of ${page} have "${text}".`);
  return found[0].code;
}

/** The commands of a `console` block, each with the output that is shown for it. */
export function stepsOf(block: string) {
  return block
    .split(/^\$ /m)
    .slice(1)
    .map((step) => ({ line: step.split("\n")[0], shown: step.slice(step.indexOf("\n") + 1) }));
}

/** Blocks whose first line is a comment with their file's name, by that name. */
export function filesOf(blocks: string[]) {
  return Object.fromEntries(blocks.map((code) => [/^\/\/ (\S+)\n/.exec(code)[1], code]));
}

/** A new folder with these files, in which Duly and these packages are installed. */
export function projectWith(files: Record<string, string>, packages: string[] = []) {
  const folder = temporaryFolder();
  mkdirSync(join(folder, "node_modules"));
  symlinkSync(packageFile(""), join(folder, "node_modules/duly"));
  for (const name of packages)
    symlinkSync(packageFile(`node_modules/${name}`), join(folder, "node_modules", name));
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  return folder;
}

/** A PATH with the built `duly` and these scripts. Its `npx` asks no registry. */
export function pathWith(scripts: Record<string, string> = {}) {
  const folder = scriptsFolder({ duly: `exec ${MAIN} "$@"`, npx: 'exec "$@"', ...scripts });
  return `${folder}:${process.env.PATH}`;
}

/** Runs shell lines, the last of which is `duly serve`, and returns that server. */
export function serveBy(script: string, args: string[] = [], options: CommandOptions = {}) {
  const inForeground = script.replace(/(npx )?duly serve/, 'exec "$@"').replace(/ &\s*$/, "");
  return startServer(args, {
    ...options,
    env: { PATH: pathWith(), ...options.env },
    wrapper: ["bash", "-ec", inForeground, "bash"],
  });
}

/** Runs an excerpt that has no imports, with these variables in scope. */
export function runExcerpt(code: string, variables: Record<string, unknown>): Promise<unknown> {
  const run = runInThisContext(`async ({ ${Object.keys(variables).join(", ")} }) => {\n${code}\n}`);
  return run(variables);
}
