// Follows docs/getting-started.md, once Duly is installed. Slack is a receiver on loopback.
import { afterEach, expect, onTestFinished, test } from "vitest";
import { shell } from "../cli/support.js";
import { blockWith, filesOf, pathWith, projectWith, stepsOf, textOf } from "../support/manual.js";
import { freePort } from "../support/postgres-cluster.js";
import { cleanUp, startCommand } from "../support/process.js";
import { startReceiver } from "../support/receiver.js";

afterEach(cleanUp);

const FILES = [
  blockWith("docs/getting-started.md", "// app.mts"),
  blockWith("docs/getting-started.md", "// main.mts"),
  blockWith("docs/getting-started.md", "// outage.mts"),
];
const outage = stepsOf(blockWith("docs/getting-started.md", "npx tsx outage.mts"));
const enqueue = stepsOf(blockWith("docs/getting-started.md", "duly enqueue"));
const dismiss = stepsOf(blockWith("docs/getting-started.md", "duly dismiss"));

const project = (edit = (code: string) => code) =>
  projectWith(filesOf(FILES.map(edit)), ["zod", "tsx"]);

// Without tsx's own command in between, a signal reaches the program.
const path = () => pathWith({ tsx: `exec "${process.execPath}" --import tsx "$@"` });

function runnerIn(cwd: string, variables = {}) {
  return (line: string) => shell(line, { cwd, env: { PATH: path(), ...variables } });
}

test("the outage prints what the page shows, and under LATEST one bill fewer", async () => {
  const [{ line, shown }] = outage;
  const run = (edit?: (code: string) => string) => runnerIn(project(edit))(line);
  expect(await run()).toEqual({ status: 0, stdout: shown, stderr: "" });
  const { stdout } = await run((code) => code.replace('"REPLAY"', '"LATEST"'));
  expect(stdout).toBe(shown.replace(/.*00:20.*\n/, ""));
});

test("the program bills, and its failed job is an alert and a problem until it is dismissed", async () => {
  const [slack, port] = [await startReceiver(), await freePort()];
  onTestFinished(slack.close);
  const cwd = project((code) => code.replace("4000", String(port)));
  const start = blockWith("docs/getting-started.md", "NOTIFY=").replace(/https:[^']+/, slack.url);
  const wrapper = ["sh", "-c", `exec env ${start}`];
  const { output } = startCommand([], { cwd, env: { PATH: path() }, wrapper });
  await expect.poll(() => output.stdout).toMatch(/^Listening$/m);
  await expect.poll(() => output.stdout).toMatch(/^Billing acme for \S+0\.000Z/m);

  const run = runnerIn(cwd, { DULY_URL: `http://127.0.0.1:${port}` });
  expect((await run("npx duly show invoices")).stdout).toContain("Every 10 seconds");
  expect(await run(enqueue[0].line)).toMatchObject({ status: 0 });
  const [, message] = /^> (.*)$/m.exec(textOf("docs/getting-started.md"));
  await expect.poll(() => slack.deliveries[0]?.body.text).toContain(message);

  for (const { line, shown } of dismiss) {
    const { status, stdout } = await run(line);
    expect(status, line).toBe(line.endsWith("# exits 1") ? 1 : 0);
    if (shown) expect(stdout).toBe(shown);
  }
});
