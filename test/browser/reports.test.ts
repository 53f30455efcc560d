import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { packageFile } from "../../src/base/package-files.js";
import { minute, ok } from "../support/harness.js";
import { expectCount, expectSound, intercept, openConsole, useBrowser } from "./browser.js";

useBrowser();

const SOON = { timeout: 30_000 };

test("a semicolon file with decimal commas goes through upload, filter, totals and download", async () => {
  const { page, client, visit, press, fill, sees, messageAt } = await openConsole({
    DULY_CLOCK: "2026-01-12T08:00:00Z",
  });
  const region = (name: string) => page.getByRole("region", { name, exact: true });
  const row = (name: string) => page.getByRole("group", { name, exact: true });
  const textOf = (name: string) => expect.poll(() => region(name).textContent(), SOON);

  await visit("filters");
  await press("Upload a file…");
  await page
    .getByLabel("File", { exact: true })
    .setInputFiles(packageFile("docs/examples/sales.csv"));
  await fill("Collection", "sales");
  await press("Import");
  await sees("Imported: 7 added");

  await page.getByRole("link", { name: "sales", exact: true }).click();
  await sees("S-101");
  await page.getByRole("link", { name: "New filter" }).click();
  await fill("Name", "large-sales");
  await fill("Last", "2");
  await page.getByLabel("Unit", { exact: true }).selectOption("WEEK");
  await page.getByLabel("The current one").selectOption("false");
  await fill("Time zone", "Europe/Berlin");
  await textOf("Matches now").toContain("7 records");

  await press("Add a condition");
  await expectCount(page, '[data-field="where.0.field"] option[value="amount"]', 1);
  await fill("Field", "amuont");
  await page.getByLabel("Test").selectOption("GT");
  await fill("Value", "1.200");
  expect(await messageAt("where.0.value")).toBe("Is 1.200 the number 1.2 or 1200?");
  await press("Save filter");
  await press("1200");
  await press("amount");
  await textOf("Matches now").toContain("1 record");
  await fill("Value", "100,00");
  await sees("Read as the number 100.");
  for (const _ of [1, 2]) await press("Add a total");
  await row("Total 1").getByLabel("Of", { exact: true }).fill("amount");
  await row("Total 2").getByLabel("Work out").selectOption("COUNT");
  await press("Add a group");
  await fill("Group by", "shop");
  await textOf("Matches now").toMatch(/5 records.*Sum of amount4,415\.75/);
  await expectSound(page, "report-editor");
  await press("Save filter");

  await press("Take a snapshot");
  await textOf("Snapshot totals").toContain("4,415.75");
  const late = { key: "S-108", time: "2026-01-09", data: { shop: "=Kiosk", amount: "2.000 €" } };
  ok(await client.saveRecords({ collection: "sales", records: [late] }));
  const weekly = { cadence: { every: "7d" }, catchUp: "REPLAY", anchor: "SCHEDULED" } as const;
  const input = { name: "weekly", snapshotFilter: "large-sales", ...weekly };
  ok(await client.saveSchedule({ input }));
  await page.reload();
  await textOf("Live totals").toMatch(
    /6,415\.75.*Harbour2,895\.503=Kiosk2,000\.001Market1,520\.25/s,
  );
  await textOf("Snapshot totals").toMatch(/4,415\.75.*Harbour2,895\.503Market1,520\.25/s);
  expect(await region("Live totals").locator(".step title").allTextContents()).toContain(
    "9 Jan\nSum of amount, by day: 2,400.25",
  );
  await page.getByRole("link", { name: "weekly" }).waitFor();
  await expectSound(page, "report");

  const downloaded = async (card: string, name: string) => {
    const download = page.waitForEvent("download");
    await region(card).getByRole("button", { name }).click();
    return readFileSync(await (await download).path(), "utf8").split("\r\n");
  };
  expect(await downloaded("Live totals", "Download totals")).toEqual([
    "\uFEFFshop,Sum of amount,Count",
    "'=Kiosk,2000,1",
    "Harbour,2895.5,3",
    "Market,1520.25,2",
    "",
  ]);
  expect(await downloaded("Snapshot", "Download CSV")).toContain(
    'S-101,2025-12-29,S-101,29.12.2025,Harbour,paid,"1.250,00 €"',
  );
});

