// Runs each page's `graphql` blocks and `duly` commands, top to bottom, on a fresh server. The
// manual of the last release is run too, since its programs must keep working.
import { execFile, spawn } from "node:child_process";
import {
  copyFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { getOperationAST, parse, validate } from "graphql";
import { afterAll, afterEach, expect, onTestFinished, test } from "vitest";
import { schema } from "../../src/graphql/schema.js";
import { packageFile } from "../../src/base/package-files.js";
import { ok, START, startDuly } from "../support/harness.js";
import { checkOutRelease } from "../support/old-release.js";
import { messageOf } from "../support/problems.js";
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
// The README's program does not exit, so it has tests of its own below.
const programs = BOTH_MANUALS.filter((page) => page !== "README.md").flatMap((page) =>
  blocksOf(page)
    .filter(
      ({ language, code }) =>
        language === "ts" && /^import .*await create(Test)?Duly\(/s.test(code),
    )
    .map(({ code }, index) => ({ page, number: index + 1, code })),
);

/** A folder in which Duly and Zod are installed, with this code as `app.mts`. */
function projectWith(code: string) {
  const cwd = temporaryFolder();
  mkdirSync(join(cwd, "node_modules"));
  symlinkSync(packageFile(""), join(cwd, "node_modules/duly"));
  for (const name of ["zod", "tsx", "@types"])
    symlinkSync(packageFile(`node_modules/${name}`), join(cwd, "node_modules", name));
  writeFileSync(join(cwd, "app.mts"), code);
  return cwd;
}

test.each(programs)("program $number of $page runs and exits", async ({ page, code }) => {
  const cwd = projectWith(code);
  symlinkSync(join(rootOf(page), "docs"), join(cwd, "docs"));
  copyFileSync(packageFile("docs/examples/billing.ts"), join(cwd, "billing.ts"));
  expect(await runLine(`"${packageFile("node_modules/.bin/tsx")}" app.mts`, cwd)).toEqual({
    status: 0,
    stderr: "",
  });
});

const readmeProgram = blocksOf("README.md").find(({ language }) => language === "ts").code;

test("the README's program prints its welcome, and runs until it is stopped", async () => {
  const cwd = projectWith(readmeProgram);
  const child = spawn(process.execPath, ["--import", "tsx", "app.mts"], { cwd });
  onTestFinished(() => void child.kill("SIGKILL"));
  let output = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => (output += text));

  await expect.poll(() => output).toBe("Sending welcome to ada@example.com\n");
  child.kill("SIGINT");
  await expect.poll(() => child.signalCode).toBe("SIGINT");
});

test("the README's program compiles under strict, but not with a wrong name or payload", async () => {
  const run = promisify(execFile);
  await run("npm", ["run", "build:types"], { cwd: packageFile("") });
  const cwd = projectWith(readmeProgram);
  const mistakes = {
    "name.mts": readmeProgram.replace('enqueue("welcome"', 'enqueue("welcom"'),
    "payload.mts": readmeProgram.replace('"ada@example.com"', "41"),
  };
  for (const [file, code] of Object.entries(mistakes)) writeFileSync(join(cwd, file), code);

  const flags = "--noEmit --strict --skipLibCheck --module nodenext --types node".split(" ");
  const files = ["app.mts", ...Object.keys(mistakes)];
  const tsc = run(packageFile("node_modules/.bin/tsc"), [...flags, ...files], { cwd });
  const { stdout } = await tsc.catch((failure) => failure);
  expect(stdout.trim().split("\n")).toEqual([
    expect.stringMatching(/^name\.mts.*'"welcom"' is not assignable/),
    expect.stringMatching(/^payload\.mts.*'number' is not assignable to type 'string'/),
  ]);
}, 180_000);

test("the README's outage leaves the ledger and the problem that it shows", async () => {
  const duly = await startDuly({ tasks: { work: () => {} } });
  const schedule = { name: "hourly", cadence: { every: "1h" }, action: { task: "work" } };
  ok(
    await duly.client.saveSchedule({ input: { ...schedule, catchUp: "REPLAY", catchUpLimit: 2 } }),
  );
  ok(await duly.client.advanceClock({ to: "2026-01-01T01:00:00Z" }));
  ok(await duly.client.advanceClock({ to: "2026-01-01T04:30:00Z", outage: true }));

  const ledger: any = await duly.client.request(`{
    schedule(name: "hourly") {
      triggers(to: "2026-01-01T04:30:00Z") { nodes { scheduled outcome skipReason event { actual } } }
    }
  }`);
  const timeOf = (instant: string) => instant.slice(11, 16);
  const rows = ledger.schedule.triggers.nodes.map(({ scheduled, outcome, skipReason, event }) => {
    const fate = [outcome, skipReason].filter(Boolean).map((word) => `\`${word}\``);
    return `| ${timeOf(scheduled)} | ${fate.join(", as ")} | ${event ? `${timeOf(event.actual)} ` : ""}|`;
  });
  const readme = textOf("README.md");
  expect(readme.match(/^\| \d\d:\d\d .*$/gm)).toEqual(rows);
  expect(/^> (.*)$/m.exec(readme)[1]).toBe(await messageOf(duly, "MISSED", "hourly"));
});

test("application.md quotes the example application as it is", () => {
  const unindented = (text: string) => text.replace(/^ +/gm, "");
  const files = ["app", "users", "web", "worker"].map((name) => `docs/examples/app/${name}.ts`);
  const source = unindented(files.map(textOf).join(""));
  const excerpts = blocksOf("docs/application.md").filter(({ language }) => language === "ts");
  expect(excerpts).toHaveLength(4);
  for (const { code } of excerpts) expect(source).toContain(unindented(code));
});
