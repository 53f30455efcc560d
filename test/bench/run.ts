import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import os from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { startCluster } from "../support/postgres-cluster.js";
import { manifestOf, PEERS, peersObstacle } from "./lib/contenders.js";
import { compileProbes } from "./lib/probe.js";
import { summarise, table, type Summary } from "./lib/report.js";
import { query } from "./lib/store.js";
import type { Release, Workload } from "./lib/workload.js";

const USAGE = `Usage: npm run -s bench -- [--json] [--quick] [--all] [--earlier FOLDER] [workload...]

  --json     print every sample as JSON
  --quick    small sizes, only to check that the workloads run
  --all      include the long workloads
  --earlier  an earlier release, installed and built, to measure beside this one

It rebuilds dist/ first. PostgreSQL is DATABASE_URL, or a throwaway cluster.`;

const flag = { type: "boolean", default: false } as const;
const { values: flags, positionals: names } = readArguments();

function readArguments() {
  try {
    const earlier = { type: "string" } as const;
    const options = { json: flag, quick: flag, all: flag, help: flag, earlier };
    return parseArgs({ options, allowPositionals: true });
  } catch (error) {
    return refuse(`${(error as Error).message.split(". ")[0]}.\n\n${USAGE}`);
  }
}

function refuse(message: string): never {
  console.error(message);
  process.exit(1);
}

async function loadWorkloads(): Promise<Workload[]> {
  const folder = new URL("workloads/", import.meta.url);
  const known = readdirSync(folder)
    .filter((file) => file.endsWith(".ts"))
    .map((file) => file.slice(0, -3));
  const unknown = names.find((name) => !known.includes(name));
  if (unknown) refuse(`No workload is named ${unknown}. Choose from: ${known.join(", ")}.`);
  const load = async (name: string) => (await import(`${folder.href}${name}.ts`)).default;
  return Promise.all((names.length > 0 ? names : known).map(load));
}

function readRelease(folder: string): Release {
  const root = resolve(folder);
  if (!existsSync(join(root, "dist/index.js")))
    refuse(`${root} has no dist/index.js. Run npm install in a checkout of the release.`);
  const { version } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
  return { label: `Release ${version}`, root };
}

async function findPostgres(): Promise<string | null> {
  if (process.env.DATABASE_URL) return process.env.DATABASE_URL;
  try {
    return (await startCluster({ durable: true })).url;
  } catch (error) {
    console.error(`PostgreSQL is left out. ${(error as Error).message}`);
    return null;
  }
}

async function describeSetup(url: string | null) {
  const setting = async (name: string) => (await query({ url }, `show ${name}`))[0][name];
  for (const name of url ? ["fsync", "synchronous_commit"] : []) {
    if ((await setting(name)) === "off") refuse(`Commits must be durable, but ${name} is off.`);
  }
  const obstacle = peersObstacle(url);
  const versionOf = (name: string) => JSON.parse(readFileSync(manifestOf(name), "utf8")).version;
  return {
    machine:
      `${os.availableParallelism()} cores of ${os.cpus()[0]?.model}, ` +
      `${Math.round(os.totalmem() / 2 ** 30)} GiB, ${os.type()} ${os.arch()}`,
    node: process.version,
    postgres: url ? await setting("server_version") : "left out",
    peers: obstacle
      ? `left out: ${obstacle}`
      : PEERS.map((peer) => `${peer.label} ${versionOf(peer.package)}`).join(", "),
    earlier: earlier?.label ?? "left out: name its folder with --earlier",
    sizes: flags.quick ? "quick, so the figures mean little" : "full",
  };
}

const earlier = flags.earlier === undefined ? null : readRelease(flags.earlier);
execFileSync("npm", ["run", "--silent", "build:server"], { stdio: ["ignore", 2, 2] });
const workloads = await loadWorkloads();
if (flags.help) {
  console.log(`${USAGE}\n\nWorkloads:`);
  for (const { name, title, long } of workloads) {
    console.log(`  ${name.padEnd(14)}${title}${long ? " (long)" : ""}`);
  }
  process.exit(0);
}

// An orderly exit removes the throwaway cluster.
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(1));
compileProbes();
// Every subject inherits it. Duly's build has it built in, so the others get it too.
process.env.NODE_ENV = "production";
const postgresUrl = await findPostgres();
const setup = await describeSetup(postgresUrl);
// With --json the tables still show progress, on standard error.
const show = flags.json ? console.error : console.log;
for (const [key, value] of Object.entries(setup)) show(`- ${key}: ${value}`);

const results: { name: string; title: string; rows?: Summary[]; error?: string }[] = [];
for (const workload of workloads) {
  const { name, title, long } = workload;
  if (long && !flags.all && names.length === 0) continue;
  show(`\n## ${name}: ${title}\n`);
  const started = performance.now();
  try {
    const rows = summarise(await workload.run({ postgresUrl, earlier, quick: flags.quick }));
    results.push({ name, title, rows });
    show(`${table(rows)}\n\nTook ${Math.round((performance.now() - started) / 1000)} s.`);
  } catch (error) {
    results.push({ name, title, error: String(error) });
    show("FAILED:", error);
  }
}

const status = results.some(({ error }) => error) ? 1 : 0;
const json = flags.json ? `${JSON.stringify({ setup, workloads: results }, null, 2)}\n` : "";
process.stdout.write(json, () => process.exit(status));
