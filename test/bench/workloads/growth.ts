import { databases } from "../lib/contenders.js";
import { probe } from "../lib/probe.js";
import { withStore } from "../lib/store.js";
import type { Row, Workload } from "../lib/workload.js";

export default {
  name: "growth",
  title: "From 10,000 schedules and 100,000 events (small) to ten times as many (large)",
  async run(context) {
    const small = context.quick ? 1000 : 10_000;
    const sizes = [small, (context.quick ? 2 : 10) * small].map((schedules) => ({
      schedules,
      events: 10 * schedules,
    }));
    const rows: Row[] = [];
    for (const { name, url } of databases(context)) {
      await withStore(url, async (store) => {
        const [before, after] = await probe<Record<string, number[]>[]>("growth", { store, sizes });
        const [baseline, subject] = [`${name}, small`, `${name}, large`];
        for (const measure of Object.keys(before)) {
          const cost = { measure, unit: "ms", better: "lower" } as const;
          rows.push(
            { ...cost, subject: baseline, samples: before[measure] },
            { ...cost, subject, samples: after[measure], baseline, target: "≤ 1.5×" },
          );
        }
        rows.push({
          measure: "Idle CPU of Duly's process",
          subject,
          unit: "%",
          better: "lower",
          samples: await probe("idle", { store, sampleMs: context.quick ? 500 : 2000 }),
          target: "< 1%",
        });
      });
    }
    return rows;
  },
} satisfies Workload;
