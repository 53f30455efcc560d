import { againstBestPeer, duly, inTurn, peers, turnsIn } from "../lib/contenders.js";
import { probe } from "../lib/probe.js";
import type { Workload } from "../lib/workload.js";

export default {
  name: "queue",
  title: "No-op function jobs, one at a time: QUEUE, beside each peer's own serial queue",
  async run(context) {
    const size = context.quick ? { count: 100, times: 1 } : { count: 1000, times: 3 };
    const results = await inTurn(
      [...duly(context), ...peers(context)],
      (contender) => {
        // It polls between two jobs, so a shorter run shows the same rate.
        const count = size.count / (contender.subject === "dbos" ? 20 : 1);
        return probe("drain", { ...contender, ...size, count, isSerial: true });
      },
      turnsIn(context),
    );
    return againstBestPeer(
      { measure: "Jobs finished", unit: "/s", better: "higher" },
      results,
      ({ url }) => (url ? "≥ 1×" : "≥ 1.5×"),
    );
  },
} satisfies Workload;
