import { expect, test } from "vitest";
import { minute, newDatabase, postgresUrl, startDuly } from "../support/harness.js";
import { query } from "../support/postgres-cluster.js";
import { events, save } from "../support/schedules.js";

const WORK = {
  euro: () => ({ "€": "5 € 🙂" }),
  large: () => "€".repeat(1000),
  error: () => Promise.reject(new Error("5 € short")),
  plain: () => "café",
  poison: () => "poison",
};

test("a result that the database refuses is stored in a plainer form, and blocks no other", async () => {
  const db = newDatabase();
  const schema = new URL(db).searchParams.get("schema");
  const duly = await startDuly({ db, tasks: WORK });
  // The first two raise the error that a LATIN1 database gives.
  await query(
    postgresUrl,
    `alter table ${schema}.events add check (convert_to(concat(output, error), 'LATIN1') is not null);
    alter table ${schema}.event_outputs add check (convert_to(output, 'LATIN1') is not null);
    alter table ${schema}.events add check (output <> '"poison"')`,
  );
  for (const task of Object.keys(WORK))
    await save(duly, { name: task, action: { task }, maxAttempts: 1 });
  await duly.advance(minute(10));
  expect(await events(duly)).toMatchObject([
    { status: "SUCCEEDED", output: WORK.euro(), startedAt: [10] },
    { status: "SUCCEEDED", output: WORK.large() },
    { status: "FAILED", attempts: [{ error: expect.stringContaining("5 \\u20ac short") }] },
    { status: "SUCCEEDED", output: "café" },
    { status: "SUCCEEDED", output: null },
  ]);
});
