// From the headline to the cause and its cure, also while the database is away.
import { createServer, request } from "node:http";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import type { Page } from "playwright-core";
import { expect, onTestFinished, test } from "vitest";
import { createClient } from "../../src/client/index.js";
import { minute, ok, scratchFolder } from "../support/harness.js";
import { startCluster } from "../support/postgres-cluster.js";
import { startServer } from "../support/process.js";
import {
  commandFolder,
  every10m,
  expectCount,
  expectNoMarkup,
  expectSound,
  MARKUP,
  openConsole,
  openPage,
  useBrowser,
} from "./browser.js";

useBrowser();

const SOON = { timeout: 60_000 };
const expectTitle = (page: Page, title: string) =>
  expect.poll(() => page.title(), SOON).toBe(`${title} · Duly`);
const expectHeadline = async (page: Page, name: string) => {
  await page.getByRole("heading", { level: 1, name, exact: true }).waitFor(SOON);
  await expectTitle(page, name);
};

test("a missed payout is in the headline, the tab and the list, until it is dismissed", async () => {
  const { page, client, visit, press, sees } = await openConsole();
  const payout = { cadence: { once: minute(5) }, catchUp: "FUTURE_ONLY" } as const;
  const names = [MARKUP, ...Array.from({ length: 9 }, (_, index) => `pay/${index}`)];
  ok(await client.saveSchedules({ inputs: names.map((name) => ({ ...payout, name })) }));
  await expectHeadline(page, "All is well");
  ok(await client.advanceClock({ to: minute(10), outage: true }));
  await expectHeadline(page, "10 problems");
  await sees(/An outage skipped 1 trigger.*Run it with “Backfill”, or accept that with “Dismiss”/);
  await expectNoMarkup(page);
  await expectSound(page, "overview-problems");

  await page.getByRole("link", { name: "See all 10" }).click();
  await expectCount(page, "tbody tr", 10);
  await expectSound(page, "problems");
  await visit("schedules?prefix=pay/0");
  await expectTitle(page, "(10 problems) Schedules");
  await expectCount(page, "tbody tr", 1);
  await sees("An outage skipped 1 trigger");

  await page.getByRole("link", { name: "pay/0" }).click();
  await press("Dismiss…");
  await expectSound(page, "dismiss");
  await press("Dismiss");
  await sees("pay/0 has no problem now.");
  await expectTitle(page, "(9 problems) pay/0");
});

test("work that a group holds up leads to the group, its members and what waits", async () => {
  const { page, client, press, sees } = await openConsole();
  ok(await client.saveGroup({ input: { name: "partner", rate: 1, per: "2h" } }));
  const sync = { ...every10m, name: "sync", group: "partner", succeedWithin: "15m" };
  ok(await client.saveSchedules({ inputs: [sync, { ...every10m, name: "outsider" }] }));
  ok(await client.pauseSchedule({ name: "outsider" }));
  ok(await client.runSchedule({ name: "outsider" }));
  ok(await client.advanceClock({ to: minute(45) }));
  await expectHeadline(page, "2 problems");
  await press("Dismiss…");
  await press("Dismiss");
  await sees("sync still has 1 problem.");

  await page.getByRole("link", { name: "See the group" }).first().click();
  await sees("1 per 2h · 0 running, 3 waiting");
  await expectCount(page, '[aria-label="Waiting events"] tbody tr', 3);
  await expectCount(page, '[aria-label="Schedules"] tbody tr', 1);
  await sees("It waits for the event before it");
  await expectSound(page, "group");
  await page.locator('[aria-label="Waiting events"] a[href^="#/events/"]').first().click();
  await page
    .locator(".notice", { hasText: 'It waits for its turn in the group "partner"' })
    .waitFor();
});

test("a tenant's Retry all says why it passed events over", async () => {
  const env = { DULY_TOKEN: "made-up-operator-token", DULY_COMMANDS: commandFolder("exit 1") };
  const { page, client, visit, press, fill, sees } = await openConsole(env);
  const action = { command: { name: "job.sh" } };
  ok(await client.saveSchedule({ input: { ...every10m, name: "acme/a", action, maxAttempts: 1 } }));
  ok(await client.advanceClock({ to: minute(20) }));
  const input = { name: "acme", access: "FULL", prefix: "acme/" } as const;
  await fill("Token", ok(await client.createToken({ input })).secret);
  await press("Open the console");
  await expectHeadline(page, "1 problem");
  await visit("events?status=FAILED");
  await press("Retry all…");
  await press("Retry all");
  await sees(/2 events were passed over.*job\.sh/);

  ok(await client.revokeToken({ name: "acme" }));
  await expectTitle(page, "Sign in");
});

