import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { minute, ok, scratchFolder } from "../support/harness.js";
import { every10m, expectCount, openConsole, useBrowser } from "./browser.js";

useBrowser();

const yesterday = { last: 1, unit: "DAY", includeCurrent: false, timeZone: "UTC" } as const;

test("Back and a reload return to the same page of a list", async () => {
  const { page, client, visit, press, sees } = await openConsole();
  const inputs = Array.from({ length: 100 }, (_, n) => ({ ...every10m, name: `job-${100 + n}` }));
  ok(await client.saveSchedules({ inputs }));
  await visit("schedules");
  for (const first of ["job-130", "job-160", "job-190"]) {
    await press("Next");
    await sees(first);
  }
  await page.getByRole("link", { name: "job-195" }).click();
  await sees("Timeline");
  await page.goBack();
  await sees("Page 4");
  await page.reload();
  await sees("Page 4");
  await press("Previous");
  await sees("job-160");
  await visit("events");
  await visit("schedules");
  await sees("job-100");
  expect(await page.locator(".pager span").textContent()).toBe("Page 1 · 100 in all");
});

test("the card and a later page of live records keep one window past midnight", async () => {
  const { page, client, visit, press, sees } = await openConsole();
  const records = Array.from({ length: 26 }, (_, n) => ({
    key: `r${10 + n}`,
    time: n < 25 ? "2025-12-31" : "2026-01-01",
  }));
  ok(await client.saveRecords({ collection: "c", records }));
  ok(await client.saveFilter({ input: { name: "f", collection: "c", window: yesterday } }));
  const card = () => page.getByRole("region", { name: "Live", exact: true }).textContent();
  await visit("filters/f");
  await press("Next");
  await sees("r34");
  await press("+1d");
  await sees("The clock stands at 2 Jan");
  await page.reload();
  await sees("Page 2 · 25 in all");
  expect(await card()).toMatch(/25 records.*31 Dec 2025, 00:00 until 1 Jan 2026/);

  await press("Back to now");
  await sees("r35");
  expect(await card()).toMatch(/1 record.*1 Jan 2026, 00:00 until 2 Jan 2026/);
});

test("snapshots that were caught up at once are each named for their window", async () => {
  const { page, client, visit, press } = await openConsole();
  ok(await client.saveRecords({ collection: "c", records: [{ key: "a", time: minute(0) }] }));
  ok(await client.saveFilter({ input: { name: "f", collection: "c", window: yesterday } }));
  const daily = { cadence: { every: "1d" }, snapshotFilter: "f", anchor: "SCHEDULED" } as const;
  ok(await client.saveSchedule({ input: { ...every10m, ...daily, name: "daily" } }));
  ok(await client.advanceClock({ to: minute(3 * 1440 + 60), outage: true }));
  const names = [];
  for (const { snapshot } of (await client.events()).nodes) {
    await visit(`snapshots/${snapshot.id}`);
    await page.reload();
    const download = page.waitForEvent("download");
    await press("Download CSV");
    names.push([await page.locator("h1").textContent(), (await download).suggestedFilename()]);
  }
  expect(names).toEqual(
    [1, 2, 3].map((day) => [
      `Snapshot of ${day} Jan 2026, 00:00 until ${day + 1} Jan 2026, 00:00`,
      `f-2026-01-0${day}-until-2026-01-0${day + 1}.csv`,
    ]),
  );
});

test("a report just over its allowance shows the difference", async () => {
  const tasks = scratchFolder();
  writeFileSync(
    join(tasks, "leak.mjs"),
    "const kept = []; export default () => void kept.push(Buffer.alloc(1024));",
  );
  const { page, client, visit } = await openConsole({}, tasks);
  const input = { task: "leak", cycles: 50, measure: "BUFFERS" } as const;
  for (const allowedBytes of [0, 51_190])
    ok(await client.checkRetention({ input: { ...input, allowedBytes } }));
  await visit("retention");
  await expectCount(page, ".allowance", 2);
  expect(await page.locator(".allowance").allTextContents()).toEqual([
    "51,200 bytes retained, 51,190 bytes allowed",
    "50.0 KiB retained, 0 bytes allowed",
  ]);
  await page.getByRole("link", { name: "leak" }).first().click();
  await page.getByText("As a table").click();
  await page.locator("tr", { hasText: /51,200 bytes.*51,190 bytes/ }).waitFor();
});
