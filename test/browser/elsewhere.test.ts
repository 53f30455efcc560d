// Watching another machine's job in the console.
import { expect, test } from "vitest";
import { minute, ok } from "../support/harness.js";
import { expectSound, openConsole, useBrowser } from "./browser.js";

useBrowser();

test("a ping schedule shows a URL that works, and its event shows the deadline and the log", async () => {
  const { page, client, visit, press, fill, choose, sees } = await openConsole();
  await visit("new-schedule");
  await fill("Name", "backup");
  await fill("Every", "1h");
  await choose("Replay");
  await choose("Wait for a ping");
  await press("Save schedule");
  await sees("your-command; curl");
  await expectSound(page, "ping");
  const url = await page.getByText(/^http:.*\/ping\//).innerText();

  ok(await client.advanceClock({ to: minute(60) }));
  const [{ id }] = (await client.events()).nodes;
  await visit(`events/${id}`);
  await sees("It waits for a ping, until");
  expect((await fetch(url, { method: "POST", body: "12 GB copied" })).status).toBe(200);
  await sees("12 GB copied");
  await sees("Succeeded");
});
