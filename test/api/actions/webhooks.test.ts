import { describe, expect, test } from "vitest";
import { minute } from "../../support/harness.js";
import { SECRET } from "../../support/receiver.js";
import { receiverAnswering, startWithLog } from "./support.js";

const headers = [{ name: "Authorization", value: "Bearer hunter2" }];
const callTo = ({ url }) => ({ webhook: { url, secret: SECRET, headers } });

describe("webhooks as actions", () => {
  test("after 500, 429, a hang and a dropped connection, one id succeeds", async () => {
    const busy = (response) => response.writeHead(429, { "retry-after": "600" }).end();
    const receiver = await receiverAnswering(500, busy, "hang", "drop");
    const duly = await startWithLog();
    const settings = { cadence: { once: minute(10) }, retryDelay: "1m", timeout: "2s" };
    await duly.save("billing", callTo(receiver), { ...settings, payload: { plan: "pro" } });
    await duly.advance(minute(60));

    const [event] = await duly.eventsOf("billing");
    expect(event.status).toBe("SUCCEEDED");
    expect(event.attempts).toEqual([
      { startedAt: minute(10), httpStatus: 500, error: expect.stringContaining("500") },
      { startedAt: minute(11), httpStatus: 429, error: expect.stringContaining("429") },
      { startedAt: minute(21), httpStatus: null, error: expect.stringMatching(/timed out/i) },
      { startedAt: minute(25), httpStatus: null, error: expect.stringContaining("dropped") },
      { startedAt: minute(33), httpStatus: 204, error: null },
    ]);
    expect(receiver.deliveries).toMatchObject(
      [1, 2, 3, 4, 5].map((attempt) => ({
        id: event.id,
        verified: true,
        headers: { authorization: "Bearer hunter2" },
        body: {
          type: "duly.event",
          timestamp: minute(10),
          data: { id: event.id, schedule: "billing", attempt, payload: { plan: "pro" } },
        },
      })),
    );
    const visible = JSON.stringify([duly.log.lines, event]);
    expect(visible).not.toContain("hunter2");
    expect(visible).not.toContain(SECRET);
  });

  test("the timeout covers a slow body", async () => {
    const receiver = await receiverAnswering((response) => response.writeHead(200).write("…"));
    const duly = await startWithLog();
    await duly.save("billing", callTo(receiver), { timeout: "2s" });
    await duly.advance(minute(11));

    expect(await duly.eventsOf("billing")).toMatchObject([
      { attempts: [{ error: expect.stringMatching(/timed out/i) }, { error: null }] },
    ]);
  });

  test("a receiver that was down for an hour gets every event in order", async () => {
    const receiver = await receiverAnswering();
    const duly = await startWithLog();
    await duly.save("billing", callTo(receiver), { overlap: "QUEUE", retryDelay: "1m" });
    await receiver.close();
    await duly.advance(minute(60));
    const statuses = async () => (await duly.eventsOf("billing")).map(({ status }) => status);
    expect(await statuses()).toEqual([...Array(3).fill("FAILED"), ...Array(3).fill("PENDING")]);

    await receiver.reopen();
    const retried = await duly.client.retryEvents({ where: { schedule: "billing" } });
    expect(retried).toMatchObject({ changed: 3 });
    await duly.advance(minute(70));

    expect(await statuses()).toEqual(Array(7).fill("SUCCEEDED"));
    expect(receiver.deliveries.map(({ body }) => body.data.scheduled)).toEqual(
      [10, 20, 30, 40, 50, 60, 70].map(minute),
    );
    expect(receiver.deliveries.every(({ verified }) => verified)).toBe(true);
  });

  test("410 fails the event and holds the schedule, until a new URL mends both", async () => {
    const [gone, moved] = [await receiverAnswering(410), await receiverAnswering()];
    const duly = await startWithLog();
    await duly.save("billing", callTo(gone));
    await duly.advance(minute(25));

    const events = await duly.eventsOf("billing");
    expect(events).toMatchObject([{ status: "FAILED", attempts: [{ httpStatus: 410 }] }]);
    expect(await duly.scheduleNamed("billing")).toMatchObject({
      state: "HELD",
      hold: { reason: "GONE" },
    });

    await duly.save("billing", callTo(moved));
    await duly.client.retryEvent({ id: events[0].id });
    await duly.client.resumeSchedule({ name: "billing" });
    await duly.advance(minute(25));
    expect(gone.deliveries).toHaveLength(1);
    expect(moved.deliveries.map(({ body }) => body.data.scheduled)).toEqual([10, 20].map(minute));
  });

  test("a generated secret signs, and stays with the headers for the same origin only", async () => {
    const [receiver, other] = [await receiverAnswering(), await receiverAnswering()];
    const duly = await startWithLog();
    const stored = async () => (await duly.scheduleNamed("billing")).definition.action.webhook;
    await duly.save("billing", { webhook: { url: receiver.url, headers } });
    receiver.secret = (await stored()).secret;

    const action = { webhook: { url: receiver.url } };
    const again = {
      name: "billing",
      cadence: { every: "10m" },
      catchUp: "REPLAY" as const,
      action,
    };
    expect(await duly.client.saveSchedules({ inputs: [again] })).toMatchObject({ unchanged: 1 });
    await duly.save("billing", { webhook: { url: `${receiver.url}/v2` } });
    await duly.advance(minute(10));
    expect(receiver.deliveries).toMatchObject([
      { path: "/hook/v2", verified: true, headers: { authorization: "Bearer hunter2" } },
    ]);

    await duly.save("billing", { webhook: { url: other.url } });
    expect((await stored()).headers).toEqual([]);
    expect((await stored()).secret).not.toBe(receiver.secret);
  });

  test("a server beyond loopback calls a loopback host only when it is allowed", async () => {
    const receiver = await receiverAnswering();
    const closed = await startWithLog({ loopbackOnly: false });
    expect(await closed.trySave("billing", callTo(receiver))).toMatchObject({
      reason: "INVALID",
      field: "action.webhook.url",
    });

    const open = await startWithLog({ loopbackOnly: false, allowHosts: ["127.0.0.1"] });
    await open.save("billing", callTo(receiver), { maxAttempts: 1 });
    await open.advance(minute(10));
    await open.close();

    const withdrawn = await startWithLog({ db: open.db, clock: minute(10), loopbackOnly: false });
    await withdrawn.advance(minute(20));
    expect(await withdrawn.eventsOf("billing")).toMatchObject([
      { status: "SUCCEEDED" },
      { status: "FAILED", attempts: [{ error: expect.stringContaining("--allow-host") }] },
    ]);
    expect(receiver.deliveries).toHaveLength(1);
  });
});
