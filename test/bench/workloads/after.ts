import assert from "node:assert/strict";
import { createDuly } from "../../../src/index.js";
import { databases } from "../lib/contenders.js";
import { locationOf, type Store, vacuum, withStore } from "../lib/store.js";
import { iso, millisecondsOf, range, sleep, slices, until } from "../lib/timing.js";
import type { Row, Workload } from "../lib/workload.js";

const YEAR = 365 * 86_400_000;
const SAMPLES = 7;

async function saveAll(duly, inputs: object[]) {
  for (const slice of slices(inputs, 1000)) {
    const withMode = slice.map((input) => ({ catchUp: "REPLAY", ...input }));
    const saved = await duly.client.saveSchedules({ inputs: withMode });
    assert.equal(saved.__typename, "ScheduleChanges", saved.message);
  }
}

/** 100 schedules with a backlog each, all behind a trigger that a person has yet to decide. */
async function addWaiting(duly, events: number) {
  const since = iso(Date.now() - YEAR);
  const start = Date.parse(since) + 1000;
  const cadence = { every: "1s", start: iso(start), count: events / 100 };
  await saveAll(duly, [{ name: "stuck", cadence: { once: iso(start) }, since, catchUp: "ASK" }]);
  await saveAll(
    duly,
    range(100).map((index) => ({
      name: `waiting/${index}`,
      cadence,
      since,
      overlap: index % 2 === 0 ? "QUEUE" : "ALLOW",
      action: { task: "never" },
      after: ["stuck"],
    })),
  );
  const pending = await duly.client.events({ where: { status: ["PENDING"] }, first: 1 });
  assert.equal(pending.totalCount, events);
  // Side by side, each event is checked once, in the background. Idle is what comes after that.
  const isChecked = async (index: number) => {
    const where = { schedule: `waiting/${index}` };
    const { nodes } = await duly.client.events({ where, order: "NEWEST_FIRST", first: 1 });
    return nodes[0].awaited !== null;
  };
  for (const index of range(100).filter((each) => each % 2 === 1))
    await until("the first check of each event", () => isChecked(index), 500);
}

async function cpuShare(sampleMs: number) {
  const before = process.cpuUsage();
  const milliseconds = await millisecondsOf(() => sleep(sampleMs));
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 10 / milliseconds;
}

async function measure(store: Store, waiting: number, sampleMs: number) {
  const finishedAt = new Map<string, number>();
  const [delays, handovers]: number[][] = [[], []];
  const tasks = {
    never: () => assert.fail("A waiting event ran."),
    async first({ scheduled }) {
      delays.push(Date.now() - Date.parse(scheduled));
      await sleep(100);
      finishedAt.set(scheduled, performance.now());
    },
    second: ({ scheduled }) => void handovers.push(performance.now() - finishedAt.get(scheduled)!),
  };
  const duly = await createDuly({ db: locationOf(store), tasks });
  try {
    if (waiting > 0) await addWaiting(duly, waiting);
    await vacuum(store);
    await sleep(3000);
    const idle = [await cpuShare(sampleMs), await cpuShare(sampleMs), await cpuShare(sampleMs)];
    const cadence = { every: "1s" };
    await saveAll(duly, [
      { name: "first", cadence, action: { task: "first" } },
      { name: "second", cadence, action: { task: "second" }, after: ["first"] },
    ]);
    await until("the pipeline", () => handovers.length > SAMPLES, 100);
    assert.ok(handovers.every((ms) => ms >= 0));
    return { idle, delays: delays.slice(1), handovers: handovers.slice(1) };
  } finally {
    await duly.close();
  }
}

export default {
  name: "after",
  title: "A pipeline of two stages, alone and beside 100,000 events that wait for another schedule",
  async run(context) {
    const [waiting, sampleMs] = context.quick ? [1000, 1000] : [100_000, 2000];
    const rows: Row[] = [];
    for (const { name, url } of databases(context)) {
      const alone = await withStore(url, (store) => measure(store, 0, sampleMs));
      const beside = await withStore(url, (store) => measure(store, waiting, sampleMs));
      const baseline = `${name}, alone`;
      const compare = (measured: string, unit: string, key: keyof typeof alone, target: string) => {
        const row = { measure: measured, unit, better: "lower" } as const;
        rows.push(
          { ...row, subject: baseline, samples: alone[key] },
          { ...row, subject: `${name}, beside them`, samples: beside[key], baseline, target },
        );
      };
      compare("From a success to the event after it", "ms", "handovers", "≤ 100 ms");
      compare("Idle CPU", "%", "idle", "≤ 1.2×");
      compare("Delay of the first stage", "ms", "delays", "≤ 1.2×");
    }
    return rows.sort((a, b) => a.measure.localeCompare(b.measure));
  },
} satisfies Workload;
