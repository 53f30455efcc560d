// Tuned with the options that its docs give for latency and throughput: LISTEN/NOTIFY, batches of
// 1,000, burst fetching and second precision. It has no replay of its own, so catching up is the
// shortest thing that a user could write: previewSchedule, then insert. Its worker rests for half
// a second after each batch that is not full, so without batches a queue is drained by fetch and complete.
import { type Job, PgBoss } from "pg-boss";
import { connect, count, query, type Store } from "../lib/store.js";
import { millisecondsOf, range, sleep, slices } from "../lib/timing.js";
import { AT_ONCE, dailyAt, tagOf, type Subject } from "./subject.js";

const QUEUE = "bench";
const WORK = {
  batchSize: 1000,
  burstWhenBatchFull: true,
  pollingIntervalSeconds: 0.5,
  notifyPollingIntervalSeconds: 0.5,
};
const GOLDEN_RATIO = 1.618;

async function start({ url, schema }: Store, policy = "standard") {
  const boss = new PgBoss({
    connectionString: url!,
    schema,
    max: 25,
    useListenNotify: true,
  });
  boss.on("error", console.error);
  await boss.start();
  await boss.createQueue(QUEUE, { notify: true, policy });
  return boss;
}

async function drainOneByOne(boss: PgBoss, handle: (job: Job<any>) => unknown) {
  for (;;) {
    const [job] = await boss.fetch(QUEUE);
    if (!job) return;
    await handle(job);
    await boss.complete(QUEUE, job.id);
  }
}

export default {
  async serve(store, handle, pace) {
    const run = (job: Job<any>) => handle(job.data.tag);
    const oneEach = { ...WORK, batchSize: 1, localConcurrency: AT_ONCE[pace] };
    const startWorking = async () => {
      const started = await start(store);
      await started.work(QUEUE, pace === "tuned" ? WORK : oneEach, async (jobs) => {
        for (const job of jobs) void run(job);
        if (pace !== "tuned") await drainOneByOne(started, run);
      });
      return started;
    };
    let boss = await startWorking();
    let round = 0;
    return {
      async schedule(names, due) {
        const save = (key: string) =>
          boss.schedule(
            QUEUE,
            dailyAt(due),
            { tag: tagOf(key, due) },
            { key, precision: "second" },
          );
        for (const keys of slices(names, 100)) await Promise.all(keys.map(save));
      },
      // It looks for due schedules once a second, counted from its start, so one start would
      // measure one lucky or unlucky phase. Each round starts it at another point of the second.
      async settle() {
        await boss.stop();
        // Lets the next start read the schedules at once, and not half a minute later.
        await query(store, `update ${store.schema}.version set cron_on = null`);
        const phase = (500 + round++ * GOLDEN_RATIO * 1000) % 1000;
        await sleep((phase - (Date.now() % 1000) + 1000) % 1000);
        boss = await startWorking();
        do await sleep(20);
        while (boss.isTimekeeping());
      },
      countSchedules: () => count(store, `(*) from ${store.schema}.schedule`),
      close: () => boss.stop(),
    };
  },

  async fallBehind(store, missed) {
    const boss = await start(store);
    return {
      catchUp: () =>
        millisecondsOf(async () => {
          let from = new Date(Date.now() - missed * 60_000);
          for (const { length } of slices(range(missed), 1000)) {
            const times = boss.previewSchedule("* * * * *", { from, count: length });
            await boss.insert(
              QUEUE,
              times.map((scheduled) => ({ data: { scheduled } })),
            );
            from = times.at(-1)!;
          }
        }),
      countStored: () => count(store, `(distinct data) from ${store.schema}.job`),
      close: () => boss.stop(),
    };
  },

  async fillBacklog(store, jobs, handle, pace) {
    const boss = await start(store, pace === "serial" ? "singleton" : "standard");
    for (const slice of slices(range(jobs), 1000)) {
      await boss.insert(
        QUEUE,
        slice.map(() => ({})),
      );
    }
    const observer = await connect(store);
    const ours = `from ${store.schema}.job where name = '${QUEUE}'`;
    return {
      async release() {
        if (pace !== "tuned") {
          await Promise.all(
            range(AT_ONCE[pace]).map(() => drainOneByOne(boss, ({ id }) => handle(id))),
          );
          return;
        }
        await boss.work(QUEUE, { ...WORK, localConcurrency: 2 }, async (batch) => {
          await Promise.all(batch.map(async (job) => handle(job.id)));
        });
      },
      hasUnfinished: async () =>
        (await observer.query(`select 1 ${ours} and state < 'completed' limit 1`)).rowCount === 1,
      countSucceeded: () => count(store, `(*) ${ours} and state = 'completed'`),
      close: () => observer.end().then(() => boss.stop()),
    };
  },
} satisfies Subject;
