import { databases } from "../lib/contenders.js";
import { probe } from "../lib/probe.js";
import type { Row, Workload } from "../lib/workload.js";

const MEASURES = [
  ["idle", "Idle CPU", "%"],
  ["delays", "Delay of another schedule, which is in a group", "ms"],
] as const;

export default {
  name: "open-attempts",
  title: "A server alone, and beside 100,000 deferred attempts",
  async run(context) {
    const [many, seconds] = context.quick ? [1000, 1] : [100_000, 10];
    const rows: Row[] = [];
    for (const { name, url } of databases(context)) {
      const baseline = `${name}, alone`;
      for (const open of [0, many]) {
        const result = await probe<Record<string, number[]>>("open-attempts", {
          url,
          open,
          seconds,
        });
        const against =
          open === 0
            ? { subject: baseline }
            : { subject: `${name}, beside them`, baseline, target: "≤ 1.2×" };
        for (const [field, measure, unit] of MEASURES)
          rows.push({ measure, unit, better: "lower", samples: result[field], ...against });
      }
    }
    return rows.sort((a, b) => a.measure.localeCompare(b.measure));
  },
} satisfies Workload;
