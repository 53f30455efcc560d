// A large batch's successes are written on a second connection, which may fail or never come.
import { once } from "node:events";
import { type AddressInfo, connect, createServer } from "node:net";
import { expect, onTestFinished, test } from "vitest";
import { minute, newDatabase, ok, postgresUrl, startDuly } from "../support/harness.js";
import { query } from "../support/postgres-cluster.js";

const EVENTS = 900;

/** Every tenth event fails once. `prepare` runs when the tables exist. */
async function drainBacklog(db: string, prepare = async () => {}) {
  const attempts: string[] = [];
  const work = ({ id, scheduled, attempt }) => {
    attempts.push(`${id} ${attempt}`);
    if (attempt === 1 && scheduled.endsWith("0:00.000Z")) throw new Error("Not yet.");
  };
  const { client, advance } = await startDuly({ db, concurrency: 300, tasks: { work } });
  await prepare();
  const input = { name: "a", cadence: { every: "1m" }, action: { task: "work" }, retryDelay: "1s" };
  ok(await client.saveSchedule({ input: { ...input, catchUp: "REPLAY", overlap: "ALLOW" } }));
  await advance(minute(EVENTS), true);
  await advance(minute(EVENTS + 0.5));
  expect((await client.events({ where: { status: ["SUCCEEDED"] } })).totalCount).toBe(EVENTS);
  expect([attempts.length, new Set(attempts).size]).toEqual([990, 990]);
}

/**
 * Notes, and may refuse, the successes that a transaction writes without their schedule's lock.
 * The second batch's claim waits for one, so that a slow sign-in cannot decide the test.
 */
function watchSecondConnection(db: string, { reaction = "", mostWaits = 2000 } = {}) {
  const schema = new URL(db).searchParams.get("schema");
  const prepare = async () => {
    await query(
      postgresUrl,
      `create sequence ${schema}.beside;
      create function ${schema}.watch() returns trigger language plpgsql as $$ begin
        if not exists (select from pg_locks
          where pid = pg_backend_pid() and relation = '${schema}.schedules'::regclass) then
          perform nextval('${schema}.beside'); ${reaction}
        end if;
        return new;
      end $$;
      create trigger watch before update on ${schema}.events for each row
        when (new.state = 'SUCCEEDED' and new.scheduled % 600000 = 60000)
        execute function ${schema}.watch();
      create function ${schema}.linger() returns trigger language plpgsql as $$ begin
        for wait in 1..${mostWaits} loop
          exit when (select is_called from ${schema}.beside);
          perform pg_sleep(0.01);
        end loop;
        return new;
      end $$;
      create trigger linger before update on ${schema}.events for each row
        when (new.state = 'RUNNING' and new.scheduled = ${Date.parse(minute(451))})
        execute function ${schema}.linger()`,
    );
  };
  const wasUsed = async () =>
    (await query(postgresUrl, `select is_called from ${schema}.beside`))[0].is_called;
  return { prepare, wasUsed };
}

/** Like a pooler with one connection: a transaction begins only when the last one has ended. */
async function oneTransactionAtATime(db: string) {
  const url = new URL(db);
  const target = { host: url.hostname, port: Number(url.port) };
  let free = Promise.resolve();
  const proxy = createServer((client) => {
    const server = connect(target);
    let end = () => {};
    client.on("data", async (chunk) => {
      if (chunk.includes("begin isolation")) {
        const turn = free;
        free = new Promise((resolve) => (end = resolve));
        await turn;
      }
      server.write(chunk);
      if (chunk.includes("commit\0") || chunk.includes("rollback\0")) end();
    });
    server.pipe(client);
    for (const socket of [client, server]) socket.on("error", () => {});
    client.on("close", () => server.destroy());
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void proxy.close());
  url.host = `127.0.0.1:${(proxy.address() as AddressInfo).port}`;
  return url.href;
}

test("each attempt of a large batch runs once and is stored", async () => {
  const db = newDatabase();
  const { prepare, wasUsed } = watchSecondConnection(db);
  await drainBacklog(db, prepare);
  expect(await wasUsed()).toBe(true);
});

test("the same holds when the second connection fails", async () => {
  const db = newDatabase();
  const { prepare, wasUsed } = watchSecondConnection(db, { reaction: "raise 'Refused.';" });
  await drainBacklog(db, prepare);
  expect(await wasUsed()).toBe(true);
});

test("the same holds behind a pooler that has no second connection", async () => {
  const db = newDatabase();
  const { prepare, wasUsed } = watchSecondConnection(db, { mostWaits: 0 });
  await drainBacklog(await oneTransactionAtATime(db), prepare);
  expect(await wasUsed()).toBe(false);
});
