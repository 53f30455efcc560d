import { join } from "node:path";
import { Kind, parse } from "graphql";
import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { packageFile } from "../../src/base/package-files.js";
import { readExamples } from "../../src/server/playground.js";
import { START } from "../support/harness.js";
import { startServer } from "../support/process.js";
import { intercept, openPage, useBrowser } from "./browser.js";

useBrowser();

const examples = await readExamples();
const titles = examples.map(({ title }) => title);
const WAIT = { timeout: 30_000 };

async function openPlayground(env: Record<string, string | undefined> = {}, search = "") {
  const server = await startServer(["--tasks", packageFile("docs/examples/tasks")], {
    env: { DULY_CLOCK: START, ...env },
  });
  const page = await openPage(`${server.url}/graphql${search}`);
  await page.locator(".graphiql-query-editor .view-line").first().waitFor();
  return { server, page };
}

/** A pane draws only its visible lines, so its whole text comes from the editor behind it. */
function textOf(page: Page, pane: ".graphiql-query-editor" | ".graphiql-response") {
  return page.evaluate(
    (selector) =>
      (globalThis as any).__MONACO?.editor
        .getEditors()
        .find((editor) => editor.getContainerDomNode().closest(selector))
        ?.getValue(),
    pane,
  );
}
const queryOf = (page: Page) => textOf(page, ".graphiql-query-editor");
const responseOf = (page: Page) => textOf(page, ".graphiql-response");
const tabTitles = (page: Page) => page.locator(".graphiql-tab-button").allInnerTexts();
const tab = (page: Page, title: string) =>
  page.getByRole("tab").getByRole("button", { name: title, exact: true });

/** GraphiQL takes in an editor's text a moment after it changes, and stores it then. */
function untilTakenIn(page: Page, query: string) {
  return expect.poll(() => page.evaluate("localStorage['graphiql:query']"), WAIT).toBe(query);
}

async function openTab(page: Page, { title, query }: { title: string; query: string }) {
  await tab(page, title).click();
  await expect.poll(() => queryOf(page), WAIT).toBe(query);
  await untilTakenIn(page, query);
}

async function writeInNewTab(page: Page, query: string) {
  await page.getByRole("button", { name: "New tab" }).click();
  await paste(page, ".graphiql-query-editor", query);
  await untilTakenIn(page, query);
}

async function paste(page: Page, pane: string, text: string) {
  await page.locator(`${pane} .view-lines:visible`).click();
  await page.evaluate((pasted) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", pasted);
    const init = { clipboardData, bubbles: true, cancelable: true };
    document.activeElement.dispatchEvent(new ClipboardEvent("paste", init));
  }, text);
}

/** Presses the play button and, where the tab has several operations, chooses one. */
async function press(page: Page, operation?: string) {
  await page.getByRole("button", { name: /^Execute query/ }).click();
  if (operation) await page.getByRole("menuitem", { name: operation, exact: true }).click();
}

/** The result as the pane shows it. */
async function run(page: Page, operation?: string) {
  const sent = page.waitForRequest((request) => !request.postData()?.includes("__schema"));
  await press(page, operation);
  await sent;
  await expect.poll(() => responseOf(page), WAIT).not.toBe("");
  return JSON.parse(await responseOf(page));
}

async function picture(page: Page, name: string) {
  const folder = process.env.DULY_TEST_SCREENSHOTS;
  if (folder) await page.screenshot({ path: join(folder, `playground-${name}.png`) });
}

test.each([
  ["real", undefined],
  ["manual", START],
])("every operation of every tab gives a result, on the %s clock", async (clock, DULY_CLOCK) => {
  const { page } = await openPlayground({ DULY_CLOCK });
  expect(titles.slice(0, 3)).toEqual(["Dry runs", "Schedule life", "Saved filter"]);
  for (const example of examples) {
    await openTab(page, example);
    const names = parse(example.query)
      .definitions.filter((each) => each.kind === Kind.OPERATION_DEFINITION)
      .map((each) => each.name.value);
    for (const name of names) {
      const { data, errors } = await run(page, names.length > 1 ? name : undefined);
      expect([example.title, name, errors]).toEqual([example.title, name, undefined]);
      // A Held is right only where the example says that it shows one.
      for (const [field, result] of Object.entries<any>(data)) {
        const isHeld = Boolean(result?.reason);
        expect([name, field, isHeld]).toEqual([name, field, /held/i.test(name + field)]);
      }
    }
    await picture(page, `${clock}-${example.title}`);
  }
  expect(await tabTitles(page)).toEqual(titles);
});

