// Jobs in an application's own transactions, on the real clock.
import { randomBytes } from "node:crypto";
import { sql } from "drizzle-orm";
import { drizzle } from "drizzle-orm/node-postgres";
import { CamelCasePlugin, Kysely, ParseJSONResultsPlugin, PostgresDialect } from "kysely";
import pg from "pg";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { openApp } from "../../src/app/app.js";
import { fromDrizzle, fromKysely, type Transaction } from "../../src/index.js";
import { heldBy, startWithJobs } from "../api/jobs/support.js";
import { ok } from "../support/harness.js";
import { query } from "../support/postgres-cluster.js";
import { gate } from "../support/schedules.js";
import { startPgBouncer } from "./pgbouncer.js";

let urls: Awaited<ReturnType<typeof startPgBouncer>>;
beforeAll(async () => void (urls = await startPgBouncer()));
afterAll(() => urls.stop());

async function connect(url: string) {
  const client = new pg.Client(url).on("error", () => {});
  await client.connect();
  onTestFinished(() => client.end());
  return client;
}

function poolAt(url: string) {
  const pool = new pg.Pool({ connectionString: url });
  onTestFinished(() => pool.end());
  return pool;
}

async function start(url: string, fields = {}, options = {}) {
  const schema = `jobs_${randomBytes(4).toString("hex")}`;
  const db = `${url}?schema=${schema}`;
  const duly = await startWithJobs(fields, { db, clock: undefined, ...options });
  const begin = async (mode = "") => {
    const tx = await connect(url);
    await tx.query(`begin ${mode}`);
    return tx;
  };
  const statuses = async () => (await duly.jobs()).map(({ status }) => status);
  return { ...duly, schema, begin, statuses };
}

const WAITS = "select 1 from pg_locks where not granted";
const untilOneWaits = () => expect.poll(() => query(urls.direct, WAITS)).not.toEqual([]);

