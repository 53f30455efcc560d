// Looking after schedules in the console: health, logs, and changes to many at once.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { createClient } from "../../src/client/index.js";
import { minute, ok, scratchFolder, START } from "../support/harness.js";
import { startServer } from "../support/process.js";
import {
  commandFolder,
  every10m,
  expectCount,
  expectNoMarkup,
  expectSound,
  MARKUP,
  openConsole,
  useBrowser,
} from "./browser.js";

useBrowser();

test("a failing command shows in the overview, the list and its log, until it is dismissed", async () => {
  const { page, client, visit, press, fill, choose, sees } = await openConsole({
    DULY_COMMANDS: commandFolder(`printf '\\033[31m%s\\033[0m is full\\n' "$JOB_DISK"; exit 3`),
  });
  ok(await client.saveSchedule({ input: { ...every10m, name: "other" } }));
  await visit("new-schedule");
  await fill("Name", "backup");
  await fill("Description", "The Nightly dump");
  await fill("Every", "1h");
  await choose("Replay");
  await choose("Command");
  await page.getByLabel("Command name").selectOption("job.sh");
  await fill("Variables", `JOB_DISK=${MARKUP}`);
  await page.getByText("Overlap, group").click();
  await fill("Attempts", "2");
  await press("Save schedule");
  await sees("Saved.");
  ok(await client.advanceClock({ to: minute(60) }));

  await visit("");
  await sees("Waiting for a retry");
  await sees("All is well");
  await press("Retry now");
  await sees("1 problem");

  await visit("schedules");
  await page.getByLabel("Health").selectOption("UNHEALTHY");
  await expectCount(page, "tbody tr", 1);
  expect(await page.locator("tbody .badge").allTextContents()).toEqual(["Failing", "Failed"]);
  await page.getByRole("img", { name: "Last 1 run: 1 failed" }).waitFor();
  await page.getByRole("link", { name: /^Failed/ }).click();
  const log = page.getByRole("group", { name: "Log of attempt 2" });
  expect(await log.textContent()).toBe(`${MARKUP} is full\n`);
  await sees("exit code 3");
  await expectNoMarkup(page);
  await expectSound(page, "event-log");

  ok(await client.advanceClock({ to: minute(250) }));
  await visit("schedules/backup");
  for (const chart of ["Durations", "Start delays"])
    await page.getByRole("img", { name: `${chart} of the last 4 runs` }).waitFor();
  await expectSound(page, "failing");
  await page.getByLabel("Status").selectOption("FAILED");
  await press("Dismiss all…");
  await press("Dismiss all");
  await sees("Dismissed 4 events.");
  await visit("");
  await sees("All is well");

  await visit("schedules");
  await expectCount(page, "tbody tr", 2);
  await page.getByPlaceholder("Contains").fill("nightly");
  await expectCount(page, "tbody tr", 1);
  await sees("backup");
});

test("a running attempt's log grows on its page, and Abort stops it", async () => {
  const go = join(scratchFolder(), "go");
  const { client, visit, press, sees } = await openConsole({
    DULY_CLOCK: undefined,
    DULY_COMMANDS: commandFolder(
      `echo first; until [ -e "$JOB_GO" ]; do sleep 0.2; done; echo second; sleep 120`,
    ),
  });
  const action = { command: { name: "job.sh", env: [{ name: "JOB_GO", value: go }] } };
  const cadence = { once: "2100-01-01T00:00:00Z" };
  ok(await client.saveSchedule({ input: { ...every10m, name: "slow", cadence, action } }));
  const { id } = ok(await client.runSchedule({ name: "slow" }));
  await visit(`events/${id}`);
  await sees(/^first/);
  writeFileSync(go, "");
  await sees(/^first\s+second/);
  await press("Abort…");
  await press("Abort");
  await sees("The attempt is stopped.");
  await sees("aborted after");
  expect(await client.event({ id })).toMatchObject({ status: "CANCELLED" });
});

test("Resume all undoes Pause all, and leaves another pause alone", async () => {
  const { page, client, visit, press, fill, sees } = await openConsole();
  const inputs = ["eu/a", "eu/b", "eu/c", "us/a"].map((name) => ({ ...every10m, name }));
  ok(await client.saveSchedules({ inputs }));
  ok(await client.pauseSchedule({ name: "eu/c", note: "Unpaid" }));
  const states = async () => (await client.schedules()).nodes.map(({ state }) => state);
  await visit("schedules?prefix=eu/");
  await press("Pause all…");
  await sees("This pauses 2 active schedules");
  await fill("Note", "Deploy");
  await expectSound(page, "pause-all");
  await press("Pause all");
  await sees("Paused 2 schedules.");
  expect(await states()).toEqual(["PAUSED", "PAUSED", "PAUSED", "ACTIVE"]);

  await press("Resume all…");
  await fill("Note", "Deploi");
  await press("Resume all");
  await sees("None of these schedules is paused with this note.");
  await fill("Note", "Deploy");
  await press("Resume all");
  await sees("Resumed 2 schedules.");
  expect(await states()).toEqual(["ACTIVE", "ACTIVE", "PAUSED", "ACTIVE"]);
});

test("a schedule that a wrong clock has stalled is rewound from the overview", async () => {
  const DULY_DB = join(scratchFolder(), "duly.db");
  const ahead = await startServer([], { env: { DULY_DB, DULY_CLOCK: START } });
  const early = createClient({ url: ahead.url });
  ok(await early.saveSchedule({ input: { ...every10m, name: "job" } }));
  ok(await early.advanceClock({ to: minute(55) }));
  await ahead.stop();

  const { page, client, press, choose, sees } = await openConsole({
    DULY_DB,
    DULY_CLOCK: minute(25),
  });
  await sees("which is ahead of the clock");
  await press("Rewind…");
  await press("Rewind");
  await sees(/^3 future triggers have events already/);
  await expectSound(page, "rewind");
  await choose("Remove them");
  await press("Rewind");
  await sees("All is well");
  expect(await client.schedule({ name: "job" })).toMatchObject({ next: minute(30) });
});
