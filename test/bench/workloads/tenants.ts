import assert from "node:assert/strict";
import { type Client, createClient } from "../../../src/client/index.js";
import { createDuly } from "../../../src/index.js";
import { databases } from "../lib/contenders.js";
import { createSchedules, insertEvents, quiet } from "../lib/history.js";
import { locationOf, type Store, vacuum, withStore } from "../lib/store.js";
import { millisecondsOf, range, repeat } from "../lib/timing.js";
import type { Row, Workload } from "../lib/workload.js";

const OWN = 100;
const NEWEST = { order: "NEWEST_FIRST" } as const;
const LISTS: Record<string, (client: Client) => Promise<{ nodes: unknown[] }>> = {
  Schedules: (client) => client.schedules(),
  Events: (client) => client.events(NEWEST),
  "Failed events": (client) => client.events({ ...NEWEST, where: { status: ["FAILED"] } }),
  Changes: (client) => client.changes(),
};

/** The tenant's rows are the oldest, so that a list which walks through the others finds them last. */
async function measure(store: Store, others: number) {
  const db = locationOf(store);
  const names = [...range(OWN).map((n) => `own/${n}`), ...range(others).map((n) => `other/${n}`)];
  await createSchedules(
    db,
    names.map((name) => quiet(name)),
  );
  const state = "case when n % 7 = 0 then 'FAILED' else 'SUCCEEDED' end";
  await insertEvents(db, 10 * OWN, 1000, { scheduled: "n", schedule_id: `n % ${OWN} + 1`, state });
  await insertEvents(db, 10 * others, 1000, { schedule_id: `n % ${others} + ${OWN + 1}`, state });
  await vacuum(store);
  const duly = await createDuly({
    db,
    authorize: () => ({ actor: "tenant", access: "FULL", prefix: "own/" }),
  });
  const client = createClient({
    url: "http://localhost/graphql",
    fetch: (url, init) => duly.fetch(new Request(url, init)),
  });
  const samples: Record<string, number[]> = {};
  for (const [name, list] of Object.entries(LISTS)) {
    const read = async () => assert.equal((await list(client)).nodes.length, 100);
    samples[name] = (await repeat(30, () => millisecondsOf(read))).slice(-15);
  }
  await duly.close();
  return samples;
}

export default {
  name: "tenants",
  title: "Lists of a tenant with 100 schedules, beside 500 of others (small) and 50,000 (large)",
  async run(context) {
    const others = context.quick ? 100 : 500;
    const rows: Row[] = [];
    for (const { name, url } of databases(context)) {
      const small = await withStore(url, (store) => measure(store, others));
      const large = await withStore(url, (store) => measure(store, 100 * others));
      const baseline = `${name}, small`;
      for (const list of Object.keys(LISTS)) {
        const cost = { measure: list, unit: "ms", better: "lower" } as const;
        rows.push(
          { ...cost, subject: baseline, samples: small[list] },
          { ...cost, subject: `${name}, large`, samples: large[list], baseline, target: "≤ 1.5×" },
        );
      }
    }
    return rows;
  },
} satisfies Workload;