test("an operation runs whatever else its tab holds, and an error names its own line", async () => {
  const { page } = await openPlayground();
  await writeInNewTab(
    page,
    [
      "query First { ...Outer }",
      "query Second { second: __typename }",
      "query Unfinished { noSuchField }",
      "fragment Outer on Query { ...Inner }",
      "fragment Inner on Query { first: __typename }",
      "fragment Spare on Query { __typename }",
    ].join("\n"),
  );
  expect(await run(page, "First")).toEqual({ data: { first: "Query" } });
  expect(await run(page, "Second")).toEqual({ data: { second: "Query" } });
  expect((await run(page, "Unfinished")).errors).toMatchObject([
    { message: expect.stringContaining("noSuchField"), locations: [{ line: 3, column: 20 }] },
  ]);

  await page.getByText("second:").first().click();
  await page.keyboard.press("Control+Enter");
  await expect.poll(() => responseOf(page), WAIT).toContain('"second"');

  // Choosing the nameless one must not run the other.
  await writeInNewTab(page, "query Named { __typename }\n{ __typename }");
  expect((await run(page, "<Unnamed query>")).errors[0].message).toContain("anonymous operation");
  await writeInNewTab(page, "{ __typename");
  expect((await run(page)).errors[0].message).toContain("Syntax Error");
});

test("variables are sent, and a subscription shows changes until it is stopped", async () => {
  const { page, server } = await openPlayground();
  await writeInNewTab(
    page,
    "subscription Watch($name: String) { scheduleChanged(name: $name) { name } }\nquery Other { __typename }",
  );
  await page.getByRole("button", { name: "Variables" }).click();
  await paste(page, ".graphiql-editor-tool", '{ "name": "watched" }');
  const sent = page.waitForResponse((reply) => reply.request().postData()?.includes("Watch"));
  await press(page, "Watch");
  const request = (await sent).request();
  expect(request.postDataJSON().variables).toEqual({ name: "watched" });
  await server.query(
    'mutation { saveSchedule(input: { name: "watched", cadence: { every: "1h" }, catchUp: REPLAY }) { __typename } }',
  );
  await expect.poll(() => responseOf(page), WAIT).toContain('"watched"');
  await page.getByRole("button", { name: /^Stop query/ }).click();
  await expect.poll(() => request.failure()?.errorText, WAIT).toContain("ABORTED");
  expect(await run(page, "Other")).toEqual({ data: { __typename: "Query" } });
});

test("a 20 KB query stays out of the address, and is there after a reload", async () => {
  const { page, server } = await openPlayground();
  const query = `query Long { __typename }\n${"# a secret, and more\n".repeat(1000)}`;
  await writeInNewTab(page, query);
  expect(await run(page)).toEqual({ data: { __typename: "Query" } });
  expect(page.url()).toBe(`${server.url}/graphql`);
  await expect.poll(() => page.evaluate("localStorage['graphiql:tabState']"), WAIT).toMatch(/Long/);
  expect((await page.reload()).status()).toBe(200);
  await expect.poll(() => queryOf(page), WAIT).toBe(query);
  expect(await tabTitles(page)).toEqual([...titles, "Long"]);
});

test("a link's query opens in a tab of its own, and leaves the address", async () => {
  const query = "query Linked { __typename }";
  const { page, server } = await openPlayground({}, `?query=${encodeURIComponent(query)}`);
  expect(await queryOf(page)).toBe(query);
  expect(await tabTitles(page)).toEqual([...titles, "Linked"]);
  expect(page.url()).toBe(`${server.url}/graphql`);
});