test("a failed event leads to its log, newest attempt first, which a read-only token is told it lacks", async () => {
  const tokens = { DULY_TOKEN: "made-up-operator-token", DULY_READ_TOKEN: "made-up-read-token" };
  const DULY_COMMANDS = commandFolder('echo "try $DULY_ATTEMPT"; exit 1');
  const { page, client, visit, press, fill, sees } = await openConsole({
    ...tokens,
    DULY_COMMANDS,
  });
  const name = "x".repeat(78);
  const action = { command: { name: "job.sh" } };
  ok(await client.saveSchedule({ input: { ...every10m, name, action, maxAttempts: 2 } }));
  ok(await client.advanceClock({ to: minute(15) }));
  await fill("Token", tokens.DULY_TOKEN);
  await press("Open the console");
  await page.getByRole("link", { name: "See what failed" }).click();
  await page.getByRole("link", { name: "See the log" }).click();
  const logs = page.getByRole("group", { name: /^Log of attempt/ });
  await expect.poll(() => logs.allTextContents(), SOON).toEqual(["try 2\n", "try 1\n"]);

  await press("Forget token");
  await fill("Token", tokens.DULY_READ_TOKEN);
  await press("Open the console");
  await sees("Logs are withheld from a read-only token");
  expect(await logs.count()).toBe(0);
  await visit("changes");
  await sees(name);
  await expectSound(page, "changes-long-name");
});

test("a write lock on the database is the headline, on every page and in the tab", async () => {
  const DULY_DB = join(scratchFolder(), "duly.db");
  const { page, client, visit, sees } = await openConsole({ DULY_DB, DULY_CLOCK: undefined });
  ok(await client.saveSchedule({ input: { ...every10m, name: "job" } }));
  await expectHeadline(page, "All is well");
  const other = new Sqlite(DULY_DB);
  onTestFinished(() => void other.close());
  other.exec("begin immediate");
  await expectHeadline(page, "Duly cannot write to its database");
  await expectCount(page, ".live.on", 0);
  await expectSound(page, "database");
  await visit("schedules");
  await expectTitle(page, "(Database down) Schedules");
  await sees("This server cannot write to its database");
  other.exec("rollback");
  await expectTitle(page, "Schedules");
  await expectCount(page, ".live.on", 1);
});

test("the overview follows two servers on PostgreSQL behind a prefix, through an outage", async () => {
  const cluster = await startCluster();
  onTestFinished(() => cluster.close());
  const env = { DULY_DB: cluster.url, DULY_COMMANDS: commandFolder("exit 1") };
  const servers = [await startServer([], { env }), await startServer([], { env })];
  const served = [0, 0];
  const proxy = createServer((incoming, outgoing) => {
    if (!incoming.url.startsWith("/ops/duly/")) return outgoing.writeHead(404).end();
    const turn = (served[0] + served[1]) % 2;
    served[turn]++;
    const { method, headers } = incoming;
    const forwarded = request(servers[turn].url + incoming.url, { method, headers }, (reply) =>
      reply.pipe(outgoing.writeHead(reply.statusCode, reply.headers)),
    );
    return incoming.pipe(forwarded.on("error", () => outgoing.destroy()));
  });
  await new Promise<void>((resolve) => proxy.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => void proxy.close());
  const [first, second] = servers.map(({ url }) => createClient({ url }));
  const action = { command: { name: "job.sh" } };
  const input = { ...every10m, cadence: { every: "3650d" }, name: "job", action, maxAttempts: 1 };
  ok(await first.saveSchedule({ input }));
  const page = await openPage(`http://127.0.0.1:${proxy.address()["port"]}/ops/duly/`);
  await expectHeadline(page, "All is well");

  await cluster.stop("immediate");
  await expectHeadline(page, "Duly cannot write to its database");
  await page.reload();
  await expectHeadline(page, "Duly cannot write to its database");
  await cluster.start();
  await expectHeadline(page, "All is well");
  await expect
    .poll(() => second.runSchedule({ name: "job", key: "one" }), SOON)
    .toHaveProperty("id");
  await expectHeadline(page, "1 problem");
  await page.getByRole("button", { name: "Dismiss…" }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Dismiss" }).click();
  await expectHeadline(page, "All is well");
  await expectCount(page, ".live.on", 1);
  expect(Math.min(...served)).toBeGreaterThan(5);
});
