import type { Size } from "../probes/fill.js";
import { databases } from "./contenders.js";
import { probe, startProbe } from "./probe.js";
import { type Store, withStores } from "./store.js";
import { range } from "./timing.js";
import type { Context, Row } from "./workload.js";

const HOUR = 3_600_000;
type Costs = Record<string, number[]>;

/** Fills a small and a large installation, and sets each cost of the large one against the small. */
export async function compareSizes(context: Context, sizes: [Size, Size]): Promise<Row[]> {
  const rows: Row[] = [];
  for (const { name, url } of databases(context)) {
    const { costs, idle, peaks } = await withStores([url, url], (stores) =>
      measure(stores, sizes, context.quick),
    );
    const [baseline, subject] = [`${name}, small`, `${name}, large`];
    const compare = (measure: string, unit: string, [small, large]: number[][]) => {
      const cost = { measure, unit, better: "lower" } as const;
      rows.push(
        { ...cost, subject: baseline, samples: small },
        { ...cost, subject, samples: large, baseline, target: "≤ 1.5×" },
      );
    };
    for (const measure of Object.keys(costs[0]))
      compare(measure, "ms", [costs[0][measure], costs[1][measure]]);
    compare("Idle CPU of Duly's process", "%", idle);
    for (const [activity, megabytes] of Object.entries(peaks))
      rows.push({
        measure: `Peak memory while ${activity}`,
        subject,
        unit: "MB",
        better: "lower",
        samples: [megabytes],
        target: "< 300 MB",
      });
  }
  return rows;
}

async function measure(stores: Store[], sizes: Size[], quick: boolean) {
  // It begins in the recent past, so that the real clock can take over afterwards.
  const start = Math.floor(Date.now() / HOUR - 5) * HOUR;
  const filled = [];
  for (const [index, store] of stores.entries()) {
    const state = await probe<{ now: number; megabytes: number }>("fill", {
      store,
      size: sizes[index],
      start,
    });
    filled.push({ store, start, ...state });
  }
  const { costs, megabytes } = await probe<{ costs: Costs[]; megabytes: number }>("growth", {
    filled,
  });
  const sampleMs = quick ? 500 : 5000;
  const idle = await Promise.all(stores.map((store) => probe("idle", { store, sampleMs })));
  for (const _ of range(quick ? 1 : 5)) {
    for (const [index, store] of stores.entries()) {
      const began = performance.now();
      const { stop } = await startProbe("ready", { store });
      (costs[index]["Start to ready"] ??= []).push(performance.now() - began);
      await stop();
    }
  }
  return { costs, idle, peaks: { serving: megabytes, filling: filled[1].megabytes } };
}
