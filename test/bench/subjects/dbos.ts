// Its queue is polled every 10 ms in place of every second, and tuned it runs 1,000 workflows at once. It
// delays a trigger on purpose, by up to a tenth of the wait for it; that cannot be turned off.
import { DBOS } from "@dbos-inc/dbos-sdk";
import { connect, count, type Store } from "../lib/store.js";
import { millisecondsOf, range, sleep, slices } from "../lib/timing.js";
import { AT_ONCE, dailyAt, tagOf, type Handler, type Pace, type Subject } from "./subject.js";

const queueName = "bench";
const SCHEDULE_POLL_MS = 1000;

// A workflow can be registered only once, and before the first launch.
let handler: Handler;
const workflowFn = DBOS.registerWorkflow(
  async (_scheduled: Date, tag: unknown) => handler((tag as string | null) ?? DBOS.workflowID!),
  { name: "bench" },
);

async function launch({ url, schema }: Store, handle: Handler | null, pace: Pace = "tuned") {
  if (handle) handler = handle;
  DBOS.setConfig({
    name: "bench",
    systemDatabaseUrl: url!,
    systemDatabaseSchemaName: schema,
    schedulerPollingIntervalMs: SCHEDULE_POLL_MS,
    runAdminServer: false,
    logLevel: "error",
    listenQueues: handle ? [queueName] : [],
  });
  await DBOS.launch();
  const limit = pace === "serial" ? { globalConcurrency: 1 } : { workerConcurrency: AT_ONCE[pace] };
  await DBOS.registerQueue(queueName, { ...limit, minPollingIntervalMs: 10 });
}

const close = () => DBOS.shutdown();

export default {
  async serve(store, handle, pace) {
    await launch(store, handle, pace);
    return {
      async schedule(names, due) {
        const shared = { workflowFn, queueName, schedule: dailyAt(due), cronTimezone: "UTC" };
        for (const slice of slices(names, 1000)) {
          await DBOS.applySchedules(
            slice.map((name) => ({ ...shared, scheduleName: name, context: tagOf(name, due) })),
          );
        }
      },
      settle: () => sleep(SCHEDULE_POLL_MS),
      countSchedules: () => count(store, `(*) from ${store.schema}.workflow_schedules`),
      close,
    };
  },

  async fallBehind(store, missed) {
    await launch(store, null);
    await DBOS.applySchedules([
      { scheduleName: "behind", workflowFn, queueName, schedule: "* * * * *" },
    ]);
    await DBOS.pauseSchedule("behind");
    const from = new Date("2025-01-01T00:00:30Z");
    const to = new Date(from.getTime() + missed * 60_000);
    return {
      catchUp: () => millisecondsOf(() => DBOS.backfillSchedule("behind", from, to)),
      countStored: () =>
        count(
          store,
          `(*) from ${store.schema}.workflow_status where workflow_uuid like '%-2025-%'`,
        ),
      close,
    };
  },

  async fillBacklog(store, jobs, handle, pace) {
    await launch(store, null, pace);
    const enqueue = () => DBOS.startWorkflow(workflowFn, { queueName })(new Date(), null);
    for (const slice of slices(range(jobs), 100)) await Promise.all(slice.map(enqueue));
    await close();
    const observer = await connect(store);
    const where = `from ${store.schema}.workflow_status where status`;
    return {
      release: () => launch(store, handle, pace),
      hasUnfinished: async () =>
        (await observer.query(`select 1 ${where} <> 'SUCCESS' limit 1`)).rowCount === 1,
      countSucceeded: () => count(store, `(*) ${where} = 'SUCCESS'`),
      close: () => observer.end().then(close),
    };
  },
} satisfies Subject;
