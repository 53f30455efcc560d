import { duly, inTurn, rowOf } from "../lib/contenders.js";
import { probe } from "../lib/probe.js";
import type { Workload } from "../lib/workload.js";

export default {
  name: "fairness",
  title: "A third schedule beside a backlog of 100,000 and a hanging receiver, both under ALLOW",
  async run(context) {
    const size = context.quick ? { backlog: 20_000, times: 2 } : { backlog: 100_000, times: 7 };
    const results = await inTurn(duly(context), ({ url }) => probe("fairness", { url, ...size }));
    const delay = { unit: "ms", better: "lower" } as const;
    return [
      ...results.map((result) => rowOf({ ...delay, measure: "Due to handler" }, result)),
      ...results.map((result) => ({
        ...rowOf({ ...delay, measure: "Longest delay" }, result),
        samples: [Math.max(...result.samples)],
        target: "≤ 250 ms",
      })),
    ];
  },
} satisfies Workload;
