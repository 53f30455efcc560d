// Tuned as on its performance page: a local queue, which holds 1,000 jobs like the other subjects'
// batches, and batched completions. That page runs 24 jobs at once, which suits no-ops; jobs that
// wait get 1,000. A named queue, which runs one job at a time, is polled every millisecond.
import { EventEmitter, once } from "node:events";
import { Logger, makeWorkerUtils, parseCronItems, run } from "graphile-worker";
import type { CronItem, Task } from "graphile-worker";
import pg from "pg";
import { connect, count, query, type Store } from "../lib/store.js";
import { iso, range, slices } from "../lib/timing.js";
import { AT_ONCE, type Pace, tagOf, type Subject } from "./subject.js";

const MINUTE = 60_000;
const logger = new Logger(() => (level, message) => {
  if (String(level) === "error") console.error(message);
});

function open({ url, schema }: Store, pace: Pace = "tuned", isNoOp = true) {
  const pgPool = new pg.Pool({ connectionString: url!, max: 25 });
  pgPool.on("error", console.error);
  pgPool.on("connect", (client) => client.on("error", console.error));
  const worker = {
    serial: { schema, concurrentJobs: 1, pollInterval: 1 },
    plain: { schema, concurrentJobs: AT_ONCE.plain },
    tuned: {
      schema,
      concurrentJobs: isNoOp ? 24 : AT_ONCE.tuned,
      localQueue: { size: 1000 },
      completeJobBatchDelay: 0,
      failJobBatchDelay: 0,
    },
  }[pace];
  const shared = { pgPool, logger, preset: { worker } };
  return {
    pgPool,
    utils: () => makeWorkerUtils({ ...shared }),
    start: (bench: Task, items: CronItem[] = [], events = new EventEmitter()) =>
      run({
        ...shared,
        events,
        noHandleSignals: true,
        taskList: { bench },
        parsedCronItems: parseCronItems(items),
      }),
  };
}

/** Sets `Date` back by some milliseconds. Timers and `performance` keep real time. */
const RealDate = Date;
function setDateBack(milliseconds: number) {
  const now = () => RealDate.now() - milliseconds;
  globalThis.Date = new Proxy(RealDate, {
    construct: (target, args) => Reflect.construct(target, args.length > 0 ? args : [now()]),
    get: (target, key) => (key === "now" ? now : Reflect.get(target, key)),
  });
}

export default {
  async serve(store, handle, pace) {
    const { start, pgPool } = open(store, pace);
    const task: Task = (payload) => handle((payload as { tag: string }).tag);
    let runner = await start(task);
    let minute = (Math.floor(RealDate.now() / MINUTE) - 100) * MINUTE;
    return {
      // Its schedules are start-up configuration and fire on whole minutes only. To take a sample
      // without waiting a minute, it restarts with a clock on which a minute begins at `due`.
      async schedule(names, due) {
        await runner.stop();
        minute += MINUTE;
        setDateBack(due - minute);
        const items = names.map((identifier) => ({
          task: "bench",
          match: "* * * * *",
          identifier,
          payload: { tag: tagOf(identifier, due) },
        }));
        runner = await start(task, items);
      },
      countSchedules: () => count(store, `(*) from ${store.schema}._private_known_crontabs`),
      close: () => runner.stop().then(() => pgPool.end()),
    };
  },

  async fallBehind(store, missed) {
    const { start, utils, pgPool } = open(store);
    const tools = await utils();
    await tools.migrate();
    await tools.release();
    // The middle of a minute, so that no further trigger comes due during the run.
    setDateBack((RealDate.now() % MINUTE) + MINUTE / 2);
    await query(
      store,
      `insert into ${store.schema}._private_known_crontabs (identifier, known_since) values ($1, $2)`,
      ["behind", iso(Date.now() - missed * MINUTE)],
    );
    const options = { backfillPeriod: missed * MINUTE };
    return {
      async catchUp() {
        const events = new EventEmitter();
        const timeOf = (event: string) => once(events, event).then(() => performance.now());
        const times = Promise.all([timeOf("cron:starting"), timeOf("cron:started")]);
        // No worker has this task, so the jobs are only stored.
        const item = { task: "stored", identifier: "behind", match: "* * * * *", options };
        const runner = await start(() => {}, [item], events);
        const [began, ended] = await times;
        await runner.stop();
        return ended - began;
      },
      countStored: () => count(store, `(distinct run_at) from ${store.schema}.jobs`),
      close: () => pgPool.end(),
    };
  },

  async fillBacklog(store, jobs, handle, pace, isNoOp) {
    const { start, utils, pgPool } = open(store, pace, isNoOp);
    const queueName = pace === "serial" ? "serial" : undefined;
    const tools = await utils();
    await tools.migrate();
    for (const slice of slices(range(jobs), 1000)) {
      await tools.addJobs(slice.map(() => ({ identifier: "bench", payload: {}, queueName })));
    }
    await tools.release();
    const observer = await connect(store);
    const table = `${store.schema}._private_jobs`;
    let runner: Awaited<ReturnType<typeof start>>;
    return {
      async release() {
        runner = await start((_, { job }) => handle(job.id));
      },
      hasUnfinished: async () =>
        (await observer.query(`select 1 from ${table} limit 1`)).rowCount === 1,
      // It deletes a job that succeeds.
      countSucceeded: async () => jobs - (await count(store, `(*) from ${table}`)),
      async close() {
        await runner.stop();
        await Promise.all([observer.end(), pgPool.end()]);
      },
    };
  },
} satisfies Subject;