describe.each(["direct", "pooled"] as const)("on a %s connection", (route) => {
  test("a job exists if and only if its transaction commits", async () => {
    const duly = await start(urls[route]);
    const [rolledBack, cut, committed] = [
      await duly.begin(),
      await duly.begin(),
      await duly.begin(),
    ];
    await duly.enqueue("mail", "rolled back", { tx: rolledBack, key: "a" });
    await duly.enqueueMany("mail", [{ payload: "cut" }, { payload: "cut" }], { tx: cut });
    await committed.query("savepoint before");
    await duly.enqueue("mail", "undone", { tx: committed });
    await committed.query("rollback to before");
    const { id } = await duly.enqueue("mail", "committed", { tx: committed });
    expect(await duly.jobs()).toEqual([]);
    await rolledBack.query("rollback");
    cut.connection.stream.destroy();
    await committed.query("commit");
    await expect.poll(duly.jobs).toMatchObject([{ id, status: "SUCCEEDED" }]);
    expect(duly.ran).toEqual(["committed"]);
  });

  test("an open transaction delays nothing else, and its rollback gives back what it cancelled", async () => {
    const duly = await start(urls[route], { overlap: "QUEUE" });
    ok(await duly.client.pauseSchedule({ name: "mail" }));
    await duly.enqueueMany(
      "mail",
      ["a", "b", "c"].map((key) => ({ key, payload: key })),
    );
    await expect
      .poll(() => query(urls.direct, `select 1 from ${duly.schema}.events where wake_at > 0`))
      .toEqual([]);
    const tx = await duly.begin();
    expect(await duly.cancel("mail", "a", { tx })).toBe(true);
    await duly.enqueue("mail", "new b", { tx, key: "b", ifExists: "REPLACE" });
    await duly.enqueue("mail", "open", { tx });

    ok(await duly.client.resumeSchedule({ name: "mail" }));
    await duly.enqueue("mail", "d");
    const triggers = { cadence: { every: "1s" }, catchUp: "LATEST", payload: "trigger" };
    const input = { name: "mail", action: { task: "send" }, overlap: "QUEUE" };
    ok(await duly.client.saveSchedule({ input: { ...input, ...triggers } }));
    await expect.poll(() => duly.ran.slice(0, 3)).toEqual(["c", "d", "trigger"]);
    ok(await duly.client.saveSchedule({ input: { ...input, cadence: { onDemand: true } } }));
    await expect
      .poll(async () => (await duly.statuses()).slice(2))
      .toSatisfy((all) => all.every((each) => each === "SUCCEEDED"));

    await tx.query("rollback");
    await expect
      .poll(() => duly.ran.filter((each) => each !== "trigger"))
      .toEqual(["c", "d", "a", "b"]);
  });

  test.each([
    ["commit", { kept: 1 }],
    ["rollback", { added: 1 }],
  ])(
    "of two that race on one key, the second waits for the first's %s",
    async (ending, outcome) => {
      const duly = await start(urls[route]);
      const [first, second] = [await duly.begin(), await duly.begin()];
      await duly.enqueue("mail", 1, { tx: first, key: "k" });
      const racing = duly.enqueue("mail", 1, { tx: second, key: "k" });
      await untilOneWaits();
      await first.query(ending);
      expect(await racing).toMatchObject(outcome);
      await second.query("commit");
      await expect.poll(duly.statuses).toEqual(["SUCCEEDED"]);
    },
  );

  test("two that take the same keys in opposite orders lose nothing", async () => {
    const duly = await start(urls[route]);
    const [one, other] = [await duly.begin(), await duly.begin()];
    const add = (tx: pg.Client, key: string) => duly.enqueue("mail", key, { tx, key });
    await Promise.all([add(one, "a"), add(other, "b")]);
    const finish = (tx: pg.Client, key: string) =>
      add(tx, key).then(
        () => tx.query("commit").then(() => "committed"),
        (error) => tx.query("rollback").then(() => error.code),
      );
    const endings: string[] = await Promise.all([finish(one, "b"), finish(other, "a")]);
    expect(endings.sort()).toEqual(["40P01", "committed"]);
    await expect.poll(duly.statuses).toEqual(["SUCCEEDED", "SUCCEEDED"]);

    // In one call each, they do not even deadlock.
    const jobs = Array.from({ length: 300 }, (_, n) => ({ key: `${n}`, in: "1d" }));
    const results = await Promise.all(
      [jobs, jobs.toReversed()].map(async (some) => {
        const tx = await duly.begin();
        return duly.enqueueMany("mail", some, { tx }).finally(() => tx.query("commit"));
      }),
    );
    expect(results[0].ids).toEqual(results[1].ids.toReversed());
  });

  test("what is no open transaction is refused, and stores nothing", async () => {
    const duly = await start(urls[route]);
    await duly.enqueue("mail", "stays", { key: "k", in: "1d" });
    const finished = await duly.begin();
    await finished.query("commit");
    for (const tx of [finished, poolAt(urls[route])]) {
      for (const call of [
        () => duly.enqueue("mail", 1, { tx }),
        () => duly.enqueue("mail", 1, { tx, key: "k", ifExists: "REPLACE" }),
        () => duly.cancel("mail", "k", { tx }),
      ])
        expect((await heldBy(call())).message).toMatch(/not an open transaction/);
    }

    // As when Promise.all fails in another query: the rollback overtakes the enqueue.
    const tx = await duly.begin();
    const overtaken = heldBy(
      duly.enqueue("mail", 1, { tx: { query: afterFirst(tx, "rollback") } }),
    );
    expect(await overtaken).toMatchObject({ field: "tx" });
    expect(await duly.jobs()).toMatchObject([{ payload: "stays", status: "PENDING" }]);
  });
});

/** A `query` that sends `statement` after its first one. */
function afterFirst(tx: pg.Client, statement: string): Transaction["query"] {
  let isFirst = true;
  return async (text, values) => {
    const result = await tx.query(text, values);
    if (isFirst) await tx.query(statement);
    isFirst = false;
    return result;
  };
}

