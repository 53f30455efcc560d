import assert from "node:assert/strict";
import { stored } from "../../support/stored.js";
import { besideLoad, type Load } from "../lib/beside.js";
import { clientOf, createSchedules, insertEvents, quiet } from "../lib/history.js";
import { iso, range } from "../lib/timing.js";
import type { Workload } from "../lib/workload.js";

const DAY = 86_400_000;

const cancelling: Load = {
  subject: "cancelEvents and retryEvents",
  size: 500_000,
  async prepare(db, size) {
    await createSchedules(db, [quiet("backlog")]);
    await stored(db, "update {schedules} set state = 'PAUSED'");
    await insertEvents(db, size, 1000, { state: "'QUEUED'", actual: "null", finished_at: "null" });
  },
  async load(server, size) {
    const client = clientOf(server);
    const where = { schedule: "backlog" };
    const all = { __typename: "EventChanges", changed: size, warnings: [] };
    assert.deepEqual(await client.cancelEvents({ where }), all);
    assert.deepEqual(await client.retryEvents({ where: { ...where, status: ["CANCELLED"] } }), all);
  },
};

const everyMinute = (size: number, payload: number) =>
  range(size).map((index) => quiet(`behind/${index}`, { cadence: { every: "1m" }, payload }));

const saving: Load = {
  subject: "saveSchedules of those a day behind",
  size: 1000,
  // One save takes no more, and these make 1.44 million events.
  tenTimes: false,
  prepare: (db, size) => createSchedules(db, everyMinute(size, 1), iso(Date.now() - DAY)),
  async load(server, size) {
    const client = clientOf(server);
    assert.equal((await client.saveSchedules({ inputs: everyMinute(size, 2) }))["changed"], size);
    assert((await client.schedule({ name: `behind/${size - 1}` })).tally.replayed >= 1438);
  },
};

const replaying: Load = {
  subject: "A backfill, a resume and a `since`",
  size: 10_000,
  async load(server, size) {
    const client = clientOf(server);
    // Whole seconds, so that each range has exactly `size` triggers.
    const to = Math.floor(Date.now() / 1000) * 1000 - 1000;
    const cadence = { every: "1s", end: iso(to - 1) };
    const since = iso(to - size * 1000 - 1);
    await client.saveSchedule({ input: quiet("backfilled", { cadence }) });
    assert.equal(
      (await client.backfillSchedule({ name: "backfilled", from: since, to: iso(to) }))["created"],
      size,
    );
    await client.saveSchedule({ input: quiet("held", { cadence, since, catchUp: "ASK" }) });
    assert.equal((await client.resumeSchedule({ name: "held", mode: "REPLAY" }))["replayed"], size);
    assert.equal(
      (await client.saveSchedule({ input: quiet("since", { cadence, since }) }))["tally"].replayed,
      size,
    );
  },
};

const pausing: Load = {
  subject: "pauseSchedules and resumeSchedules",
  size: 10_000,
  prepare: (db, size) =>
    createSchedules(
      db,
      range(size).map((index) => quiet(`many/${index}`)),
    ),
  async load(server, size) {
    const all = { prefix: "many/", note: "Benchmark" };
    assert.equal((await clientOf(server).pauseSchedules(all))["changed"], size);
    assert.equal((await clientOf(server).resumeSchedules(all))["changed"], size);
  },
};

export default {
  name: "bulk-changes",
  title: "A one-second schedule beside requests that change many events or schedules",
  long: true,
  async run(context) {
    const rows = [];
    for (const load of [cancelling, saving, replaying, pausing])
      rows.push(...(await besideLoad(context, load)));
    return rows.sort((a, b) => a.measure.localeCompare(b.measure));
  },
} satisfies Workload;
