import assert from "node:assert/strict";
import { createDuly } from "../../../src/index.js";
import { stored } from "../../support/stored.js";
import { databases } from "../lib/contenders.js";
import { createSchedules, insertEvents, quiet } from "../lib/history.js";
import { locationOf, type Store, vacuum, withStore } from "../lib/store.js";
import { millisecondsOf, range, repeat } from "../lib/timing.js";
import type { Row, Workload } from "../lib/workload.js";

const LISTS = {
  "A list by health": { health: ["FAILING" as const] },
  "A search": { search: "ENTERPRISE" },
};

/** One schedule in 100 is failing, and the same ones have the word in their description. */
async function measure(store: Store, schedules: number, events: number) {
  const db = locationOf(store);
  const inputs = range(schedules, 1).map((id) =>
    quiet(`customer/${id}`, { description: id % 100 === 0 ? "Enterprise plan" : "Monthly plan" }),
  );
  await createSchedules(db, inputs);
  await insertEvents(db, events, 1000, { schedule_id: `n % ${schedules} + 1` });
  await stored(
    db,
    `update {schedules} set health = 'FAILING', failure = '{ "scheduled": 0, "serial": 0, "error": "No" }' where id % 100 = 0`,
  );
  await vacuum(store);
  const duly = await createDuly({ db });
  const samples: Record<string, number[]> = {};
  for (const [name, where] of Object.entries(LISTS)) {
    const read = async () =>
      assert.equal((await duly.client.schedules(where)).nodes.length, schedules / 100);
    samples[name] = (await repeat(30, () => millisecondsOf(read))).slice(-15);
  }
  await duly.close();
  return samples;
}

export default {
  name: "health",
  title: "Lists of 10,000 schedules, with 100,000 events (small) and ten times as many (large)",
  async run(context) {
    const schedules = context.quick ? 200 : 10_000;
    const rows: Row[] = [];
    for (const { name, url } of databases(context)) {
      const small = await withStore(url, (store) => measure(store, schedules, 10 * schedules));
      const large = await withStore(url, (store) => measure(store, schedules, 100 * schedules));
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
