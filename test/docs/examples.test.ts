// Runs each page's `graphql` blocks and `duly` commands, top to bottom, on a fresh server. The
// manual of the last release is run too, since its programs must keep working.
import { execFile } from "node:child_process";
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { getOperationAST, parse, validate } from "graphql";
import { afterAll, afterEach, expect, test } from "vitest";
import { schema } from "../../src/graphql/schema.js";
import { packageFile } from "../../src/base/package-files.js";
import { START } from "../support/harness.js";
import { checkOutRelease } from "../support/old-release.js";
import { cleanUp, startServer, temporaryFolder } from "../support/process.js";

const RELEASED = checkOutRelease("0.2.0");
// Its example tasks import "duly", which is to be this release.
rmSync(join(RELEASED, "package.json"));
mkdirSync(join(RELEASED, "node_modules"));
symlinkSync(packageFile(""), join(RELEASED, "node_modules/duly"));
afterAll(() => rmSync(RELEASED, { recursive: true }));

const pagesIn = (folder: string) => [
  "README.md",
  ...readdirSync(join(folder, "docs"))
    .filter((file) => file.endsWith(".md"))
    .map((file) => `docs/${file}`),
];
const PAGES = pagesIn(packageFile(""));
const BOTH_MANUALS = [...PAGES, ...pagesIn(RELEASED).map((page) => `0.2.0/${page}`)];
const rootOf = (page: string) => (page.startsWith("0.2.0/") ? RELEASED : packageFile(""));
const textOf = (page: string) =>
  readFileSync(join(rootOf(page), page.replace("0.2.0/", "")), "utf8");

function blocksOf(page: string) {
  return [...textOf(page).matchAll(/^```(\w+)\n(.*?)^```$/gms)].map(([, language, code]) => ({
    language,
    code,
  }));
}

function commandsOf(code: string) {
  return code
    .replaceAll("\\\n", "")
    .split("\n")
    .filter((line) => /^(\w+=\S+ )*(npx )?duly /.test(line));
}

/** Resolves with the exit status, or with 0 once a server listens. */
function runLine(line: string, cwd: string) {
  const command = line.replace(
    /(npx )?duly /,
    `exec "${process.execPath}" "${packageFile("dist/cli/main.js")}" `,
  );
  return new Promise<{ status: unknown; stderr: string }>((resolve) => {
    const child = execFile(
      "bash",
      ["-c", command],
      { cwd, env: { ...process.env, DULY_PORT: "0" } },
      (error, _, stderr) => resolve({ status: error ? error.code : 0, stderr }),
    );
    if (/duly serve/.test(line))
      child.stdout.on("data", (text) => /http:\/\//.test(text) && child.kill());
  });
}

afterEach(cleanUp);

const runnable = BOTH_MANUALS.filter((page) =>
  blocksOf(page).some(
    ({ language, code }) =>
      language === "graphql" || (language === "sh" && commandsOf(code).length > 0),
  ),
);

test.each(runnable)("%s runs as it is written", async (page) => {
  const cwd = temporaryFolder();
  symlinkSync(join(rootOf(page), "docs"), join(cwd, "docs"));
  const blocks = blocksOf(page);
  const server = await startServer(
    ["--clock", START, "--tasks", "docs/examples/tasks", "--commands", "docs/examples/commands"],
    { cwd },
  );
  for (const [index, { language, code }] of blocks.entries()) {
    if (language === "sh") {
      for (const line of commandsOf(code)) {
        const { status, stderr } = await runLine(line, cwd);
        // A command that is shown to fail says so in a comment.
        expect(status, `${line}\n${stderr}`).toBe(Number(/# exits (\d)/.exec(line)?.[1] ?? 0));
      }
    }
    if (language !== "graphql") continue;
    const document = parse(code);
    expect(validate(schema, document), code).toEqual([]);
    if (getOperationAST(document)?.operation === "subscription") continue;
    const data = await server.query(code);
    const next = blocks[index + 1];
    if (next?.language === "json") expect(data, code).toEqual(JSON.parse(next.code));
    // Without a reply to show, an operation must not be held, unless its field is named for that.
    else
      for (const [name, value] of Object.entries<any>(data))
        expect(
          /held/i.test(name) || !(value?.reason || value?.message),
          `${code}\n${JSON.stringify(value)}`,
        ).toBe(true);
  }
});

const anchorsOf = (page: string) =>
  [...textOf(page).matchAll(/^#+ (.*)$/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );

test.each(PAGES)("%s links only to files and headings that exist", (page) => {
  const links = [...textOf(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)/g)];
  const broken = links.filter(([, file, anchor]) => {
    const target = file ? join(dirname(page), file) : page;
    return !existsSync(packageFile(target)) || (anchor && !anchorsOf(target).includes(anchor));
  });
  expect(broken.map(([link]) => link)).toEqual([]);
});

// A block that begins with its file's name is a part of a project, which its page's own test runs.
const programs = BOTH_MANUALS.filter((page) => page !== "README.md").flatMap((page) =>
  blocksOf(page)
    .filter(
      ({ language, code }) =>
        language === "ts" && /^import .*await create(Test)?Duly\(/s.test(code),
    )
    .map(({ code }, index) => ({ page, number: index + 1, code })),
);

test.each(programs)("program $number of $page runs and exits", async ({ page, code }) => {
  const cwd = temporaryFolder();
  mkdirSync(join(cwd, "node_modules"));
  symlinkSync(packageFile(""), join(cwd, "node_modules/duly"));
  symlinkSync(join(rootOf(page), "docs"), join(cwd, "docs"));
  symlinkSync(packageFile("node_modules/zod"), join(cwd, "node_modules/zod"));
  writeFileSync(join(cwd, "program.mts"), code);
  expect(await runLine(`"${packageFile("node_modules/.bin/tsx")}" program.mts`, cwd)).toEqual({
    status: 0,
    stderr: "",
  });
});

test("application.md quotes the example application as it is", () => {
  const unindented = (text: string) => text.replace(/^ +/gm, "");
  const files = ["app", "users", "web", "worker"].map((name) => `docs/examples/app/${name}.ts`);
  const source = unindented(files.map(textOf).join(""));
  const excerpts = blocksOf("docs/application.md").filter(({ language }) => language === "ts");
  expect(excerpts).toHaveLength(4);
  for (const { code } of excerpts) expect(source).toContain(unindented(code));
});