test("a transaction of another database is refused, and stays usable", async () => {
  const duly = await start(urls.direct);
  await duly.enqueue("mail", "known", { in: "1d" });
  await query(urls.admin, "create database other owner duly");
  const elsewhere = urls.direct.replace(/duly$/, "other");
  for (const hasDuly of [false, true]) {
    const other =
      hasDuly && (await startWithJobs({}, { db: `${elsewhere}?schema=${duly.schema}` }));
    const tx = await connect(elsewhere);
    await tx.query("begin");
    expect((await heldBy(duly.enqueue("mail", 1, { tx }))).message).toMatch(/another database/);
    expect((await tx.query("commit")).command).toBe("COMMIT");
    if (other) expect(await other.jobs()).toEqual([]);
  }
  expect(await duly.jobs()).toHaveLength(1);
});

test("so is one of a database with the same name on another server", async () => {
  const duly = await start(urls.direct);
  await duly.enqueue("mail", "known", { in: "1d" });
  const tx = await duly.begin();
  await tx.query(`update ${duly.schema}.duly_installation set id = 'another'`);
  expect((await heldBy(duly.enqueue("mail", 1, { tx }))).message).toMatch(/another database/);
  expect((await tx.query(`select 1 from ${duly.schema}.events`)).rowCount).toBe(1);
  await tx.query("rollback");
});

test("a Held takes back its own jobs, and leaves the transaction usable", async () => {
  const duly = await start(urls.direct);
  const tx = await duly.begin();
  await duly.enqueue("mail", "first", { tx, key: "k" });
  const jobs = [{ payload: "no key" }, { key: "a" }, { key: "k", payload: "other" }];
  expect(await heldBy(duly.enqueueMany("mail", jobs, { tx }))).toMatchObject({
    reason: "CONFLICT",
  });
  expect(await heldBy(duly.enqueue("male", 1, { tx }))).toMatchObject({ reason: "NOT_FOUND" });
  await duly.enqueue("mail", "second", { tx, key: "k", ifExists: "REPLACE" });
  await tx.query("commit");
  await expect.poll(duly.statuses).toEqual(["CANCELLED", "SUCCEEDED"]);
  expect(duly.ran).toEqual(["second"]);
});

test("a cancel that comes as its job begins does not hold up that job's result", async () => {
  const { task, called, open } = gate();
  const duly = await start(urls.direct, {}, { tasks: { send: task } });
  ok(await duly.client.pauseSchedule({ name: "mail" }));
  await duly.enqueue("mail", 1, { key: "k" });
  const tx = await duly.begin();
  // The job begins between the cancel's look at it and its lock.
  const slowed: Transaction["query"] = async (text, values) => {
    if (text.includes("lock_unless_running")) {
      ok(await duly.client.resumeSchedule({ name: "mail" }));
      await called(1);
    }
    return tx.query(text, values);
  };
  expect(await duly.cancel("mail", "k", { tx: { query: slowed } })).toBe(false);
  open();
  await expect.poll(duly.statuses).toEqual(["SUCCEEDED"]);
});

test("a late result whose event an open transaction has locked delays no other job", async () => {
  const { task, calls, called, open } = gate();
  const duly = await start(urls.direct, {}, { tasks: { send: task } });
  const { id } = await duly.enqueue("mail", "stubborn", { key: "k" });
  await called(1);
  expect(await duly.client.abortEvent({ id })).toMatchObject({ status: "CANCELLED" });
  const tx = await duly.begin();
  await duly.enqueue("mail", "takes the key", { tx, key: "k" });
  open();
  await duly.enqueue("mail", "other");
  await expect.poll(duly.statuses, { timeout: 10_000 }).toEqual(["CANCELLED", "SUCCEEDED"]);
  await tx.query("rollback");
  await expect.poll(duly.statuses).toEqual(["SUCCEEDED", "SUCCEEDED"]);
  expect(calls).toHaveLength(2);
});

test("a job that an open transaction is cancelling keeps no other from expiring", async () => {
  const duly = await start(urls.direct, { expireAfter: "1s" });
  ok(await duly.client.pauseSchedule({ name: "mail" }));
  const tx = await duly.begin();
  await duly.enqueueMany("mail", [
    { key: "a", in: "1s" },
    { key: "b", in: "1s" },
  ]);
  expect(await duly.cancel("mail", "a", { tx })).toBe(true);
  await expect.poll(duly.statuses).toEqual(["PENDING", "CANCELLED"]);
  await tx.query("rollback");
  await expect.poll(duly.statuses).toEqual(["CANCELLED", "CANCELLED"]);
});

