import { againstBestPeer, duly, inTurn, peers, turnsIn } from "../lib/contenders.js";
import { probe } from "../lib/probe.js";
import type { Workload } from "../lib/workload.js";

export default {
  name: "burst",
  title: "1,000 schedules due in the same second",
  async run(context) {
    const size = context.quick ? { count: 100, times: 1 } : { count: 1000, times: 3 };
    const contenders = [...duly(context), ...peers(context)];
    return againstBestPeer(
      { measure: "Due to handler, p99", unit: "ms", better: "lower" },
      await inTurn(
        contenders,
        (contender) => probe("fire", { ...contender, ...size }),
        turnsIn(context),
      ),
      () => "≤ 0.6×",
    );
  },
} satisfies Workload;
