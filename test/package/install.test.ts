import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { createClient } from "../../src/client/index.js";
import { packageFile } from "../../src/base/package-files.js";
import { minute, START } from "../support/harness.js";
import { env, NPM, run, tarball } from "./support.js";

vi.setConfig({ testTimeout: 600_000, hookTimeout: 600_000 });

const root = mkdtempSync(join(tmpdir(), "duly-package-"));
const tool = (name: string) => packageFile(`node_modules/.bin/${name}`);
const PNPM = ["npx", "--yes", "--prefer-offline", "pnpm@10.34.10"];
const YARN = ["npx", "--yes", "--prefer-offline", "yarn@1.22.22"];
const DULY = "node_modules/.bin/duly";

/** A new project, in which `command` has installed Duly. */
async function project(name: string, ...command: string[]) {
  const folder = join(root, name);
  mkdirSync(folder);
  writeFileSync(
    join(folder, "package.json"),
    JSON.stringify({ name, private: true, type: "module" }),
  );
  return { folder, log: await run(folder, ...command) };
}

/** What a server says when it cannot start. */
function refusalIn(folder: string) {
  const options = { cwd: folder, env, timeout: 60_000 };
  return spawnSync(DULY, ["serve", "--port", "0"], options).stderr.toString();
}

let refusalBeforeApproval: string;
const installed: Record<string, Awaited<ReturnType<typeof project>>> = {};

async function installTarball() {
  installed.npm = await project("npm", ...NPM, tarball, "@types/node@20");

  // pnpm runs no install script until it is approved.
  installed.pnpm = await project("pnpm", ...PNPM, "add", tarball, "@types/node@20");
  refusalBeforeApproval = refusalIn(installed.pnpm.folder);
  await run(installed.pnpm.folder, ...PNPM, "approve-builds", "--all");

  // Yarn would keep every tarball of Duly in the user's cache.
  const registry = (await run(root, "npm", "config", "get", "registry", "--silent")).trim();
  const flags = ["--registry", registry, "--cache-folder", join(root, "yarn-cache")];
  installed.yarn = await project("yarn", ...YARN, "add", ...flags, tarball, "@types/node@20");
}

async function installCommit() {
  const frontend = ["@apollo/client@4", "rxjs@7", "graphql@16"];
  installed.git = await project("git", ...NPM, `git+file://${packageFile("")}`, ...frontend);
}

beforeAll(async () => {
  await Promise.all([installTarball(), installCommit()]);
});

afterAll(() => rmSync(root, { recursive: true, force: true }));

describe.each(["npm", "pnpm", "yarn", "git"])("installed with %s", (source) => {
  test("it gives no warning about an engine or a peer", () => {
    expect(installed[source].log).toMatch(/added \d+ packages|Done in/);
    expect(installed[source].log).not.toMatch(/engine|peer/i);
  });

  test("`duly serve` runs a task, and serves the console and the playground", async () => {
    const { folder } = installed[source];
    mkdirSync(join(folder, "tasks"));
    writeFileSync(
      join(folder, "tasks/greet.ts"),
      "export default (event: { schedule: string }) => `hello ${event.schedule}`;",
    );
    const server = spawn(
      DULY,
      ["serve", "--port", "0", "--log-level", "warn", "--tasks", "tasks", "--clock", START],
      {
        cwd: folder,
        stdio: ["ignore", "pipe", "inherit"],
      },
    );
    onTestFinished(() => void server.kill());
    const url = /http:\/\/[^\s/]+/.exec(String(await once(server.stdout, "data")))[0];
    const client = createClient({ url: `${url}/graphql` });
    await client.saveSchedule({
      input: {
        name: "world",
        cadence: { every: "1m" },
        catchUp: "REPLAY",
        action: { task: "greet" },
      },
    });
    await client.advanceClock({ to: minute(1) });
    expect(await client.request("{ events { nodes { output } } }")).toEqual({
      events: { nodes: [{ output: "hello world" }] },
    });

    const page = await (await fetch(url)).text();
    const script = await fetch(`${url}/${/src="([^"]+\.js)"/.exec(page)[1]}`);
    expect(script.headers.get("content-type")).toContain("javascript");
    const playground = await fetch(`${url}/graphql`, { headers: { accept: "text/html" } });
    expect(await playground.text()).toContain("catchUp");
  });

  test("`duly check` finds a leak", async () => {
    const { folder } = installed[source];
    cpSync(packageFile("test/fixtures/tasks/buffer-leak.mjs"), join(folder, "leak.mjs"));
    const check = run(
      folder,
      DULY,
      ..."check leak.mjs --cycles 50 --allowed-bytes 50 --measure buffers".split(" "),
    );
    await expect(check).rejects.toThrow(/keptBuffers/);
  });
});

