import { expect, test } from "vitest";
import { minute, ok, startDuly } from "../../support/harness.js";

const options = {
  tasks: { echo: ({ payload }) => ({ payload }) },
  schedules: { mail: { task: "echo", payload: "own" } },
};

test("a payload of null is null, and only one that is left out is the schedule's", async () => {
  const duly = await startDuly(options);
  const jobs = [{ payload: null }, {}];
  const ids = [
    (await duly.enqueue("mail", null)).id,
    (await duly.enqueue("mail")).id,
    ...ok(await duly.client.enqueue({ schedule: "mail", jobs })).ids,
  ];
  await duly.advance(minute(1));
  const events = await Promise.all(ids.map((id) => duly.client.event({ id })));
  expect(events.map(({ output }) => output.payload)).toEqual([null, "own", null, "own"]);
});
