import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { createClient } from "../../src/client/index.js";
import { packageFile } from "../../src/base/package-files.js";
import { minute, START } from "../support/harness.js";

vi.setConfig({ testTimeout: 600_000, hookTimeout: 600_000 });

const root = mkdtempSync(join(tmpdir(), "duly-package-"));
const tool = (name: string) => packageFile(`node_modules/.bin/${name}`);
const manifestOf = (path: string) => JSON.parse(readFileSync(packageFile(path), "utf8"));
// What npm tells its scripts about this checkout must not reach the outside projects.
const env = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(
      ([name]) => !/^npm_(package|lifecycle|config_(local_prefix|allow_scripts))/.test(name),
    ),
  ),
  npm_config_better_sqlite3_local_prebuilds: root,
};

async function run(cwd: string, program: string, ...args: string[]) {
  const { stdout, stderr } = await promisify(execFile)(program, args, { cwd, env }).catch(
    (error) => {
      throw new Error(`${error.message}\n${error.stdout}`);
    },
  );
  return stdout + stderr;
}

async function project(name: string, ...packages: string[]) {
  const folder = join(root, name);
  mkdirSync(folder);
  writeFileSync(
    join(folder, "package.json"),
    JSON.stringify({ name, private: true, type: "module" }),
  );
  return {
    folder,
    log: await run(folder, "npm", "install", "--loglevel=warn", "--prefer-offline", ...packages),
  };
}

let tarball: string;
const installed: Record<string, Awaited<ReturnType<typeof project>>> = {};

beforeAll(async () => {
  // Offered as the prebuilt binary, so that each install is spared two minutes of compiling.
  const { version } = manifestOf("node_modules/better-sqlite3/package.json");
  const prebuilt = `better-sqlite3-v${version}-node-v${process.versions.modules}-${process.platform}-${process.arch}.tar.gz`;
  await run(
    packageFile("node_modules/better-sqlite3"),
    "tar",
    "-czf",
    join(root, prebuilt),
    "build/Release/better_sqlite3.node",
  );
  await run(packageFile(""), "npm", "pack", "--pack-destination", root);
  tarball = join(root, `duly-${manifestOf("package.json").version}.tgz`);
  installed.tarball = await project(
    "from-tarball",
    tarball,
    "@types/node@20",
    "@apollo/client@4",
    "rxjs@7",
    "graphql@16",
  );
  installed.git = await project("from-git", `git+file://${packageFile("")}`);
});

afterAll(() => rmSync(root, { recursive: true, force: true }));

describe.each(["tarball", "git"])("installed from a %s", (source) => {
  test("it gives no engine warning", () => {
    expect(installed[source].log).toMatch(/added \d+ packages/);
    expect(installed[source].log).not.toContain("EBADENGINE");
  });

  test("`duly serve` runs a task, and serves the console and the playground", async () => {
    const { folder } = installed[source];
    mkdirSync(join(folder, "tasks"));
    writeFileSync(
      join(folder, "tasks/greet.ts"),
      "export default (event: { schedule: string }) => `hello ${event.schedule}`;",
    );
    const server = spawn(
      "node_modules/.bin/duly",
      ["serve", "--port", "0", "--tasks", "tasks", "--clock", START],
      { cwd: folder, stdio: ["ignore", "pipe", "inherit"] },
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
      "node_modules/.bin/duly",
      ..."check leak.mjs --cycles 50 --allowed-bytes 50 --measure buffers".split(" "),
    );
    await expect(check).rejects.toThrow(/keptBuffers/);
  });
});

test("an outside project compiles under `strict`, tests on the manual clock, and exits by itself", async () => {
  const { folder } = installed.tarball;
  cpSync(packageFile("test/package/consumer"), folder, { recursive: true });
  await run(folder, tool("tsc"));
  expect(await run(folder, process.execPath, "out/billing.js")).toBe("billed once\n");
});

test("Apollo Client's cache keeps a frozen and a live record apart", async () => {
  const { folder } = installed.tarball;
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
  await expect(attw).resolves.toContain("duly/client");
});
