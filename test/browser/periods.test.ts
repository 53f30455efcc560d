// Skipping a trigger, and editing a cadence without repeating a period, in the console.
import { expect, test } from "vitest";
import { minute, ok } from "../support/harness.js";
import { expectSound, openConsole, useBrowser } from "./browser.js";

useBrowser();

const daily = { cadence: { cron: "0 9 * * *", timeZone: "UTC" }, catchUp: "REPLAY" } as const;

test("an upcoming trigger is skipped, and that is taken back", async () => {
  const { page, client, visit, press, sees } = await openConsole();
  ok(await client.saveSchedule({ input: { name: "backup", ...daily } }));
  await visit("schedules/backup");
  await press("Skip");
  await sees(/next (Fri,? )?2 Jan, 09:00/);
  await expectSound(page, "skipped");
  expect(await client.schedule({ name: "backup" })).toMatchObject({ next: minute(33 * 60) });
  await press("Undo skip");
  await sees("will not be skipped");
  expect(await client.schedule({ name: "backup" })).toMatchObject({ next: minute(9 * 60) });
});

test("the editor's preview shows that a period which has fired gets no second trigger", async () => {
  const { page, client, visit, press, fill, sees, messageAt } = await openConsole();
  ok(await client.saveSchedule({ input: { name: "bill", ...daily } }));
  ok(await client.advanceClock({ to: minute(10 * 60) }));
  await visit("schedules/bill/edit");
  await fill("Cron expression", "0 11 * * *");
  await sees("gets no second one");
  expect(await messageAt("cadence")).toContain("Nothing fires at");
  expect(await page.locator(".preview li").first().textContent()).toContain("2 Jan, 11:00");
  expect(await client.schedule({ name: "bill" })).toMatchObject({ revision: 1 });
  await press("Save schedule");
  await page.getByRole("heading", { name: "bill" }).waitFor();
  expect(await client.schedule({ name: "bill" })).toMatchObject({ next: minute(35 * 60) });
});
