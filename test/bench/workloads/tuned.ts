import { compareDrains } from "../lib/drains.js";
import type { Workload } from "../lib/workload.js";

export default {
  name: "tuned",
  title: "Jobs finished and committed, with every subject tuned: Duly at a concurrency of 1,000",
  run: (context) =>
    compareDrains(context, [
      { measure: "No-op", pace: "tuned", workMs: 0, count: 50_000, target: "≥ 0.6×" },
      { measure: "10 ms", pace: "tuned", workMs: 10, count: 30_000 },
    ]),
} satisfies Workload;
