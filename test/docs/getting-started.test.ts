// Follows the README and docs/getting-started.md in an empty folder. Slack is a receiver on loopback.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, expect, onTestFinished, test } from "vitest";
import { packageFile } from "../../src/base/package-files.js";
import { MAIN, scriptsFolder, shell } from "../cli/support.js";
import { blocksOf, projectWithFilesOf, stepsOf } from "../support/manual.js";
import { freePort } from "../support/postgres-cluster.js";
import { cleanUp, startCommand } from "../support/process.js";
import { startReceiver } from "../support/receiver.js";

afterEach(cleanUp);

const PAGE = "docs/getting-started.md";
const [outage, enqueue, dismiss] = blocksOf(PAGE, "console").map(stepsOf);

/** `npx` here finds what the page has installed, and asks no registry. */
function runnerIn(cwd: string, variables = {}) {
  const programs = scriptsFolder({
    npx: 'exec "$@"',
    duly: `exec ${MAIN} "$@"`,
    tsx: `exec "${packageFile("node_modules/.bin/tsx")}" "$@"`,
  });
  const env = { PATH: `${programs}:${process.env.PATH}`, ...variables };
  return (line: string) => shell(line, { cwd, env });
}

function startProgram(cwd: string, main: string, variables = {}) {
  const NODE_OPTIONS = `--import=${packageFile("node_modules/tsx/dist/loader.mjs")}`;
  return startCommand([], { cwd, main, env: { NODE_OPTIONS, ...variables } });
}

test("the README's program sends its welcome", async () => {
  const cwd = projectWithFilesOf("README.md");
  writeFileSync(join(cwd, "app.mts"), blocksOf("README.md", "ts")[0]);
  const { output } = startProgram(cwd, "app.mts");
  await expect
    .poll(() => output)
    .toEqual({ stdout: "Sending welcome to ada@example.com\n", stderr: "" });
});

test("the outage prints what the page shows, and under LATEST one bill fewer", async () => {
  const [{ line, shown }] = outage;
  const run = (edit?: (code: string) => string) => runnerIn(projectWithFilesOf(PAGE, edit))(line);
  expect(await run()).toEqual({ status: 0, stdout: shown, stderr: "" });
  const { stdout } = await run((code) => code.replace('"REPLAY"', '"LATEST"'));
  expect(stdout).toBe(shown.replace(/.*00:20.*\n/, ""));
});

test("the program bills, and its failed job is an alert and a problem until it is dismissed", async () => {
  const [slack, port] = [await startReceiver(), await freePort()];
  onTestFinished(slack.close);
  const cwd = projectWithFilesOf(PAGE, (code) => code.replace("4000", String(port)));
  const { output } = startProgram(cwd, "main.mts", { NOTIFY: `slack+${slack.url}` });
  await expect.poll(() => output.stdout).toMatch(/^Listening$/m);
  await expect.poll(() => output.stdout).toMatch(/^Billing acme for \S+0\.000Z/m);

  const run = runnerIn(cwd, { DULY_URL: `http://127.0.0.1:${port}` });
  expect((await run("npx duly show invoices")).stdout).toContain("Every 10 seconds");
  expect(await run(enqueue[0].line)).toMatchObject({ status: 0 });
  const [, message] = /^> (.*)$/m.exec(readFileSync(packageFile(PAGE), "utf8"));
  await expect.poll(() => slack.deliveries[0]?.body.text).toContain(message);

  for (const { line, shown } of dismiss) {
    const { status, stdout } = await run(line);
    expect(status, line).toBe(line.endsWith("# exits 1") ? 1 : 0);
    if (shown) expect(stdout).toBe(shown);
  }
});
