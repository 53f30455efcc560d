// Starts docs/examples/tenant-app by the manual's commands, and uses it from another origin.
import { execFile, spawn } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { packageFile } from "../../src/base/package-files.js";
import { createClient } from "../../src/client/index.js";
import { shell } from "../cli/support.js";
import { minute, ok, START } from "../support/harness.js";
import { blockWith, linesOf, pathWith, serveBy } from "../support/manual.js";
import { freePort } from "../support/postgres-cluster.js";
import { every10m, expectAccessible, expectCount, newPage, useBrowser } from "./browser.js";

const EXAMPLE = "docs/examples/tenant-app";
const root = mkdtempSync(join(tmpdir(), "duly-example-"));
const app = join(root, EXAMPLE);
const npm = (...args: string[]) => promisify(execFile)("npm", args, { cwd: app });

useBrowser();
beforeAll(() => {
  cpSync(packageFile(EXAMPLE), app, { recursive: true });
  for (const name of ["node_modules", "schema", "docs/examples/tasks"])
    symlinkSync(packageFile(name), join(root, name));
});
afterAll(() => rmSync(root, { recursive: true }));

test("a tenant manages its own schedules, and sees no other's", async () => {
  const port = String(await freePort());
  const origin = `http://127.0.0.1:${port}`;
  const manifest = join(app, "package.json");
  writeFileSync(manifest, readFileSync(manifest, "utf8").replace(":8000", `:${port}`));
  const [setToken, serve, createToken, startApp] = linesOf(
    blockWith("docs/client.md", "tenant-app").replace(":8000", `:${port}`),
  );

  const token = (
    await shell(`${setToken}; echo $DULY_TOKEN`, { cwd: root, env: {} })
  ).stdout.trim();
  const env = { DULY_TOKEN: token, DULY_CLOCK: START };
  const server = await serveBy(serve, [], { cwd: root, env });
  const operator = createClient({ url: server.url, token });
  ok(await operator.saveSchedule({ input: { name: "globex/secret", ...every10m } }));
  const terminal = { cwd: root, env: { ...env, DULY_URL: server.url, PATH: pathWith() } };
  const secret = (await shell(createToken, terminal)).stdout.trim();

  const host = spawn("sh", ["-c", startApp], { cwd: root, detached: true });
  onTestFinished(() => void process.kill(-host.pid!));
  let printed = "";
  host.stderr.on("data", (text) => (printed += text));
  await expect.poll(() => printed, { timeout: 100_000 }).toContain(origin);

  const page = await newPage(origin, server.url);
  page.on("dialog", (dialog) => void dialog.accept());
  const press = (name: string) => page.getByRole("button", { name, exact: true }).click();
  const sees = (text: string | RegExp) => page.getByText(text).first().waitFor();
  const signIn = async (token: string) => {
    await page.getByLabel("Server").fill(`${server.url}/graphql`);
    await page.getByLabel("Token").fill(token);
    await press("Sign in");
  };
  const add = async (name: string, every: string) => {
    await page.getByLabel("Name").fill(name);
    await page.getByLabel("Every").fill(every);
    await press("Add");
  };

  await page.goto(origin);
  await signIn("wrong");
  expect(await page.getByRole("alert").textContent()).toContain("token");
  await press("Sign out");
  await signIn(secret);
  await sees("None yet.");
  expect(await page.getByLabel("Task").locator("option").allTextContents()).toEqual(["invoice"]);

  await add("bills", "1 month");
  await sees(/no fixed length/);
  await add("bills", "10m");
  await page.getByRole("heading", { name: "acme/bills" }).waitFor();
  await add("bills", "1h");
  await page.getByRole("alert").waitFor();
  expect((await operator.schedule({ name: "acme/bills" })).definition.cadence.every).toBe("10m");

  await press("Pause");
  await sees("PAUSED");
  await operator.advanceClock({ to: minute(35) });
  await press("Resume");
  await press("LATEST");
  await sees("Replayed 1, skipped 2.");
  await sees("Next:");
  await expectAccessible(page);

  await press("Delete");
  await sees("None yet.");
  expect((await operator.schedules()).nodes.map(({ name }) => name)).toEqual(["globex/secret"]);

  const inputs = Array.from({ length: 21 }, (_, index) => ({ name: `acme/${index}`, ...every10m }));
  ok(await operator.saveSchedules({ inputs }));
  await add("last", "1d");
  await press("More");
  await expectCount(page, "article", 22);
});

test("an unhandled Held does not compile", async () => {
  await npm("exec", "--no", "graphql-codegen");
  const file = join(app, "src/new-schedule.tsx");
  writeFileSync(file, readFileSync(file, "utf8").replace(/^.*=== "Held".*$/m, ""));
  await expect(npm("exec", "--no", "tsc")).rejects.toMatchObject({
    stdout: expect.stringMatching(/new-schedule\.tsx.*Property 'name' does not exist/),
  });
});

test("it names the versions that it is built with here", () => {
  const read = (folder: string) => JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const { dependencies, devDependencies } = read(app);
  expect(read(packageFile("")).devDependencies).toMatchObject({
    ...dependencies,
    ...devDependencies,
  });
});
