import { againstBestPeer, duly, inTurn, peers, turnsIn } from "../lib/contenders.js";
import { probe } from "../lib/probe.js";
import type { Row, Workload } from "../lib/workload.js";

const MEASURES = [
  [
    "single",
    1000,
    { measure: "One job in each transaction", unit: "/s", better: "higher" },
    "≥ 1×",
  ],
  [
    "batch",
    20,
    { measure: "1,000 jobs in each transaction", unit: "/s", better: "higher" },
    "≥ 1×",
  ],
  [
    "latency",
    25,
    { measure: "From the commit to the handler", unit: "ms", better: "lower" },
    "≤ 1.2×",
  ],
] as const;

export default {
  name: "enqueue",
  title: "Jobs enqueued in the application's own transaction, on one connection",
  async run(context) {
    const contenders = [...duly(context), ...peers(context)].filter(
      ({ url, subject }) => url !== null && subject !== "dbos",
    );
    const rows: Row[] = [];
    for (const [measure, full, described, target] of MEASURES) {
      const transactions = context.quick ? full / 5 : full;
      const results = await inTurn(
        contenders,
        (contender) => probe("enqueue", { ...contender, measure, transactions }),
        turnsIn(context),
      );
      rows.push(...againstBestPeer(described, results, () => target));
    }
    return rows;
  },
} satisfies Workload;
