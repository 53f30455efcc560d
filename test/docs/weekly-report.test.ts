import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { afterEach, expect, onTestFinished, test } from "vitest";
import { packageFile } from "../../src/base/package-files.js";
import { createClient } from "../../src/client/index.js";
import { MAIN, shell } from "../cli/support.js";
import { ok, START } from "../support/harness.js";
import { cleanUp, startServer, temporaryFolder } from "../support/process.js";
import { startReceiver } from "../support/receiver.js";

afterEach(cleanUp);

const page = readFileSync(packageFile("docs/weekly-report.md"), "utf8");
const blocksOf = (language: string) =>
  [...page.matchAll(/^```(\w+)\n(.*?)^```$/gms)]
    .filter((block) => block[1] === language)
    .map((block) => block[2]);

test("the recipe leads from the file to the figures and the messages that it shows", async () => {
  const [chat, alerts] = [await startReceiver(), await startReceiver()];
  for (const receiver of [chat, alerts]) onTestFinished(() => receiver.close());
  const cwd = temporaryFolder();
  symlinkSync(packageFile("docs"), join(cwd, "docs"));
  const { url } = await startServer(["--clock", START, "--notify", alerts.url], {
    cwd,
    env: { DULY_NOTIFY_SECRET: alerts.secret },
  });
  const advance = async (to: string) => ok(await createClient({ url }).advanceClock({ to }));
  async function follow(block: string) {
    for (const step of block.split(/^\$ duly /m).slice(1)) {
      const [command, ...shown] = step.trim().split("\n");
      const { status, stdout, stderr } = await shell(`${MAIN} ${command}`, {
        cwd,
        env: { DULY_URL: url, CHAT_URL: chat.url },
      });
      expect([status, stderr]).toEqual([0, ""]);
      expect(stdout.replaceAll("\r", "")).toContain(shown.join("\n"));
    }
  }

  expect(blocksOf("yaml")).toEqual([
    readFileSync(packageFile("docs/examples/weekly-report.yaml"), "utf8"),
  ]);
  const [apply, importFile, retry] = blocksOf("console");
  await follow(apply);
  await follow(importFile);
  await advance("2026-01-19T13:59:00+01:00");
  expect([chat.deliveries.length, alerts.deliveries.length]).toEqual([2, 0]);
  await advance("2026-01-19T14:00:00+01:00");
  expect(alerts.deliveries).toMatchObject([{ body: { type: "duly.event.failed" } }]);
  await follow(retry);
  await advance("2026-01-19T14:00:00+01:00");
  expect(chat.deliveries.slice(1).map(({ body }) => `${body.text}\n`)).toEqual(
    blocksOf("text").slice(1),
  );
});
