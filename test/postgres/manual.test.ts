// The transactions of docs/jobs.md. Prisma is not installed here, so test/package tries that one.
import { sql } from "drizzle-orm";
import { drizzle } from "drizzle-orm/node-postgres";
import { Kysely, PostgresDialect } from "kysely";
import pg from "pg";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { fromDrizzle, fromKysely } from "../../src/index.js";
import { startDuly } from "../support/harness.js";
import { blocksOf, runExcerpt } from "../support/manual.js";
import { type Cluster, startCluster } from "../support/postgres-cluster.js";

let cluster: Cluster;
beforeAll(async () => void (cluster = await startCluster()));
afterAll(() => cluster.close());

test("the manual's transactions of pg, Kysely and Drizzle each enqueue a job", async () => {
  const excerpts = blocksOf("docs/jobs.md", "ts").at(-1).split("\n\n");
  const pool = new pg.Pool({ connectionString: cluster.url });
  onTestFinished(() => pool.end());
  const duly = await startDuly({
    db: cluster.url,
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
