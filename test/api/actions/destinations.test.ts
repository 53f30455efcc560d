import { describe, expect, onTestFinished, test } from "vitest";
import { createSender } from "../../../src/actions/webhook/sender.js";
import { createNotifier } from "../../../src/alerts/notifier.js";
import { webhookTables } from "../../../src/alerts/tables.js";
import { Database } from "../../../src/db/database.js";
import { ManualClock } from "../../../src/time/clock.js";
import { recordingLog } from "../../actions/task/support.js";
import { newDatabase } from "../../support/harness.js";
import { startMailServer } from "../../support/mail-server.js";
import { SECRET } from "../../support/receiver.js";
import { receiverAnswering, SOON } from "./support.js";

const HELD = { type: "duly.schedule.held", data: { schedule: "billing", message: "Say how." } };

async function notifierFor(url, options = {}) {
  const db = await Database.open(newDatabase(), [webhookTables]);
  const sender = createSender({ allowPrivate: true, allowedHosts: [] });
  const [clock, log] = [new ManualClock(0), recordingLog()];
  onTestFinished(async () => {
    await Promise.all([sender.close(), db.close()]);
  });
  const notifier = createNotifier({ db, sender, url, secret: SECRET, log, clock, ...options });
  onTestFinished(() => notifier.close());
  const record = (...alerts) => db.write((tx) => notifier.record(tx, alerts));
  const tickAt = (second) => {
    clock.set(second * 1000);
    return notifier.tick();
  };
  return { notifier, log, record, tickAt };
}

describe("several destinations", () => {
  test("each gets its own format, and only Duly's own gets the credentials", async () => {
    const [own, slack, discord] = await Promise.all([1, 2, 3].map(() => receiverAnswering()));
    const mail = await startMailServer({ password: "secret" });
    const { record, tickAt } = await notifierFor(
      [own.url, `slack+${slack.url}`, `discord+${discord.url}`, `${mail.url}&to=a@x,b+c@x`],
      { authorization: "Bearer mine" },
    );
    await record(HELD);
    await tickAt(0);
    const text = 'Schedule "billing" is held: Say how.';
    expect(own.deliveries).toMatchObject([
      { verified: true, body: HELD, headers: { authorization: "Bearer mine" } },
    ]);
    expect(slack.deliveries).toMatchObject([{ body: { text: `00:00:00 UTC ${text}` } }]);
    expect(discord.deliveries).toMatchObject([{ body: { content: `00:00:00 UTC ${text}` } }]);
    expect(slack.deliveries[0].headers).not.toHaveProperty("authorization");
    expect(mail.messages).toMatchObject([
      {
        to: ["a@x", "b+c@x"],
        secure: true,
        headers: { subject: "[Duly] A schedule is held" },
        text: expect.stringContaining(text),
      },
    ]);
  });

  test("one that hangs or fails neither delays another nor has it sent to twice", async () => {
    const hanging = await receiverAnswering("hang");
    const [failing, sound] = [await receiverAnswering(500), await receiverAnswering()];
    const { notifier, record, tickAt } = await notifierFor([hanging.url, failing.url, sound.url]);
    await record(HELD);
    notifier.start();
    const counts = () => [hanging, failing, sound].map(({ deliveries }) => deliveries.length);
    await expect.poll(counts, SOON).toEqual([1, 1, 1]);
    let second = 0;
    await expect.poll(() => (void tickAt((second += 1)), counts()), SOON).toEqual([1, 2, 1]);
  });

  test("an alert for people or for programs reaches only those", async () => {
    const [own, chat] = [await receiverAnswering(), await receiverAnswering()];
    const { record, tickAt } = await notifierFor([own.url, `slack+${chat.url}`]);
    const about = (schedule, only) => ({ ...HELD, data: { schedule }, only });
    await record(about("a", "people"), about("b", "programs"));
    await tickAt(0);
    expect(own.deliveries.map(({ body }) => body.data.schedule)).toEqual(["b"]);
    expect(chat.deliveries.map(({ body }) => body.text)).toEqual([
      '00:00:00 UTC Schedule "a" is held.',
    ]);
  });

  test("a chat gets thousands of alerts as one message", async () => {
    const chat = await receiverAnswering();
    const { record, tickAt } = await notifierFor(`slack+${chat.url}`);
    await record(...Array.from({ length: 6500 }, () => HELD));
    for (const second of [0, 60, 120]) await tickAt(second);
    expect(chat.deliveries.map(({ body }) => body.text)).toEqual([
      expect.stringMatching(/^6,500 schedules were held:\n.*… and 6,4\d\d more\.$/s),
    ]);
  });

  test.each([
    [["teams+https://example.com/x"], /"teams" is not a format/],
    [["http://localhost/a", "smtp://localhost?from=a@x"], /URL number 2. Say who gets/],
    [Array.from({ length: 11 }, (_, index) => `http://localhost/${index}`), /limit of 10/],
  ])("a wrong list stops the start (%#)", async (urls, message) => {
    await expect(notifierFor(urls)).rejects.toThrow(message);
  });
});

describe("alerts by e-mail", () => {
  test("a 4xx is tried again, and a 5xx is logged and given up", async () => {
    const { url, messages, replies } = await startMailServer();
    const { log, record, tickAt } = await notifierFor(`${url}&to=ops@example.com`);
    replies.push(451);
    await record(HELD);
    await tickAt(0);
    expect(messages).toHaveLength(0);
    await tickAt(1);
    expect(messages).toHaveLength(1);

    replies.push(554);
    await record(HELD);
    for (const second of [100, 200]) await tickAt(second);
    expect(messages).toHaveLength(1);
    expect(log.lines.filter(({ level }) => level === "error")).toMatchObject([
      { error: expect.stringContaining("554") },
    ]);
  });

  test("a refused sign-in keeps the alert, and is logged without the password", async () => {
    const { url, signIns } = await startMailServer({ password: "right" });
    const { log, record, tickAt } = await notifierFor(`${url.replace("right", "hunter2")}&to=a@x`);
    await record(HELD);
    for (const second of [0, 1]) await tickAt(second);
    expect(signIns).toHaveLength(2);
    expect(JSON.stringify(log.lines)).toContain("refused the sign-in");
    expect(JSON.stringify(log.lines)).not.toContain("hunter2");
  });

  test("a name, an error and a log stay in the body", async () => {
    const { url, messages } = await startMailServer();
    const options = { logLines: 2, readLogs: async () => ["one\ntwo\r\nBcc: c@x\n"] };
    const { record, tickAt } = await notifierFor(`${url}&to=ops@example.com`, options);
    const data = { schedule: "Cc: a@x", error: "\r\nBcc: b@x" };
    await record({ type: "duly.event.failed", data, attempt: {} });
    await tickAt(0);
    const [{ to, headers, text }] = messages;
    expect(to).toEqual(["ops@example.com"]);
    expect(JSON.stringify(headers)).not.toContain("@x");
    expect(text).toMatch(/"Cc: a@x".*Bcc: b@x\r\n\r\ntwo\r\nBcc: c@x/s);
    expect(text).not.toContain("one");
  });
});
