import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, expect, test } from "vitest";
import { schedule } from "../server/support.js";
import { minute, ok, START, startDuly } from "../support/harness.js";
import { cleanUp, runCommand, startServer, temporaryFolder } from "../support/process.js";
import { events, save, status } from "../support/schedules.js";

afterEach(cleanUp);

const SAVE_MANY =
  "mutation ($inputs: [ScheduleInput!]!) { saveSchedules(inputs: $inputs) { __typename } }";

test("copies a database that is being written, as of one commit", async () => {
  const cwd = temporaryFolder();
  const server = await startServer(["--clock", START], { cwd });
  let saved = 0;
  const saveSeven = () =>
    server.query(SAVE_MANY, {
      inputs: Array.from({ length: 7 }, () => schedule(`s${saved++}`).input),
    });
  await saveSeven();

  const backup = runCommand(["backup", "copy.db", "--json"], { cwd });
  let isDone = false;
  void backup.then(() => (isDone = true));
  while (!isDone) await saveSeven();

  const { size, mode } = statSync(join(cwd, "copy.db"));
  expect(JSON.parse((await backup).stdout)).toEqual({ file: "copy.db", bytes: size });
  expect(mode & 0o777).toBe(0o600);
  expect(readdirSync(cwd).filter((name) => name.startsWith("copy"))).toEqual(["copy.db"]);

  const restored = await startDuly({ db: join(cwd, "copy.db") });
  const { totalCount } = (await restored.graphql("{ schedules { totalCount } }")).schedules;
  expect(totalCount).toBeGreaterThan(0);
  expect(totalCount % 7).toBe(0);
  const first = '{ schedule(name: "s0") { id } }';
  expect(await restored.graphql(first)).toEqual(await server.query(first));
});

/** A running Duly, and a function that starts another on a backup of it from now. */
async function withBackup(prepare: (duly) => Promise<unknown>) {
  const cwd = temporaryFolder();
  const duly = await startDuly({ db: join(cwd, "duly.db") });
  await prepare(duly);
  expect((await runCommand(["backup", "copy.db"], { cwd })).status).toBe(0);
  return { duly, restore: (clock: string) => startDuly({ db: join(cwd, "copy.db"), clock }) };
}

test("after a restore, an id stands for the same work as before, and for no other", async () => {
  const { duly, restore } = await withBackup((each) => save(each, { name: "early" }));
  const idsAfterCreating = async (server, names: string[]) => {
    for (const name of names) await save(server, { name });
    ok(await server.client.runSchedule({ name: "early" }));
    await server.advance(minute(10));
    const all = await events(server);
    return Object.fromEntries(all.map(({ schedule, origin, id }) => [`${schedule} ${origin}`, id]));
  };
  const before = await idsAfterCreating(duly, ["ada"]);
  const after = await idsAfterCreating(await restore(START), ["bob", "ada"]);

  expect(Object.keys(after)).toHaveLength(4);
  const reused = Object.keys(after).filter((key) => Object.values(before).includes(after[key]));
  expect(reused.sort()).toEqual(["ada ON_TIME", "early ON_TIME"]);
  for (const key of reused) expect(after[key]).toBe(before[key]);
});

test("the first start on a backup holds what must not run twice, if it may have run since", async () => {
  const { restore } = await withBackup(async (duly) => {
    await save(duly, { name: "payout", maxAttempts: 1 });
    await save(duly, { name: "not due", maxAttempts: 1, cadence: { every: "1d" } });
    await save(duly, { name: "repeatable" });
  });
  const restored = await restore(minute(25));
  await restored.advance(minute(25));
  const states = async (duly) =>
    Promise.all(
      ["payout", "not due", "repeatable"].map(async (n) => (await status(duly, n)).state),
    );
  expect(await states(restored)).toEqual(["HELD", "ACTIVE", "ACTIVE"]);
  expect((await events(restored)).map(({ schedule }) => schedule)).toEqual([
    "repeatable",
    "repeatable",
  ]);

  ok(await restored.client.resumeSchedule({ name: "payout", mode: "FUTURE_ONLY" }));
  expect(await states(await restored.restart({ clock: minute(45) }))).toEqual(
    Array(3).fill("ACTIVE"),
  );
});

test.each([
  [["kept.txt"], /kept\.txt already exists/],
  [["duly.db"], /duly\.db already exists/],
  [["absent/copy.db"], /folder absent does not exist/],
  [["copy.db", "--db", "typo.db"], /no database at typo\.db/],
  [["copy.db", "--db", "kept.txt"], /not a Duly database/],
  [["copy.db", "--db", "postgres://127.0.0.1/duly"], /pg_dump/],
])("changes nothing when it refuses %j", async (args, pattern) => {
  const cwd = temporaryFolder();
  await (await startDuly({ db: join(cwd, "duly.db") })).close();
  writeFileSync(join(cwd, "kept.txt"), "precious ".repeat(99));
  const contents = () =>
    readdirSync(cwd).map((name) => [name, readFileSync(join(cwd, name), "hex")]);
  const before = contents();
  const { status, stderr } = await runCommand(["backup", ...args], { cwd });
  expect([status, stderr]).toEqual([1, expect.stringMatching(pattern)]);
  expect(contents()).toEqual(before);
});
