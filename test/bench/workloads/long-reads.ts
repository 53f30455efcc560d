import assert from "node:assert/strict";
import { besideLoad, type Load } from "../lib/beside.js";
import { createSchedules, insertEvents, quiet } from "../lib/history.js";
import { range } from "../lib/timing.js";
import type { Workload } from "../lib/workload.js";

const aliases = (count: number, field: (index: number) => string) =>
  `{ ${range(count)
    .map((index) => `a${index}: ${field(index)}`)
    .join(" ")} }`;

const counting: Load = {
  subject: "Three requests of 100 counts by lateBy, on events",
  size: 500_000,
  async prepare(db, size) {
    await createSchedules(db, [quiet("history")]);
    await insertEvents(db, size, 1000);
  },
  async load(server) {
    const query = aliases(
      100,
      (index) => `events(where: { lateBy: "${index + 1}h" }) { totalCount }`,
    );
    const replies = Promise.all(range(3).map(() => server.post(query)));
    assert.equal((await fetch(`${server.url}/readyz`)).status, 200);
    for (const { data, errors } of await replies) {
      if (errors) assert.equal(errors[0].extensions.code, "TOO_MUCH_WORK");
      else assert.deepEqual(data.a99, { totalCount: 0 });
    }
  },
};

const listing: Load = {
  subject: "20 lists of ids, on events with 250 KB outputs",
  size: 1000,
  async prepare(db, size) {
    await createSchedules(db, [quiet("history")]);
    // In the event's own row, as release 0.1.0 stored them.
    await insertEvents(db, size, 1000, { output: `'"${"x".repeat(250_000)}"'` });
  },
  async load(server, size) {
    const data = await server.query(
      aliases(20, () => `events(where: { schedule: "history" }, first: 1000) { nodes { id } }`),
    );
    assert.equal(data.a19.nodes.length, Math.min(size, 1000));
  },
};

export default {
  name: "long-reads",
  title: "A one-second schedule beside requests that count or list many events",
  long: true,
  async run(context) {
    const rows = [
      ...(await besideLoad(context, counting)),
      ...(await besideLoad(context, listing)),
    ];
    return rows.sort((a, b) => a.measure.localeCompare(b.measure));
  },
} satisfies Workload;
