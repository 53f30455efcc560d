// An upgrade from a real server of each earlier release, on both databases.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, afterEach, beforeAll, describe, expect, test } from "vitest";
import { folderWith } from "../actions/task/support.js";
import { newDatabase, scratchFolder } from "../support/harness.js";
import { buildRelease, RELEASE_COMMITS } from "../support/old-release.js";
import { cleanUp, runCommand, startServer } from "../support/process.js";
import { job } from "../support/schedules.js";
import { EVENTUALLY } from "./servers.js";

const SAVE = `mutation ($input: ScheduleInput!) { saveSchedule(input: $input) { __typename } }`;
const WORK = `
  import { appendFileSync, existsSync } from "node:fs";
  export default async ({ id, schedule, payload }) => {
    if (schedule === "failing") throw new Error("no luck");
    appendFileSync(payload + "/begun", id + "\\n");
    while (!existsSync(payload + "/go")) await new Promise((done) => setTimeout(done, 20));
  };`;
const DATABASES = { PostgreSQL: newDatabase, SQLite: () => join(scratchFolder(), "duly.db") };

const eventsOf = async (server, schedule: string) =>
  (await server.query(`{ events(where: { schedule: "${schedule}" }) { nodes { id status } } }`))
    .events.nodes;

describe.each(Object.keys(RELEASE_COMMITS))("from release %s", (version) => {
  let release: ReturnType<typeof buildRelease>;
  beforeAll(() => void (release = buildRelease(version)));
  afterAll(() => release.remove());
  afterEach(cleanUp);

  test.each(Object.keys(DATABASES))(
    "on %s, it waits until the old server is stopped, and then goes on with its events",
    async (kind) => {
      const folder = folderWith({ "work.mjs": WORK });
      const args = ["--db", DATABASES[kind](), "--tasks", folder];
      const old = await startServer(args, release);
      const base = { cadence: { once: "2999-01-01T00:00:00Z" }, action: { task: "work" } };
      await old.query(SAVE, { input: job({ ...base, name: "slow", payload: folder }) });
      await old.query(SAVE, { input: job({ ...base, name: "failing", maxAttempts: 1 }) });
      for (const name of ["slow", "slow", "failing"])
        await old.query(`mutation { runSchedule(name: "${name}") { __typename } }`);
      await expect.poll(() => existsSync(join(folder, "begun")), EVENTUALLY).toBe(true);
      await expect
        .poll(() => eventsOf(old, "failing"), EVENTUALLY)
        .toMatchObject([{ status: "FAILED" }]);

      const refused = await runCommand(["serve", "--port", "0", ...args]);
      expect(refused.status).toBe(1);
      expect(refused.stderr).toMatch(/Stop the old servers first.*Nothing was changed/);
      const [slow, failing] = [await eventsOf(old, "slow"), await eventsOf(old, "failing")];
      expect(slow).toMatchObject([{ status: "RUNNING" }, { status: "PENDING" }]);

      await old.stop("SIGKILL");
      writeFileSync(join(folder, "go"), "");
      const server = await startServer(args);
      await expect
        .poll(() => eventsOf(server, "slow"), { timeout: 60_000 })
        .toEqual(slow.map(({ id }) => ({ id, status: "SUCCEEDED" })));
      expect(await eventsOf(server, "failing")).toEqual(failing);
      expect(readFileSync(join(folder, "begun"), "utf8").trim().split("\n")).toEqual(
        [0, 0, 1].map((index) => slow[index].id),
      );

      await server.stop();
      const back = await runCommand(["serve", "--port", "0", ...args], release);
      expect([back.status, back.stderr]).toEqual([1, expect.stringContaining("a newer Duly")]);
    },
    120_000,
  );
});
