// The README's first screen and its outage. test/package follows its steps to install Duly.
import { spawn } from "node:child_process";
import { afterEach, expect, onTestFinished, test } from "vitest";
import { packageFile } from "../../src/base/package-files.js";
import { ok, startDuly } from "../support/harness.js";
import { blockWith, projectWith, textOf } from "../support/manual.js";
import { messageOf } from "../support/problems.js";
import { cleanUp, startServer } from "../support/process.js";

afterEach(cleanUp);

const program = blockWith("README.md", "createDuly(");

// The other two commands of that block are how this test came to run.
test("`npm start` serves the console and the playground", async () => {
  const commands = blockWith("README.md", "npm start").match(/npm \w+/g);
  expect(commands).toEqual(["npm install", "npm start", "npm test"]);
  const { url } = await startServer([], {
    cwd: packageFile(""),
    env: { DULY_DB: ":memory:" },
    wrapper: ["sh", "-c", `exec ${JSON.parse(textOf("package.json")).scripts.start}`],
  });
  const page = async (path: string) =>
    (await fetch(url + path, { headers: { accept: "text/html" } })).text();
  expect(await page("/")).toContain("<script");
  expect(await page("/graphql")).toContain("Schedule life");
});

test("the program prints its welcome, and runs until it is stopped", async () => {
  const cwd = projectWith({ "app.mts": program }, ["zod", "tsx"]);
  const child = spawn(process.execPath, ["--import", "tsx", "app.mts"], { cwd });
  onTestFinished(() => void child.kill("SIGKILL"));
  let output = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => (output += text));

  await expect.poll(() => output).toBe("Sending welcome to ada@example.com\n");
  child.kill("SIGINT");
  await expect.poll(() => child.signalCode).toBe("SIGINT");
});

test("the outage leaves the ledger and the problem that it shows", async () => {
  const duly = await startDuly({ tasks: { work: () => {} } });
  const schedule = { name: "hourly", cadence: { every: "1h" }, action: { task: "work" } };
  ok(
    await duly.client.saveSchedule({ input: { ...schedule, catchUp: "REPLAY", catchUpLimit: 2 } }),
  );
  ok(await duly.client.advanceClock({ to: "2026-01-01T01:00:00Z" }));
  ok(await duly.client.advanceClock({ to: "2026-01-01T04:30:00Z", outage: true }));

  const ledger: any = await duly.client.request(`{
    schedule(name: "hourly") {
      triggers(to: "2026-01-01T04:30:00Z") { nodes { scheduled outcome skipReason event { actual } } }
    }
  }`);
  const timeOf = (instant: string) => instant.slice(11, 16);
  const rows = ledger.schedule.triggers.nodes.map(({ scheduled, outcome, skipReason, event }) => {
    const fate = [outcome, skipReason].filter(Boolean).map((word) => `\`${word}\``);
    return `| ${timeOf(scheduled)} | ${fate.join(", as ")} | ${event ? `${timeOf(event.actual)} ` : ""}|`;
  });
  const readme = textOf("README.md");
  expect(readme.match(/^\| \d\d:\d\d .*$/gm)).toEqual(rows);
  expect(/^> (.*)$/m.exec(readme)[1]).toBe(await messageOf(duly, "MISSED", "hourly"));
});
