// Leases go by real time, so these tests take their time, side by side.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, test, type TestContext } from "vitest";
import { createClient } from "../../src/client/index.js";
import { isRunning } from "../actions/task/support.js";
import { startProxy } from "../faults/proxy.js";
import { ok } from "../support/harness.js";
import { startCluster } from "../support/postgres-cluster.js";
import { cleanUp, startServer, temporaryFolder } from "../support/process.js";
import { onDemand } from "./servers.js";

const LONG = { timeout: 60_000, interval: 100 };
const HEARTBEAT_MS = 2500;
afterAll(cleanUp);

/** A database of its own, and a command that notes its process id and runs until it is released. */
async function startSite({ onTestFinished }: TestContext) {
  const cluster = await startCluster();
  const proxy = await startProxy(cluster.url);
  onTestFinished(() => (proxy.close(), cluster.close()));
  const [commands, folder] = [temporaryFolder(), temporaryFolder()];
  const script = `echo $$ >> ${folder}/begun; until [ -e ${folder}/go ]; do sleep 0.5; done`;
  writeFileSync(join(commands, "long"), script, { mode: 0o755 });
  writeFileSync(join(folder, "begun"), "");
  return {
    cluster,
    proxy,
    begun: () => readFileSync(join(folder, "begun"), "utf8").split("\n").slice(0, -1).map(Number),
    release: () => writeFileSync(join(folder, "go"), ""),
    async serve(db: string) {
      const { url } = await startServer(["--db", db, "--commands", commands, "--concurrency=4"]);
      return createClient({ url: `${url}/graphql` });
    },
  };
}

async function runLong(client, changes = {}, times = 1) {
  const action = { command: { name: "long" } };
  const input = { ...onDemand("s").input, action, overlap: "ALLOW", timeout: "10m", ...changes };
  ok(await client.saveSchedule({ input }));
  for (let run = 0; run < times; run++) ok(await client.runSchedule({ name: "s" }));
}

const outcomes = async (client) =>
  (await client.events()).nodes.map(({ status, attempts }) => `${status} ${attempts.length}`);

test.concurrent("an outage of 15 seconds stops no attempt on three servers, and repeats none", async (context) => {
  const { expect } = context;
  const { cluster, serve, begun, release } = await startSite(context);
  const [client] = await Promise.all([1, 2, 3].map(() => serve(cluster.url)));
  await runLong(client, {}, 12);
  await expect.poll(begun, LONG).toHaveLength(12);
  await sleep(HEARTBEAT_MS);

  await Promise.all([cluster.stop("immediate"), sleep(14_000)]);
  await cluster.start();
  // Until every lease from before the outage would have run out.
  await sleep(18_000);

  expect(begun().map(isRunning)).toEqual(Array(12).fill(true));
  release();
  await expect.poll(() => outcomes(client), LONG).toEqual(Array(12).fill("SUCCEEDED 1"));
}, 120_000);

/** One server runs the command and is then cut off. Another server, if there is one, is not. */
async function cutOff(context: TestContext, changes: object, { alone = false } = {}) {
  const site = await startSite(context);
  const first = await site.serve(site.proxy.url);
  await runLong(first, changes);
  await context.expect.poll(site.begun, LONG).toHaveLength(1);
  const other = alone ? first : await site.serve(site.cluster.url);
  await sleep(HEARTBEAT_MS);
  return { ...site, other, isBack: site.proxy.silence(33_000) };
}

test.concurrent("a server that is cut off has killed its command before another takes the event over", async (context) => {
  const { expect } = context;
  const { other, begun, release } = await cutOff(context, {});
  await expect.poll(begun, LONG).toHaveLength(2);
  expect(begun().map(isRunning)).toEqual([false, true]);
  release();
  await expect.poll(() => outcomes(other), LONG).toEqual(["SUCCEEDED 2"]);
}, 120_000);

test.concurrent("under FAIL it lets the command run, and its late success mends the event", async (context) => {
  const { expect } = context;
  const { other, begun, release } = await cutOff(context, { maxAttempts: 1 });
  await expect.poll(() => outcomes(other), LONG).toEqual(["FAILED 1"]);
  expect(begun().map(isRunning)).toEqual([true]);
  release();
  await expect.poll(() => outcomes(other), LONG).toEqual(["SUCCEEDED 1"]);
  expect(begun()).toHaveLength(1);
}, 120_000);

test.concurrent("the only server lets its command run however long the database is away", async (context) => {
  const { expect } = context;
  const { other, begun, release, isBack } = await cutOff(context, {}, { alone: true });
  await isBack;
  expect(begun().map(isRunning)).toEqual([true]);
  release();
  await expect.poll(() => outcomes(other), LONG).toEqual(["SUCCEEDED 1"]);
}, 120_000);
