import { afterEach, expect, onTestFinished, test } from "vitest";
import { promoteStandby } from "../faults/promotion.js";
import { startProxy } from "../faults/proxy.js";
import { ok } from "../support/harness.js";
import { freePort, query, startCluster } from "../support/postgres-cluster.js";
import { cleanUp } from "../support/process.js";
import { eventsOf, EVENTUALLY, type Node, onDemand, serve } from "./servers.js";

afterEach(cleanUp);

async function serveThroughProxy() {
  const cluster = await startCluster();
  onTestFinished(() => cluster.close());
  const proxy = await startProxy(cluster.url);
  onTestFinished(proxy.close);
  const server = await serve(proxy.url);
  const input = { name: "steady", cadence: { every: "1s" }, catchUp: "REPLAY" as const };
  ok(await server.client.saveSchedule({ input }));
  await expect.poll(() => eventsOf(server, "steady"), EVENTUALLY).not.toEqual([]);
  return { cluster, proxy, server };
}

/** Nearly all of the 15 seconds are timers, so they do not depend on the machine's speed. */
async function expectRecovery(server: Node) {
  const since = Date.now();
  const succeeded = async () =>
    (await eventsOf(server, "steady"))
      .filter(({ status }) => status === "SUCCEEDED")
      .map(({ scheduled }) => Date.parse(scheduled));
  await expect
    .poll(async () => (await succeeded()).at(-1), { ...EVENTUALLY, timeout: 15_000 })
    .toBeGreaterThan(since);
  ok(await server.client.saveSchedule(onDemand("later")));
  const times = await succeeded();
  expect(times).toEqual(times.map((_, index) => times[0] + 1000 * index));
}

test("a server leaves an old primary that stays up read-only", async () => {
  const { cluster, proxy, server } = await serveThroughProxy();
  const promoted = await promoteStandby(cluster);
  onTestFinished(() => promoted.close());
  proxy.redirect(promoted.url);
  await expectRecovery(server);
}, 120_000);

test("a server gives up connections that have gone silent, and fails what waited on them", async () => {
  const { proxy, server } = await serveThroughProxy();
  await proxy.silence(0);
  const waiting = server.post("{ schedules { nodes { name } } }");
  await expectRecovery(server);
  expect((await waiting).errors).toMatchObject([{ extensions: { code: "UNAVAILABLE" } }]);
}, 120_000);

test("of several hosts a server takes the one that can write, also after a failover", async () => {
  const primary = await startCluster();
  onTestFinished(() => primary.close());
  const standby = await startCluster({ standbyOf: primary });
  onTestFinished(() => standby.close());
  const [old, next] = [primary, standby].map(({ url }) => new URL(url).host);
  const server = await serve(
    primary.url.replace(old, `127.0.0.1:${await freePort()},${next},${old}`),
  );
  const input = { name: "steady", cadence: { every: "1s" }, catchUp: "REPLAY" as const };
  ok(await server.client.saveSchedule({ input }));
  await expect.poll(() => eventsOf(server, "steady"), EVENTUALLY).not.toEqual([]);

  // An orderly stop first sends the standby all that it lacks.
  await primary.stop();
  await query(standby.adminUrl, "select pg_promote()");
  await expectRecovery(server);
}, 120_000);
