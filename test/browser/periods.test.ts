// In the console: skipping a trigger, edits that keep periods, pipelines, and the advice by job.
import { expect, test } from "vitest";
import { minute, ok } from "../support/harness.js";
import { expectCount, expectSound, openConsole, useBrowser } from "./browser.js";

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

test("a sync and a stage after it are set up, and a stage that fails links to its cause", async () => {
  const { page, client, visit, press, fill, choose, sees } = await openConsole();
  await visit("new-schedule");
  await fill("Name", "sync");
  await fill("Every", "1h");
  await sees("It suits bills, payouts, reminders and reports.");
  await page.getByText("Which settings suit my job?").click();
  await press("Use for syncs");
  await page.getByText("A window or a snapshot").click();
  await choose("All the time since the last success");
  await press("Save schedule");
  await sees("Give the time from which to cover.");
  await fill("Cover from (UTC)", "2025-12-31T00:00");
  await expectSound(page, "advice");
  await press("Save schedule");
  await sees("Covered through");
  expect((await client.schedule({ name: "sync" })).definition).toMatchObject({
    catchUp: "LATEST",
    onInterrupt: "RETRY",
    coverFrom: minute(-24 * 60),
  });

  ok(await client.saveSchedule({ input: { name: "report", ...daily, after: ["sync"] } }));
  ok(await client.skipTrigger({ name: "sync", scheduled: minute(9 * 60) }));
  ok(await client.advanceClock({ to: minute(9 * 60) }));
  await page.getByRole("main").getByRole("link", { name: "report", exact: true }).click();
  await page.getByRole("heading", { name: "report" }).waitFor();
  await sees("None. Needs sync");
  await expectCount(page, ".timeline .mark.FAILED", 1);
  await expectSound(page, "pipeline");
  await visit(`events/${(await client.schedule({ name: "report" })).lastEvent.id}`);
  await sees(/It comes after the run of "sync" for [^T]*09:00, which was skipped/);
  await page.getByRole("link", { name: "sync, due" }).click();
  await sees("a person chose that");
});
