import { againstBareSql } from "../lib/bare-share.js";
import { againstBestPeer, duly, inTurn, peers, turnsIn } from "../lib/contenders.js";
import { probe } from "../lib/probe.js";
import type { Workload } from "../lib/workload.js";

export default {
  name: "throughput",
  title: "No-op function jobs, side by side, until the last result is committed",
  async run(context) {
    const size = context.quick ? { count: 5000, times: 1 } : { count: 50_000, times: 3 };
    const contenders = [...duly(context), ...peers(context)];
    const results = await inTurn(
      contenders,
      (contender) => {
        // A subject without batches gets fewer jobs, to take a few seconds like the rest.
        const divisor = contender.subject === "dbos" ? 25 : 1;
        return probe("drain", { ...contender, ...size, count: size.count / divisor });
      },
      turnsIn(context),
    );
    const rate = { unit: "/s", better: "higher" } as const;
    return [
      ...againstBestPeer({ ...rate, measure: "Jobs finished" }, results, ({ url }) =>
        url ? "≥ 0.7×" : "≥ 1.2×",
      ),
      ...(await againstBareSql(
        context,
        { ...rate, measure: "Beside bare completions" },
        { step: "complete", ...size },
        results,
      )),
    ];
  },
} satisfies Workload;
