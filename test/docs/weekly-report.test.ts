import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, expect, onTestFinished, test } from "vitest";
import { packageFile } from "../../src/base/package-files.js";
import { START } from "../support/harness.js";
import { cleanUp, runCommand, startServer, temporaryFolder } from "../support/process.js";
import { startReceiver } from "../support/receiver.js";

afterEach(cleanUp);

test("the recipe leads from the file to the figures and the message that it shows", async () => {
  const receiver = await startReceiver();
  onTestFinished(() => receiver.close());
  const db = join(temporaryFolder(), "duly.db");
  const server = await startServer(["--db", db, "--clock", START]);
  const page = readFileSync(packageFile("docs/weekly-report.md"), "utf8");
  const shown: string[] = [];
  let printed = "";
  for (const [, language, code] of page.matchAll(/^```(\w+)\n(.*?)\n```$/gms)) {
    if (language === "text") shown.push(code);
    else if (language === "graphql") await server.query(code.replace(/https:[^"]+/, receiver.url));
    else {
      const args = [...code.split(" ").slice(1), "--db", db];
      const { status, stdout, stderr } = await runCommand(args, { cwd: packageFile("") });
      expect([status, stderr]).toEqual([0, ""]);
      printed = stdout;
    }
  }
  await server.query(
    'mutation { advanceClock(to: "2026-01-14T00:00:00Z", outage: true) { __typename } }',
  );
  expect(receiver.deliveries).toHaveLength(2);
  expect([printed.trim().replaceAll("\r", ""), receiver.deliveries[1].body.text]).toEqual(shown);
});
