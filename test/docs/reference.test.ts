// The examples of the manual's reference pages that examples.test.ts cannot run by themselves:
// commands that need a server, and excerpts that need the names around them.
import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { Command } from "commander";
import { afterEach, expect, onTestFinished, test, vi } from "vitest";
import { packageFile } from "../../src/base/package-files.js";
import { defineCheck } from "../../src/cli/check.js";
import { defineCrontab } from "../../src/cli/crontab.js";
import { defineApply, defineDump } from "../../src/cli/definitions.js";
import { defineExport } from "../../src/cli/export.js";
import { defineImport } from "../../src/cli/import.js";
import { defineNext } from "../../src/cli/next.js";
import { defineOperatorCommands } from "../../src/cli/operator.js";
import { defineServe } from "../../src/cli/serve.js";
import { defineToken } from "../../src/cli/token.js";
import { createClient } from "../../src/client/index.js";
import { shell } from "../cli/support.js";
import { listen, SAVE, schedule } from "../server/support.js";
import { ok, START } from "../support/harness.js";
import { blockWith, pathWith, projectWith, stepsOf, textOf } from "../support/manual.js";
import { cleanUp, runCommand, startServer, temporaryFolder } from "../support/process.js";
import { startReceiver } from "../support/receiver.js";

afterEach(cleanUp);

const TASKS = packageFile("docs/examples/tasks");
const USUAL_ADDRESS = "http://127.0.0.1:4000";

const project = (files: Record<string, string>, packages: string[] = []) =>
  projectWith({ "package.json": '{"type":"module"}', ...files }, packages);

/** Runs an excerpt with the names that it uses, and returns its variable `result`. */
async function runExcerpt(code: string, given: object, result = "undefined") {
  const imports = code.match(/^import .*\n/gm)?.join("") ?? "";
  const names = Object.keys(given).join();
  const body = code.replace(imports, "");
  const folder = project({
    "excerpt.ts": `${imports}export default async ({ ${names} }) => {\n${body}return ${result};\n};`,
  });
  return (await import(join(folder, "excerpt.ts"))).default(given);
}

test.each([
  [
    "access",
    0,
    [
      blockWith("docs/access.md", "curl -s"),
      blockWith("docs/access.md", "token create deploys"),
      blockWith("docs/access.md", "token create acme"),
      blockWith("docs/access.md", "token create globex"),
    ],
  ],
  ["cli", 0, [blockWith("docs/cli.md", "duly pause")]],
  ["import-export", 2, [blockWith("docs/import-export.md", "Held (AMBIGUOUS)")]],
  [
    "retention",
    1,
    [blockWith("docs/retention.md", "held by"), blockWith("docs/retention.md", "Left open")],
  ],
])("the commands of %s.md exit with %i, and print what it shows", async (_, status, blocks) => {
  const cwd = temporaryFolder();
  symlinkSync(packageFile("docs"), join(cwd, "docs"));
  const token = { DULY_TOKEN: "secret" };
  const { url } = await startServer(["--clock", START, "--tasks", TASKS], { env: token });
  const env = {
    ...token,
    PATH: pathWith(),
    DULY_URL: url,
    CHAT_URL: `${url}/chat`,
  };
  const steps = blocks.flatMap(stepsOf);
  expect(steps).not.toEqual([]);
  for (const { line, shown: text } of steps) {
    const shown = text === "" ? [] : text.trim().split("\n");
    const ran = await shell(`${line.replace(USUAL_ADDRESS, url)} 2>&1`, { cwd, env });
    expect(ran.status, `${line}\n${ran.stdout}`).toBe(status);
    const printed = ran.stdout.trim().split("\n");
    // A last line of "…" stands for the rest.
    if (shown.at(-1) === "…") printed.splice(shown.length - 1, Infinity, "…");
    if (shown.length > 0) expect(printed, line).toEqual(shown);
  }
});

test.each([
  ["cli", [defineServe, defineOperatorCommands]],
  ["cadences", [defineNext]],
  ["access", [defineToken]],
  ["apply", [defineApply, defineDump]],
  ["crontab", [defineCrontab]],
  ["import-export", [defineImport, defineExport]],
  ["retention", [defineCheck]],
])("%s.md names each of its commands, and each of their flags", (page, definers) => {
  const program = new Command();
  for (const define of definers) define(program);
  const commands = program.commands.flatMap((command) => [command, ...command.commands]);
  const names = commands.flatMap((command) => [
    `${command.parent!.name() || "duly"} ${command.name()}`,
    ...command.options.map(({ long }) => long!),
  ]);
  // cli.md describes these once, for every command.
  const own = names.filter((name) => page === "cli" || !["--json", "--url"].includes(name));
  const text = textOf(`docs/${page}.md`);
  expect(own.filter((name) => !new RegExp(`${name}(?![\\w-])`).test(text))).toEqual([]);
});

test("the typed client saves, pages, subscribes and sends a document as its page shows", async () => {
  const { url } = await listen({ tasks: { fail: () => Promise.reject(new Error("No stock")) } });
  const stop = new AbortController();
  const client = createClient({ url, signal: stop.signal });
  const log = vi.fn();

  const save = blockWith("docs/client.md", "await client.saveSchedule");
  await runExcerpt(save.replace(USUAL_ADDRESS, url), { console: { log } });
  expect(log).toHaveBeenLastCalledWith(expect.stringContaining("2026-01-01T00:10:00"));

  await client.request(SAVE, schedule("broken", { action: { task: "fail" }, maxAttempts: 1 }));
  ok(await client.advanceClock({ to: "2026-01-01T00:10:00Z" }));
  await runExcerpt(blockWith("docs/client.md", "client.iterate.events"), {
    client,
    console: { log },
  });
  expect(log).toHaveBeenLastCalledWith("broken", expect.stringContaining("No stock"));

  expect(
    await runExcerpt(blockWith("docs/client.md", "client.request"), { client }, "schedules"),
  ).toEqual({
    totalCount: 0,
  });

  log.mockImplementation(() => stop.abort());
  await runExcerpt(blockWith("docs/client.md", "client.eventChanged"), {
    client,
    console: { log },
    reloadEverything: () => createClient({ url }).runSchedule({ name: "invoices" }),
  });
  expect(log).toHaveBeenLastCalledWith(expect.stringMatching(/^evt_/), expect.any(String));
});

