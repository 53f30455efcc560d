// What a server does with definitions that a later release stored.
import { expect, test } from "vitest";
import { minute, ok, startDuly } from "../../support/harness.js";
import { events, job, save, status } from "../../support/schedules.js";
import { stored } from "../../support/stored.js";

const read = async (db: string) =>
  JSON.parse(
    (await stored(db, "select definition from {all_schedules} where name = 'job'"))[0].definition,
  );

/** Also resumes it, as a server that understood it could. */
const write = (db: string, definition: object) =>
  stored(
    db,
    `update {all_schedules} set state = 'ACTIVE', definition = '${JSON.stringify(definition)}' where name = 'job'`,
  );

test.each([
  ["a kind of cadence", { cadence: { lunar: "full moon" } }],
  ["a field of a cadence", { cadence: { every: "10m", tide: "high" } }],
  ["a kind of action", { action: { email: { to: "a@example.com" } } }],
  ["a field", { priority: 3 }],
  ["a mode", { catchUp: "OLDEST" }],
])("a schedule with %s that this server lacks is left as it is", async (_, later) => {
  const duly = await startDuly();
  await save(duly);
  await save(duly, { name: "ordinary" });
  ok(await duly.client.pauseSchedule({ name: "job" }));
  ok(await duly.client.runSchedule({ name: "job" }));
  const known = await read(duly.db);
  await write(duly.db, { ...known, ...later });

  await duly.advance(minute(30));
  expect(await status(duly, "ordinary")).toMatchObject({ tally: { onTime: 3 } });
  expect(await status(duly)).toMatchObject({ state: "ACTIVE", next: 10, tally: { onTime: 0 } });
  expect(await events(duly, { schedule: "job" })).toMatchObject([
    { status: "PENDING", attempts: [] },
  ]);
  expect(
    (await duly.graphql(`{ schedule(name: "job") { health inWords warnings { code } } }`)).schedule,
  ).toEqual({
    health: "STALLED",
    inWords: expect.any(String),
    warnings: [{ code: "NOT_UNDERSTOOD" }],
  });
  for (const reply of [
    await duly.client.saveSchedule({ input: job() }),
    await duly.client.pauseSchedule({ name: "job" }),
    await duly.client.backfillSchedule({ name: "job", from: minute(-20), to: minute(0) }),
  ])
    expect(reply).toMatchObject({
      reason: "CONFLICT",
      message: expect.stringContaining("later release"),
    });
  expect(await read(duly.db)).toEqual({ ...known, ...later });

  await write(duly.db, known);
  ok(await duly.client.schedule({ name: "job" }));
  await duly.advance(minute(30));
  expect(await status(duly)).toMatchObject({ next: 40, tally: { onTime: 1, replayed: 2 } });
});
