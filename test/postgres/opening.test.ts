import { afterAll, afterEach, beforeAll, expect, test, vi } from "vitest";
import { silentLogger } from "../../src/base/logger.js";
import { Database } from "../../src/db/database.js";
import { startDuly } from "../support/harness.js";
import { first, notes, open } from "../support/notes-database.js";
import { type Cluster, query, startCluster } from "../support/postgres-cluster.js";
import { cleanUp, runCommand } from "../support/process.js";
import { fileWith } from "../cli/support.js";
import { EVENTUALLY } from "./servers.js";

let cluster: Cluster;
beforeAll(async () => void (cluster = await startCluster()));
afterAll(() => cluster.close());
afterEach(cleanUp);

const changed = (parts: Partial<URL>) => Object.assign(new URL(cluster.url), parts).href;

test("a missing password ends the server with one plain line", async () => {
  const { status, stderr } = await runCommand(
    ["serve", "--port", "0", "--db", changed({ password: "" })],
    {
      env: { PGPASSWORD: undefined },
    },
  );
  expect(status).toBe(1);
  expect(stderr).toMatch(/^duly: .*asks for a password.*\n$/);
}, 30_000);

test("an import says once that it has set up a new schema, without the password", async () => {
  const file = fileWith("id,date\nA,2026-03-04\n", "orders.csv");
  const args = ["import", file, "--collection", "orders", "--db", `${cluster.url}?schema=typo`];
  expect((await runCommand(args)).stderr).toContain(
    `a new database at postgres://${new URL(cluster.url).host}/duly?schema=typo.`,
  );
  expect(await runCommand(args)).toMatchObject({ status: 0, stderr: "" });
}, 30_000);

test("a URL may name a socket's folder, and no host", async () => {
  const { password, port } = new URL(cluster.url);
  const db = `postgresql://duly:${password}@/duly?host=${cluster.folder}&port=${port}&schema=by_socket`;
  const { installation } = await open(db);
  expect(await query(cluster.url, "select id from by_socket.duly_installation")).toEqual([
    { id: installation },
  ]);
});

test("a database that is not UTF-8 gets no new installation, and an old one is warned of", async () => {
  await query(
    cluster.adminUrl,
    "create database latin owner duly encoding 'LATIN1' locale 'C' locale_provider libc template template0",
  );
  const db = changed({ pathname: "/latin" });
  await expect(startDuly({ db })).rejects.toThrow(/LATIN1.*UTF-8/);
  expect(await query(db, "select 1 from pg_namespace where nspname = 'duly'")).toEqual([]);

  await query(
    db,
    `create schema duly;
    create table duly.duly_formats as select 'notes' as name, 0 as version;
    alter table duly.duly_formats add primary key (name);
    create table duly.duly_installation as select 'old' as id, 0 as checks`,
  );
  const log = { ...silentLogger, warn: vi.fn() };
  await (await Database.open(db, notes(first), log)).close();
  expect(log.warn.mock.calls).toEqual([[{ encoding: "LATIN1" }, expect.stringContaining("UTF-8")]]);
});

test("a migration outlasts Duly's own time limit and the database's", async () => {
  const db = changed({ search: "schema=slow&options=-c statement_timeout=1000" });
  await open(db);
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  try {
    const opening = open(
      db,
      notes(first, () => ["select pg_sleep(2)"]),
    );
    const isSleeping = "select 1 from pg_stat_activity where wait_event = 'PgSleep'";
    await vi.waitFor(
      async () => expect(await query(cluster.url, isSleeping)).toHaveLength(1),
      EVENTUALLY,
    );
    vi.advanceTimersByTime(120_000);
    await opening;
  } finally {
    vi.useRealTimers();
  }
  expect(
    await query(cluster.url, "select version from slow.duly_formats where name = 'notes'"),
  ).toEqual([{ version: "2" }]);
});

test("a migration outlasts each time limit that a role can have", async () => {
  // PostgreSQL has had the second since version 17.
  const limits = await query(
    cluster.url,
    "select name from pg_settings where name in ('statement_timeout', 'transaction_timeout')",
  );
  await query(cluster.adminUrl, "create role hurried login password 'hurried' in role duly");
  for (const { name } of limits)
    await query(cluster.adminUrl, `alter role hurried set ${name} = '1s'`);
  const url = changed({ username: "hurried", password: "hurried", search: "schema=hurried" });
  const db = await open(
    url,
    notes(first, () => ["select pg_sleep(1.5)"]),
  );
  for (const { name } of limits)
    expect((await db.read.run({ sql: `show ${name}`, parameters: [] })).rows).toEqual([
      { [name]: "1s" },
    ]);
});
