import { copyFileSync, readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { newDatabase, postgresUrl, startDuly } from "../support/harness.js";
import { query } from "../support/postgres-cluster.js";
import {
  FIXTURE_END,
  FIXTURE_SCHEMA,
  FIXTURE_TASKS,
  RELEASES,
} from "../support/release-fixture.js";
import { events } from "../support/schedules.js";

test.each(readdirSync(RELEASES))(
  "what release %s stored opens whole, and goes on working",
  async (release) => {
    const read = (file: string) => readFileSync(`${RELEASES}/${release}/${file}`, "utf8");
    const db = newDatabase();
    if (postgresUrl) {
      await query(
        postgresUrl,
        read("postgres.sql").replaceAll(FIXTURE_SCHEMA, new URL(db).searchParams.get("schema")),
      );
    } else {
      copyFileSync(`${RELEASES}/${release}/duly.sqlite`, db);
    }
    const duly = await startDuly({ db, clock: FIXTURE_END, tasks: FIXTURE_TASKS });
    expect(await duly.graphql(read("everything.graphql"))).toEqual(
      JSON.parse(read(postgresUrl ? "postgres.json" : "sqlite.json")),
    );

    expect(await duly.client.resumeSchedule({ name: "paused" })).toMatchObject({ replayed: 2 });
    await duly.advance(FIXTURE_END);
    expect(await events(duly, { schedule: "paused", status: ["PENDING"] })).toEqual([]);
    expect(
      await duly.client.saveRecords({
        collection: "orders",
        records: [{ key: "new", time: "2026-01-01" }],
      }),
    ).toMatchObject({ added: 1 });
  },
);
