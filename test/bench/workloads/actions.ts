import { duly, inTurn, rowOf } from "../lib/contenders.js";
import { probe } from "../lib/probe.js";
import type { Row, Workload } from "../lib/workload.js";

const CASES = [
  { measure: "Function, QUEUE", kind: "function", overlap: "QUEUE", count: 300 },
  { measure: "Task file, QUEUE", kind: "file", overlap: "QUEUE", count: 300 },
  { measure: "Task file, ALLOW", kind: "file", overlap: "ALLOW", count: 1500 },
  { measure: "Webhook, QUEUE", kind: "webhook", overlap: "QUEUE", count: 300 },
  { measure: "Webhook, ALLOW", kind: "webhook", overlap: "ALLOW", count: 1500 },
];

export default {
  name: "actions",
  title: "One schedule's backlog, with default settings and a receiver in the same process",
  async run(context) {
    const rows: Row[] = [];
    for (const { measure, count, ...rest } of CASES) {
      const size = context.quick ? { count: count / 10, times: 1 } : { count, times: 3 };
      const results = await inTurn(duly(context), ({ url }) =>
        probe("actions", { url, ...rest, ...size }),
      );
      rows.push(...results.map((each) => rowOf({ measure, unit: "/s", better: "higher" }, each)));
    }
    return rows;
  },
} satisfies Workload;
