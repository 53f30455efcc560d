import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { afterEach, expect, onTestFinished, test } from "vitest";
import { packageFile } from "../../src/base/package-files.js";
import { createClient } from "../../src/client/index.js";
import { shell } from "../cli/support.js";
import { ok } from "../support/harness.js";
import { blockWith, linesOf, pathWith, serveBy, stepsOf, textOf } from "../support/manual.js";
import { cleanUp, temporaryFolder } from "../support/process.js";
import { startReceiver } from "../support/receiver.js";

afterEach(cleanUp);

test("the recipe leads from the file to the figures and the messages that it shows", async () => {
  const chat = await startReceiver();
  onTestFinished(chat.close);
  const bodies = () => chat.deliveries.map(({ body }) => body);
  const reports = () => bodies().filter(({ type }) => type === "duly.event");
  const alerts = () => bodies().filter(({ type }) => type !== "duly.event");

  const cwd = temporaryFolder();
  symlinkSync(packageFile("docs"), join(cwd, "docs"));
  const start = blockWith("docs/weekly-report.md", "duly serve").replace(/https:\S+/, chat.url);
  const { url } = await serveBy(start, [], { cwd });
  const exports = linesOf(start)
    .slice(0, -1)
    .join("\n")
    .replace(/(?<=DULY_URL=)\S+/, url);
  const advance = async (to: string) => ok(await createClient({ url }).advanceClock({ to }));
  async function follow(block: string) {
    for (const { line, shown } of stepsOf(block)) {
      const env = { PATH: pathWith() };
      const { status, stdout, stderr } = await shell(`${exports}\n${line}`, { cwd, env });
      expect([status, stderr]).toEqual([0, ""]);
      expect(stdout.replaceAll("\r", "")).toContain(shown);
    }
  }

  expect(blockWith("docs/weekly-report.md", "collections:")).toBe(
    textOf("docs/examples/weekly-report.yaml"),
  );
  await follow(blockWith("docs/weekly-report.md", "duly apply"));
  await follow(blockWith("docs/weekly-report.md", "duly import"));
  await advance("2026-01-19T13:59:00+01:00");
  expect([reports().length, alerts().length]).toEqual([2, 0]);
  await advance("2026-01-19T14:00:00+01:00");
  await expect.poll(alerts).toMatchObject([{ text: expect.stringContaining("failed for good") }]);
  await follow(blockWith("docs/weekly-report.md", "duly retry"));
  await advance("2026-01-19T14:00:00+01:00");
  expect(
    reports()
      .slice(1)
      .map(({ text }) => `${text}\n`),
  ).toEqual([
    blockWith("docs/weekly-report.md", "Weekly sales: 2026-01-05"),
    blockWith("docs/weekly-report.md", "The data ends early"),
  ]);

  const { window, snapshot } = reports()[0].data;
  const given = { window, snapshot, summary: snapshot.summary };
  for (const line of linesOf(blockWith("docs/weekly-report.md", "previousTotals"))) {
    const [name, ...fields] = line.match(/\w+/g);
    expect(new Set(Object.keys(given[name])), name).toEqual(new Set(fields));
  }
});
