import { databases } from "../lib/contenders.js";
import { probe } from "../lib/probe.js";
import type { Row, Workload } from "../lib/workload.js";

const MEASURES = [
  ["idle", "Idle processor time", "ms/s"],
  ["startMs", "From an enqueue to its start", "ms"],
] as const;

export default {
  name: "future-jobs",
  title: "A worker beside a million jobs that are due next month",
  long: true,
  async run(context) {
    const [many, idleMs] = context.quick ? [20_000, 2000] : [1_000_000, 5000];
    const rows: Row[] = [];
    for (const { name, url } of databases(context)) {
      const baseline = `${name}, none`;
      for (const futureJobs of [0, many]) {
        const result = await probe<Record<string, number[]>>("future-jobs", {
          url,
          futureJobs,
          idleMs,
        });
        const subject = futureJobs === 0 ? baseline : `${name}, ${futureJobs.toLocaleString("en")}`;
        const target = futureJobs === 0 ? undefined : "≤ 1.2×";
        for (const [field, measure, unit] of MEASURES)
          rows.push({
            measure,
            unit,
            better: "lower",
            subject,
            samples: result[field],
            baseline,
            target,
          });
      }
    }
    return rows;
  },
} satisfies Workload;
