// A form means what was typed into it.
import { expect, test } from "vitest";
import { ok } from "../support/harness.js";
import {
  every10m,
  expectCount,
  expectSound,
  intercept,
  openConsole,
  useBrowser,
} from "./browser.js";

useBrowser();

const TOKEN = { DULY_TOKEN: "full-token-for-tests" };

test("another zone keeps a cadence's day and time, which are shown in that zone", async () => {
  const { page, client, visit, press, sees } = await openConsole();
  const cadence = {
    repeat: { every: 1, unit: "MONTH" },
    timeZone: "America/New_York",
    start: "2026-01-31T20:00:00-05:00",
  } as const;
  ok(await client.saveSchedule({ input: { ...every10m, name: "job", cadence } }));
  await visit("schedules/job/edit");
  const zone = page.getByRole("main").getByLabel("Time zone");
  await zone.clear();
  await zone.pressSequentially("Europe/Berlin");
  await press("Save schedule");
  await expect
    .poll(async () => (await client.schedule({ name: "job" })).next)
    .toBe("2026-01-31T19:00:00.000Z");
  await visit("schedules/job");
  await sees(/day 31.* at 20:00 \(Europe\/Berlin\), from 2026-01-31 20:00 \(Europe\/Berlin\)/);
  await sees("31 Jan, 20:00 (Europe/Berlin)");
});

test("a start that the clocks skip moves only that trigger", async () => {
  const { page, client, visit, press, fill, choose, sees } = await openConsole();
  for (const [unit, second] of [
    ["WEEK", "2026-04-05T00:30:00.000Z"],
    ["QUARTER", "2026-06-29T00:30:00.000Z"],
  ]) {
    await visit("new-schedule");
    await fill("Name", unit);
    await choose("Repeat");
    await page.getByLabel("Step").selectOption(unit);
    await fill("Time zone", "Europe/Berlin");
    await fill("Start (Europe/Berlin)", "2026-03-29T02:30");
    await sees("so that one trigger moves");
    await choose("Replay");
    await press("Save schedule");
    await page.getByRole("heading", { name: unit }).waitFor();
    const { cadence } = (await client.schedule({ name: unit })).definition;
    const { times } = ok(await client.previewCadence({ cadence }));
    expect(times.slice(0, 2)).toEqual(["2026-03-29T01:00:00.000Z", second]);
  }
});

test("a token's tasks are a list, and its secret outlasts the dialog and the page", async () => {
  const { page, client, visit, press, fill, choose } = await openConsole(TOKEN);
  const slow = new Promise<any>((resolve) => void intercept(page, "CreateToken", resolve));
  await visit("tokens");
  await fill("Token", TOKEN.DULY_TOKEN);
  await page.keyboard.press("Enter");
  await press("New token…");
  await fill("Name", "acme");
  await choose("Full");
  await fill("Prefix", "acme/");
  await fill("Tasks and commands", "invoice, bad.sh");
  await press("Create token");
  const route = await slow;
  await press("Close");
  await page.getByRole("link", { name: "Events" }).click();
  await route.continue();
  expect(await page.locator(".toast.warn span").textContent()).toMatch(/again: \S{30,} $/);
  expect((await client.tokens()).nodes[0].tasks.toSorted()).toEqual(["bad.sh", "invoice"]);

  await page.getByRole("link", { name: "Tokens" }).click();
  await expectSound(page, "token-secret-notice");
  const label = await page
    .locator('td[data-title="Tasks"]')
    .evaluate((cell) => getComputedStyle(cell, "::before").content);
  expect(label).toContain("Tasks");
});

test("a secret URL can be shortened to its origin, and leaves no trace in Changes", async () => {
  const { page, client, visit, press, fill } = await openConsole();
  const name = "long".repeat(20);
  const action = { webhook: { url: "https://chat.example/first-key" } };
  ok(await client.saveSchedule({ input: { ...every10m, name, action } }));
  for (const url of ["https://chat.example/second-key", "https://chat.example"]) {
    await visit(`schedules/${name}/edit`);
    await fill("URL", url);
    await page.getByLabel("The address is a secret").check();
    await press("Save schedule");
    await page.getByRole("heading", { name }).waitFor();
  }
  const { definition } = await client.schedule({ name });
  expect(definition.action.webhook.url).toBe("https://chat.example/");
  await visit("changes");
  await expectCount(page, "tbody tr", 3);
  expect(await page.getByRole("main").textContent()).not.toContain("-key");
  await expectSound(page, "changes-long-name");
});

test("the list and Pause all read a prefix alike, and Resume all offers every note", async () => {
  const { page, client, visit, press, fill, sees } = await openConsole();
  const inputs = Array.from({ length: 150 }, (_, n) => ({ ...every10m, name: `job-${100 + n}` }));
  ok(await client.saveSchedules({ inputs }));
  await visit("schedules");
  await fill("Schedule name starts with", "job-10 ");
  await expectCount(page, "tbody tr", 10);
  await press("Pause all…");
  await sees("This pauses 10 active schedules");
  await press("Close");

  ok(await client.pauseSchedule({ name: "job-249", note: "Last" }));
  ok(await client.pauseSchedules({ prefix: "", note: "Deploy" }));
  await fill("Schedule name starts with", "");
  await press("Resume all…");
  await sees("150 paused.");
  const notes = await page
    .locator("dialog datalist option")
    .evaluateAll((all) => all.map((each) => each["value"]));
  expect(notes).toEqual(["Deploy", "Last"]);
});
