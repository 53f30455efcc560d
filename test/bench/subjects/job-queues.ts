// Each subject as a queue that takes jobs in the caller's transaction, with 16 jobs at once and
// notifications on. Nothing is fetched ahead or in batches.
import type pg from "pg";
import type { Store } from "../lib/store.js";
import { openDuly } from "./duly-library.js";

export interface JobQueue {
  enqueue(tx: pg.Client, tag: string): Promise<unknown>;
  enqueueMany(tx: pg.Client, tags: string[]): Promise<unknown>;
  /** What follows `from` in a query with a row for each stored job. */
  stored: string;
  close(): Promise<unknown>;
}

/** Without `handle`, jobs are only stored. */
type Open = (store: Store, handle?: (tag: string) => void) => Promise<JobQueue>;

export const openDulyJobs = (store: Store, handle?: (tag: string) => void) =>
  openDuly(store, {
    tasks: { bench: ({ payload }) => handle!((payload as { tag: string }).tag) },
    schedules: { bench: { task: "bench" } },
    run: handle !== undefined,
  });

export const JOB_QUEUES: Record<string, Open> = {
  async duly(store, handle) {
    const duly = await openDulyJobs(store, handle);
    return {
      enqueue: (tx, tag) => duly.enqueue("bench", { tag }, { tx }),
      enqueueMany: (tx, tags) =>
        duly.enqueueMany(
          "bench",
          tags.map((tag) => ({ payload: { tag } })),
          { tx },
        ),
      stored: `${store.schema}.events`,
      close: duly.close,
    };
  },

  async "pg-boss"({ url, schema }, handle) {
    const { PgBoss } = await import("pg-boss");
    const boss = new PgBoss({ connectionString: url!, schema, useListenNotify: true });
    await boss.on("error", console.error).start();
    await boss.createQueue("bench", { notify: true });
    if (handle)
      await boss.work<{ tag: string }>("bench", { localConcurrency: 16 }, async ([job]) =>
        handle(job.data.tag),
      );
    const within = (tx: pg.Client) => ({
      db: { executeSql: (text: string, values?: unknown[]) => tx.query(text, values) },
    });
    return {
      enqueue: (tx, tag) => boss.send("bench", { tag }, within(tx)),
      enqueueMany: (tx, tags) =>
        boss.insert(
          "bench",
          tags.map((tag) => ({ data: { tag } })),
          within(tx),
        ),
      stored: `${schema}.job where name = 'bench'`,
      close: () => boss.stop(),
    };
  },

  async graphile({ url, schema }, handle) {
    const { Logger, run, runMigrations } = await import("graphile-worker");
    const shared = { connectionString: url!, schema, logger: new Logger(() => () => {}) };
    await runMigrations(shared);
    const runner =
      handle &&
      (await run({
        ...shared,
        concurrency: 16,
        maxPoolSize: 17,
        noHandleSignals: true,
        taskList: { bench: (payload) => handle((payload as { tag: string }).tag) },
      }));
    return {
      enqueue: (tx, tag) => tx.query(`select id from ${schema}.add_job('bench', $1)`, [{ tag }]),
      enqueueMany: (tx, tags) =>
        tx.query(
          `select id from ${schema}.add_jobs(array(select json_populate_recordset(null::${schema}.job_spec, $1)))`,
          [JSON.stringify(tags.map((tag) => ({ identifier: "bench", payload: { tag } })))],
        ),
      stored: `${schema}.jobs`,
      close: async () => runner?.stop(),
    };
  },
};
