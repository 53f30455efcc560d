// Release 0.1.0, built from the history, keeps running while this one joins its database.
import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, afterEach, beforeAll, describe, expect, test } from "vitest";
import { packageFile } from "../../src/base/package-files.js";
import { newDatabase, ok, postgresUrl, startDuly } from "../support/harness.js";
import { query } from "../support/postgres-cluster.js";
import { cleanUp, startServer } from "../support/process.js";
import { job, save, status } from "../support/schedules.js";
import { EVENTUALLY } from "./servers.js";

const FIRST_RELEASE = "e685deb";
const inRepository = { cwd: packageFile(""), maxBuffer: 2 ** 28 };
const hasHistory = spawnSync("git", ["cat-file", "-e", FIRST_RELEASE], inRepository).status === 0;

const SAVE = `mutation ($input: ScheduleInput!) { saveSchedule(input: $input) { __typename } }`;
const everySecond = { cadence: { every: "1s" } };

describe.skipIf(!hasHistory)("beside a server of release 0.1.0", () => {
  let folder: string;
  beforeAll(() => {
    folder = mkdtempSync(join(tmpdir(), "duly-first-release-"));
    const input = execFileSync(
      "git",
      ["archive", FIRST_RELEASE, "src", "package.json", "tsconfig.json"],
      inRepository,
    );
    execFileSync("tar", ["-x"], { cwd: folder, input });
    symlinkSync(packageFile("node_modules"), join(folder, "node_modules"));
    execFileSync("npm", ["run", "--silent", "build:server"], { cwd: folder });
  });
  afterAll(() => rmSync(folder, { recursive: true, force: true }));
  afterEach(cleanUp);

  async function startBoth(args: string[] = []) {
    const db = newDatabase();
    const old = await startServer(["--db", db, ...args], {
      main: join(folder, "dist/cli/main.js"),
    });
    await old.query(SAVE, { input: job({ name: "ordinary", ...everySecond }) });
    const onTime = async (name: string) =>
      (await old.query(`{ schedule(name: "${name}") { tally { onTime } } }`)).schedule.tally.onTime;
    return { old, onTime, duly: await startDuly({ db, clock: undefined }) };
  }

  test("it runs and edits ordinary schedules, and never touches one that uses something new", async () => {
    const { old, onTime, duly } = await startBoth();
    const window = { last: 1, unit: "DAY", includeCurrent: true, timeZone: "UTC" } as const;
    ok(
      await duly.client.saveRecords({
        collection: "orders",
        records: [{ key: "a", time: "2026-01-01" }],
      }),
    );
    ok(await duly.client.saveFilter({ input: { name: "today", collection: "orders", window } }));
    await save(duly, { name: "also ordinary", ...everySecond });
    await save(duly, {
      name: "field",
      ...everySecond,
      succeedWithin: "1h",
      snapshotFilter: "today",
      anchor: "ACTUAL",
    });
    await save(duly, { name: "ended", ...everySecond });
    ok(await duly.client.endSchedule({ name: "ended", cancelPending: true }));
    await duly.close();

    const before = await onTime("also ordinary");
    await expect.poll(() => onTime("also ordinary"), EVENTUALLY).toBeGreaterThan(before + 2);
    expect((await old.query("{ schedules { nodes { name } } }")).schedules.nodes).toEqual([
      { name: "also ordinary" },
      { name: "ordinary" },
    ]);
    expect(await old.query(SAVE, { input: job({ name: "ordinary" }) })).toEqual({
      saveSchedule: { __typename: "Schedule" },
    });
    for (const name of ["field", "ended"]) {
      expect((await old.post(SAVE, { input: job({ name }) })).errors).toHaveLength(1);
      expect(
        await old.query(`mutation {
          pauseSchedule(name: "${name}") { ... on Held { reason } }
          deleteSchedule(name: "${name}", withHistory: true) { ... on Held { reason } }
        }`),
      ).toEqual({
        pauseSchedule: { reason: "NOT_FOUND" },
        deleteSchedule: { reason: "NOT_FOUND" },
      });
    }
    const deletion = `mutation { deleteFilter(name: "today") { __typename } }`;
    expect((await old.post(deletion)).errors).toHaveLength(1);
    await expect.poll(() => old.output.stdout + old.output.stderr).toContain("uses this filter");

    const again = await duly.restart();
    expect(await status(again, "ended")).toMatchObject({ state: "ENDED" });
    expect(await again.client.schedule({ name: "field" })).toMatchObject({
      state: "ACTIVE",
      definition: { succeedWithin: "1h", cadence: { every: "1s" } },
    });
    expect(await again.client.filter({ name: "today" })).not.toBeNull();
  });

  test("it prunes none of such a schedule's history, and takes over none of its attempts", async () => {
    const { old, onTime, duly } = await startBoth(["--keep", "1s"]);
    await save(duly, { cadence: { once: "2999-01-01T00:00:00Z" }, succeedWithin: "1h" });
    const done = ok(await duly.client.runSchedule({ name: "job" }));
    const lost = ok(await duly.client.runSchedule({ name: "job", key: "lost" }));
    await expect
      .poll(async () => (await duly.client.event({ id: lost.id })).status, EVENTUALLY)
      .toBe("SUCCEEDED");
    await duly.close();
    const events = `${new URL(duly.db).searchParams.get("schema")}.events`;
    await query(
      postgresUrl,
      `update ${events} set state = 'RUNNING', lease_until = 0, finished_at = null where run_key = 'lost'`,
    );
    const { saveSchedule } = await old.query(SAVE, {
      input: job({ name: "later", ...everySecond }),
    });
    expect(saveSchedule.__typename).toBe("Schedule");

    await expect
      .poll(() => old.output.stdout + old.output.stderr, EVENTUALLY)
      .toContain("may prune this schedule");
    await expect.poll(() => onTime("later"), EVENTUALLY).toBeGreaterThan(2);
    const read = async ({ id }) =>
      (await old.query(`{ event(id: "${id}") { status attempts { number } } }`)).event;
    expect(await read(done)).toEqual({ status: "SUCCEEDED", attempts: [{ number: 1 }] });
    expect(await read(lost)).toEqual({ status: "RUNNING", attempts: [{ number: 1 }] });
  });
});
