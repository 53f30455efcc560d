import { againstBestPeer, duly, inTurn, peers, turnsIn } from "../lib/contenders.js";
import { probe } from "../lib/probe.js";
import type { Row, Workload } from "../lib/workload.js";

const PACES = { plain: "16 at once", tuned: "tuned" };

export default {
  name: "burst",
  title: "1,000 schedules due in the same second",
  async run(context) {
    const size = context.quick ? { count: 100, times: 1 } : { count: 1000, times: 2 };
    const rows: Row[] = [];
    for (const [pace, label] of Object.entries(PACES)) {
      const results = await inTurn(
        [...duly(context), ...peers(context)],
        (contender) => probe("fire", { ...contender, ...size, pace }),
        turnsIn(context),
      );
      const measure = `Due to handler, p99, ${label}`;
      rows.push(
        ...againstBestPeer({ measure, unit: "ms", better: "lower" }, results, () => "≤ 0.6×"),
      );
    }
    return rows;
  },
} satisfies Workload;
