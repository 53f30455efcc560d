// What a server does with definitions that a later release stored.
import { sql } from "kysely";
import { expect, onTestFinished, test } from "vitest";
import { TABLE_SETS } from "../../../src/app/migrations.js";
import { Database } from "../../../src/db/database.js";
import { SCHEDULES } from "../../../src/scheduler/tables.js";
import { minute, ok, startDuly } from "../../support/harness.js";
import { events, job, save, status } from "../../support/schedules.js";

/** Writing also resumes it, as a server that understood it could. */
async function storedDefinition(location: string) {
  const db = await Database.open(location, TABLE_SETS);
  onTestFinished(() => db.close());
  const table = db.read.table(SCHEDULES);
  return {
    async read() {
      const query = sql<any>`select definition from ${table} where name = 'job'`;
      return JSON.parse((await query.execute(db.read.on())).rows[0].definition);
    },
    write: (definition: object) =>
      db.write((tx) =>
        sql`update ${table} set state = 'ACTIVE', definition = ${JSON.stringify(definition)} where name = 'job'`.execute(
          tx.on(),
        ),
      ),
  };
}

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
  const stored = await storedDefinition(duly.db);
  const known = await stored.read();
  await stored.write({ ...known, ...later });

  await duly.advance(minute(30));
  expect(await status(duly, "ordinary")).toMatchObject({ tally: { onTime: 3 } });
  expect(await status(duly)).toMatchObject({ state: "ACTIVE", next: 10, tally: { onTime: 0 } });
  expect(await events(duly, { schedule: "job" })).toMatchObject([
    { status: "PENDING", attempts: [] },
  ]);
  expect(
    (await duly.graphql(`{ schedule(name: "job") { inWords warnings { code } } }`)).schedule,
  ).toEqual({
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
  expect(await stored.read()).toEqual({ ...known, ...later });

  await stored.write(known);
  ok(await duly.client.schedule({ name: "job" }));
  await duly.advance(minute(30));
  expect(await status(duly)).toMatchObject({ next: 40, tally: { onTime: 1, replayed: 2 } });
});