test("the token is given once, for every tab, the Docs, a reload and the console", async () => {
  const { page, server } = await openPlayground({ DULY_TOKEN: "right-token" });
  const field = page.getByLabel("Token", { exact: true });
  const refusal = page.getByText("The server did not accept that token.");
  await field.waitFor();
  expect(await refusal.isVisible()).toBe(false);
  expect(await responseOf(page)).toBe("");

  await field.fill("wrong-token");
  await field.press("Enter");
  await refusal.waitFor();
  expect(await page.evaluate("document.activeElement.id")).toBe("token");
  await picture(page, "token");
  await page.keyboard.press("Escape");
  await field.fill(" right-token ");
  await field.press("Enter");

  await page.getByRole("button", { name: "Show Documentation Explorer" }).click();
  await page.getByRole("link", { name: "Mutation", exact: true }).first().waitFor();
  expect((await run(page)).data.retention.withinAllowance).toBe(true);
  await openTab(page, examples[1]);
  expect((await run(page, "Save")).data.saveSchedule.state).toBe("ACTIVE");
  await page.reload();
  await writeInNewTab(page, "{ __typename }");
  expect(await run(page)).toEqual({ data: { __typename: "Query" } });
  expect(await page.evaluate("JSON.stringify(localStorage)")).not.toContain("right-token");

  await page.getByRole("link", { name: "Console" }).click();
  await page.getByRole("link", { name: "Schedules" }).first().waitFor();
  await page.goto(`${server.url}/graphql`);
  await page.getByRole("button", { name: "Sign out" }).click();
  await field.waitFor();
});

test("the first click opens a tab, and a closed example is back after a reload", async () => {
  const { page } = await openPlayground();
  const clickOnce = async (index: number) => {
    await tab(page, titles[index]).click({ delay: 100 });
    await expect.poll(() => queryOf(page), WAIT).toBe(examples[index].query);
  };
  const hasSchema = () =>
    performance.getEntriesByType("resource").some(({ name }) => name.endsWith("/graphql"));
  await expect.poll(() => page.evaluate(hasSchema), WAIT).toBe(true);
  await clickOnce(1);
  await page.getByRole("tab", { selected: true }).getByLabel("Close Tab").click();
  await expect
    .poll(() => page.evaluate("localStorage['graphiql:tabState']"), WAIT)
    .not.toContain(`example:${titles[1]}`);
  await page.reload();
  await page.locator(".graphiql-query-editor .view-line").first().waitFor();
  await clickOnce(1);
  expect((await tabTitles(page)).toSorted()).toEqual(titles.toSorted());
});

test("on a phone the page fits, and shows every tab, the query and its result", async () => {
  const { page } = await openPlayground();
  const session = await page.context().newCDPSession(page);
  for (const width of [375, 320]) {
    await page.setViewportSize({ width, height: 700 });
    // A phone lays out a page with no viewport of its own at 980 px.
    const phone = { width, height: 700, deviceScaleFactor: 1, mobile: true };
    await session.send("Emulation.setDeviceMetricsOverride", phone);
    expect((await run(page)).errors).toBeUndefined();
    expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(width);
    const parts = page.locator(".graphiql-tab, .graphiql-query-editor, .graphiql-response");
    for (const part of await parts.all()) {
      const box = await part.boundingBox();
      expect(box.x + box.width).toBeLessThanOrEqual(width);
      expect(box.y + box.height).toBeLessThanOrEqual(700);
    }
    for (const pane of [".graphiql-query-editor", ".graphiql-response"]) {
      const box = await page.locator(`${pane} .monaco-editor`).first().boundingBox();
      expect(box.width).toBeGreaterThan(0.7 * width);
      expect(box.height).toBeGreaterThan(120);
    }
    await picture(page, `phone-${width}`);
  }
  await page.getByRole("button", { name: "Show Documentation Explorer" }).click();
  await page.getByRole("link", { name: "Mutation", exact: true }).first().click();
  await picture(page, "phone-docs");
});

test("the examples' lines fit the pane of a laptop", async () => {
  const { page } = await openPlayground();
  const columns = await page.evaluate(
    "__MONACO.editor.getEditors()[0].getLayoutInfo().viewportColumn",
  );
  const lines = examples.flatMap(({ query }) => query.split("\n"));
  expect(lines.filter((line) => line.length > Number(columns))).toEqual([]);
});

test("a slow reply lands in the tab that asked for it", async () => {
  const { page } = await openPlayground();
  const slow = new Promise<any>((resolve) => void intercept(page, "Slow", resolve));
  await writeInNewTab(page, "query Slow { slow: __typename }");
  await press(page);
  const route = await slow;
  await openTab(page, examples[0]);
  await writeInNewTab(page, "query Quick { quick: __typename }");
  expect(await run(page)).toEqual({ data: { quick: "Query" } });

  await route.continue();
  await (await route.request().response()).finished();
  await tab(page, "Slow").click();
  await expect.poll(() => responseOf(page), WAIT).toContain('"slow": "Query"');
  await tab(page, "Quick").click();
  await expect.poll(() => responseOf(page), WAIT).toContain('"quick": "Query"');
});
