// Runs each page's `graphql` blocks and `duly` commands, top to bottom, on a fresh server. The
// manual of the last release is run too, since its programs must keep working.
import { execFile } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { getOperationAST, parse, validate } from "graphql";
import { afterAll, afterEach, expect, test } from "vitest";
import { schema } from "../../src/graphql/schema.js";
import { packageFile } from "../../src/base/package-files.js";
import { START } from "../support/harness.js";
import { blocksIn, isDulyCommand, linesOf, pagesIn, projectWith } from "../support/manual.js";
import { checkOutRelease } from "../support/old-release.js";
import { cleanUp, startServer, temporaryFolder } from "../support/process.js";

const RELEASED = checkOutRelease("0.2.0");
// Its example tasks import "duly", which is to be this release.
rmSync(join(RELEASED, "package.json"));
mkdirSync(join(RELEASED, "node_modules"));
symlinkSync(packageFile(""), join(RELEASED, "node_modules/duly"));
afterAll(() => rmSync(RELEASED, { recursive: true }));

const PAGES = pagesIn(packageFile(""));
const BOTH_MANUALS = [...PAGES, ...pagesIn(RELEASED).map((page) => `0.2.0/${page}`)];
const rootOf = (page: string) => (page.startsWith("0.2.0/") ? RELEASED : packageFile(""));
const textOf = (page: string) =>
  readFileSync(join(rootOf(page), page.replace("0.2.0/", "")), "utf8");

const blocksOf = (page: string) => blocksIn(textOf(page));
const commandsOf = (code: string) => linesOf(code).filter(isDulyCommand);

/** Resolves with the exit status, or with 0 once a server listens. */
function runLine(line: string, cwd: string) {
  const command = line.replace(
    /(npx )?duly /,
    `exec "${process.execPath}" "${packageFile("dist/cli/main.js")}" `,
  );
  return new Promise<{ status: unknown; stdout: string; stderr: string }>((resolve) => {
    const child = execFile(
      "bash",
      ["-c", command],
      { cwd, env: { ...process.env, DULY_PORT: "0" } },
      (error, stdout, stderr) => resolve({ status: error ? error.code : 0, stdout, stderr }),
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
    const next = blocks[index + 1];
    if (language === "sh") {
      let printed: string;
      for (const line of commandsOf(code)) {
        const { status, stdout, stderr } = await runLine(line, cwd);
        // A command that is shown to fail says so in a comment.
        expect(status, `${line}\n${stderr}`).toBe(Number(/# exits (\d)/.exec(line)?.[1] ?? 0));
        printed = stdout;
      }
      // A release may change an output. No page shows a CSV's byte-order mark and line ends.
      if (next?.kind === "output" && PAGES.includes(page))
        expect(printed.replace(/^\uFEFF|\r/g, "")).toBe(next.code);
    }
    if (language !== "graphql") continue;
    const document = parse(code);
    expect(validate(schema, document), code).toEqual([]);
    if (getOperationAST(document)?.operation === "subscription") continue;
    const data = await server.query(code);
    if (next?.kind === "reply") expect(data, code).toEqual(JSON.parse(next.code));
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

const programs = BOTH_MANUALS.flatMap((page) =>
  blocksOf(page)
    .filter(({ kind }) => kind === "program")
    .map(({ code }, index) => ({ page, number: index + 1, code })),
);

test.each(programs)("program $number of $page runs and exits", async ({ page, code }) => {
  const files = { "app.mts": code, "billing.ts": textOf("docs/examples/billing.ts") };
  const cwd = projectWith(files, ["zod"]);
  symlinkSync(join(rootOf(page), "docs"), join(cwd, "docs"));
  expect(await runLine(`"${packageFile("node_modules/.bin/tsx")}" app.mts`, cwd)).toMatchObject({
    status: 0,
    stderr: "",
  });
});
