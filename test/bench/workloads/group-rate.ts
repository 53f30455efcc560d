import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { createClient } from "../../../src/client/index.js";
import { cleanUp, startServer } from "../../support/process.js";
import { locationOf, type Store, withStore } from "../lib/store.js";
import { range, sleep, until } from "../lib/timing.js";
import type { Row, Workload } from "../lib/workload.js";

const RATE = 50;

/** Answers 429 to a charge that is the 51st in any one second. */
async function startProvider() {
  const seen = { accepted: [] as number[], ids: new Set(), refused: 0, delays: [] as number[] };
  const server = createServer(async (request, response) => {
    const now = Date.now();
    const isOver = now - (seen.accepted.at(-RATE) ?? 0) < 1000;
    if (request.url === "/charge" && isOver) {
      seen.refused++;
      response.statusCode = 429;
    } else if (request.url === "/charge") {
      seen.accepted.push(now);
      seen.ids.add(request.headers["webhook-id"]);
    } else {
      seen.delays.push(now - Date.parse(((await json(request)) as any).data.scheduled));
    }
    response.end();
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  return { seen, server, origin: `http://127.0.0.1:${(server.address() as AddressInfo).port}` };
}

async function measure(store: Store, charges: number, isResumed: boolean) {
  const { seen, server, origin } = await startProvider();
  try {
    const clients = [];
    for (const _ of range(3)) {
      const { url } = await startServer(["--db", locationOf(store)]);
      clients.push(createClient({ url: `${url}/graphql` }));
    }
    const [client] = clients;
    const accepted = async (request) => assert.notEqual((await request).__typename, "Held");
    const schedule = (name: string, path: string, rest: object) => ({
      name,
      catchUp: "REPLAY",
      action: { webhook: { url: origin + path } },
      ...rest,
    });
    await accepted(client.saveGroup({ input: { name: "provider", rate: RATE, per: "1s" } }));
    const unrelated = schedule("unrelated", "/other", { cadence: { every: "1s" } });
    await accepted(client.saveSchedule({ input: unrelated }));
    await until("the first webhook", () => seen.delays.length > 0, 20);

    let releasedAt = Date.now() + 5000;
    const cadence = { once: new Date(releasedAt).toISOString() };
    const inputs = range(charges).map((index) =>
      schedule(`billing/${index}`, "/charge", { cadence, group: "provider" }),
    );
    await accepted(client.saveSchedules({ inputs }));
    const all = { prefix: "billing/", note: "Benchmark" };
    if (isResumed) await accepted(client.pauseSchedules(all));
    await sleep(releasedAt - Date.now() + (isResumed ? 100 : 0));
    seen.delays.length = 0;
    if (isResumed) {
      releasedAt = Date.now();
      await accepted(client.resumeSchedules(all));
    }
    await until("every charge", () => seen.ids.size === charges, 50);
    assert.equal(seen.accepted.length, charges);
    const ideal = (1000 * charges) / RATE;
    return { ...seen, overIdeal: (seen.accepted.at(-1)! - releasedAt) / ideal };
  } finally {
    await cleanUp();
    server.close();
  }
}

export default {
  name: "group-rate",
  title: "Three servers and 1,000 charges, in a group, against a receiver that allows 50 a second",
  async run({ postgresUrl, quick }) {
    const rows: Row[] = [];
    for (const url of postgresUrl ? [null, postgresUrl] : [null]) {
      for (const isResumed of [false, true]) {
        const result = await withStore(url, (store) =>
          measure(store, quick ? 200 : 1000, isResumed),
        );
        const subject = `${isResumed ? "Released by a resume" : "Due at once"}, ${url ? "PostgreSQL" : "SQLite"}`;
        const row = (measure: string, unit: string, sample: number, most: number): Row => ({
          measure,
          subject,
          unit,
          samples: [sample],
          better: "lower",
          target: `≤ ${most} ${unit}`,
        });
        rows.push(
          row("Answered with 429", "requests", result.refused, 0),
          row("Time to finish, of the ideal", "%", 100 * result.overIdeal, 120),
          row("Longest delay of an unrelated schedule", "ms", Math.max(...result.delays), 250),
        );
      }
    }
    return rows.sort((a, b) => a.measure.localeCompare(b.measure));
  },
} satisfies Workload;
