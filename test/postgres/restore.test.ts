import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { minute, ok, postgresUrl, startDuly } from "../support/harness.js";
import { query } from "../support/postgres-cluster.js";
import { save, status } from "../support/schedules.js";

test("the first start after a restore from pg_dump holds work that must not run twice", async () => {
  const first = await startDuly();
  await save(first, { name: "payout", maxAttempts: 1 });
  await save(first, { name: "repeatable" });
  const states = async (duly) => [
    (await status(duly, "payout")).state,
    (await status(duly, "repeatable")).state,
  ];
  const restarted = await first.restart({ clock: minute(15) });
  expect(await states(restarted)).toEqual(["ACTIVE", "ACTIVE"]);
  await restarted.close();

  const schema = new URL(first.db).searchParams.get("schema");
  const dump = execFileSync("pg_dump", ["--schema", schema, postgresUrl]);
  await query(postgresUrl, `drop schema ${schema} cascade`);
  execFileSync("psql", ["--quiet", "--set", "ON_ERROR_STOP=1", postgresUrl], { input: dump });
  const restored = await startDuly({ db: first.db, clock: minute(35) });
  expect(await states(restored)).toEqual(["HELD", "ACTIVE"]);
  ok(await restored.client.resumeSchedule({ name: "payout", mode: "FUTURE_ONLY" }));
  expect(await states(await restored.restart({ clock: minute(55) }))).toEqual(["ACTIVE", "ACTIVE"]);
});
