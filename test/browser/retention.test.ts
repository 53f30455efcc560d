import { expect, test } from "vitest";
import { folderWith } from "../actions/task/support.js";
import { ok } from "../support/harness.js";
import { expectCount, expectSound, openConsole, useBrowser } from "./browser.js";

useBrowser();

test("a report shows what was left open, its warning, and the task's reports over time", async () => {
  const tasks = folderWith({
    "sniff.mjs": `import { openSync } from "node:fs";
      export default () => void openSync(import.meta.filename);`,
  });
  const { page, client, visit, press, sees } = await openConsole({}, tasks);
  const input = { task: "sniff", cycles: 5, allowedBytes: 1024, measure: "BUFFERS" } as const;
  const { id } = ok(await client.checkRetention({ input }));
  await visit(`retention/${id}`);
  await sees("5 handles stayed open: 5 files, opened at sniff.mjs:2.");

  await visit("retention");
  await press("Run a check…");
  await page.getByLabel("Task name").selectOption("sniff");
  await page.getByLabel("Measure").selectOption("BUFFERS");
  await page.getByLabel("Cycles").fill("5");
  await page.getByLabel("Allowed bytes").fill("0");
  await page.getByLabel("Allowed handles").fill("2");
  await press("Run the check");
  await sees("over the allowance of 2 handles");
  const row = page.getByRole("region", { name: "Left open" }).locator("tbody tr");
  expect(await row.textContent()).toMatch(/File.*sniff\.mjs:2.*5/);
  // Two reports in each of the two charts, and only the handles of the second were too many.
  await expectCount(page, ".chart .step", 4);
  await expectCount(page, ".chart .step.flagged", 1);
  await expectSound(page, "report-with-handles");
});