test("an upload remembers its options but never replace; a record is deleted, and read as it was", async () => {
  const { page, client, visit, press, fill, sees, messageAt } = await openConsole();
  const input = (label: string) => page.getByLabel(label, { exact: true });
  const choose = async (...rows: string[]) => {
    await press("Upload a file…");
    const buffer = Buffer.from(["ref;day;sum", ...rows].join("\n"));
    await input("File").setInputFiles({ name: "bank.csv", mimeType: "text/csv", buffer });
  };
  await visit("filters");
  await choose("a;01.01.2026;5", "b;02.01.2026;6", "c;03.01.2026;7", "Total;;18");
  await fill("Collection", "bank");
  await page.getByText("Options, for").click();
  await fill("Key column", "ref");
  await input("Date order").selectOption("DMY");
  await input("Replace the whole collection").check();
  await press("Import");
  expect(await messageAt("text")).toMatch(/^Warning: .*total/i);
  await press("Continue");

  await choose("b;02.01.2026;6", "c;03.01.2026;8");
  await fill("Collection", "bank");
  await sees("options are used: key field ref, date order DMY.");
  await fill("Collection", "bank");
  expect(await input("Replace the whole collection").isChecked()).toBe(false);
  await input("Replace the whole collection").check();
  await expectSound(page, "upload");
  await press("Import");
  await sees("Imported: 0 added, 1 changed, 1 unchanged, 1 deleted.");

  await visit("collections/bank");
  await press("History…");
  await fill("Keep history for", "30d");
  await press("Save");
  await sees("keeps 30d of history");
  await expectSound(page, "collection-records");
  ok(await client.advanceClock({ to: "2026-01-05T00:00:00Z" }));
  await page.getByRole("group", { name: "Records" }).getByRole("button").first().click();
  await press("Delete");
  await sees("1 record ·");

  const window = { from: "now/M", to: "now/M", timeZone: "UTC" };
  ok(await client.saveFilter({ input: { name: "month", collection: "bank", window } }));
  await visit("filters/month?at=2026-01-04T00:00:00Z");
  const live = () => page.getByRole("region", { name: "Live", exact: true }).textContent();
  await expect.poll(live, SOON).toContain("1 record");
  await input("With the records as they were then").check();
  await expect.poll(live, SOON).toContain("2 records");
});

test("one click answers the encoding, which does not garble the next file; a span is replaced", async () => {
  const { page, client, visit, press, fill, sees, messageAt } = await openConsole();
  const upload = async (buffer: Buffer) => {
    await press("Upload a file…");
    const file = { name: "a.csv", mimeType: "text/csv", buffer };
    await page.getByLabel("File", { exact: true }).setInputFiles(file);
    await fill("Collection", "people");
  };
  await visit("filters");
  await upload(Buffer.from("id,date,name\n1,2026-01-01,Dvo\xF8\xE1k\n2,2026-01-02,x", "latin1"));
  await press("Import");
  expect(await messageAt("options.encoding")).toContain('Dvořák" in windows-1250');
  await expectSound(page, "upload-encoding");
  await press("windows-1250");
  await sees("Imported: 2 added");

  await upload(Buffer.from("id,date,name\n3,2026-01-02,Žižka"));
  await fill("Or replace from", "2026-01-02");
  await fill("Through", "2026-01-02");
  await press("Import");
  await sees("1 added, 0 changed, 0 unchanged, 1 deleted.");
  const names = [];
  for await (const { data } of client.iterate.collectionRecords({ name: "people" }))
    names.push(data.name);
  expect(names).toEqual(["Dvořák", "Žižka"]);
});

test("a snapshot's totals come back by themselves after a failed load", async () => {
  const { page, client, visit } = await openConsole();
  ok(await client.saveRecords({ collection: "c", records: [{ key: "a", time: minute(0) }] }));
  const window = { from: "now/d", to: "now/d", timeZone: "UTC" };
  ok(await client.saveFilter({ input: { name: "f", collection: "c", window } }));
  const { id } = ok(await client.takeSnapshot({ filter: "f", at: "now" }));
  let asked = 0;
  await intercept(page, "SnapshotTotals", (route) =>
    ++asked === 1 ? route.abort() : route.continue(),
  );
  await visit(`snapshots/${id}`);
  const totals = page.getByRole("region", { name: "Snapshot totals" });
  await expect.poll(() => totals.textContent(), { timeout: 60_000 }).toContain("Count1");
  expect(asked).toBeGreaterThan(1);
});
