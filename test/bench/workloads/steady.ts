import { databases } from "../lib/contenders.js";
import { probe } from "../lib/probe.js";
import type { Row, Workload } from "../lib/workload.js";
import type { Reading } from "../probes/steady.js";

const MEASURES = [
  { key: "heap", measure: "Heap after collection", unit: "MB" },
  { key: "log", measure: "SQLite log", unit: "MB" },
  { key: "delay", measure: "Due to handler (planning and claiming)", unit: "ms" },
] as const;

export default {
  name: "steady",
  title: "Ten minutes of 200 triggers a second, on both databases at the same time",
  long: true,
  async run(context) {
    const size = context.quick
      ? { schedules: 20, readings: 5, secondsApart: 2 }
      : { schedules: 200, readings: 40, secondsApart: 15 };
    const fifth = size.readings / 5;
    const rows = databases(context).map(async ({ name, url }) => {
      const readings = await probe<Reading[]>("steady", { url, ...size });
      // The first fifth is the warm-up.
      const [early, late] = [readings.slice(fifth, 2 * fifth), readings.slice(-fifth)];
      const baseline = `${name}, second fifth`;
      return MEASURES.filter(({ key }) => key !== "log" || !url).flatMap(
        ({ key, ...rest }): Row[] => [
          { ...rest, better: "lower", subject: baseline, samples: early.map((each) => each[key]) },
          {
            ...rest,
            better: "lower",
            subject: `${name}, last fifth`,
            samples: late.map((each) => each[key]),
            baseline,
            target: "≤ 1.2×",
          },
        ],
      );
    });
    return (await Promise.all(rows)).flat();
  },
} satisfies Workload;