test("a deletion waits for an open transaction, and then counts its job as history", async () => {
  const duly = await start(urls.direct);
  const tx = await duly.begin();
  await duly.enqueue("mail", 1, { tx, in: "1d" });
  const deleting = duly.client.deleteSchedule({ name: "mail" });
  await untilOneWaits();
  await tx.query("commit");
  expect(await deleting).toMatchObject({ field: "withHistory" });
});

test("under repeatable read, only a key that changed meanwhile fails, with PostgreSQL's own error", async () => {
  const duly = await start(urls.direct);
  const tx = await duly.begin("isolation level repeatable read");
  await tx.query("select 1");
  await duly.enqueue("mail", 1, { key: "k" });
  await expect.poll(duly.statuses).toEqual(["SUCCEEDED"]);
  expect(await duly.enqueue("mail", 2, { tx })).toMatchObject({ added: 1 });
  await expect(duly.enqueue("mail", 1, { tx, key: "k" })).rejects.toMatchObject({ code: "40001" });
});

test("the commit itself wakes the workers and tells subscribers", async () => {
  const duly = await start(urls.direct, {}, { run: false });
  const other = await openApp({ db: duly.db, run: false });
  onTestFinished(() => other.close());
  let wakeUps = 0;
  other.services.db.broadcast.subscribe("dispatch", () => wakeUps++);
  const heard = duly.client.eventChanged({ schedule: "mail" }).next();
  const tx = await duly.begin();
  await duly.enqueue("mail", 1, { tx });
  await tx.query("commit");
  await expect.poll(() => wakeUps).toBe(1);

  let isHeard = false;
  void heard.finally(() => (isHeard = true));
  // The subscription does not say when it has begun.
  await expect
    .poll(async () => {
      await tx.query("begin");
      await duly.enqueue("mail", 1, { tx });
      await tx.query("commit");
      return isHeard;
    })
    .toBe(true);
  expect((await heard).value).toMatchObject({ status: "PENDING", payload: 1 });
});

type InTransaction = (work: (tx: Transaction) => Promise<unknown>) => Promise<unknown>;

test.each<[string, (pool: pg.Pool) => InTransaction]>([
  [
    "Kysely",
    (pool) => {
      const plugins = [new CamelCasePlugin(), new ParseJSONResultsPlugin()];
      const db = new Kysely({ dialect: new PostgresDialect({ pool }), plugins });
      return (work) => db.transaction().execute((trx) => work(fromKysely(trx)));
    },
  ],
  ["Drizzle", (pool) => (work) => drizzle(pool).transaction((tx) => work(fromDrizzle(tx, sql)))],
])("a transaction of %s enqueues, replaces, cancels and rolls back", async (_, adapt) => {
  const duly = await start(urls.direct);
  const inTransaction = adapt(poolAt(urls.direct));
  const payload = { snake_case: "$1 ' \\ \u0000 €" };
  await duly.enqueueMany(
    "mail",
    ["a", "b"].map((key) => ({ key, in: "1d" })),
  );
  const work = async (tx: Transaction) => {
    const jobs = [
      { key: "a", payload },
      { key: '$2 "c"', payload },
    ];
    await duly.enqueueMany("mail", jobs, { tx, ifExists: "REPLACE" });
    expect(await duly.cancel("mail", "b", { tx })).toBe(true);
    return tx;
  };
  const refused = inTransaction((tx) => work(tx).then(() => Promise.reject(new Error("no"))));
  await expect(refused).rejects.toThrow(/^no$/);
  expect(await duly.statuses()).toEqual(["PENDING", "PENDING"]);
  const finished = (await inTransaction(work)) as Transaction;
  await expect(duly.enqueue("mail", "late", { tx: finished })).rejects.toThrow(
    /not an open transaction|already committed/,
  );
  await expect.poll(duly.statuses).toEqual(["SUCCEEDED", "SUCCEEDED", "CANCELLED", "CANCELLED"]);
  expect(duly.ran).toEqual([payload, payload]);
});
