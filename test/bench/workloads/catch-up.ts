import { againstBestPeer, duly, inTurn, peers } from "../lib/contenders.js";
import { probe } from "../lib/probe.js";
import type { Workload } from "../lib/workload.js";

export default {
  name: "catch-up",
  title: "One schedule's missed triggers turned into stored jobs",
  async run(context) {
    const size = context.quick ? { count: 1000, times: 1 } : { count: 10_000, times: 5 };
    const results = await inTurn([...duly(context), ...peers(context)], (contender) => {
      // These two commit each trigger on its own, so a shorter run shows the same rate.
      const oneByOne = ["graphile", "dbos"].includes(contender.subject);
      return probe("catch-up", { ...contender, ...size, count: size.count / (oneByOne ? 5 : 1) });
    });
    const rate = { unit: "/s", better: "higher" } as const;
    return againstBestPeer({ ...rate, measure: "Jobs stored" }, results, () => "≥ 4×");
  },
} satisfies Workload;
