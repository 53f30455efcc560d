import { describe, expect, onTestFinished, test } from "vitest";
import { createSender } from "../../../src/actions/webhook/sender.js";
import { createNotifier } from "../../../src/alerts/notifier.js";
import { webhookTables } from "../../../src/alerts/tables.js";
import { Database } from "../../../src/db/database.js";
import { ManualClock } from "../../../src/time/clock.js";
import { recordingLog } from "../../actions/task/support.js";
import { minute, newDatabase } from "../../support/harness.js";
import { SECRET } from "../../support/receiver.js";
import { receiverAnswering, SOON, startWithLog } from "./support.js";

const HOSTILE =
  "<!channel> <@U1> @everyone #general https://a.example [pay](//b.example) www.c.example &lt; \x1b[2J\n*_";
/** What either service turns into a mention or a link. */
const LIVE = /[<>@]|#\w|:\/\/|\]\(|\w\.[a-z]{2}|&lt;|\p{Cc}/u;

/** The field with the message, and its limit. */
const SERVICES = { slack: ["text", 40_000], discord: ["content", 2000] } as const;

/** Refuses what the service would: no text, too much, or a second message within a second. */
async function chatOf(format, now = () => Date.now()) {
  const [field, limit] = SERVICES[format];
  const receiver = await receiverAnswering();
  const messages: string[] = [];
  let lastAt = -Infinity;
  receiver.otherwise = (response, { body }) => {
    if (!body[field] || body[field].length > limit) return response.writeHead(400).end();
    if (now() - lastAt < 1000) return response.writeHead(429, { "retry-after": "1" }).end();
    lastAt = now();
    messages.push(body[field]);
    response.writeHead(200).end("ok");
  };
  return { receiver, messages };
}

async function outboxFor(format) {
  const clock = new ManualClock(0);
  const chat = await chatOf(format, () => clock.now());
  const db = await Database.open(newDatabase(), [webhookTables]);
  const sender = createSender({ allowPrivate: true, allowedHosts: [] });
  const options = { db, sender, url: chat.receiver.url, format, log: recordingLog(), clock };
  const servers = [1, 2, 3].map(() => createNotifier(options));
  onTestFinished(async () => {
    await Promise.all([sender.close(), db.close()]);
  });
  const record = (type, count = 1, message = "no ledger") => {
    const alerts = Array.from({ length: count }, (_, index) => ({
      type,
      data: { schedule: `s${index}`, message },
    }));
    return db.write((tx) => servers[0].record(tx, alerts));
  };
  /** The messages that arrive when every server ticks at this second. */
  const tickAt = async (second) => {
    clock.set(second * 1000);
    await Promise.all(servers.map((server) => server.tick()));
    return chat.messages.splice(0);
  };
  return { ...chat, record, tickAt };
}

