// Nothing moves, and nothing breaks, under the user's hand.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { minute, ok, scratchFolder } from "../support/harness.js";
import { commandFolder, every10m, expectCount, openConsole, useBrowser } from "./browser.js";

useBrowser();

/** A paused schedule with pending events, due at minutes 1 to 3, and a way to add the next. */
async function openPending(address: string) {
  const opened = await openConsole();
  const { client } = opened;
  ok(await client.saveSchedule({ input: { ...every10m, name: "job" } }));
  ok(await client.pauseSchedule({ name: "job" }));
  let minutes = 0;
  async function addEvent() {
    ok(await client.advanceClock({ to: minute(++minutes) }));
    return ok(await client.runSchedule({ name: "job" }));
  }
  const events = [await addEvent(), await addEvent(), await addEvent()];
  await opened.visit(address);
  await expectCount(opened.page, "[aria-label=Events] tbody tr", 3);
  return { ...opened, events, addEvent };
}

test("a row stays under the mouse while events arrive, and the notice names it", async () => {
  const { page, client, events, addEvent, sees } = await openPending("schedules/job");
  const rows = "[aria-label=Events] tbody tr";
  const cancel = page.locator(rows).first().getByRole("button", { name: "Cancel" });
  await cancel.hover();
  await addEvent();
  // Above the list, this makes the notice of the pause longer.
  ok(await client.advanceClock({ to: minute(25) }));
  await sees("2 triggers undecided.");
  await page.mouse.down();
  await page.mouse.up();
  await sees("The event of job that was due 1 Jan, 00:03 is cancelled.");
  const { nodes } = await client.events({ where: { status: ["CANCELLED"] } });
  expect(nodes.map(({ id }) => id)).toEqual([events[2].id]);
  await expectCount(page, rows, 4);
});

test("rows hold still while one has the keyboard's focus, and follow their events", async () => {
  const { page, client, events, addEvent } = await openPending("events");
  await page.getByLabel("Origin").focus();
  await page.keyboard.press("Tab");
  await addEvent();
  ok(await client.cancelEvent({ id: events[0].id }));
  await page.locator("tbody .badge", { hasText: "Cancelled" }).waitFor();
  expect(await page.locator("tbody tr").count()).toBe(3);
  await page.keyboard.press("Shift+Tab");
  await expectCount(page, "tbody tr", 4);
});

test("an unfolded change stays the same entry when another is made", async () => {
  const { page, client, visit, sees } = await openConsole();
  ok(await client.saveSchedule({ input: { ...every10m, name: "job" } }));
  await visit("schedules/job");
  await page.getByText("created").click();
  await page.mouse.move(0, 0);
  ok(await client.pauseSchedule({ name: "job" }));
  await sees("pauseSchedule");
  const unfolded = page.getByRole("region", { name: "Changes" }).locator("details[open] summary");
  expect(await unfolded.allTextContents()).toEqual(["created"]);
});

test("a growing log keeps its selection", async () => {
  const go = join(scratchFolder(), "go");
  const { page, client, visit, sees } = await openConsole({
    DULY_CLOCK: undefined,
    DULY_COMMANDS: commandFolder(
      `echo first; until [ -e "$JOB_GO" ]; do sleep 0.2; done; echo second`,
    ),
  });
  const action = { command: { name: "job.sh", env: [{ name: "JOB_GO", value: go }] } };
  const cadence = { once: "2100-01-01T00:00:00Z" };
  ok(await client.saveSchedule({ input: { ...every10m, name: "slow", cadence, action } }));
  await visit(`events/${ok(await client.runSchedule({ name: "slow" })).id}`);
  await page.getByText(/^first/).dblclick({ position: { x: 25, y: 18 } });
  writeFileSync(go, "");
  await sees(/^first\s+second/);
  expect(await page.evaluate("getSelection().toString()")).toBe("first");
});

test("ten visible windows all work over HTTP/1.1", async () => {
  const { page, client, server } = await openConsole();
  const windows = [page];
  while (windows.length < 10) windows.push(await page.context().newPage());
  for (const each of windows) {
    await each.goto(`${server.url}/#/schedules`);
    await each.getByText("No schedules yet").waitFor();
  }
  ok(await client.saveSchedule({ input: { ...every10m, name: "everywhere" } }));
  for (const each of windows) {
    expect(await each.evaluate("document.hidden")).toBe(false);
    await each.getByRole("link", { name: "everywhere" }).waitFor();
    expect(await each.locator(".live").textContent()).toBe("Live");
  }
});

test("Next scrolls to the top, Back restores the position, and Offline stays in view", async () => {
  const { page, client, server, visit, press, sees } = await openConsole();
  const inputs = Array.from({ length: 70 }, (_, n) => ({ ...every10m, name: `job-${100 + n}` }));
  ok(await client.saveSchedules({ inputs }));
  const scrolled = () => page.evaluate<number>("scrollY");
  await visit("schedules");
  await press("Next");
  await sees("job-130");
  expect(await scrolled()).toBe(0);

  const link = page.getByRole("link", { name: "job-155" });
  await link.hover();
  const position = await scrolled();
  expect(position).toBeGreaterThan(500);
  await link.click();
  await sees("Timeline");
  expect(await scrolled()).toBe(0);
  await page.goBack();
  await expect.poll(scrolled).toBe(position);

  await server.stop();
  const warning = await page.getByText("What you see may be out of date.").boundingBox();
  expect(await scrolled()).toBeGreaterThan(500);
  expect(warning.y).toBe(0);
});
