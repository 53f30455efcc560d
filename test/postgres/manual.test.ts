// The manual's examples that need PostgreSQL. Prisma is not installed here, so test/package tries that one.
import { once } from "node:events";
import { createServer } from "node:net";
import { sql } from "drizzle-orm";
import { drizzle } from "drizzle-orm/node-postgres";
import { Kysely, PostgresDialect } from "kysely";
import pg from "pg";
import { afterAll, afterEach, beforeAll, beforeEach, expect, onTestFinished, test } from "vitest";
import { fromDrizzle, fromKysely } from "../../src/index.js";
import { shell } from "../cli/support.js";
import { SAVE, schedule } from "../server/support.js";
import { privateAuthority } from "../support/certificates.js";
import { startDuly } from "../support/harness.js";
import {
  blockWith,
  linesOf,
  pathWith,
  projectWith,
  runExcerpt,
  serveBy,
} from "../support/manual.js";
import {
  type Cluster,
  query,
  startCluster,
  unprivilegedAccount,
} from "../support/postgres-cluster.js";
import { cleanUp, startServer } from "../support/process.js";

const PASSWORD = "secret";

let cluster: Cluster;
let host: string;
beforeAll(async () => {
  cluster = await startCluster();
  host = new URL(cluster.url).host;
});
afterAll(() => cluster.close());
afterEach(cleanUp);

// Each test gets its role and its database from the manual's SQL.
beforeEach(async () => {
  const admin = cluster.adminUrl.replace(/duly$/, "postgres");
  const setUp = linesOf(blockWith("docs/several-servers.md", "create role"));
  for (const statement of ["drop database duly with (force)", "drop role duly", ...setUp])
    await query(admin, statement);
});

test("two servers that are started as the manual says share their schedules", async () => {
  const script = blockWith("docs/several-servers.md", "duly serve")
    .replace("db.example.com", host)
    .replace("--host 0.0.0.0", "--host 127.0.0.1");
  expect(script).toContain("--host 127.0.0.1");
  const cwd = projectWith({ "tasks/bill.mjs": "export default () => {};" });
  const [one, other] = await Promise.all([1, 2].map(() => serveBy(script, [], { cwd })));
  const [, token] = /DULY_TOKEN=(\S+)/.exec(script);
  await one.post(SAVE, schedule("bills", { action: { task: "bill" } }), token);
  expect(await other.post('{ schedule(name: "bills") { state } }', {}, token)).toEqual({
    data: { schedule: { state: "ACTIVE" } },
  });
});

test("the commands that move to PostgreSQL bring a schedule along, and the way back resumes it", async () => {
  const cwd = projectWith({});
  const onSqlite = await startServer([], { cwd });
  await onSqlite.query(SAVE, schedule("bills"));
  await onSqlite.stop();
  const script = blockWith("docs/operations.md", "duly copy").replaceAll("db.internal", host);
  const moved = await serveBy(script, [], { cwd, env: { PGPASSWORD: PASSWORD } });
  expect(await moved.query("{ schedules { totalCount } }")).toEqual({
    schedules: { totalCount: 1 },
  });
  expect(await query(cluster.adminUrl, "select name from duly.schedules")).toEqual([
    { name: "bills" },
  ]);

  await moved.stop();
  const back = await startServer([], { cwd });
  const state = async () =>
    (await back.query('{ schedule(name: "bills") { state } }')).schedule.state;
  expect(await state()).toBe("HELD");
  const env = { PATH: pathWith(), DULY_URL: back.url };
  await shell(blockWith("docs/operations.md", "--note copied"), { cwd, env });
  expect(await state()).toBe("ACTIVE");
});

test("the URL with two hosts passes over one that is down, and checks the other's certificate", async () => {
  const authority = privateAuthority(cluster.folder, unprivilegedAccount());
  const { file, keyFile } = authority.issue("localhost");
  for (const setting of [`ssl_key_file = '${keyFile}'`, `ssl_cert_file = '${file}'`, "ssl = on"])
    await query(cluster.adminUrl, `alter system set ${setting}`);
  await cluster.restart();
  const down = createServer((socket) => socket.destroy()).listen(0, "127.0.0.1");
  onTestFinished(() => void down.close());
  await once(down, "listening");

  const url = blockWith("docs/several-servers.md", "sslmode=verify-full")
    .trim()
    .replace("db1.example.com", `127.0.0.1:${down.address().port}`)
    .replace("db2.example.com:5433", host.replace("127.0.0.1", "localhost"));
  const serve = (env: object) =>
    startServer(["--db", url], { env: { PGPASSWORD: PASSWORD, ...env } });
  await expect(serve({})).rejects.toThrow(/certificate/);
  const server = await serve({ NODE_EXTRA_CA_CERTS: authority.file });
  expect((await fetch(`${server.url}/readyz`)).status).toBe(200);
});

test("the manual's transactions of pg, Kysely and Drizzle each enqueue a job", async () => {
  const excerpts = blockWith("docs/jobs.md", "fromKysely").split("\n\n");
  const db = `postgres://duly:${PASSWORD}@${host}/duly`;
  const pool = new pg.Pool({ connectionString: db });
  onTestFinished(() => pool.end());
  const duly = await startDuly({
    db,
    tasks: { mail: () => {} },
    schedules: { welcome: { task: "mail" } },
  });
  const run = (userId: string, variables: object) =>
    runExcerpt(
      excerpts.find((code) => code.startsWith(`// ${userId}`)),
      { duly, userId, ...variables },
    );

  const client = await pool.connect();
  await client.query("begin");
  await run("pg", { client });
  await client.query("commit");
  client.release();
  await run("Kysely", { db: new Kysely({ dialect: new PostgresDialect({ pool }) }), fromKysely });
  await run("Drizzle", { db: drizzle(pool), fromDrizzle, sql });

  const { nodes } = await duly.client.events();
  const users = nodes.map(({ payload }: any) => String(payload.userId));
  expect(users.sort()).toEqual(["Drizzle", "Kysely", "pg"]);
});