test("graphql-codegen types a document with the client's configuration", async () => {
  const cwd = project(
    {
      "codegen.ts": blockWith("docs/client.md", "generates:"),
      "src/next.ts": "graphql(`query Next { schedules { nodes { name } } }`);",
    },
    ["@graphql-codegen", "graphql"],
  );
  const ran = await shell(packageFile("node_modules/.bin/graphql-codegen"), { cwd, env: {} });
  expect(ran.status, ran.stdout + ran.stderr).toBe(0);
  expect(readFileSync(join(cwd, "src/gql/graphql.ts"), "utf8")).toContain("type NextQuery =");
});

test("authorize lets a signed-in user save under the team's prefix", async () => {
  const userOfSession = (cookie) => cookie && { email: "ada@example.com", teamId: "acme" };
  const options = await runExcerpt(
    blockWith("docs/access.md", "authorize("),
    { userOfSession },
    "options",
  );
  const { post } = await listen(options);
  const save = async (name: string, headers = {}) => {
    const { data, errors } = await post(SAVE, schedule(name), headers);
    return data?.saveSchedule.__typename ?? errors[0].extensions.code;
  };
  expect(await save("acme/a", { cookie: "ada" })).toBe("Schedule");
  expect(await save("globex/a", { cookie: "ada" })).toBe("Held");
  expect(await save("acme/b")).toBe("UNAUTHENTICATED");
});

test("a diff lists the record that entered since a snapshot", async () => {
  const { url } = await listen();
  const client = createClient({ url });
  const order = (key: string) => ({ key, time: START, data: { status: "paid", total: 100 } });
  ok(await client.saveRecords({ collection: "orders", records: [order("old")] }));
  await client.request(blockWith("docs/filters.md", "saveFilter("));
  const { id } = ok(await client.takeSnapshot({ filter: "paid-this-week", at: "now" }));
  ok(await client.saveRecords({ collection: "orders", records: [order("new")] }));
  expect(
    await client.request(blockWith("docs/filters.md", "diff(since"), { since: id }),
  ).toMatchObject({
    runFilter: { diff: { entered: { nodes: [{ key: "new" }] }, left: { totalCount: 0 } } },
  });
});

test("the retention check passes as a user's own Vitest test", async () => {
  const cwd = project(
    {
      "test/pages.test.js": blockWith("docs/retention.md", "expect.extend"),
      "src/pages.ts": "export const render = (): string => '<p>Hello</p>';",
    },
    ["vitest"],
  );
  const ran = await shell(`${packageFile("node_modules/.bin/vitest")} run`, {
    cwd,
    env: { NO_COLOR: "1" },
  });
  expect(ran.status, ran.stdout + ran.stderr).toBe(0);
  expect(ran.stdout).toMatch(/Tests +1 passed/);
});

test("a server that loads tracing.mjs first prints a span for an attempt", async () => {
  const files = { "tracing.mjs": blockWith("docs/operations.md", "NodeTracerProvider") };
  const [, flags] = /^node (.*) \S+duly serve$/m.exec(
    blockWith("docs/operations.md", "node --import"),
  )!;
  const server = await startServer(["--tasks", TASKS], {
    cwd: project(files, ["@opentelemetry"]),
    wrapper: ["sh", "-c", `exec "$0" ${flags} "$@"`],
  });
  await server.query(SAVE, schedule("bills", { action: { task: "invoice" } }));
  ok(await createClient({ url: server.url }).runSchedule({ name: "bills" }));
  await expect.poll(() => server.output.stdout).toContain("name: 'run invoice'");
});

test("a file that is not UTF-8 gets the message that is shown", async () => {
  const file = packageFile("test/cases/files/czech.csv");
  const { stderr } = await runCommand(["import", file, "--collection", "people"]);
  expect(stderr).toContain(blockWith("docs/import-export.md", "not UTF-8").replace("…\n", ""));
});

test("a webhook's request has the form that is shown", async () => {
  const receiver = await startReceiver();
  onTestFinished(receiver.close);
  const client = createClient({ url: (await listen()).url });
  const save = blockWith("docs/webhooks.md", "saveSchedule");
  await client.request(save.replace("localhost:3000", `127.0.0.1:${receiver.port}`));
  ok(await client.advanceClock({ to: "2026-01-01T05:00:00Z" }));

  const [{ id, path, headers, body }] = receiver.deliveries;
  const [head, shownBody] = blockWith("docs/webhooks.md", "POST /").split("\n\n");
  const [request, ...shownHeaders] = head.split("\n");
  expect(`POST ${path}`).toBe(request);
  for (const [name, value] of shownHeaders.map((line) => line.split(": ")))
    expect(headers[name], name).toMatch(new RegExp(`^${value.replace(/<.*>/, ".+")}$`));
  expect(body).toMatchObject(JSON.parse(shownBody.replace("…", `"${id}"`)));
});
