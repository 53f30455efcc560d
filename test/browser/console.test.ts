import { createServer, request } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { ok } from "../support/harness.js";
import {
  every10m,
  expectAccessible,
  expectCount,
  expectSound,
  openConsole,
  openPage,
  useBrowser,
} from "./browser.js";

useBrowser();

test("a token is asked for, and the read-only one offers no change", async () => {
  const env = { DULY_TOKEN: "full-token-for-tests", DULY_READ_TOKEN: "read-token-for-tests" };
  const { page, client, visit, press, fill, sees } = await openConsole(env);
  ok(await client.saveSchedule({ input: { ...every10m, name: "a" } }));
  const enter = async (token: string) => {
    await fill("Token", token);
    await page.keyboard.press("Enter");
  };
  await visit("schedules/a");
  await enter("wrong");
  await sees("did not accept");
  await expectCount(page, "#token:focus", 1);
  await expectAccessible(page);
  await enter(env.DULY_READ_TOKEN);
  await sees("Read-only");
  await expectCount(page, "main:focus", 1);
  await expectCount(page, "[data-outcome=UPCOMING]", 4);
  expect(await page.locator("main :is(button, .button)").allTextContents()).toEqual([
    "Earlier",
    "Now",
    "Later",
  ]);
  await press("Forget token");
  await enter(env.DULY_TOKEN);
  await sees("Pause…");
});

test("the operator makes a tenant's token, and the tenant keeps to its prefix", async () => {
  const env = { DULY_TOKEN: "full-token-for-tests" };
  const { page, client, visit, press, fill, choose, sees } = await openConsole(env);
  ok(await client.saveSchedule({ input: { ...every10m, name: "beta/job" } }));
  const enter = async (token: string) => {
    await fill("Token", token);
    await page.keyboard.press("Enter");
  };
  await visit("tokens");
  await enter(env.DULY_TOKEN);
  await press("New token…");
  await fill("Name", "acme");
  await choose("Full");
  await fill("Prefix", "acme/");
  await press("Create token");
  const secret = await page.getByLabel("Secret", { exact: true }).inputValue();
  await sees("Revoke…");
  await expectSound(page, "tokens");

  await press("Forget token");
  await enter(secret);
  await sees("Not for this token");
  expect(await page.locator("header").textContent()).not.toMatch(/Tokens|Retention|Advance/);
  await visit("new-schedule");
  await fill("Name", "acme/job");
  await fill("Every", "1h");
  await choose("Replay");
  await press("Save schedule");
  await page.getByRole("heading", { name: "acme/job" }).waitFor();
  ok(await client.pauseSchedule({ name: "acme/job", note: "Unpaid" }));
  const changes = page.getByRole("region", { name: "Changes" });
  await changes.locator("tr", { hasText: /DULY_TOKEN.*pauseSchedule.*Unpaid/ }).waitFor();
  await changes.getByText("created").click();
  await expectSound(page, "tenant");
  for (const address of ["", "schedules", "events", "groups", "filters", "changes"]) {
    await visit(address);
    await expectCount(page, ".loading", 0);
    await expectCount(page, "[role=alert]", 0);
    expect(await page.getByRole("main").textContent()).not.toContain("beta");
  }
  ok(await client.revokeToken({ name: "acme" }));
  await sees("did not accept");
});

test("it works from the keyboard, and says when the server is away", async () => {
  const { page, client, server, visit, sees } = await openConsole();
  ok(
    await client.saveSchedules({
      inputs: ["alpha", "beta"].map((name) => ({ ...every10m, name })),
    }),
  );
  await visit("schedules");
  await expectCount(page, "tbody tr", 2);
  await page.keyboard.press("/");
  await page.keyboard.type("be");
  await expectCount(page, "tbody tr", 1);
  expect(page.url()).toContain("?prefix=be");
  for (const key of ["Tab", "Tab", "Tab", "Tab", "Enter"]) await page.keyboard.press(key);
  await sees("Pause…");
  for (const key of ["Tab", "Tab", "Enter"]) await page.keyboard.press(key);
  await page.getByRole("dialog", { name: "Pause beta" }).waitFor();
  await page.keyboard.press("Escape");
  await expectCount(page, "dialog", 0);
  expect(await page.locator(":focus").textContent()).toBe("Pause…");

  await server.stop();
  await sees("What you see may be out of date.");
  await sees("Timeline");
});

test("it works mounted under a prefix", async () => {
  const { server } = await openConsole();
  const proxy = createServer((incoming, outgoing) => {
    if (!incoming.url.startsWith("/admin/duly/")) return outgoing.writeHead(404).end();
    const { method, headers } = incoming;
    const forwarded = request(server.url + incoming.url, { method, headers }, (reply) =>
      reply.pipe(outgoing.writeHead(reply.statusCode, reply.headers)),
    );
    return incoming.pipe(forwarded.on("error", () => outgoing.destroy()));
  });
  await new Promise<void>((resolve) => proxy.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => void proxy.close());
  const page = await openPage(`http://127.0.0.1:${proxy.address()["port"]}/admin/duly/`);
  await expectCount(page, ".live.on", 1);
  expect(await page.getByRole("heading").textContent()).toBe("Welcome to Duly");
});

test("an open edit form does not undo a change that was made meanwhile", async () => {
  const { page, client, visit, press, fill, sees } = await openConsole();
  const save = (changes) =>
    client.saveSchedule({ input: { name: "job", ...every10m, ...changes } });
  await save({});
  await visit("schedules/job/edit");
  await fill("Description", "Mine");
  await save({ maxAttempts: 9 });
  await press("Save schedule");
  await sees("changed or deleted since the form was opened");
  await page.reload();
  await fill("Description", "Mine");
  await press("Save schedule");
  await page.getByRole("heading", { name: "job" }).waitFor();
  expect((await client.schedule({ name: "job" })).definition).toMatchObject({
    description: "Mine",
    maxAttempts: 9,
  });
});
