// Defining schedules in the console, and seeing them through their lives.
import { expect, test } from "vitest";
import { minute, ok } from "../support/harness.js";
import { every10m, expectCount, expectSound, openConsole, useBrowser } from "./browser.js";

useBrowser();

test("monthly on the 31st, not at weekends, 12 times, in a group, needs no cron line", async () => {
  const { page, client, visit, press, fill, choose, sees } = await openConsole();
  await visit("groups");
  await press("New group…");
  for (const [label, text] of Object.entries({ Name: "bank", Rate: "10", Per: "1s" }))
    await fill(label, text);
  await press("Save group");
  await sees("10 per 1s");
  await expectSound(page, "groups");

  await visit("new-schedule");
  await fill("Name", "rent");
  await choose("Repeat");
  // Typed before the zone, it is still read as that zone's wall time.
  await fill("Start (UTC)", "2026-01-31T09:00");
  await fill("Time zone", "Europe/Berlin");
  await fill("Number of times", "12");
  await page.getByText("Weekends and holidays").click();
  for (const day of ["Sat", "Sun"]) await page.getByLabel(day, { exact: true }).check();
  await choose("Moves to the open day before");
  await choose("Replay");
  for (const part of ["Overlap, group", "When it goes wrong"]) await page.getByText(part).click();
  await fill("Group", "bank");
  await fill("Hold after failures", "3");
  await sees("27 Feb, 08:00");
  await expectSound(page, "repeat-editor");
  await press("Save schedule");
  await page.getByRole("heading", { name: "rent" }).waitFor();
  const { definition, next } = await client.schedule({ name: "rent" });
  expect(next).toBe("2026-01-30T08:00:00.000Z");
  expect(definition).toMatchObject({
    group: "bank",
    holdAfterFailures: 3,
    cadence: {
      repeat: { every: 1, unit: "MONTH" },
      count: 12,
      closed: { weekdays: ["SATURDAY", "SUNDAY"], move: "PREVIOUS" },
    },
  });

  await visit("schedules/rent/edit");
  await choose("RRULE");
  await fill("Recurrence rule", "FREQ=MONTHLY;BYDAY=2TU");
  await press("Save schedule");
  await sees("next 10 Feb, 08:00");
  expect((await client.schedule({ name: "rent" })).definition).toEqual({
    ...definition,
    cadence: { ...definition.cadence, repeat: null, rrule: "FREQ=MONTHLY;BYDAY=2TU" },
  });

  await visit("groups");
  await press("Delete…");
  await press("Delete");
  await sees('The schedule "rent" is in this group.');
  expect(await client.group({ name: "bank" })).not.toBeNull();
});

test("a line of another tool asks which, and a late sign-up catches up from Since", async () => {
  const { page, client, visit, press, fill, choose, sees } = await openConsole();
  await visit("new-schedule");
  await fill("Name", "weekdays");
  await choose("Several lines");
  await fill("Time zone", "UTC");
  await fill("Cron lines", "0 0 9 ? * 2-6\n0 0 17 ? * 2-6");
  await page.getByRole("button", { name: "Quartz" }).first().click();
  await sees("2 Jan, 17:00");
  await choose("Replay");
  await fill("Since (UTC)", "2025-12-31T00:00");
  await press("Save schedule");
  await expectCount(page, "[data-outcome=REPLAYED]", 2);
  expect((await client.schedule({ name: "weekdays" })).definition.cadence.dialect).toBe("QUARTZ");
});

test("a backfill shows its count first, and asks before it works a period again", async () => {
  const { page, client, visit, press, fill, sees, messageAt } = await openConsole();
  const save = (cron: string) =>
    client.saveSchedule({
      input: { ...every10m, name: "job", cadence: { cron, timeZone: "UTC" } },
    });
  ok(await save("10 * * * *"));
  ok(await client.advanceClock({ to: minute(100) }));
  ok(await save("20 * * * *"));
  await visit("schedules/job");
  // The dialog's range ends at the time that the page shows.
  await page.locator(".banner").getByText("01:40").waitFor();
  await press("Backfill…");
  await fill("From (UTC)", "2026-01-01T00:00");
  await sees("2 to run, 0 with an event already");
  await sees("The range has 2 events from an earlier cadence");
  await expectSound(page, "backfill-again");
  await press("Backfill");
  expect(await messageAt("2 beside 2")).toContain("Tick the box");
  expect((await client.events()).totalCount).toBe(2);
  await page.getByLabel("Backfill all the same").check();
  await press("Backfill");
  await sees("Made 2 events");
});

test("a schedule is paused until a time, ended with its pending event, and reopened", async () => {
  const { page, client, visit, press, fill, choose, sees } = await openConsole();
  ok(await client.saveSchedule({ input: { ...every10m, name: "job" } }));
  await visit("schedules/job");
  await press("Pause…");
  await fill("Until (UTC)", "2026-01-02T00:00");
  await press("Pause");
  await sees("The pause ends on 2 Jan, 00:00");
  await press("Run now…");
  await fill("Payload", '{"refund": 5}');
  await press("Run");
  await expectCount(page, "dialog", 0);
  await press("Resume…");
  await sees("and 1 waiting event");
  await press("Close");

  await press("End…");
  await sees("Its 1 pending event");
  await press("End");
  await page.locator('[data-field="cancelPending"] .held').waitFor();
  await choose("Cancel what is pending");
  await press("End");
  await sees("Ended on 1 Jan");
  const [{ id }] = (await client.events()).nodes;
  expect(await client.event({ id })).toMatchObject({ status: "CANCELLED", payload: { refund: 5 } });
  await press("Reopen…");
  await press("Reopen");
  await sees("next 1 Jan, 00:10");
});
