import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, expect, test } from "vitest";
import { schedule } from "../server/support.js";
import { START, startDuly } from "../support/harness.js";
import { cleanUp, runCommand, startServer, temporaryFolder } from "../support/process.js";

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
