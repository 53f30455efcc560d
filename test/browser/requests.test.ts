// Slips and faults around a request: double clicks, lost replies, closed dialogs and a frozen server.
import type { Request } from "playwright-core";
import { expect, test } from "vitest";
import { minute, ok } from "../support/harness.js";
import { every10m, expectCount, intercept, openConsole, useBrowser } from "./browser.js";

useBrowser();

test("a double click is one action, on the row that was meant", async () => {
  const { page, client, visit, sees } = await openConsole();
  ok(await client.saveSchedule({ input: { ...every10m, name: "job" } }));
  ok(await client.pauseSchedule({ name: "job" }));
  for (const key of ["a", "b", "c"]) ok(await client.runSchedule({ name: "job", key }));
  const statuses = async () => (await client.events()).nodes.map(({ status }) => status).sort();
  let changes = 0;
  page.on("request", (request) => (changes += Number(/mutation/.test(request.postData()))));

  /** The second click comes once the page has changed under it, however slow the machine. */
  async function doubleClick(name: string, changed: () => Promise<unknown>) {
    await page.getByRole("button", { name, exact: true }).first().click();
    await changed();
    await page.mouse.down({ clickCount: 2 });
    await page.mouse.up({ clickCount: 2 });
  }
  await visit("events?status=PENDING");
  await doubleClick("Cancel", () => expectCount(page, "tbody tr", 2));
  expect(await statuses()).toEqual(["CANCELLED", "PENDING", "PENDING"]);

  const [{ id }] = (await client.events({ where: { status: ["PENDING"] } })).nodes;
  await visit(`events/${id}`);
  await sees("No attempt has begun.");
  await doubleClick("Cancel", () => page.getByRole("button", { name: "Retry" }).waitFor());
  expect(await statuses()).toEqual(["CANCELLED", "CANCELLED", "PENDING"]);
  await page.reload();
  await doubleClick("Retry", () => page.getByRole("button", { name: "Cancel" }).waitFor());
  expect(await statuses()).toEqual(["CANCELLED", "PENDING", "PENDING"]);

  ok(await client.saveRecords({ collection: "c", records: [{ key: "a", time: minute(0) }] }));
  const window = { from: "now/d", to: "now/d", timeZone: "UTC" };
  ok(await client.saveFilter({ input: { name: "f", collection: "c", window } }));
  await visit("filters/f");
  await doubleClick("Take a snapshot", () => sees("Froze 1 record."));
  await sees("All snapshots");
  expect(changes).toBe(4);

  // Two taps, or two presses of Enter, are not marked as a pair. Only their timing tells.
  await page.evaluate("performance.now = () => 1");
  await visit(`events/${id}`);
  await page.getByRole("button", { name: "Cancel" }).press("Enter");
  await page.getByRole("button", { name: "Retry" }).press("Enter");
  expect(await statuses()).toEqual(["CANCELLED", "CANCELLED", "PENDING"]);
  expect(changes).toBe(5);
});

test("Run now makes one event when its reply is lost, and another when asked again", async () => {
  const { page, client, visit, press, sees } = await openConsole();
  ok(await client.saveSchedule({ input: { ...every10m, name: "job" } }));
  let sent = 0;
  await intercept(page, "RunSchedule", async (route) => {
    const response = await route.fetch();
    await (++sent <= 2 ? route.abort() : route.fulfill({ response }));
  });
  await visit("schedules/job");
  await press("Run now…");
  await press("Run");
  await sees("may or may not have been done");
  await press("Run");
  await expect.poll(() => sent, { timeout: 30_000 }).toBe(2);
  await sees("may or may not have been done");
  await press("Close");
  await press("Run now…");
  await press("Run");
  await sees("One extra event is recorded");
  expect((await client.events()).totalCount).toBe(1);

  await press("Run now…");
  await press("Run");
  await expectCount(page, "[aria-label=Events] tbody tr", 2);
});

test("a dialog that is closed while it works ends in a notice, and the page stays", async () => {
  const { page, visit, press, fill, sees } = await openConsole();
  const waiting: (() => Promise<void>)[] = [];
  for (const operation of ["CheckRetention", "ImportFile"])
    await intercept(page, operation, (route) => waiting.push(() => route.continue()));

  await visit("filters");
  await press("Upload a file…");
  const buffer = Buffer.from("date,total\n2026-01-01,5\n2026-01-01,5");
  await page
    .getByLabel("File", { exact: true })
    .setInputFiles({ name: "a.csv", mimeType: "text/csv", buffer });
  await fill("Collection", "orders");
  await press("Import");
  await press("Close");
  await visit("retention");
  await press("Run a check…");
  await page.getByLabel("Task name").selectOption("empty-clean");
  await page.getByLabel("Measure").selectOption("BUFFERS");
  await fill("Cycles", "5");
  await fill("Allowed bytes", "4KiB");
  await press("Run the check");
  await page.keyboard.press("Escape");
  await visit("new-schedule");
  await fill("Name", "half-typed");

  await expect.poll(() => waiting.length, { timeout: 30_000 }).toBe(2);
  for (const release of waiting) await release();
  await sees(/^Upload records, Key column: /);
  await page.getByText("The check is done.").waitFor({ timeout: 120_000 });
  expect(await page.locator(".toast").count()).toBe(2);
  expect(await page.getByLabel("Name", { exact: true }).inputValue()).toBe("half-typed");

  page.once("dialog", (dialog) => void dialog.accept());
  await page.getByRole("link", { name: "Open" }).click();
  await sees("4,096 bytes allowed");
});

test("a frozen server times requests out, and the page says so until it is back", async () => {
  const { page, client, server, visit, press, sees } = await openConsole();
  ok(await client.saveSchedule({ input: { ...every10m, name: "job" } }));
  // The page's own clock counts the 20 seconds, so the machine's speed does not matter.
  await page.clock.install();
  await visit("schedules/job");
  await page.reload();
  await expectCount(page, ".live.on", 1);
  await press("Pause…");
  await page.clock.pauseAt((await page.evaluate(() => Date.now())) + 2000);
  server.child.kill("SIGSTOP");
  await press("Pause");
  for (let second = 0; second < 20; second++) await page.clock.runFor(1000);
  await sees("What you see may be out of date.");
  await sees("may or may not have been done");
  expect(await page.locator(".live").textContent()).toBe("Offline");

  server.child.kill("SIGCONT");
  await page.clock.resume();
  await expectCount(page, ".live.on", 1);
  await expectCount(page, ".banner.bad", 0);
});

test("a slow request is waited for while the server answers others", async () => {
  const { page, client, visit, press, sees } = await openConsole();
  ok(await client.saveSchedule({ input: { ...every10m, name: "job" } }));
  await page.clock.install();
  const slow = new Promise<any>((resolve) => void intercept(page, "RunSchedule", resolve));
  await visit("schedules/job");
  await press("Run now…");
  await press("Run");
  const route = await slow;
  const probes: Request[] = [];
  page.on("request", (request) => {
    if (/query Session/.test(request.postData())) probes.push(request);
  });
  // The page's clock must not outrun any probe, or the server would seem silent.
  for (let step = 0; step < 10; step++) {
    await page.clock.runFor(4000);
    await expect.poll(() => probes.length).toBeGreaterThan(0);
    while (probes.length > 0) await probes.pop()!.response();
  }
  await route.continue();
  await sees("One extra event is recorded");
  expect((await client.events()).totalCount).toBe(1);
});
