import { duly, inTurn, rowOf } from "../lib/contenders.js";
import { probe } from "../lib/probe.js";
import type { Row, Workload } from "../lib/workload.js";

const CADENCES = {
  "Settling `every: 1s`": { every: "1s" },
  "Settling a cron line in New York": { cron: "* * * * * *", timeZone: "America/New_York" },
  "Settling an rrule in UTC": {
    rrule: "FREQ=SECONDLY",
    start: "2025-01-01T00:00:00Z",
    timeZone: "UTC",
  },
  "Settling two cron lines in New York": {
    cronLines: ["*/2 * * * * *", "1/2 * * * * *"],
    timeZone: "America/New_York",
  },
};

export default {
  name: "year-behind",
  title: "A FUTURE_ONLY schedule of one second, after an outage of a year",
  async run(context) {
    const rows: Row[] = [];
    for (const [measure, cadence] of Object.entries(CADENCES)) {
      const results = await inTurn(duly(context), ({ url }) =>
        probe("year-behind", { url, cadence, times: context.quick ? 1 : 3 }),
      );
      for (const result of results) {
        rows.push({
          ...rowOf({ measure, unit: "ms", better: "lower" }, result),
          target: "< 1000 ms",
        });
      }
    }
    return rows;
  },
} satisfies Workload;
