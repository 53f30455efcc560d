import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, afterEach, beforeAll, expect, onTestFinished, test } from "vitest";
import { startProxy } from "../faults/proxy.js";
import { ok } from "../support/harness.js";
import { startCluster, type Cluster } from "../support/postgres-cluster.js";
import { cleanUp } from "../support/process.js";
import { eventsOf, EVENTUALLY, nextSuccess, onDemand, serve } from "./servers.js";

// These tests stop the database, so they never use DATABASE_URL's.
let cluster: Cluster;
beforeAll(async () => void (cluster = await startCluster()));
afterAll(() => cluster.close());
afterEach(cleanUp);

async function proxied(...args: Parameters<typeof startProxy>) {
  const proxy = await startProxy(...args);
  onTestFinished(proxy.close);
  return proxy;
}

test("without its database a server is not ready, and then recovers with nothing lost", async () => {
  const server = await serve(`${cluster.url}?schema=lost`);
  const statusOf = async (path: string) => (await fetch(server.url + path)).status;
  const name = "steady";
  const input = { name, cadence: { every: "1s" }, catchUp: "REPLAY" as const };
  ok(await server.client.saveSchedule({ input }));
  await expect.poll(() => eventsOf(server, name), EVENTUALLY).not.toEqual([]);

  await cluster.stop("immediate");
  try {
    await expect.poll(() => statusOf("/readyz"), EVENTUALLY).toBe(503);
    expect(await statusOf("/healthz")).toBe(200);
    const { errors } = await server.post(
      `mutation { pauseSchedule(name: "steady") { __typename } }`,
    );
    expect(errors).toMatchObject([{ extensions: { code: "UNAVAILABLE" } }]);
    await sleep(3000);
  } finally {
    await cluster.start();
  }
  const backAt = Date.now();

  await expect.poll(() => statusOf("/readyz"), EVENTUALLY).toBe(200);
  const secondsRun = async () =>
    (await eventsOf(server, name))
      .filter(({ status }) => status === "SUCCEEDED")
      .map(({ scheduled }) => Date.parse(scheduled) / 1000);
  await expect
    .poll(async () => (await secondsRun()).at(-1), EVENTUALLY)
    .toBeGreaterThan(backAt / 1000);
  const seconds = await secondsRun();
  expect(seconds).toEqual(seconds.map((_, index) => seconds[0] + index));
  expect(server.output.stdout + server.output.stderr).not.toContain(new URL(cluster.url).password);
});

test("work reaches another server although every notification is lost", async () => {
  const db = `${cluster.url}?schema=deaf`;
  const proxy = await proxied(db, { withoutNotifications: true });
  const [front, worker] = await Promise.all([
    serve(db),
    serve(proxy.url, { label: "worker", tasks: ["report"] }),
  ]);
  ok(await worker.client.saveSchedule(onDemand("s", "report")));

  // The second run finds the worker asleep, whatever it was doing during the first.
  for (const _ of [1, 2]) {
    const { id } = ok(await front.client.runSchedule({ name: "s" }));
    await expect
      .poll(() => front.client.event({ id }), EVENTUALLY)
      .toMatchObject({ output: "worker" });
  }

  expect(proxy.seen.droppedNotifications).toBeGreaterThan(0);
});

test("a subscriber hears of another server's event although every notification is lost", async () => {
  const db = `${cluster.url}?schema=deaf_subscriber`;
  const proxy = await proxied(db, { withoutNotifications: true });
  const [watcher, worker] = await Promise.all([
    serve(proxy.url),
    serve(proxy.url, { label: "worker", tasks: ["report"] }),
  ]);
  const input = { ...onDemand("s", "report").input, cadence: { every: "1s" } };
  ok(await worker.client.saveSchedule({ input }));

  expect(await nextSuccess(watcher, "s")).toMatchObject({ output: "worker" });
  expect(proxy.seen.droppedNotifications).toBeGreaterThan(0);
});

test("a transaction that is stuck does not hold its schedule for ever", async () => {
  const db = `${cluster.url}?schema=stuck`;
  const proxy = await proxied(db);
  const [stuck, healthy] = await Promise.all([serve(proxy.url), serve(db)]);
  ok(await healthy.client.saveSchedule(onDemand("s")));

  proxy.stallAfter("never committed");
  const abandoned = stuck.client
    .pauseSchedule({ name: "s", note: "never committed" })
    .catch(String);
  await expect.poll(() => proxy.seen.stalls, EVENTUALLY).toBe(1);

  const paused = ok(await healthy.client.pauseSchedule({ name: "s", note: "got through" }));

  expect(paused).toMatchObject({ state: "PAUSED", note: "got through" });
  await abandoned;
  expect(await stuck.client.schedule({ name: "s" })).toMatchObject({ note: "got through" });
});
