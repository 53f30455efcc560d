// Builds docs/examples/tenant-app with its own script, and uses it from another origin.
import { execFile } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import express from "express";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { packageFile } from "../../src/base/package-files.js";
import { createClient } from "../../src/client/index.js";
import { minute, ok, START } from "../support/harness.js";
import { startServer } from "../support/process.js";
import { every10m, expectAccessible, expectCount, newPage, useBrowser } from "./browser.js";

const EXAMPLE = "docs/examples/tenant-app";
const root = mkdtempSync(join(tmpdir(), "duly-example-"));
const app = join(root, EXAMPLE);
const npm = (...args: string[]) => promisify(execFile)("npm", args, { cwd: app });

useBrowser();
beforeAll(async () => {
  cpSync(packageFile(EXAMPLE), app, { recursive: true });
  for (const name of ["node_modules", "schema"]) symlinkSync(packageFile(name), join(root, name));
  await npm("run", "build");
}, 300_000);
afterAll(() => rmSync(root, { recursive: true }));

test("a tenant manages its own schedules, and sees no other's", async () => {
  const host = express()
    .use(express.static(join(app, "public")))
    .listen(0, "127.0.0.1");
  onTestFinished(() => void host.close());
  await once(host, "listening");
  const origin = `http://127.0.0.1:${(host.address() as AddressInfo).port}`;
  const env = { DULY_TOKEN: "the-operators-token", DULY_CLOCK: START };
  const flags = ["--tasks", packageFile("docs/examples/tasks"), "--allow-origin", origin];
  const server = await startServer(flags, { env });
  const operator = createClient({ url: server.url, token: env.DULY_TOKEN });
  ok(await operator.saveSchedule({ input: { name: "globex/secret", ...every10m } }));
  const { secret } = ok(
    await operator.createToken({
      input: { name: "acme", access: "FULL", prefix: "acme/", tasks: ["invoice"] },
    }),
  );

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
