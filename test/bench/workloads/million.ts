import { compareSizes } from "../lib/sizes.js";
import type { Workload } from "../lib/workload.js";

export default {
  name: "million",
  title: "From 100,000 schedules of mixed kinds and zones (small) to 1,000,000 (large)",
  long: true,
  run(context) {
    const [schedules, events] = [context.quick ? 2000 : 100_000, 20_000];
    return compareSizes(context, [
      { schedules, events },
      { schedules: 10 * schedules, events },
    ]);
  },
} satisfies Workload;
