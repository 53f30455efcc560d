import { describe, expect, test } from "vitest";
import { minute } from "../../support/harness.js";
import { SECRET } from "../../support/receiver.js";
import { receiverAnswering, SOON, startWithLog } from "./support.js";

const tasks = { broken: () => Promise.reject(new Error("no ledger")) };
const notifying = ({ url }) => ({ tasks, notify: url, notifySecret: SECRET });

describe("alerts", () => {
  test("an event sends one when it fails for good, and none before", async () => {
    const alerts = await receiverAnswering();
    const duly = await startWithLog(notifying(alerts));
    await duly.save("billing", { task: "broken" }, { maxAttempts: 3 });
    await duly.advance(minute(19));

    const [{ id }] = await duly.eventsOf("billing");
    const data = {
      id,
      schedule: "billing",
      scheduled: minute(10),
      attempts: 3,
      error: "no ledger",
    };
    await expect
      .poll(() => alerts.deliveries, SOON)
      .toMatchObject([{ verified: true, body: { type: "duly.event.failed", data } }]);
  });

  test("a schedule sends one when an outage holds it", async () => {
    const alerts = await receiverAnswering();
    const duly = await startWithLog(notifying(alerts));
    await duly.save("billing", null, { catchUp: "ASK" });
    await duly.advance(minute(65), true);
    await duly.advance(minute(120));

    const data = { schedule: "billing", reason: expect.any(String), message: expect.any(String) };
    await expect
      .poll(() => alerts.deliveries, SOON)
      .toMatchObject([{ verified: true, body: { type: "duly.schedule.held", data } }]);
  });

  test("a 410 sends both kinds", async () => {
    const [alerts, gone] = [await receiverAnswering(), await receiverAnswering(410)];
    const duly = await startWithLog(notifying(alerts));
    await duly.save("billing", { webhook: { url: gone.url } });
    await duly.advance(minute(10));

    await expect
      .poll(() => new Set(alerts.deliveries.map(({ body }) => body.type)), SOON)
      .toEqual(new Set(["duly.event.failed", "duly.schedule.held"]));
  });

  test("one that was refused is sent again after a restart, under the same id", async () => {
    const alerts = await receiverAnswering();
    alerts.otherwise = 503;
    const duly = await startWithLog(notifying(alerts));
    await duly.save("billing", { task: "broken" }, { maxAttempts: 1 });
    await duly.advance(minute(10));
    await expect.poll(() => alerts.deliveries.length, SOON).toBeGreaterThan(0);
    await duly.close();

    const [{ id, body }] = alerts.deliveries.splice(0);
    alerts.otherwise = 204;
    await duly.restart({ clock: minute(10) });
    await expect.poll(() => alerts.deliveries, SOON).toMatchObject([{ id, body, verified: true }]);
  });
});
