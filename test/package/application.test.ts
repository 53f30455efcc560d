// Duly inside applications that are installed and built as the manual says.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { afterAll, beforeAll, expect, onTestFailed, onTestFinished, test, vi } from "vitest";
import { packageFile } from "../../src/base/package-files.js";
import { createClient } from "../../src/client/index.js";
import { scratchFolder } from "../support/harness.js";
import { blockWith, filesOf, linesOf } from "../support/manual.js";
import { type Cluster, freePort, query, startCluster } from "../support/postgres-cluster.js";
import { env, NPM, run, tarball } from "./support.js";

vi.setConfig({ testTimeout: 600_000 });

const DULY_TOKEN = "made-up-token-for-the-tests";
const SLOWLY = { timeout: 120_000, interval: 250 };

let cluster: Cluster;
beforeAll(async () => void (cluster = await startCluster()));
afterAll(() => cluster.close());

/** Runs a program in a process group of its own, which is killed after the test. */
function start(cwd: string, args: string[], variables: object, program = process.execPath) {
  const child = spawn(program, args, {
    cwd,
    env: { ...env, ...variables },
    detached: true,
  });
  const exited = once(child, "exit").then(([status]) => status);
  const output = { stdout: "", stderr: "" };
  child.stdout.on("data", (text) => (output.stdout += text));
  child.stderr.on("data", (text) => (output.stderr += text));
  async function kill() {
    if (child.exitCode === null && child.signalCode === null) process.kill(-child.pid!, "SIGKILL");
    await exited;
  }
  onTestFinished(kill);
  return { child, output, exited, kill };
}

function projectWith(files: Record<string, string>) {
  const folder = scratchFolder();
  for (const [path, text] of Object.entries({ "package.json": '{"type":"module"}', ...files })) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
  return folder;
}

const startScript = (cwd: string, script: string, variables = {}) =>
  start(cwd, ["-ec", script], { npm_config_prefer_offline: "true", ...variables }, "bash");

async function runScript(cwd: string, script: string) {
  const { exited, output } = startScript(cwd, script);
  expect(await exited, JSON.stringify(output)).toBe(0);
}

async function expectConsole(url: string) {
  const page = await fetch(url, { redirect: "error" });
  expect(page.status).toBe(200);
  const script = await fetch(new URL(/src="([^"]+)"/.exec(await page.text())[1], url));
  expect(script.headers.get("content-type")).toContain("javascript");
}

const withTarball = (script: string) =>
  script.replace(/path\/to\/\S+/, (path) => join(dirname(tarball), basename(path)));

test("the README's commands lead from an empty folder to its welcome", async () => {
  const folder = scratchFolder();
  writeFileSync(join(folder, "app.mts"), blockWith("README.md", "createDuly("));
  const [install, tryIt] = linesOf(withTarball(blockWith("README.md", "npm init")));
  await runScript(folder, install);
  const { output } = startScript(folder, tryIt);
  await expect.poll(() => output.stdout).toBe("Sending welcome to ada@example.com\n");
});

test("what Getting started installs is enough for its programs", async () => {
  const folder = scratchFolder();
  await runScript(folder, withTarball(blockWith("docs/getting-started.md", "npm init")));
  const files = filesOf([
    blockWith("docs/getting-started.md", "// app.mts"),
    blockWith("docs/getting-started.md", "// outage.mts"),
  ]);
  for (const [name, code] of Object.entries(files)) writeFileSync(join(folder, name), code);
  expect(await run(folder, "npx", "--no", "tsx", "outage.mts")).toContain("(REPLAY)");
});

test("the example application is tested, built and deployed as its page says", async () => {
  const [parent, machine] = [scratchFolder(), scratchFolder()];
  cpSync(packageFile("docs"), join(parent, "duly/docs"), { recursive: true });
  cpSync(tarball, join(parent, "duly", basename(tarball)));
  await runScript(parent, blockWith("docs/application.md", "cp -r"));
  const [source, deployed] = [join(parent, "shop"), join(machine, "out")];
  expect(await run(source, "npm", "test")).toMatch(/pass 1\b/);
  await run(source, "npm", "run", "build");
  cpSync(join(source, "out"), deployed, { recursive: true });

  await query(cluster.adminUrl, "create database shop owner duly");
  const [shop, PORT] = [cluster.url.replace(/duly$/, "shop"), String(await freePort())];
  const deploy = blockWith("docs/application.md", "out/worker.mjs")
    .replace(":3000", `:${PORT}`)
    .replace(/postgres:\S+/, shop);
  const byThePage = startScript(machine, `${deploy}wait`, { PORT });
  const outputs = () => query(shop, "select output from duly.events").catch(() => []);
  await expect.poll(async () => JSON.stringify(await outputs())).toContain("Welcome");
  await byThePage.kill();

  // Then with many workers, which all start at once on an empty database.
  const variables = { DATABASE_URL: cluster.url, DULY_TOKEN, PORT: String(await freePort()) };
  const origin = `http://127.0.0.1:${variables.PORT}`;
  const processes = ["web.mjs", ...Array(19).fill("worker.mjs")].map((file) =>
    start(deployed, [file], variables),
  );
  const starting = () =>
    processes.map(({ output }) => output).filter(({ stdout }) => !/Listening|Working/.test(stdout));
  await expect.poll(starting, SLOWLY).toEqual([]);

  const post = async (path: string) => (await fetch(origin + path, { method: "POST" })).status;
  expect(await post("/sign-up?email=ada@example.com")).toBe(204);
  expect(await post("/sign-up?email=bob@example.com")).toBe(204);
  expect(await post("/sign-up?email=nobody")).toBe(400);
  expect(await post("/pay?email=bob@example.com")).toBe(204);
  expect(await query(cluster.url, "select email from users")).toHaveLength(2);
  const client = createClient({ url: `${origin}/jobs/graphql`, token: DULY_TOKEN });
  await expect
    .poll(async () => (await client.events()).nodes)
    .toMatchObject([
      { status: "SUCCEEDED", output: "Welcome" },
      { status: "SUCCEEDED", output: "Welcome" },
      { status: "PENDING", key: "ada@example.com" },
      { status: "CANCELLED", key: "bob@example.com" },
    ]);
  await expectConsole(`${origin}/jobs/`);

  for (const { child } of processes) child.kill("SIGTERM");
  for (const { exited, output } of processes)
    expect([await exited, output.stderr]).toEqual([0, ""]);
});

