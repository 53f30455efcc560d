import { join } from "node:path";
import { expect, test } from "vitest";
import type { Client } from "../../src/client/index.js";
import { minute, ok } from "../support/harness.js";
import { expectCount, expectSound, openConsole, pictures, useBrowser } from "./browser.js";

useBrowser();

test("with nothing stored, every page is accessible and fits a phone", async () => {
  const { page, visit } = await openConsole();
  for (const address of [
    "",
    "schedules",
    "new-schedule",
    "events",
    "groups",
    "problems",
    "filters",
    "new-filter",
    "retention",
    "schedules/none",
  ]) {
    await visit(address);
    await expectSound(page, `empty-${address.replace("/", "-") || "overview"}`);
  }
});

test("with 1,000 schedules, every page is accessible and fits a phone", async () => {
  const { page, client, server, visit, press, fill } = await openConsole();
  await addSchedules(client, server.url);
  const snapshot = await addFilter(client);
  const check = { cycles: 50, allowedBytes: 64, measure: "BUFFERS" } as const;
  await visit("retention");
  await press("Run a check…");
  await page.getByLabel("Task name").selectOption("buffer-clean");
  await page.getByLabel("Measure").selectOption("BUFFERS");
  await fill("Cycles", "50");
  await fill("Allowed bytes", "64");
  await press("Run the check");
  await page.getByText("Within allowance").waitFor({ timeout: 120_000 });
  const report = ok(await client.checkRetention({ input: { ...check, task: "buffer-leak" } }));
  const [failed] = (await client.events({ where: { status: ["FAILED"] } })).nodes;

  const addresses = {
    overview: "",
    schedules: "schedules",
    schedule: "schedules/billing%2Finvoices",
    held: "schedules/billing%2Fpayouts",
    edit: "schedules/crm%2Fsync/edit",
    events: "events",
    event: `events/${failed.id}`,
    filters: "filters",
    filter: "filters/last-7-days",
    "filter-edit": "filters/last-7-days/edit",
    snapshot: `snapshots/${snapshot.id}`,
    collection: "collections/orders",
    retention: "retention",
    report: `retention/${report.id}`,
  };
  for (const [name, address] of Object.entries(addresses)) {
    await visit(address);
    await page.reload();
    await expectSound(page, name);
  }
  for (const [address, dialog] of [
    [addresses.held, "Resume"],
    [addresses.held, "Backfill"],
    [addresses.held, "Delete"],
    [addresses.filters, "Upload a file"],
    [addresses.retention, "Run a check"],
  ]) {
    await visit(address);
    await press(`${dialog}…`);
    await expectSound(page, dialog.toLowerCase().replaceAll(" ", "-"));
    await press("Close");
  }

  await visit("schedules");
  await press("Next");
  await page.getByText("Page 2 · 1,000 in all").waitFor();

  await page.emulateMedia({ colorScheme: "light" });
  await page.setViewportSize({ width: 1100, height: 800 });
  await visit(addresses.overview);
  await page.getByRole("heading", { name: "3 problems" }).waitFor();
  await expectCount(page, ".loading", 0);
  if (pictures) await page.screenshot({ path: join(pictures, "console.png") });
  await page.setViewportSize({ width: 1000, height: 800 });
  await visit(addresses.schedule);
  await expectCount(page, "[data-outcome=REPLAYED]", 4);
  await expectCount(page, "[data-outcome=SKIPPED]", 3);
  if (pictures) {
    const { x, y, width, height } = await page.locator("figure").boundingBox();
    const clip = { x: x - 14, y: y - 10, width: width + 28, height: height + 22 };
    await page.screenshot({ path: join(pictures, "timeline.png"), clip });
  }
  await press("Later");
  await expectCount(page, "[data-outcome=UPCOMING]", 24);
  await press("Earlier");
  await expectCount(page, "[data-outcome=REPLAYED]", 4);
});

test("a new schedule has a timeline before its first trigger, at any millisecond", async () => {
  const { page, client, visit } = await openConsole({ DULY_CLOCK: "2026-01-01T08:12:34.567Z" });
  const cadence = { cron: "0 9 * * *", timeZone: "UTC" };
  ok(await client.saveSchedule({ input: { name: "daily", cadence, catchUp: "REPLAY" } }));
  await visit("schedules/daily");
  await expectCount(page, "[data-outcome=UPCOMING]", 4);
});

test("on the real clock, a schedule with the longest name fills its timeline live", async () => {
  const { page, client, visit } = await openConsole({ DULY_CLOCK: undefined });
  const name = "long".repeat(50);
  ok(await client.saveSchedule({ input: { name, cadence: { every: "1s" }, catchUp: "REPLAY" } }));
  // Without the slow refresh, only a subscription can update the page.
  await page.addInitScript("window.setInterval = () => 0");
  await visit(`schedules/${name}`);
  await page.reload();
  await page.locator("[data-outcome=UPCOMING]").first().waitFor({ state: "attached" });
  const onTime = () => page.locator(".stat strong").first().textContent().then(Number);
  const before = await onTime();
  await expect.poll(onTime, { timeout: 30_000 }).toBeGreaterThan(before + 2);
  expect(await page.getByText("Manual clock").count()).toBe(0);

  ok(await client.pauseSchedule({ name, note: name }));
  await expectSound(page, "long-name");
  await visit("");
  await expectSound(page, "long-name-overview");
});

async function addSchedules(client: Client, url: string) {
  const catchUp = "REPLAY" as const;
  const inputs = [
    { name: "billing/invoices", cadence: { every: "10m" }, catchUp, catchUpLimit: 4 },
    { name: "billing/payouts", cadence: { every: "15m" }, catchUp: "ASK" as const },
    {
      name: "crm/sync",
      cadence: { cron: "0 * * * *", timeZone: "UTC" },
      catchUp,
      maxAttempts: 2,
      action: { webhook: { url: `${url}/nothing` } },
    },
    ...Array.from({ length: 997 }, (_, index) => ({
      name: `digest/customer-${1000 + index}`,
      cadence: {
        cron: `${index % 60} ${7 + (index % 5)} * * MON-FRI`,
        timeZone: "America/New_York",
      },
      catchUp,
    })),
  ];
  ok(await client.saveSchedules({ inputs }));
  ok(await client.pauseSchedule({ name: "digest/customer-1003", note: "Mailbox is full." }));
  ok(await client.advanceClock({ to: minute(50) }));
  ok(await client.advanceClock({ to: minute(126), outage: true }));
  ok(await client.advanceClock({ to: minute(154) }));
}

async function addFilter(client: Client) {
  const order = (day: number, total: number) => ({
    key: `order-${100 + day}`,
    time: minute(1440 * (day - 10) + 75),
    data: { customer: ["Acme", "Globex", "Initech"][day % 3], total, status: "paid" },
  });
  ok(
    await client.saveRecords({
      collection: "orders",
      records: Array.from({ length: 11 }, (_, day) => order(day, 40 + 17 * day)),
    }),
  );
  const window = { last: 7, unit: "DAY", includeCurrent: true, timeZone: "UTC" } as const;
  const where = [{ field: "status", op: "EQ", value: "paid" } as const];
  ok(
    await client.saveFilter({
      input: { name: "last-7-days", collection: "orders", window, where },
    }),
  );
  ok(await client.takeSnapshot({ filter: "last-7-days", at: minute(-3 * 1440) }));
  const snapshot = ok(await client.takeSnapshot({ filter: "last-7-days", at: minute(-2 * 1440) }));
  ok(await client.saveRecords({ collection: "orders", records: [order(6, 99)] }));
  return snapshot;
}
