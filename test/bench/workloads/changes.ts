import assert from "node:assert/strict";
import { createDuly } from "../../../src/index.js";
import { Change } from "../../../src/scheduler/change/change.js";
import { stored } from "../../support/stored.js";
import { databases } from "../lib/contenders.js";
import { quiet } from "../lib/history.js";
import { locationOf, type Store, withStore } from "../lib/store.js";
import { millisecondsOf, range } from "../lib/timing.js";
import type { Row, Workload } from "../lib/workload.js";

const SIZE = 1000;
const WARM_UP = 2;
const SAVES = { added: "Creating", changed: "Editing" };

/** Duly has no switch for the record, so every other save runs with the one call to it taken out. */
async function measure(store: Store, rounds: number) {
  const db = locationOf(store);
  const duly = await createDuly({ db });
  const recording = Object.getOwnPropertyDescriptor(Change.prototype, "noteSave")!;
  const samples = { added: [[], []], changed: [[], []] };
  try {
    for (const round of range(2 * rounds)) {
      const isRecorded = round % 2;
      Object.defineProperty(Change.prototype, "noteSave", isRecorded ? recording : { value() {} });
      for (const outcome of Object.keys(SAVES)) {
        const inputs = range(SIZE).map((n) => quiet(`${round}/${n}`, { payload: { n, outcome } }));
        const save = async () =>
          assert.equal((await duly.client.saveSchedules({ inputs }))[outcome], SIZE);
        samples[outcome][isRecorded].push(await millisecondsOf(save));
      }
    }
  } finally {
    Object.defineProperty(Change.prototype, "noteSave", recording);
    await duly.close();
  }
  const [{ count }] = await stored(db, "select count(*) as count from {changes}");
  assert.equal(count, 2 * rounds * SIZE);
  return samples;
}

export default {
  name: "changes",
  title: "saveSchedules of 1,000, with and without the record of changes",
  async run(context) {
    const rows: Row[] = [];
    for (const { name, url } of databases(context)) {
      const samples = await withStore(url, (store) => measure(store, context.quick ? 8 : 22));
      const baseline = `${name}, unrecorded`;
      for (const [outcome, title] of Object.entries(SAVES)) {
        const [without, recorded] = samples[outcome].map((each) => each.slice(WARM_UP));
        const cost = { measure: title, unit: "ms", better: "lower" } as const;
        rows.push(
          { ...cost, subject: baseline, samples: without },
          { ...cost, subject: name, samples: recorded, baseline, target: "≤ 1.33×" },
        );
      }
    }
    return rows;
  },
} satisfies Workload;