describe.each(["slack", "discord"] as const)("alerts for %s", (format) => {
  test("a failure arrives with no secret, and its text pings nobody and links nowhere", async () => {
    const { receiver, messages } = await chatOf(format);
    const tasks = { broken: () => Promise.reject(new Error(HOSTILE + "*".repeat(2000))) };
    const duly = await startWithLog({ tasks, notify: receiver.url, notifyFormat: format });
    await duly.save(HOSTILE.replace(/\p{Cc}/gu, ""), { task: "broken" }, { maxAttempts: 1 });
    await duly.advance(minute(10));

    await expect.poll(() => messages, SOON).toEqual([expect.stringContaining("failed for good")]);
    expect(messages[0]).not.toMatch(LIVE);
    const [{ body, path, headers }] = receiver.deliveries;
    expect({ ...body, path }).toMatchObject(
      format === "slack"
        ? { mrkdwn: false }
        : { allowed_mentions: { parse: [] }, path: "/hook?wait=true" },
    );
    expect(headers["webhook-signature"]).toBeUndefined();
  });

  test("three servers send the first at once, and the next minute's 200 as one message", async () => {
    const { receiver, record, tickAt } = await outboxFor(format);
    await record("duly.event.failed");
    expect(await tickAt(0)).toEqual([
      '00:00:00 UTC Schedule "s0" has an event that failed for good: no ledger',
    ]);
    await record("duly.event.failed", 200, "&*".repeat(1000));
    await record("duly.schedule.stalled");
    expect(await tickAt(0.5)).toEqual([]);
    expect(await tickAt(1)).toEqual([expect.stringContaining("is stalled")]);
    expect(await tickAt(59)).toEqual([]);

    const [digest, another] = await tickAt(60);
    const [title, ...lines] = digest.split("\n");
    expect([title, lines.pop(), another]).toEqual([
      "200 events failed for good:",
      `… and ${200 - lines.length} more.`,
      undefined,
    ]);
    expect(lines.length).toBeGreaterThan(0);
    expect(await tickAt(1000)).toEqual([]);
    expect(receiver.deliveries).toHaveLength(3);
  });

  test("a recovery never passes the failure that it ends, nor a failure a recovery", async () => {
    const { receiver, record, tickAt } = await outboxFor(format);
    const [FAILED, RECOVERED] = ["duly.event.failed", "duly.schedule.recovered"];
    const told: string[] = [];
    const tickThrough = async (seconds) => {
      for (const second of seconds) told.push(...(await tickAt(second)));
    };
    await record(FAILED, 1);
    await tickThrough([0]);
    for (let step = 1; step < 12; step++) {
      if (step === 8) receiver.answers.push(500, 500, 500);
      await record(step % 2 ? FAILED : RECOVERED, 1, `step ${step}`);
      await tickThrough([step * 20, step * 20 + 1, step * 20 + 3]);
    }
    await tickThrough([300, 400]);
    const steps = [...told.join().matchAll(/step (\d+)/g)].map(([, step]) => Number(step));
    expect(steps).toEqual([1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11]);
    expect(told[1]).toMatch(/^2 alerts \(events failed for good: 1, problems ended: 1\):\n/);
  });

  test("a recovery waits for a failure that is to be tried again", async () => {
    const { receiver, record, tickAt } = await outboxFor(format);
    receiver.answers.push(500, 500, 500);
    await record("duly.event.failed");
    for (const second of [0, 1, 3, 4]) await tickAt(second);
    await record("duly.schedule.recovered");
    expect(await tickAt(5)).toEqual([]);
    expect(await tickAt(7)).toEqual([
      expect.stringMatching(/has an event that.*\n.*has recovered/),
    ]);
  });

  test("a 429 stops every type for as long as it asks, and loses none", async () => {
    const { receiver, record, tickAt } = await outboxFor(format);
    receiver.answers.push((response) => response.writeHead(429, { "retry-after": "30" }).end());
    await record("duly.event.failed", 3);
    await tickAt(0);
    await record("duly.schedule.held");
    expect(await tickAt(29)).toEqual([]);
    expect([await tickAt(30), await tickAt(31)]).toEqual([
      [expect.stringContaining("is held")],
      [expect.stringMatching(/^3 events/)],
    ]);
    expect(receiver.deliveries).toHaveLength(3);
  });
});

describe("alerts in Duly's own format", () => {
  const tasks = { broken: () => Promise.reject(new Error("no ledger")) };
  async function failOnce(options) {
    const duly = await startWithLog({ tasks, notifySecret: SECRET, ...options });
    await duly.save("billing", { task: "broken" }, { maxAttempts: 1 });
    await duly.advance(minute(10));
    return duly;
  }

  test.each([
    ["//me:p%40ss@", undefined, `Basic ${btoa("me:p@ss")}`],
    ["//", "Bearer hunter2", "Bearer hunter2"],
  ])(
    "have a text, and carry credentials (%#)",
    async (start, notifyAuthorization, authorization) => {
      const { url, deliveries } = await receiverAnswering();
      await failOnce({ notify: url.replace("//", start), notifyAuthorization });
      const text = 'Schedule "billing" has an event that failed for good: no ledger';
      expect(deliveries).toMatchObject([
        { verified: true, headers: { authorization }, body: { text } },
      ]);
    },
  );

  test("one that cannot be delivered is counted", async () => {
    const duly = await failOnce({ notify: (await receiverAnswering(410)).url });
    const metrics = await (await duly.fetch(new Request("http://localhost/metrics"))).text();
    expect(metrics).toContain('duly_alerts_undelivered_total{outcome="GIVEN_UP"} 1\n');
    expect(metrics).toContain('duly_alerts_undelivered_total{outcome="RETRYING"} 0\n');
  });

  test.each([
    [{ notifyFormat: "teams" }, /duly, slack, discord/],
    [{ notifyAuthorization: "a\nb" }, /DULY_NOTIFY_AUTHORIZATION/],
    [{ notifyAuthorization: "a", notify: "http://me:pw@localhost" }, /Keep one/],
  ])("%j stops the start", async (options, message) => {
    await expect(
      startWithLog({ notify: "http://localhost", notifySecret: SECRET, ...options }),
    ).rejects.toThrow(message);
  });
});
