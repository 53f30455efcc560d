import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { afterEach, expect, test } from "vitest";
import { backUp } from "../../src/db/backup.js";
import { copyDatabase } from "../../src/db/copy.js";
import { Database } from "../../src/db/database.js";
import { TABLE_SETS } from "../../src/app/migrations.js";
import { SAVE, schedule } from "../server/support.js";
import { minute, newDatabase, ok, scratchFolder, startDuly } from "../support/harness.js";
import { query } from "../support/postgres-cluster.js";
import { cleanUp, runCommand } from "../support/process.js";

afterEach(cleanUp);

const NAMES = ["Zebra", "apple", 'q"\\%{,}', "NULL", "émoji 🧾"];
const EVERYTHING = `{
  schedules { nodes {
    id name revision state tally { onTime replayed skipped undecided } definition { payload }
    triggers { nodes { scheduled outcome skipReason } }
  } }
  events(first: 1000) { totalCount pageInfo { endCursor } nodes { id status attempts { startedAt } } }
  tokens { nodes { name prefix createdAt } }
  changes { pageInfo { endCursor } nodes { at actor operation subject before after } }
  filter(name: "recent") { snapshots { nodes { id count records { nodes { key data } } } } }
  collection(name: "orders") { count records(first: 1000) { pageInfo { endCursor } nodes { key data } } }
}`;

const copy = (from: string, to: string) => runCommand(["copy", "--from", from, "--to", to]);
const schemaOf = (url: string) => new URL(url).searchParams.get("schema");
const scheduleCount = async (duly) =>
  (await duly.graphql("{ schedules { totalCount } }")).schedules.totalCount;

/** A running SQLite installation with history, a skipped span, and a snapshot of since-edited records. */
async function filled() {
  const duly = await startDuly({ db: join(scratchFolder(), "duly.db"), token: "a-token" });
  const { client } = duly;
  ok(await client.createToken({ input: { name: "acme", access: "FULL", prefix: "acme/" } }));
  for (const name of NAMES) await duly.graphql(SAVE, schedule(name, { payload: { name } }));
  ok(await client.pauseSchedule({ name: "apple" }));
  await duly.advance(minute(125));
  ok(await client.resumeSchedule({ name: "apple", mode: "FUTURE_ONLY" }));

  const record = (n: number, data) => ({ key: `${NAMES[n % 5]}${n}`, time: minute(n / 100), data });
  const records = Array.from({ length: 3000 }, (_, n) => record(n, { n }));
  ok(await client.saveRecords({ collection: "orders", records }));
  const window = { from: "now-1d", to: "now", timeZone: "UTC" };
  ok(await client.saveFilter({ input: { name: "recent", collection: "orders", window } }));
  ok(await client.takeSnapshot({ filter: "recent", at: "now" }));
  ok(await client.saveRecords({ collection: "orders", records: [record(0, { edited: true })] }));
  return duly;
}

test("moves an installation whole, with its ids, cursors and snapshots, and it runs on", async () => {
  const source = await filled();
  const before = await source.graphql(EVERYTHING);
  const { events } = await source.graphql("{ events(first: 3) { pageInfo { endCursor } } }");
  const nextPage = `{ events(after: "${events.pageInfo.endCursor}") { nodes { id } } }`;
  const pageBefore = await source.graphql(nextPage);
  await source.close();

  const to = newDatabase();
  const { status, stdout, stderr } = await copy(source.db, to);
  expect([status, stdout]).toEqual([0, expect.stringMatching(/^Copied and verified [\d,]+ rows/)]);
  expect(stderr).toMatch(/Copying[^]*Verifying/);

  const target = await startDuly({ db: to, clock: minute(125) });
  expect(await target.graphql(EVERYTHING)).toEqual(before);
  expect(await target.graphql(nextPage)).toEqual(pageBefore);
  await target.graphql(SAVE, schedule("new"));
  await target.advance(minute(130));
  const { nodes } = (await target.graphql("{ events { nodes { id } } }")).events;
  expect(new Set(nodes.map(({ id }) => id)).size).toBe(before.events.totalCount + NAMES.length + 1);
});

