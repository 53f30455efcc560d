import assert from "node:assert/strict";
import type { Server } from "../../support/process.js";
import { stored } from "../../support/stored.js";
import { besideLoad, type Load } from "../lib/beside.js";
import { createSchedules, insertEvents, quiet } from "../lib/history.js";
import { range } from "../lib/timing.js";
import type { Row, Workload } from "../lib/workload.js";

/** Six readers send each query at once. The replies are not parsed, since this process also times the triggers. */
async function readAtOnce({ url }: Server, queries: string[]) {
  const statuses = new Set<number>();
  const read = async (query: string) => {
    const response = await fetch(`${url}/graphql`, {
      method: "POST",
      headers: { "content-type": "application/json", accept: "application/graphql-response+json" },
      body: JSON.stringify({ query }),
    });
    await response.body!.pipeTo(new WritableStream());
    statuses.add(response.status);
  };
  for (const query of queries) await Promise.all(range(6).map(() => read(query)));
  assert.ok(statuses.has(200), "No reply was answered.");
  assert.deepEqual(
    [...statuses].filter((status) => ![200, 400, 503].includes(status)),
    [],
  );
}

const events = (first: number, fields: string) =>
  `events(where: { schedule: "history" }, first: ${first}) { nodes { ${fields} } }`;

const outputsOf = (kind: string, output: string): Load => ({
  subject: `Six reads at once of 250 KB outputs of ${kind}`,
  size: 1000,
  tenTimes: false,
  megabytes: 600,
  async prepare(db, size) {
    await createSchedules(db, [quiet("history")]);
    await insertEvents(db, size, 1000);
    await stored(
      db,
      `insert into {event_outputs} (scheduled, schedule_id, serial, output)
      select scheduled, schedule_id, serial, '${output}' from {events}`,
    );
  },
  load: (server) =>
    readAtOnce(
      server,
      [1000, 250, 100, 50].map((first) => `{ ${events(first, "output")} }`),
    ),
});

const FIELDS =
  "id status origin scheduled actual finishedAt schedule { name state } attempts { number error }";

const manyRows: Load = {
  subject: "Six reads at once of 50 pages of events",
  size: 1000,
  tenTimes: false,
  megabytes: 600,
  async prepare(db, size) {
    await createSchedules(db, [quiet("history")]);
    await insertEvents(db, size, 1000);
  },
  load: (server) =>
    readAtOnce(server, [
      `{ ${range(50)
        .map((n) => `a${n}: ${events(1000, FIELDS)}`)
        .join(" ")} }`,
    ]),
};

export default {
  name: "large-replies",
  title: "A one-second schedule beside the largest reads that the limits allow",
  async run(context) {
    const rows: Row[] = [];
    const text = outputsOf("text", `"${"x".repeat(250_000)}"`);
    const objects = outputsOf("empty objects", `[${"{},".repeat(83_000)}{}]`);
    for (const load of [text, objects, manyRows]) rows.push(...(await besideLoad(context, load)));
    return rows.sort((a, b) => a.measure.localeCompare(b.measure));
  },
} satisfies Workload;
