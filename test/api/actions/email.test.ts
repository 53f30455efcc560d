import { expect, test } from "vitest";
import { minute, ok, START } from "../../support/harness.js";
import { startMailServer } from "../../support/mail-server.js";
import { startWithLog, TOKENS } from "./support.js";

const REPORT = { snapshotFilter: "today", anchor: "SCHEDULED" };
const TO = ["anna@example.com", "ben@example.com"];

async function start(filter = {}, options = {}) {
  const mail = await startMailServer();
  const duly = await startWithLog({ smtp: mail.url, ...options });
  const records = ["12,50", "-45,00"].map((amount, index) => ({
    key: String(index),
    time: START,
    data: { amount, shop: ["=1+1", "Harbour"][index] },
  }));
  ok(await duly.client.saveRecords({ collection: "sales", records }));
  const window = { last: 1, unit: "DAY", includeCurrent: true, timeZone: "UTC" };
  const input = { name: "today", collection: "sales", window, ...filter };
  ok(await duly.client.saveFilter({ input }));
  return { duly, mail };
}

test("a report is sent with its message as the body, and its totals as a CSV", async () => {
  const summary = { measures: [{ op: "SUM", field: "amount" }], groupBy: ["shop"] };
  const { duly, mail } = await start({ summary, decimalMark: "COMMA" });
  await duly.save("Sales\r\nBcc: x@example.com", { email: { to: TO } }, REPORT);
  await duly.advance(minute(10));

  const [event] = await duly.eventsOf("Sales\r\nBcc: x@example.com");
  expect(event.status).toBe("SUCCEEDED");
  expect(mail.messages).toHaveLength(1);
  const [{ to, headers, text, attachments }] = mail.messages;
  expect(to).toEqual(TO);
  expect(headers).toMatchObject({
    subject: "Sales Bcc: x@example.com: 2026-01-01 (UTC)",
    "message-id": `<${event.id}@example.com>`,
  });
  expect(text).toContain("Sum of amount: -32.5");
  expect(attachments[0].text).toMatch(/'=1\+1.{1,2}12,5"?\r\nHarbour.-45\r\n$/);
});

test("a filter with no summary sends its count", async () => {
  const { duly, mail } = await start();
  await duly.save("Sales", { email: { to: TO } }, REPORT);
  await duly.advance(minute(10));
  expect(mail.messages[0].text).toContain("Count: 2");
});

test("a 4xx reply is retried, and a 5xx reply is not", async () => {
  const { duly, mail } = await start();
  await duly.save("Sales", { email: { to: TO } }, REPORT);
  mail.replies.push(451, 554);
  await duly.advance(minute(19));
  expect(await duly.eventsOf("Sales")).toMatchObject([
    {
      status: "FAILED",
      attempts: [
        { error: expect.stringContaining("451") },
        { error: expect.stringContaining("554") },
      ],
    },
  ]);
});

test("bad addresses, a missing filter or mail server, and a tenant's token are held", async () => {
  const { duly } = await start({}, TOKENS);
  const many = Array.from({ length: 51 }, (_, index) => `p${index}@example.com`);
  for (const [to, reason, field] of [
    [[], "MISSING", "action.email.to"],
    [many, "OUT_OF_RANGE", "action.email.to"],
    [[TO[0], TO.join(", ")], "INVALID", "action.email.to.1"],
  ])
    expect(await duly.trySave("a", { email: { to } }, REPORT)).toMatchObject({ reason, field });
  expect(await duly.trySave("a", { email: { to: TO } })).toMatchObject({
    reason: "MISSING",
    field: "snapshotFilter",
  });

  const { secret } = ok(
    await duly.client.createToken({ input: { name: "t", access: "FULL", prefix: "t/" } }),
  );
  const saved = await duly.readAs(
    secret,
    `mutation { saveSchedule(input: { name: "t/a", cadence: { every: "1h" }, catchUp: REPLAY,
      action: { email: { to: ["a@example.com"] } } }) { ... on Held { message } } }`,
  );
  expect(saved.saveSchedule.message).toContain("no prefix");

  const bare = await startWithLog();
  expect(await bare.trySave("a", { email: { to: TO } }, REPORT)).toMatchObject({
    reason: "NOT_FOUND",
    message: expect.stringContaining("DULY_SMTP"),
  });
  await expect(startWithLog({ smtp: "smtp://127.0.0.1" })).rejects.toThrow(/DULY_SMTP.*from/);
});

test("a server with no mail server can save the action while another has one", async () => {
  const { duly } = await start({}, { clock: undefined });
  const web = await startWithLog({ db: duly.db, clock: undefined, run: false });
  expect(await web.trySave("Sales", { email: { to: TO } }, REPORT)).toMatchObject({
    state: "ACTIVE",
  });
});
