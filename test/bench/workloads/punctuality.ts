import { againstBestPeer, duly, inTurn, peers, turnsIn } from "../lib/contenders.js";
import { probe } from "../lib/probe.js";
import type { Workload } from "../lib/workload.js";

export default {
  name: "punctuality",
  title: "One schedule on an idle server",
  async run(context) {
    const size = { pace: "plain", count: 1, times: context.quick ? 1 : 7 };
    return againstBestPeer(
      { measure: "Due to handler", unit: "ms", better: "lower" },
      await inTurn(
        [...duly(context), ...peers(context)],
        (contender) => probe("fire", { ...contender, ...size }),
        turnsIn(context),
      ),
      () => "≤ 1.5×",
    );
  },
} satisfies Workload;
