import { againstBestPeer, duly, inTurn, peers } from "../lib/contenders.js";
import { probe } from "../lib/probe.js";
import type { Workload } from "../lib/workload.js";

export default {
  name: "create",
  title: "Schedules created (Graphile Worker's are configuration, so it takes no part)",
  async run(context) {
    const size = context.quick ? { count: 500, times: 1 } : { count: 3000, times: 3 };
    const storing = peers(context).filter(({ subject }) => subject !== "graphile");
    return againstBestPeer(
      { measure: "Schedules created", unit: "/s", better: "higher" },
      await inTurn([...duly(context), ...storing], (contender) =>
        probe("create", { ...contender, ...size }),
      ),
      () => "≥ 3×",
    );
  },
} satisfies Workload;
