// The least that storing and finishing jobs can cost: one table, a unique key, an index of waiting
// rows, and durable commits of 1,000 rows, on one connection. A completion is a claim and a result.
import assert from "node:assert/strict";
import { connect, locationOf, withStore, type Store } from "../lib/store.js";
import { perSecond, range, repeat, slices } from "../lib/timing.js";

interface Jobs {
  insert(times: number[]): unknown;
  completeBatch(): unknown;
  count(status: string): Promise<number>;
  close(): unknown;
}

const tables = (id: string) => `
  create table jobs (id ${id} primary key, schedule integer not null, scheduled bigint not null,
    status text not null, unique (schedule, scheduled));
  create index waiting on jobs (id) where status = 'pending'`;
const WAITING = "select id from jobs where status = 'pending' order by id limit 1000";

async function sqlite(store: Store): Promise<Jobs> {
  const { default: Database } = await import("better-sqlite3");
  const db = new Database(locationOf(store));
  db.exec(`pragma journal_mode = wal; pragma synchronous = full; ${tables("integer")}`);
  const insert = db.prepare(
    "insert into jobs (schedule, scheduled, status) select 1, value, 'pending' from json_each(?)",
  );
  const claim = db.prepare(
    `update jobs set status = 'running' where id in (${WAITING}) returning id`,
  );
  const finish = db.prepare(
    "update jobs set status = 'done' where id in (select value from json_each(?))",
  );
  const count = db.prepare("select count(*) from jobs where status = ?").pluck();
  return {
    insert: (times) => insert.run(JSON.stringify(times)),
    completeBatch: () => finish.run(JSON.stringify(claim.pluck().all())),
    count: async (status) => Number(count.get(status)),
    close: () => db.close(),
  };
}

async function postgres(store: Store): Promise<Jobs> {
  const db = await connect(store);
  await db.query(`create schema ${store.schema}; set search_path = ${store.schema}`);
  // Without statistics the planner would scan the table for each batch.
  await db.query(`${tables("bigserial")}; set enable_seqscan = off; set enable_bitmapscan = off`);
  return {
    insert: (times) =>
      db.query(
        "insert into jobs (schedule, scheduled, status) select 1, unnest($1::bigint[]), 'pending'",
        [times],
      ),
    async completeBatch() {
      const { rows } = await db.query(
        `update jobs set status = 'running'
         where id = any (array(${WAITING} for update skip locked)) returning id`,
      );
      await db.query("update jobs set status = 'done' where id = any ($1)", [
        rows.map(({ id }) => id),
      ]);
    },
    count: async (status) =>
      Number(
        (await db.query("select count(*) from jobs where status = $1", [status])).rows[0].count,
      ),
    close: () => db.end(),
  };
}

interface Options {
  url: string | null;
  step: "insert" | "complete";
  count: number;
  times: number;
}

export default function run({ url, step, count, times }: Options) {
  const batches = slices(range(count, Date.now()), 1000);
  return repeat(times, () =>
    withStore(url, async (store) => {
      const jobs = await (url ? postgres : sqlite)(store);
      let rate = await perSecond(count, async () => {
        for (const batch of batches) await jobs.insert(batch);
      });
      if (step === "complete") {
        rate = await perSecond(count, async () => {
          for (const _ of batches) await jobs.completeBatch();
        });
      }
      assert.equal(await jobs.count(step === "insert" ? "pending" : "done"), count);
      await jobs.close();
      return rate;
    }),
  );
}
