import { iso, millisecondsOf, slices } from "../lib/timing.js";
import {
  accepted,
  countEvents,
  graphql,
  hasUnfinished,
  openDuly,
  storeBacklog,
} from "./duly-library.js";
import { AT_ONCE, dailyAt, tagOf, type Subject } from "./subject.js";

const name = "bench";
const action = { task: "bench" };

export const dulySubject = (root?: string): Subject => ({
  async serve(store, handle, pace) {
    const duly = await openDuly(
      store,
      {
        tasks: { bench: (event) => handle((event.payload as { tag: string }).tag) },
        concurrency: AT_ONCE[pace],
      },
      root,
    );
    return {
      // Each time gets new schedules, since a daily one that is moved does not fire twice in a day.
      async schedule(names, due) {
        const cadence = { cron: dailyAt(due), timeZone: "UTC" };
        for (const slice of slices(names, 1000)) {
          const inputs = slice.map((each) => ({
            name: `${each}-${due}`,
            cadence,
            catchUp: "REPLAY" as const,
            action,
            payload: { tag: tagOf(each, due) },
          }));
          await accepted(duly.client.saveSchedules({ inputs }));
        }
      },
      countSchedules: async () =>
        (await graphql(duly, "{ schedules(first: 1) { totalCount } }")).schedules.totalCount,
      close: () => duly.close(),
    };
  },

  async fallBehind(store, missed) {
    const start = Date.parse("2025-01-01T00:00:30Z");
    const duly = await openDuly(store, { clock: iso(start), tasks: { bench() {} } });
    const { client } = duly;
    const cadence = { cron: "* * * * *", timeZone: "UTC" };
    await accepted(client.saveSchedule({ input: { name, cadence, catchUp: "REPLAY", action } }));
    await accepted(client.pauseSchedule({ name }));
    await accepted(client.advanceClock({ to: iso(start + missed * 60_000), outage: true }));
    return {
      catchUp: () => millisecondsOf(() => accepted(client.resumeSchedule({ name }))),
      countStored: () => countEvents(duly, { origin: ["REPLAY"] }),
      close: () => duly.close(),
    };
  },

  async fillBacklog(store, jobs, handle, pace) {
    const tasks = { bench: ({ id }) => handle(id) };
    const duly = await openDuly(
      store,
      { tasks, ...(pace === "tuned" && { concurrency: AT_ONCE.tuned }) },
      root,
    );
    await storeBacklog(duly, jobs, {
      name,
      action,
      overlap: pace === "serial" ? "QUEUE" : "ALLOW",
    });
    return {
      async release() {
        await accepted(duly.client.resumeSchedule({ name }));
      },
      hasUnfinished: () => hasUnfinished(duly),
      countSucceeded: () => countEvents(duly, { status: ["SUCCEEDED"] }),
      close: () => duly.close(),
    };
  },
});
