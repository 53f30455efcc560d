import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import { beforeAll, describe, expect, test } from "vitest";
import { minute, ok } from "../support/harness.js";
import { startCluster } from "../support/postgres-cluster.js";
import {
  every10m,
  expectAccessible,
  expectCount,
  expectNoMarkup,
  MARKUP,
  openConsole,
  useBrowser,
} from "./browser.js";

useBrowser();

describe.each(["SQLite", "PostgreSQL"])("on %s", (kind) => {
  let url: string | undefined;
  beforeAll(async () => {
    if (kind === "SQLite") return undefined;
    const cluster = await startCluster();
    url = cluster.url;
    return () => cluster.close();
  });
  const database = () => ({
    DULY_DB: url && `${url}?schema=test_${randomBytes(6).toString("hex")}`,
  });

  test("create, pause, advance, compare modes, resume, and see the replayed triggers", async () => {
    const { page, client, press, fill, sees } = await openConsole(database());
    const name = `billing/${MARKUP}?#%`;
    await page.getByRole("link", { name: "Create a schedule" }).click();
    await fill("Name", name);
    await fill("Every", "10m");
    await sees("Next triggers, in UTC");
    await expectCount(page, ".preview li", 5);

    await press("Save schedule");
    const held = page.locator('[data-field="catchUp"] [role=alert]');
    await held.waitFor();
    await expectAccessible(page);
    await held.getByRole("button", { name: "Ask" }).click();
    await press("Save schedule");
    await page.getByRole("heading", { name }).waitFor();

    await press("+10m");
    await expectCount(page, "[data-outcome=ON_TIME]", 1);
    await press("Pause…");
    await fill("Note", MARKUP);
    await page.keyboard.press("Enter");
    await page.locator(".note", { hasText: MARKUP }).waitFor();
    await press("Advance…");
    await fill("To (UTC)", "2026-01-01T00:45");
    await press("Advance");
    await expectCount(page, "[data-outcome=UNDECIDED]", 3);

    await press("Resume…");
    await expect
      .poll(() => page.locator("dialog .figures").allTextContents(), { timeout: 30_000 })
      .toEqual(["3 run, 0 skipped", "1 run, 2 skipped", "0 run, 3 skipped"]);
    await expectAccessible(page);
    await press("Resume");
    await sees("Choose what becomes of the missed triggers.");
    expect((await client.events()).totalCount).toBe(1);
    await page.getByRole("radio", { name: "Replay" }).check();
    await press("Resume");

    await expectCount(page, "[data-outcome=REPLAYED] line", 3);
    const lines = await page
      .locator("[data-outcome=REPLAYED] line")
      .evaluateAll((all) =>
        all.map((line) => ["x1", "x2"].map((end) => Number(line.getAttribute(end)))),
      );
    expect(lines.every(([due, ran]) => due < ran && ran === lines[0][1])).toBe(true);
    await sees("25m later");
    await page.reload();
    await expectCount(page, "[data-outcome=REPLAYED]", 3);
    await expectNoMarkup(page);
    await expectAccessible(page);
  });

  test("import, snapshot, diff and download", async () => {
    const { page, client, visit, press, fill, sees } = await openConsole(database());
    const upload = async (rows: string[]) => {
      await press("Upload a file…");
      const buffer = Buffer.from(["id,date,note", ...rows].join("\n"));
      await page
        .getByLabel("File", { exact: true })
        .setInputFiles({ name: "orders.csv", mimeType: "text/csv", buffer });
      await fill("Collection", "orders");
      await press("Import");
    };
    await visit("filters");
    await upload([
      `a,01/01/2026,"${MARKUP.replaceAll('"', '""')}"`,
      "b,02/01/2026,=1+1",
      "c,03/01/2026,new",
    ]);
    await page
      .locator('[data-field="options.dateOrder"]')
      .getByRole("button", { name: "Day first" })
      .click();
    await expectAccessible(page);
    await press("Import");
    await sees("Imported: 3 added");

    ok(await client.advanceClock({ to: "2026-01-02T12:00:00Z" }));
    await page.getByRole("link", { name: "New filter" }).click();
    await fill("Name", "recent");
    await fill("Collection", "orders");
    await fill("Last", "2");
    await page.getByLabel("Unit", { exact: true }).selectOption("DAY");
    await fill("Time zone", "UTC");
    await press("Save filter");
    await page
      .locator('[data-field="window.includeCurrent"]')
      .getByRole("button", { name: /^Counts/ })
      .click();
    await press("Save filter");
    await press("Take a snapshot");
    await sees("No record entered, left or changed.");

    await press("+1d");
    await upload(["b,2026-01-02,edited"]);
    await sees("Changed: 1");
    expect(await page.locator(".diff.entered tbody").textContent()).toMatch(/^c2026-01-03/);
    expect(await page.locator(".diff.left tbody").textContent()).toContain(MARKUP);
    expect(await page.locator(".diff.changed tbody").textContent()).toContain("=1+1 → edited");
    await expectNoMarkup(page);
    await expectAccessible(page);

    const download = page.waitForEvent("download");
    await page
      .getByRole("region", { name: "Snapshot", exact: true })
      .getByRole("button", { name: "Download CSV" })
      .click();
    const csv = readFileSync(await (await download).path(), "utf8");
    expect(csv).toMatch(/^b,2026-01-02,.*'=1\+1/m);
    expect(csv).not.toContain("edited");
  });

  test("the overview shows trouble as it happens; retry, run, cancel and backfill work", async () => {
    const { page, client, visit, press, fill, sees } = await openConsole(database());
    ok(await client.saveSchedule({ input: { ...every10m, name: "asks", catchUp: "ASK" } }));
    await sees("All is well");
    ok(
      await client.saveSchedule({
        input: {
          ...every10m,
          name: "fails",
          cadence: { once: minute(1) },
          action: { webhook: { url: new URL("/nothing", page.url()).href } },
          maxAttempts: 1,
        },
      }),
    );
    ok(await client.advanceClock({ to: minute(35), outage: true }));
    await sees("2 problems");
    await press("Retry");
    await sees("2 attempts");

    await visit("schedules/asks");
    await press("Run now…");
    await press("Run");
    await press("Cancel");
    await page.locator(".badge", { hasText: "Cancelled" }).waitFor();
    await press("Backfill…");
    await fill("From (UTC)", "2025-12-31T23:00");
    await press("Backfill");
    await page.locator("dialog .held").waitFor();
    await fill("Until (UTC)", "2025-12-31T23:30");
    await press("Backfill");
    await sees("Made 3 events");
    await page.getByLabel("Status").selectOption("PENDING");
    await press("Cancel all…");
    await press("Cancel all");
    await sees("Cancelled 3 events.");

    await press("Delete…");
    await press("Delete");
    await page.locator('[data-field="withHistory"] .held').waitFor();
    await page.getByLabel("Also delete its history").check();
    await press("Delete");
    await sees("Deleted asks.");
    expect(await client.schedule({ name: "asks" })).toBeNull();
  });

  test("editing keeps what was not touched, and New never replaces", async () => {
    const { page, client, server, visit, press, fill, sees } = await openConsole(database());
    const { definition } = ok(
      await client.saveSchedule({
        input: {
          name: "full",
          description: "Two\nlines",
          catchUp: "REPLAY",
          catchUpWindow: "6h",
          catchUpLimit: 3,
          grace: "2m",
          overlap: "SKIP",
          jitter: "5s",
          cadence: {
            cron: "30 9 * * MON",
            timeZone: "Asia/Tokyo",
            start: "2026-02-01T00:00:00.250Z",
          },
          action: {
            webhook: { url: `${server.url}/hook`, headers: [{ name: "x-key", value: "a:b" }] },
          },
          payload: { plan: [1, null] },
          maxAttempts: 2,
          retryDelay: "1m",
          timeout: "30s",
          anchor: "SCHEDULED",
          window: {
            last: 1,
            unit: "WEEK",
            includeCurrent: false,
            timeZone: "UTC",
            weekStart: "SUNDAY",
          },
        },
      }),
    );
    // Both saves are then at the same instant and spot, and only the typing between tells them apart.
    await page.evaluate("performance.now = () => 1");
    await visit("schedules/full/edit");
    await fill("Cron expression", "61 9 * * MON");
    await page.locator('[data-field="cadence.cron"] .held').waitFor();
    await fill("Cron expression", "45 9 * * MON");
    await press("Save schedule");
    await sees("Saved.");
    const expected = { ...definition, cadence: { ...definition.cadence, cron: "45 9 * * MON" } };
    expect((await client.schedule({ name: "full" })).definition).toEqual(expected);

    await page.getByLabel("Show times in").selectOption("Asia/Tokyo");
    await sees(/next 2 Feb, 09:45/);

    await visit("new-schedule");
    await fill("Name", "full");
    await press("Save schedule");
    await sees("A schedule has this name already.");
  });
});
