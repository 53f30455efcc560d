import assert from "node:assert/strict";
import { besideLoad } from "../lib/beside.js";
import { clientOf, createSchedules, quiet } from "../lib/history.js";
import { iso, range, slices, until } from "../lib/timing.js";
import type { Workload } from "../lib/workload.js";

const SUBSCRIBERS = 1000;

export default {
  name: "subscribers",
  title: "A one-second schedule beside 1,000 subscribers to quiet schedules, and events elsewhere",
  run(context) {
    // A server takes no more subscriptions than this, so only the events grow.
    const names = range(context.quick ? 20 : SUBSCRIBERS).map((index) => `quiet/${index}`);
    return besideLoad(context, {
      subject: "Events elsewhere",
      size: 1000,
      prepare: (db) =>
        createSchedules(db, [
          ...names.map((name) => quiet(name)),
          quiet("busy", { cadence: { every: "1s", end: iso(Date.now()) } }),
        ]),
      async load(server, size) {
        const client = clientOf(server);
        const stop = new AbortController();
        const heard: string[] = [];
        const listen = (schedule: string) =>
          new Promise<void>((onConnect, reject) => {
            const first = client
              .eventChanged({ schedule }, { signal: stop.signal, onConnect })
              .next();
            first.then(({ value }) => value && heard.push(value.schedule.name), reject);
          });
        for (const some of slices(names, 20)) await Promise.all(some.map(listen));
        const to = Date.now() - 3_600_000;
        await client.backfillSchedule({ name: "busy", from: iso(to - size * 1000), to: iso(to) });
        const where = {
          schedule: "busy",
          origin: ["BACKFILL" as const],
          status: ["SUCCEEDED" as const],
        };
        await until(
          "the events",
          async () => (await client.events({ where, first: 0 })).totalCount === size,
          100,
        );
        await client.runSchedule({ name: names[0] });
        await until("a subscriber's own event", () => heard.length > 0);
        assert.deepEqual(heard, [names[0]]);
        stop.abort();
      },
    });
  },
} satisfies Workload;
