import { expect, test } from "vitest";
import { ok } from "../support/harness.js";
import { expectSound, openConsole, useBrowser } from "./browser.js";

useBrowser();

const SOON = { timeout: 30_000 };
const LAST_WEEK = { last: 1, unit: "WEEK", includeCurrent: false, timeZone: "UTC" } as const;

async function openSales() {
  const opened = await openConsole({ DULY_CLOCK: "2026-01-12T08:00:00Z" });
  const records = [
    ["2025-12-30", "paid", "EUR"],
    ["2026-01-06", "Paid", "EUR"],
    ["2026-01-07", "open", "JPY"],
    ["2026-01-11", "lost", "EUR"],
  ].map(([time, status, currency]) => ({ key: time, time, data: { status, currency, n: 1 } }));
  ok(await opened.client.saveRecords({ collection: "sales", records }));
  const input = { name: "week", collection: "sales", window: LAST_WEEK };
  ok(await opened.client.saveFilter({ input }));
  return opened;
}

test("a comma list is a list, and case, date order and currency are set, seen and cleared", async () => {
  const { page, client, visit, press, fill, sees, messageAt } = await openSales();
  const input = (label: string) => page.getByLabel(label, { exact: true });
  const matches = () =>
    expect.poll(() => page.getByRole("region", { name: "Matches now" }).textContent(), SOON);
  const saved = async () => {
    await press("Save filter");
    await page.getByRole("button", { name: "Take a snapshot" }).waitFor();
    const { where, dateOrder, summary } = (await client.filter({ name: "week" })).definition;
    await visit("filters/week/edit");
    return [where[0].value, where[0].caseSensitive, dateOrder, summary.measures[0].currencyField];
  };

  await visit("filters/week/edit");
  await press("Add a condition");
  await fill("Field", "status");
  await input("Test").selectOption("IN");
  await fill("Value", "paid, open");
  await sees('Read as the list ["paid","open"].');
  await matches().toContain("2 records");
  await press("Add a total");
  await fill("Of", "n");
  expect(await messageAt("summary.measures.0.field")).toContain("EUR and in JPY");
  await input("Not money").check();
  await matches().toContain("Sum of n2");
  await input("Match case").check();
  await input("Date order").selectOption("DMY");
  await matches().toContain("1 record");
  expect(await saved()).toEqual([["paid", "open"], true, "DMY", ""]);

  expect(await input("Not money").isChecked()).toBe(true);
  expect(await input("Date order").inputValue()).toBe("DMY");
  await input("Not money").uncheck();
  await fill("Currency field", "currency");
  await input("Match case").uncheck();
  await input("Date order").selectOption("");
  expect(await saved()).toEqual([["paid", "open"], null, null, "currency"]);
  await fill("Currency field", "");
  expect(await saved()).toEqual([["paid", "open"], null, null, null]);
  await expectSound(page, "filter-editor");
});

test("a snapshot is taken as of the time that is typed", async () => {
  const { page, client, visit, press, sees } = await openSales();
  const anchors = async () => {
    const query = '{ filter(name: "week") { snapshots { nodes { window { anchor } } } } }';
    const { filter } = await client.request<any, any>(query as any, {});
    return filter.snapshots.nodes.map(({ window }) => window.anchor);
  };
  await visit("filters/week");
  await sees("3 records");
  // The first of January reads the same in either order of day and month.
  await page.getByLabel("As of").pressSequentially("01012026");
  await press("Take a snapshot");
  await sees("is only partly filled in");
  expect(await anchors()).toEqual([]);

  await page.getByLabel("As of").fill("2026-01-05T08:00");
  await press("Take a snapshot");
  await sees(/Froze 1 record, as of .*5 Jan/);
  expect(await anchors()).toEqual(["2026-01-05T08:00:00.000Z"]);
});
