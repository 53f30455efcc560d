import { existsSync, mkdirSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, expect, test } from "vitest";
import { START } from "../support/harness.js";
import { freePort } from "../support/postgres-cluster.js";
import { cleanUp, runCommand, startServer, temporaryFolder } from "../support/process.js";

afterEach(cleanUp);

function folderWith(files: Record<string, string>) {
  const cwd = temporaryFolder();
  mkdirSync(join(cwd, "tasks"));
  for (const [name, text] of Object.entries(files)) writeFileSync(join(cwd, name), text);
  return cwd;
}

function expectOneLine({ status, stdout, stderr }, pattern: RegExp) {
  expect(stderr).toMatch(/^duly: [^\n]+\n$/);
  expect(stderr).toMatch(pattern);
  expect([status, stdout]).toEqual([1, ""]);
}

test("prints its real address, and keeps its database to its owner", async () => {
  const cwd = temporaryFolder();
  const server = await startServer(["--port", "0"], { cwd, env: { DULY_CLOCK: "" } });
  expect(server.output.stdout).toMatch(/^Duly is listening on http:\/\/127\.0\.0\.1:[1-9]\d+\n$/);
  expect(await server.query("{ clock { manual } }")).toEqual({ clock: { manual: false } });
  const filled = readdirSync(cwd).filter((name) => statSync(join(cwd, name)).size > 0);
  expect(filled).toContain("duly.db");
  for (const name of filled) expect(statSync(join(cwd, name)).mode & 0o777).toBe(0o600);

  const { status, stderr } = await server.stop("SIGINT");
  expect(status).toBe(0);
  const lines = stderr.trimEnd().split("\n");
  expect(lines.map((line) => JSON.parse(line).msg)).toContain("Stopped");
});

test("takes its settings from variables, and a flag wins", async () => {
  const cwd = folderWith({ "tasks/hello.mjs": "export default () => {}" });
  const env = {
    DULY_DB: "ignored.db",
    DULY_TASKS: "tasks",
    DULY_CLOCK: START,
    DULY_LOG_LEVEL: "silent",
    DULY_ALLOW_ORIGIN: "https://a.example, https://b.example",
    DULY_TOKEN: "full-token",
    DULY_READ_TOKEN: "read-token",
  };
  const server = await startServer(["--db", "chosen.db"], { cwd, env });
  expect(await server.post("{ tasks clock { now } access }", {}, "read-token")).toEqual({
    data: { tasks: ["hello"], clock: { now: START }, access: "READ_ONLY" },
  });
  const headers = { origin: "https://b.example" };
  expect((await fetch(`${server.url}/graphql`, { method: "OPTIONS", headers })).status).toBe(204);
  expect(["chosen.db", "ignored.db"].map((name) => existsSync(join(cwd, name)))).toEqual([
    true,
    false,
  ]);
  expect((await server.stop()).stderr).toBe("");
});

test("has a variable for every flag", async () => {
  const { stdout } = await runCommand(["serve", "--help"]);
  const flags = [...stdout.matchAll(/^ {2}--([a-z-]+) </gm)].map(([, name]) => name);
  expect(flags).toEqual(expect.arrayContaining(["db", "shutdown-timeout"]));
  for (const flag of flags)
    expect(stdout).toContain(`DULY_${flag.toUpperCase().replaceAll("-", "_")}`);
});

test.each([
  [["--tasks", "absent"], /absent/],
  [["--tasks", "tasks"], /broken\.mjs/],
  [["--db", "notes.txt"], /notes\.txt.*not a database/],
  [["--db", "absent/duly.db"], /absent\/duly\.db/],
  [["--port", "http"], /--port.*whole number/],
  [["--clock", "tomorrow"], /"tomorrow" is not an instant/],
  [["--task-memory", "lots"], /--task-memory/],
  [["--keep", "ages"], /"ages"/],
  [["--shutdown-timeout", "soon"], /--shutdown-timeout/],
  [["--allow-origin", "*"], /every web page/],
  [["--notify", "nowhere"], /notify/i],
  [["--host", "0.0.0.0"], /DULY_TOKEN/],
])("says in one line what is wrong with %j", async (args, pattern) => {
  const cwd = folderWith({
    "tasks/broken.mjs": "export default (",
    "notes.txt": "text ".repeat(99),
  });
  expectOneLine(await runCommand(["serve", "--port", "0", ...args], { cwd }), pattern);
});

test("refuses tokens that would not do their job", async () => {
  const serve = (env) => runCommand(["serve", "--port", "0"], { env });
  expectOneLine(await serve({ DULY_TOKEN: "twin", DULY_READ_TOKEN: "twin" }), /the same/);
  expectOneLine(await serve({ DULY_TOKEN: "from-a-file\n" }), /line break/);
});

test("opens no database when its port is taken", async () => {
  const { port } = new URL((await startServer(["--db", ":memory:"])).url);
  const cwd = temporaryFolder();
  expectOneLine(await runCommand(["serve", "--port", port], { cwd }), /already in use/);
  expect(readdirSync(cwd)).toEqual([]);
});

test("leaves the password out when PostgreSQL is out of reach", async () => {
  const db = `postgres://duly:hunter2@127.0.0.1:${await freePort()}/duly`;
  const result = await runCommand(["serve", "--port", "0", "--db", db]);
  expectOneLine(result, /Cannot open postgres:\/\/127\.0\.0\.1/);
  expect(result.stderr).not.toContain("hunter2");
});
