import { compareSizes } from "../lib/sizes.js";
import type { Workload } from "../lib/workload.js";

export default {
  name: "growth",
  title: "From 100,000 events (small) to 1,000,000 (large), beside 10,000 schedules",
  run(context) {
    const [schedules, events] = context.quick ? [1000, 20_000] : [10_000, 100_000];
    return compareSizes(context, [
      { schedules, events },
      { schedules, events: (context.quick ? 2 : 10) * events },
    ]);
  },
} satisfies Workload;
