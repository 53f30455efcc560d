import { spawnSync } from "node:child_process";
import { copyFileSync, readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { packageFile } from "../../src/base/package-files.js";
import { newDatabase, postgresUrl, startDuly } from "../support/harness.js";
import { query } from "../support/postgres-cluster.js";
import {
  FIXTURE_END,
  FIXTURE_SCHEMA,
  FIXTURE_TASKS,
  RELEASES,
} from "../support/release-fixture.js";
import { problems, startWithAlerts } from "../support/problems.js";
import { events } from "../support/schedules.js";

const read = (release: string, file: string) =>
  readFileSync(`${RELEASES}/${release}/${file}`, "utf8");

async function databaseOf(release: string) {
  const db = newDatabase();
  if (!postgresUrl) copyFileSync(`${RELEASES}/${release}/duly.sqlite`, db);
  else {
    const schema = new URL(db).searchParams.get("schema");
    await query(postgresUrl, read(release, "postgres.sql").replaceAll(FIXTURE_SCHEMA, schema));
  }
  return db;
}

async function openWhole(release: string, db: string) {
  const duly = await startDuly({ db, clock: FIXTURE_END, tasks: FIXTURE_TASKS });
  expect(await duly.graphql(read(release, "everything.graphql"))).toEqual(
    JSON.parse(read(release, postgresUrl ? "postgres.json" : "sqlite.json")),
  );
  return duly;
}

test.each(readdirSync(RELEASES))(
  "an upgrade from release %s that is killed halfway loses nothing",
  async (release) => {
    const db = await databaseOf(release);
    const script = packageFile("test/db/killed-migration.ts");
    const { signal, stderr } = spawnSync(process.execPath, ["--import", "tsx", script, db]);
    expect([signal, String(stderr)]).toEqual(["SIGKILL", ""]);
    await openWhole(release, db);
  },
);

test.each(readdirSync(RELEASES))(
  "what release %s stored opens whole, and goes on working",
  async (release) => {
    const duly = await openWhole(release, await databaseOf(release));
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

// These two releases had no list of problems.
test.each(["0.1.0", "0.2.0"])(
  "what release %s left failed or held is a problem, and what it skipped is none",
  async (release) => {
    const options = { db: await databaseOf(release), clock: FIXTURE_END, tasks: FIXTURE_TASKS };
    const { duly, alerts } = await startWithAlerts(options);
    await duly.advance(FIXTURE_END);
    // No server here has the command of the later release's `backup`.
    const ofBackup = release === "0.1.0" ? [] : ["backup FAILED", "backup STALLED"];
    expect(await problems(duly)).toEqual(["check FAILED", ...ofBackup, "held HELD", "hook FAILED"]);
    // Their alerts were still in the outbox, and are not raised a second time.
    const failures = await events(duly, { status: ["FAILED"] });
    const count = (type: string) => alerts().filter((each) => each === type).length;
    expect([count("failed"), count("held")]).toEqual([failures.length, 1]);
  },
);
