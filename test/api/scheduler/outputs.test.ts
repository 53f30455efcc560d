import { expect, onTestFinished, test } from "vitest";
import { TABLE_SETS } from "../../../src/app/migrations.js";
import { Database } from "../../../src/db/database.js";
import { minute, ok, startDuly } from "../../support/harness.js";
import { events, save } from "../../support/schedules.js";

const action = { task: "work" };
const tasks = { work: ({ payload }) => "€".repeat(payload) };

async function storedOutputs(location: string) {
  const db = await Database.open(location, TABLE_SETS);
  onTestFinished(() => db.close());
  return () => db.read.on<any>().selectFrom("event_outputs").select("scheduled").execute();
}

test("an output of any size is read back, and a large one goes with its event", async () => {
  const duly = await startDuly({ tasks, keep: "15m" });
  const stored = await storedOutputs(duly.db);
  await save(duly, { name: "small", action, payload: 10 });
  await save(duly, { action, payload: 20_000 });
  await duly.advance(minute(30));
  expect((await events(duly)).map(({ output }) => output.length)).toEqual([10, 20_000, 10, 20_000]);
  expect(await stored()).toHaveLength(2);
  ok(await duly.client.deleteSchedule({ name: "job", withHistory: true }));
  expect(await stored()).toEqual([]);
});
