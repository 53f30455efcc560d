import { expect, test } from "vitest";
import { newDatabase, ok, startDuly } from "../support/harness.js";
import { SECRET } from "../support/receiver.js";
import { save } from "../support/schedules.js";
import { receiverAnswering } from "../api/actions/support.js";
import { EVENTUALLY } from "./servers.js";

test("a renamed task, a forgotten pause and a hung receiver each raise one alert across three servers, and one more on recovery", async () => {
  const receiver = await receiverAnswering();
  const hanging = await receiverAnswering();
  const unanswered = [];
  hanging.otherwise = (response) => unanswered.push(response);
  const options = {
    db: newDatabase(),
    clock: undefined,
    notify: receiver.url,
    notifySecret: SECRET,
  };
  const start = (tasks = {}) => startDuly({ ...options, tasks });
  const leaving = await start({ old: () => 1 });
  const [duly] = [await start(), await start(), await start()];
  const often = { cadence: { every: "1s" }, catchUp: "LATEST" };
  const watched = { ...often, succeedWithin: "4s" };
  await save(leaving, { name: "renamed", ...often, action: { task: "old" } });
  await save(duly, { name: "paused", ...watched });
  ok(await duly.client.pauseSchedule({ name: "paused" }));
  await save(duly, { name: "hung", ...watched, action: { webhook: { url: hanging.url } } });
  expect(await duly.client.schedule({ name: "renamed" })).toMatchObject({ health: "OK" });
  await leaving.close();

  const alerts = () =>
    receiver.deliveries
      .map(({ body }) => `${body.data.schedule} ${body.type.replace("duly.schedule.", "")}`)
      .sort();
  const troubles = ["hung overdue", "paused overdue", "renamed stalled"];
  await expect.poll(alerts, EVENTUALLY).toEqual(troubles);
  hanging.otherwise = 204;
  for (const response of unanswered) response.end();
  ok(await duly.client.resumeSchedule({ name: "paused" }));
  await start({ old: () => 1 });
  const recoveries = ["hung recovered", "paused recovered", "renamed recovered"];
  await expect.poll(alerts, EVENTUALLY).toEqual([...troubles, ...recoveries].sort());
});
