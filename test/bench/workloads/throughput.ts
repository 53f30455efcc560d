import { compareDrains } from "../lib/drains.js";
import type { Workload } from "../lib/workload.js";

export default {
  name: "throughput",
  title:
    "Jobs finished and committed, with every subject at the same concurrency and no local queue",
  run: (context) =>
    compareDrains(context, [
      { measure: "No-op, 16 at once", pace: "plain", workMs: 0, count: 5000, target: "≥ 2×" },
      { measure: "10 ms, 16 at once", pace: "plain", workMs: 10, count: 2000, target: "≥ 1×" },
      { measure: "No-op, one at a time", pace: "serial", workMs: 0, count: 1000, target: "≥ 1×" },
    ]),
} satisfies Workload;