test.each(["npm", "pnpm", "yarn"])(
  "with %s, a project compiles under `strict`, tests on the manual clock, and exits by itself",
  async (source) => {
    const { folder } = installed[source];
    cpSync(packageFile("test/package/consumer"), folder, { recursive: true });
    await run(folder, tool("tsc"));
    expect(await run(folder, process.execPath, "out/billing.js")).toBe("billed once\n");
    expect(await run(folder, process.execPath, "out/outage.js")).toBe("caught up\n");
  },
);

test("what the build inlines is not installed, and its licence is in the package", () => {
  const modules = join(installed.npm.folder, "node_modules");
  const notices = ["THIRD-PARTY-LICENSES.txt", "THIRD-PARTY-LICENSES-console.txt"]
    .map((file) => readFileSync(join(modules, "duly/dist", file), "utf8"))
    .join("\n----\n");
  for (const name of ["graphql", "graphql-yoga", "@graphql-tools/utils", "kysely", "preact"]) {
    expect(existsSync(join(modules, name)), name).toBe(false);
    const notice = notices.split("\n----\n").find((text) => text.trim().startsWith(`${name} `));
    expect(notice, name).toMatch(/Copyright|ardatan\/graphql-tools/);
  }
});

test("a SQLite binding that is missing or unfit gets one line, whose remedy works", async () => {
  const line = /^duly: .*better-sqlite3 is not built.* `(npm .+?)`.* `(pnpm .+?)`\.\n$/;
  expect(line.exec(refusalBeforeApproval)?.[2], refusalBeforeApproval).toBe("pnpm approve-builds");

  const { folder } = installed.npm;
  const binding = join(folder, "node_modules/better-sqlite3/build/Release/better_sqlite3.node");
  writeFileSync(binding, "built for another machine");
  const refusal = refusalIn(folder);
  expect(refusal).toMatch(line);
  await run(folder, ...line.exec(refusal)[1].split(" "));
  await run(folder, DULY, "backup", "copy.db");
  expect(existsSync(join(folder, "copy.db"))).toBe(true);
});

test("the client takes its types from a TypedDocumentNode", async () => {
  const { folder } = installed.git;
  cpSync(packageFile("test/package/frontend"), folder, { recursive: true });
  const flags = "--noEmit --strict --skipLibCheck --module nodenext".split(" ");
  expect(await run(folder, tool("tsc"), ...flags, "typed-document.ts")).toBe("");
});

test("Apollo Client's cache keeps a frozen and a live record apart", async () => {
  const { folder } = installed.git;
  cpSync(packageFile("test/package/frontend"), folder, { recursive: true });
  expect(JSON.parse(await run(folder, process.execPath, "frozen-and-live.mjs"))).toEqual({
    frozen: { total: 10 },
    live: { total: 99 },
  });
});

test("publint and attw find nothing", async () => {
  expect(await run(root, tool("publint"), "--strict", tarball)).toContain("All good");
  const attw = run(
    root,
    tool("attw"),
    tarball,
    "--profile",
    "esm-only",
    "--exclude-entrypoints",
    "schema.graphql",
  );
  await expect(attw).resolves.toMatch(/duly\/client.*duly\/testing/s);
});
