// What the console says after a request is what happened, whichever button was pressed.
import { expect, test } from "vitest";
import { minute, ok } from "../support/harness.js";
import {
  commandFolder,
  every10m,
  expectCount,
  expectSound,
  intercept,
  openConsole,
  useBrowser,
} from "./browser.js";

useBrowser();

const failing = { ...every10m, name: "job", action: { command: { name: "job.sh" } } };

test("a retry in a held schedule says that it must be resumed, and offers that", async () => {
  const { page, client, visit, press, sees } = await openConsole({
    DULY_COMMANDS: commandFolder("exit 1"),
  });
  const retries = { maxAttempts: 2, retryDelay: "15m", overlap: "ALLOW" } as const;
  ok(await client.saveSchedule({ input: { ...failing, ...retries, holdAfterFailures: 1 } }));
  ok(await client.advanceClock({ to: minute(29) }));
  const [{ id }] = (await client.events({ where: { status: ["PENDING"] } })).nodes;
  await visit(`events/${id}`);
  await press("Retry now");
  const notice = page.locator(".toast.warn");
  expect(await notice.textContent()).toMatch(
    /job that was due 1 Jan, 00:20 .* is held, so nothing runs until it is resumed/,
  );
  await expectSound(page, "resume-offer");
  await notice.getByRole("button", { name: "Resume…" }).click();
  await press("Resume");
  await sees("Resumed:");
  await expect.poll(async () => (await client.event({ id })).attempts.length).toBe(2);
});

test("reopening a schedule past its end says that no trigger is left", async () => {
  const { page, client, visit, press, sees } = await openConsole();
  const cadence = { every: "10m", end: minute(30) };
  ok(await client.saveSchedule({ input: { ...every10m, name: "job", cadence } }));
  ok(await client.endSchedule({ name: "job" }));
  ok(await client.advanceClock({ to: minute(60) }));
  await visit("schedules/job");
  await press("Reopen…");
  await press("Reopen");
  await sees("No trigger is left, so job stays ended.");
  await page.getByRole("link", { name: "Edit its end" }).click();
  expect(await page.getByLabel("End (UTC)").inputValue()).toBe("2026-01-01T00:30");
});

test("Run now makes a new event long after a reply was lost", async () => {
  const { page, client, visit, press, sees } = await openConsole();
  ok(await client.saveSchedule({ input: { ...every10m, name: "job", cadence: { every: "1d" } } }));
  let sent = 0;
  await intercept(page, "RunSchedule", async (route) => {
    const response = await route.fetch();
    await (++sent === 1 ? route.abort() : route.fulfill({ response }));
  });
  await visit("schedules/job");
  await press("Run now…");
  await press("Run");
  await sees("may or may not have been done");
  await press("Close");
  ok(await client.advanceClock({ to: minute(120) }));
  await sees("1 Jan 2026, 02:00");
  await press("Run now…");
  await press("Run");
  await sees("One extra event is recorded, due 1 Jan 2026, 02:00.");
  expect((await client.events()).totalCount).toBe(2);
});

test("a pause says what becomes of missed triggers, and a backfill waits for it", async () => {
  const { client, visit, press, fill, sees } = await openConsole();
  ok(await client.saveSchedule({ input: { ...every10m, name: "job", catchUp: "FUTURE_ONLY" } }));
  await visit("schedules/job");
  await press("Pause…");
  await sees("When the pause ends, the triggers that it missed will be skipped.");
  await fill("Until (UTC)", "2026-01-02T00:00");
  await press("Pause");
  await sees(/^Paused until 2 Jan 2026, 00:00\. When the pause ends/);
  await press("Backfill…");
  await sees("They wait until the schedule is resumed.");
  await fill("From (UTC)", "2025-12-31T23:30");
  await press("Backfill");
  await sees(/^Made 3 events.* is paused, so nothing runs until it is resumed/);
  expect((await client.events({ where: { status: ["PENDING"] } })).totalCount).toBe(3);
});

test("Dismiss all counts only the failures that are not dismissed yet", async () => {
  const { page, client, visit, press, sees } = await openConsole({
    DULY_COMMANDS: commandFolder("exit 1"),
  });
  ok(await client.saveSchedule({ input: { ...failing, maxAttempts: 1 } }));
  ok(await client.advanceClock({ to: minute(30) }));
  ok(await client.dismissEvent({ id: (await client.events()).nodes[0].id }));
  await visit("events?status=FAILED");
  await expectCount(page, "tbody tr", 3);
  await press("Dismiss all…");
  await sees("This covers 2 events");
  await press("Dismiss all");
  await sees("Dismissed 2 events.");
});
