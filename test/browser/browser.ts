import { existsSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import axe from "axe-core";
import { type Browser, chromium, type Page, type Route } from "playwright-core";
import { afterAll, afterEach, beforeAll, expect, onTestFinished, vi } from "vitest";
import { createClient } from "../../src/client/index.js";
import { packageFile } from "../../src/base/package-files.js";
import { scratchFolder, START } from "../support/harness.js";
import { cleanUp, startServer } from "../support/process.js";

export const MARKUP = `<img src=x onerror="window.injected=1"><b>bold</b>`;

export const every10m = { cadence: { every: "10m" }, catchUp: "REPLAY" } as const;
/** Set it to a folder to get a picture of every page; those in docs/ are among them. */
export const pictures = process.env.DULY_TEST_SCREENSHOTS;

let browser: Browser;

function findChromium() {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const names = ["chromium", "chromium-browser", "google-chrome"];
  const found =
    process.env.CHROMIUM_PATH ??
    names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
  if (!found) throw new Error("Install Chromium, or set CHROMIUM_PATH to its program.");
  return found;
}

/** Keeps one Chromium for the file's tests. */
export function useBrowser() {
  vi.setConfig({ testTimeout: 300_000 });
  beforeAll(async () => {
    browser = await chromium.launch({
      executablePath: findChromium(),
      args: [
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
      ],
    });
  });
  afterEach(cleanUp);
  afterAll(() => browser?.close());
}

/** A page that fails its test on a script error, a breach of the policy, or a request to elsewhere. */
export async function newPage(...servers: string[]) {
  const origins = servers.map((url) => new URL(url).origin);
  const context = await browser.newContext({
    timezoneId: "UTC",
    locale: "en-GB",
    viewport: { width: 1200, height: 800 },
  });
  const page = await context.newPage();
  page.setDefaultTimeout(30_000);
  const faults: string[] = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => {
    if (message.text().includes("Content Security Policy")) faults.push(message.text());
  });
  page.on("request", (request) => {
    if (!origins.includes(new URL(request.url()).origin)) faults.push(request.url());
  });
  onTestFinished(async () => {
    await context.close();
    expect(faults).toEqual([]);
  });
  return page;
}

/** One of Duly's own pages. */
export async function openPage(url: string) {
  const page = await newPage(url);
  const response = await page.goto(url);
  expect(response.headers()["content-security-policy"]).toContain("default-src 'none'");
  return page;
}

/** A real `duly serve` on a manual clock unless DULY_CLOCK is unset, with its console open. */
export async function openConsole(
  variables: Record<string, string | undefined> = {},
  tasks = packageFile("test/fixtures/tasks"),
) {
  const env: typeof variables = { DULY_CLOCK: START, ...variables };
  const server = await startServer(["--tasks", tasks], { env });
  const page = await openPage(server.url);
  return {
    server,
    page,
    client: createClient({ url: server.url, token: env.DULY_TOKEN }),
    async visit(address: string) {
      // A closed dialog guards its edits until the browser has told the page, a frame later.
      await expectCount(page, "dialog:not([open])", 0);
      return page.goto(`${server.url}/#/${address}`);
    },
    press: (name: string) => page.getByRole("button", { name, exact: true }).first().click(),
    fill: (label: string, text: string) =>
      page
        .getByRole("main")
        .or(page.getByRole("dialog"))
        .getByLabel(label, { exact: true })
        .fill(text),
    choose: (name: string) => page.getByRole("radio", { name }).check(),
    sees: (text: string | RegExp) => page.getByText(text).first().waitFor(),
    /** What stands at a field: a Held, or a warning. */
    messageAt: (field: string) =>
      page.locator(`[data-field="${field}"] :is(.held, .warning) p`).textContent(),
  };
}

/** For DULY_COMMANDS: a folder whose one command, job.sh, runs this script. */
export function commandFolder(script: string) {
  const folder = scratchFolder();
  writeFileSync(join(folder, "job.sh"), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  return folder;
}

/** Passes the page's requests for one operation through `handle`. */
export function intercept(page: Page, operation: string, handle: (route: Route) => unknown) {
  const pattern = new RegExp(`(query|mutation) ${operation}\\b`);
  return page.route("**/graphql", (route) =>
    pattern.test(route.request().postData()) ? handle(route) : route.fallback(),
  );
}

const LOOKS = [
  { name: "light", colorScheme: "light", width: 1200 },
  { name: "phone", colorScheme: "dark", width: 320 },
] as const;

/** On a desktop and on the narrowest phone, the page is accessible and nothing scrolls sideways. */
export async function expectSound(page: Page, name: string) {
  for (const { name: look, colorScheme, width } of LOOKS) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 800 });
    await page.getByRole("heading", { level: 1 }).waitFor();
    await expectCount(page, ".loading", 0);
    expect(await page.getByText("This page could not be shown").count()).toBe(0);
    if (pictures)
      await page.screenshot({ path: join(pictures, `${name}-${look}.png`), fullPage: true });
    await expectAccessible(page);
    expect(await page.evaluate("document.documentElement.scrollWidth")).toBeLessThanOrEqual(width);
    const scrolling = await page
      .locator("dialog, .table, pre")
      .evaluateAll((all) =>
        all.filter((each) => each.scrollWidth > each.clientWidth).map((each) => each.textContent),
      );
    expect(scrolling, name).toEqual([]);
  }
}

export function expectCount(page: Page, selector: string, count: number) {
  return expect.poll(() => page.locator(selector).count(), { timeout: 30_000 }).toBe(count);
}

export async function expectAccessible(page: Page) {
  await expectCount(page, ".loading", 0);
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate<axe.AxeResults>("axe.run({ preload: false })");
  expect(
    violations.map(
      ({ id, nodes }) => `${page.url()} ${id}: ${nodes[0].html} ${nodes[0].failureSummary}`,
    ),
  ).toEqual([]);
}

export async function expectNoMarkup(page: Page) {
  expect(await page.locator("img, b").count()).toBe(0);
  expect(await page.evaluate("window.injected")).toBeUndefined();
}
