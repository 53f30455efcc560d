import { execFileSync } from "node:child_process";
import { readFileSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { minute, ok, scratchFolder } from "../support/harness.js";
import { SECRET, startReceiver } from "../support/receiver.js";
import { every10m, expectCount, expectSound, openConsole, useBrowser } from "./browser.js";

useBrowser();

function makeCertificate() {
  const [keyFile, file] = ["key.pem", "certificate.pem"].map((name) => join(scratchFolder(), name));
  execFileSync(
    "openssl",
    [
      ..."req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=receiver".split(" "),
      ...["-addext", "subjectAltName=IP:127.0.0.1", "-keyout", keyFile, "-out", file],
    ],
    { stdio: "pipe" },
  );
  return { file, tls: { key: readFileSync(keyFile), cert: readFileSync(file) } };
}

test("correcting a webhook's origin asks about its secret and its headers", async () => {
  const { file, tls } = makeCertificate();
  const [wrong, right, other] = await Promise.all([1, 2, 3].map(() => startReceiver([], { tls })));
  for (const receiver of [wrong, right, other]) {
    receiver.otherwise = (response, { verified }) => response.writeHead(verified ? 204 : 401).end();
    onTestFinished(() => receiver.close());
  }
  wrong.otherwise = 404;
  const { page, client, visit, press, fill, choose, sees } = await openConsole({
    NODE_EXTRA_CA_CERTS: file,
  });
  const headers = [{ name: "Authorization", value: "Bearer old" }];
  const action = { webhook: { url: wrong.url, secret: SECRET, headers } };
  ok(await client.saveSchedule({ input: { ...every10m, name: "hook", action, maxAttempts: 1 } }));
  ok(await client.advanceClock({ to: minute(10) }));

  await visit("schedules/hook/edit");
  await fill("URL", `${wrong.url}/v2`);
  expect(await page.getByRole("radio", { name: /^Keep/ }).count()).toBe(0);
  await fill("URL", right.url);
  await press("Save schedule");
  await sees("Choose whether to keep the signing secret.");
  await choose("Keep the secret");
  await press("Save schedule");
  await sees("Choose whether to keep the saved headers.");
  await choose("Keep the headers");
  await press("Save schedule");
  await press("Retry");
  await page.locator(".badge", { hasText: "Succeeded" }).waitFor();
  expect(right.deliveries).toMatchObject([
    { verified: true, headers: { authorization: "Bearer old" } },
  ]);

  await visit("schedules/hook/edit");
  await fill("URL", other.url);
  await fill("Headers", "Authorization: Bearer old\nX-Team: billing");
  await choose("Make a new secret");
  await choose("Remove the headers");
  await expectSound(page, "webhook-moved");
  await press("Save schedule");
  await page.locator('[data-field="action.webhook.secret"] .warning').waitFor();
  other.secret = await page.getByText(/^whsec_/).textContent();
  expect(other.secret).not.toBe(SECRET);
  expect(await page.getByLabel("Headers", { exact: true }).inputValue()).toBe("X-Team: billing");
  await expectSound(page, "webhook-new-secret");
  await press("Continue");
  await page.getByRole("heading", { name: "hook" }).waitFor();
  ok(await client.advanceClock({ to: minute(20) }));
  expect(other.deliveries).toMatchObject([{ verified: true, headers: { "x-team": "billing" } }]);
  expect(other.deliveries[0].headers.authorization).toBeUndefined();
});

test("leaving an edited form asks first, by link, by Back and by reload", async () => {
  const { page, visit, fill, sees } = await openConsole();
  const asked: string[] = [];
  let leaves = false;
  page.on("dialog", (dialog) => {
    asked.push(dialog.type());
    void (leaves ? dialog.accept() : dialog.dismiss());
  });
  const expectStays = async (times: number) => {
    await expect.poll(() => asked.length, { timeout: 30_000 }).toBe(times);
    await expect
      .poll(() => page.evaluate("location.hash"), { timeout: 30_000 })
      .toBe("#/new-schedule");
    expect(await page.getByLabel("Name", { exact: true }).inputValue()).toBe("typed");
  };
  await visit("schedules");
  await page.getByRole("link", { name: "New schedule" }).click();
  await page.getByRole("link", { name: "Cancel" }).click();
  await page.getByRole("link", { name: "New schedule" }).click();
  await fill("Name", "typed");
  await page.getByRole("link", { name: "Events" }).click();
  await expectStays(1);
  await page.evaluate("history.back()");
  await expectStays(2);
  await page.evaluate("location.reload()");
  await expectStays(3);
  leaves = true;
  await page.evaluate("history.back()");
  await sees("No schedules yet");
  expect(asked).toEqual(["confirm", "confirm", "beforeunload", "confirm"]);
});

test("names are trimmed, numbers are exact, and messages use the form's labels", async () => {
  const { page, client, visit, press, fill, sees, messageAt } = await openConsole();
  await visit("new-schedule");
  await fill("Every", "often");
  expect(await messageAt("cadence.every")).toMatch(/^“Every” "often" is not a duration/);
  await fill("Every", "1d");
  await sees("(Friday, in 1d)");
  await page.getByRole("radio", { name: "Replay" }).check();
  await fill("Name", "job ");
  await fill("Payload", '{"a": 1e400}');
  await press("Save schedule");
  expect(await messageAt("payload")).toContain("1e400 cannot be kept exactly");
  await fill("Payload", "");
  await press("Save schedule");
  await sees("Saved.");
  expect((await client.schedules()).nodes.map(({ name }) => name)).toEqual(["job"]);

  const records = [{ key: "a", time: minute(0), data: { status: "paid" } }];
  ok(await client.saveRecords({ collection: "c", records }));
  await visit("new-filter");
  await page.getByRole("radio", { name: "Date math" }).check();
  await press("Add a condition");
  const typed = { Name: "f ", Collection: "c ", From: "now/d", To: "now/d", "Time zone": "UTC " };
  for (const [label, text] of Object.entries({ ...typed, Field: "status " }))
    await fill(label, text);
  await press("Save filter");
  expect(await messageAt("where.0.value")).toMatch(/^“Value” is missing\./);
  await fill("Value", "paid ");
  await press("Save filter");
  await sees("Live records");
  expect((await client.filter({ name: "f" })).definition).toMatchObject({
    collection: "c",
    where: [{ field: "status", value: "paid" }],
  });
});

test("times follow the chosen zone, which goes by its current name", async () => {
  const { page, client, visit, press, fill, sees, messageAt } = await openConsole();
  const cadence = { every: "10m", start: minute(-60) };
  ok(await client.saveSchedule({ input: { ...every10m, name: "job", cadence } }));
  await visit("schedules/job");
  await page.getByLabel("Show times in").selectOption("Europe/Kyiv");
  await sees("1 Jan, 01:00 (Europe/Kyiv)");
  await page.getByLabel("Show times in").selectOption("Asia/Kolkata");
  await sees("next 1 Jan, 05:40 (Thursday, in 10m)");
  await press("Backfill…");
  await fill("Until (Asia/Kolkata)", "2026-01-02T00:00");
  await press("Backfill");
  expect(await messageAt("to")).toContain("A backfill covers only the past.");
});

test("a preview's warning stands at its field, with its choices", async () => {
  const { page, visit, fill, choose, messageAt } = await openConsole();
  await visit("new-schedule");
  await choose("Cron line");
  await fill("Time zone", "UTC");
  await fill("Cron expression", "0 10 1-7 * 1");
  expect(await messageAt("cadence.cron")).toMatch(/^Warning: “Cron expression” "0 10 1-7 \* 1"/);
  await page.locator(".warning").getByRole("button", { name: "node-cron" }).click();
  await expectCount(page, ".warning", 0);
  expect(await page.getByLabel("Written for").inputValue()).toBe("NODE_CRON");
  await expect
    .poll(() => page.locator(".preview li").first().textContent(), { timeout: 30_000 })
    .toMatch(/^5 Jan, 10:00/);
});

test("Delete says what will go, and the focus outlives a dialog's button", async () => {
  const { page, client, visit, press, sees, messageAt } = await openConsole();
  ok(await client.saveSchedule({ input: { ...every10m, name: "job" } }));
  ok(await client.advanceClock({ to: minute(20) }));
  await visit("schedules/job");
  await press("Pause…");
  await press("Pause");
  await sees("Resume…");
  await expectCount(page, "main:focus", 1);

  ok(await client.runSchedule({ name: "job" }));
  await press("Delete…");
  await sees("This deletes the schedule and its 3 events (1 pending)");
  await press("Delete");
  expect(await messageAt("withHistory")).toMatch(/^Its events would be deleted with it\. Tick/);
});

test("a corrected file is asked for again, and its bytes are read by the server", async () => {
  const { page, client, visit, press, fill, sees, messageAt } = await openConsole();
  const file = join(scratchFolder(), "orders.csv");
  const choose = () => page.getByLabel("File", { exact: true }).setInputFiles(file);
  writeFileSync(file, "id,date,note\na,2026-01-01,x\nb,2026-01-01,y\nc,2026-02-30,z\n");
  utimesSync(file, 1, 1);
  await visit("filters");
  await press("Upload a file…");
  await choose();
  await fill("Collection", "orders ");
  await press("Import");
  await page.locator("dialog .held").waitFor();

  writeFileSync(file, Buffer.from("\uFEFFid,date,note\na,2026-01-01,Büro\n", "utf16le"));
  await press("Import");
  await sees("Choose the file again.");
  expect(await messageAt("text")).toContain("Choose the file again.");
  await choose();
  await press("Import");
  await sees("Imported: 1 added");
  for await (const { data } of client.iterate.collectionRecords({ name: "orders" }))
    expect(data).toMatchObject({ note: "Büro" });
});
