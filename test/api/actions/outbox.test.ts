import { describe, expect, onTestFinished, test } from "vitest";
import { Database } from "../../../src/db/database.js";
import { ManualClock } from "../../../src/time/clock.js";
import { createNotifier } from "../../../src/alerts/notifier.js";
import { createSender } from "../../../src/actions/webhook/sender.js";
import { webhookTables } from "../../../src/alerts/tables.js";
import { newDatabase } from "../../support/harness.js";
import { SECRET, startReceiver } from "../../support/receiver.js";
import { recordingLog } from "../../actions/task/support.js";

const HELD = { type: "duly.schedule.held", data: { schedule: "billing 😀" } };
const SOON = { timeout: 10_000 };

async function setUp(answers = []) {
  const db = await Database.open(newDatabase(), [webhookTables]);
  const receiver = await startReceiver(answers);
  const sender = createSender({ allowPrivate: true, allowedHosts: [] });
  onTestFinished(async () => {
    await Promise.all([sender.close(), receiver.close(), db.close()]);
  });
  const clock = new ManualClock(0);
  const log = recordingLog();
  const another = (changes = {}) => {
    const settings = { db, sender, url: receiver.url, secret: SECRET, log, clock };
    const notifier = createNotifier({ ...settings, ...changes });
    onTestFinished(() => notifier.close());
    return notifier;
  };
  const notifier = another();
  const record = (alerts = [HELD]) => db.write((tx) => notifier.record(tx, alerts));
  /** How many deliveries there have been after a tick at this time. */
  const tickAt = async (time, ticking = notifier) => {
    clock.set(time);
    await ticking.tick();
    return receiver.deliveries.length;
  };
  return { db, receiver, log, notifier, another, record, tickAt };
}

describe("the alert outbox", () => {
  test("retries under one id, honours Retry-After, and stops once delivered", async () => {
    const busy = (response) => response.writeHead(429, { "retry-after": "60" }).end();
    const { receiver, record, tickAt } = await setUp([500, busy]);
    await record();
    const counts = [];
    for (const time of [0, 999, 1000, 60_999, 61_000, 1e9]) counts.push(await tickAt(time));
    expect(counts).toEqual([1, 1, 2, 2, 3, 3]);
    const same = { id: receiver.deliveries[0].id, verified: true, body: HELD };
    expect(receiver.deliveries).toMatchObject([same, same, same]);
  });

  test("sends nothing for a transaction that was rolled back", async () => {
    const { db, notifier, tickAt } = await setUp();
    const failing = db.write(async (tx) => {
      await notifier.record(tx, [HELD]);
      throw new Error("undone");
    });
    await expect(failing).rejects.toThrow("undone");
    expect(await tickAt(0)).toBe(0);
  });

  test("two servers send each alert once between them", async () => {
    const { receiver, another, record, tickAt } = await setUp();
    await record(Array.from({ length: 50 }, () => HELD));
    await Promise.all([tickAt(0), tickAt(0, another())]);
    expect(receiver.deliveries).toHaveLength(50);
    expect(new Set(receiver.deliveries.map(({ id }) => id)).size).toBe(50);
  });

  test("another server takes over when a lease runs out", async () => {
    const { receiver, notifier, another, record, tickAt } = await setUp(["hang"]);
    await record();
    notifier.start();
    await expect.poll(() => receiver.deliveries.length, SOON).toBe(1);
    expect(await tickAt(29_999, another())).toBe(1);
    expect(await tickAt(30_000, another())).toBe(2);
  });

  test("closing hands an alert back at once", async () => {
    const { receiver, notifier, another, record, tickAt } = await setUp(["hang"]);
    notifier.start();
    await record();
    await expect.poll(() => receiver.deliveries.length, SOON).toBe(1);
    await notifier.close();
    expect(await tickAt(0, another())).toBe(2);
  });

  test.each([
    [500, 36],
    [410, 1],
  ])("gives up on %i after %i attempts, and logs the alert as an error", async (status, count) => {
    const { receiver, log, record, tickAt } = await setUp();
    receiver.otherwise = status;
    await record();
    for (let hour = 0; hour < 40; hour++) await tickAt(hour * 3_600_000);
    expect(receiver.deliveries).toHaveLength(count);
    expect(log.lines.filter(({ level }) => level === "error")).toMatchObject([
      { type: HELD.type, data: JSON.stringify(HELD.data) },
    ]);
    expect(JSON.stringify(log.lines)).not.toContain(SECRET);
  });

  test("without a URL, keeps alerts for a day for a server that has one", async () => {
    const { db, receiver, another, tickAt } = await setUp();
    const silent = another({ url: undefined });
    for (const time of [0, 1, 86_400_000]) {
      await tickAt(time, silent);
      await db.write((tx) => silent.record(tx, [{ ...HELD, data: { time } }]));
    }
    await Promise.all([tickAt(86_400_000), tickAt(86_400_000, another())]);
    const times = receiver.deliveries.map(({ body }) => body.data.time);
    expect(times.sort((left, right) => left - right)).toEqual([1, 86_400_000]);
  });

  test("refuses settings that cannot work", async () => {
    const { another } = await setUp();
    expect(() => another({ secret: undefined })).toThrow(/DULY_NOTIFY_SECRET/);
    expect(() => another({ secret: "short" })).toThrow(/24 to 64/);
    expect(() => another({ url: "alerts.example" })).toThrow(/--notify URL/);
  });
});