test("the manual's files for Next.js work in next dev, through a reload, and in next start", async () => {
  const files = filesOf([
    blockWith("docs/library.md", "// lib/duly.js"),
    blockWith("docs/library.md", "// app/jobs/"),
    blockWith("docs/library.md", "// instrumentation.js"),
    blockWith("docs/library.md", "// next.config.js"),
  ]);
  const appSaying = (word: string) =>
    `export const app = { tasks: { say: () => "${word}" }, schedules: { words: { task: "say" } } };`;
  const folder = projectWith({
    ...files,
    // Next.js would otherwise ask the registry for advisories.
    "next.config.js": files["next.config.js"].replace(
      "{",
      "{ experimental: { agentUpgrade: false },",
    ),
    "lib/app.js": appSaying("old"),
    "app/enqueue/route.js": `import { getDuly } from "../../lib/duly.js";
      export const POST = async () => Response.json(await (await getDuly()).enqueue("words"));`,
  });
  await run(folder, ...NPM, "--ignore-scripts", tarball, "next@16.5", "react@19", "react-dom@19");
  const PORT = String(await freePort());
  const origin = `http://127.0.0.1:${PORT}`;
  const next = (schema: string, ...args: string[]) =>
    start(folder, ["node_modules/next/dist/bin/next", ...args], {
      DATABASE_URL: `${cluster.url}?schema=${schema}`,
      DULY_TOKEN,
      PORT,
      NODE_ENV: undefined,
      CI: "1",
      NEXT_TELEMETRY_DISABLED: "1",
    });
  const rowsOf = (table: string) => query(cluster.url, `select * from ${table}`).catch(() => []);
  const client = createClient({ url: `${origin}/jobs/graphql`, token: DULY_TOKEN });
  async function runJob() {
    const reply = await fetch(`${origin}/enqueue`, { method: "POST" });
    expect(reply.status).toBe(200);
    const { id } = await reply.json();
    await expect.poll(() => client.event({ id })).toMatchObject({ status: "SUCCEEDED" });
    return (await client.event({ id })).output;
  }
  async function serve(schema: string, command: string) {
    const server = next(schema, command, "--hostname", "127.0.0.1");
    onTestFailed(() => console.error(server.output));
    const isUp = async () => (await rowsOf(`${schema}.schedules`)).length > 0;
    await expect.poll(async () => /error/i.test(server.output.stderr) || isUp(), SLOWLY).toBe(true);
    expect(await isUp()).toBe(true);
    await expectConsole(`${origin}/jobs/`);
    return server;
  }

  const dev = await serve("dev", "dev");
  expect(await runJob()).toBe("old");
  writeFileSync(join(folder, "lib/app.js"), appSaying("new"));
  await expect.poll(runJob, SLOWLY).toBe("new");
  expect([await runJob(), await runJob(), await runJob()]).toEqual(["new", "new", "new"]);
  expect(await rowsOf("dev.duly_servers")).toHaveLength(1);
  await dev.kill();

  const build = next("built", "build");
  expect(await build.exited, JSON.stringify(build.output)).toBe(0);
  expect(await rowsOf("built.duly_installation")).toEqual([]);
  await serve("built", "start");
  expect(await runJob()).toBe("new");
});

test("a transaction of Prisma enqueues, replaces, cancels and rolls back", async () => {
  const folder = projectWith({
    "prisma/schema.prisma": `generator client {
        provider = "prisma-client"
        output = "../client"
        importFileExtension = "js"
      }
      datasource db {
        provider = "postgresql"
      }
      model Account {
        id String @id
      }`,
    "main.ts": readFileSync(packageFile("test/package/prisma/main.ts"), "utf8").replace(
      "// The manual's line",
      linesOf(blockWith("docs/jobs.md", "fromPrisma")).at(-1),
    ),
  });
  const prisma = ["prisma", "@prisma/client", "@prisma/adapter-pg"].map((name) => `${name}@7.10`);
  await run(folder, ...NPM, "--ignore-scripts", tarball, ...prisma, "@types/node@20");
  // The engine for queries is in the package. Only migrations need the one that Prisma would download.
  const offline = { PRISMA_SCHEMA_ENGINE_BINARY: process.execPath, CHECKPOINT_DISABLE: "1" };
  const generate = start(folder, ["node_modules/.bin/prisma", "generate"], offline);
  expect(await generate.exited, JSON.stringify(generate.output)).toBe(0);
  const strict = "--strict --skipLibCheck --module nodenext --types node --outDir out".split(" ");
  await run(folder, packageFile("node_modules/.bin/tsc"), ...strict, "main.ts");
  expect(JSON.parse(await run(folder, process.execPath, "out/main.js", cluster.url))).toEqual({
    afterRollback: ["a PENDING", "b PENDING"],
    afterCommit: ["a PENDING", "c PENDING", "a CANCELLED", "b CANCELLED"],
    finished: expect.stringMatching(/Transaction (already closed|not found)/),
    welcomed: [{ userId: "ada" }],
  });
});