test("a server on the source runs nothing until a person goes back to it", async () => {
  const ran: string[] = [];
  const tasks = { work: ({ schedule }) => void ran.push(schedule) };
  const schedules = {
    tick: { task: "work", cadence: { every: "1h" }, catchUp: "REPLAY" },
    jobs: { task: "work" },
    ended: { task: "work" },
  };
  let source = await startDuly({ db: join(scratchFolder(), "duly.db"), tasks, schedules });
  for (const name of ["jobs", "ended"]) await source.enqueue(name, null, { in: "30m" });
  ok(await source.client.endSchedule({ name: "ended", cancelPending: false }));
  await source.close();
  await copyDatabase({ from: source.db, to: newDatabase(), sets: TABLE_SETS, onProgress() {} });

  source = await source.restart();
  await source.advance(minute(90));
  expect(ran).toEqual([]);
  expect((await source.client.problems()).nodes).toMatchObject(
    Array(3).fill({ code: "HELD", message: expect.stringContaining("duly copy") }),
  );
  ok(await source.client.resumeSchedules({ prefix: "", note: "copied" }));
  source = await source.restart({ clock: minute(90) });
  await source.advance(minute(91));
  expect(ran.sort()).toEqual(["ended", "jobs", "tick"]);
});

test("the copy of a backup is a restored backup", async () => {
  const source = await startDuly({ db: join(scratchFolder(), "duly.db") });
  await source.graphql(SAVE, schedule("payout", { maxAttempts: 1 }));
  const { file } = await backUp(source.db, `${source.db}.backup`);
  const to = newDatabase();
  await copyDatabase({ from: file, to, sets: TABLE_SETS, onProgress() {} });
  const target = await startDuly({ db: to, clock: minute(600) });
  expect(await target.client.schedule({ name: "payout" })).toMatchObject({ state: "HELD" });
});

test("refuses a running source, a running target and a target that is not empty", async () => {
  const source = await filled();
  const target = await startDuly();
  const expectRefusal = async (pattern: RegExp) => {
    const { status, stderr } = await copy(source.db, target.db);
    expect([status, stderr]).toEqual([1, expect.stringMatching(pattern)]);
  };
  await expectRefusal(/server is running on .*duly\.db/);
  await source.close();
  await expectRefusal(/server is running on postgres:/);
  await target.graphql(SAVE, schedule("theirs"));
  await target.close();
  await expectRefusal(/not empty/);
  expect(await scheduleCount(await target.restart())).toBe(1);
});

test("keeps nothing if it fails half way, and can be run again", async () => {
  const source = await filled();
  await source.close();
  const to = newDatabase();
  const onProgress = ({ done, total }) => {
    if (done > total / 2) throw new Error("interrupted");
  };
  await expect(copyDatabase({ from: source.db, to, sets: TABLE_SETS, onProgress })).rejects.toThrow(
    "interrupted",
  );
  const target = await startDuly({ db: to });
  expect(await scheduleCount(target)).toBe(0);
  await target.close();
  const unmarked = await source.restart({ clock: minute(125) });
  expect((await unmarked.client.schedules({ state: "HELD" })).nodes).toEqual([]);
  await unmarked.close();
  expect((await copy(source.db, to)).status).toBe(0);
});

test("notices a value that changed on the way", async () => {
  const create = (ddl) => [`create table notes (id ${ddl.integer} primary key, body ${ddl.text})`];
  const sets = [{ name: "notes", tables: { notes: ["id"] }, migrations: [create] }];
  const [from, to] = [join(scratchFolder(), "duly.db"), newDatabase()];
  for (const location of [from, to]) await (await Database.open(location, sets)).close();
  new Sqlite(from).exec("insert into notes values (1, 'a'), (2, 'b   ')").close();
  // A column of limited width drops trailing spaces without an error.
  await query(to, `alter table ${schemaOf(to)}.notes alter body type varchar(1)`);

  await expect(copyDatabase({ from, to, sets, onProgress: () => {} })).rejects.toThrow(
    /notes differs/,
  );
  expect(await query(to, `select * from ${schemaOf(to)}.notes`)).toEqual([]);
});

test("refuses a source that is missing, or has a table that it would leave behind", async () => {
  const from = join(scratchFolder(), "duly.db");
  expect((await copy(from, newDatabase())).stderr).toMatch(/no database at/);
  await (await startDuly({ db: from })).close();
  new Sqlite(from).exec("create table mine (id)").close();
  expect((await copy(from, newDatabase())).stderr).toMatch(/table mine is not Duly's/);
});
