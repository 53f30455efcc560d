import { expect, test } from "vitest";
import { minute, ok } from "../support/harness.js";
import {
  expectCount,
  expectNoMarkup,
  expectSound,
  MARKUP,
  openConsole,
  useBrowser,
} from "./browser.js";

useBrowser();

test("a job is enqueued, found by its key, replaced and run early", async () => {
  const { page, client, visit, press, fill, choose, sees, messageAt } = await openConsole();
  await visit("new-schedule");
  await fill("Name", "mail");
  await choose("On demand");
  await press("Save schedule");
  await sees("Saved.");
  const jobs = [{ key: "done" }, { key: MARKUP, at: minute(60) }, { key: "ada", at: minute(120) }];
  ok(await client.enqueue({ schedule: "mail", jobs }));
  ok(await client.advanceClock({ to: minute(1) }));
  const keys = () => page.locator('[aria-label="Events"] tbody code').allTextContents();
  await expect.poll(keys).toEqual(["done"]);
  await page.getByLabel("When").selectOption("Upcoming");
  await expect.poll(keys).toEqual([MARKUP, "ada"]);
  await expectNoMarkup(page);
  await expectSound(page, "jobs");

  await press("Enqueue…");
  await fill("Payload", '{"n": 2}');
  await page.getByLabel(/^Due \(/).fill("2026-02-01T09:00");
  await fill("Key", "ada");
  await press("Enqueue");
  expect(await messageAt("ifExists")).toMatch(/has another payload/);
  await page.getByLabel("If another job has the key").selectOption("REPLACE");
  await press("Enqueue");
  await sees("in place of the one with its key");

  await visit("events");
  await page.getByLabel("A job’s whole key").fill("ada");
  await expect.poll(keys).toEqual(["ada", "ada"]);
  await sees("Replaced");
  await press("Run now");
  await expectCount(page, 'tbody .badge:text-is("Succeeded")', 1);
  const { nodes } = await client.events({ where: { key: "ada", status: ["SUCCEEDED"] } });
  expect(nodes).toMatchObject([{ payload: { n: 2 }, actual: minute(1) }]);
});
