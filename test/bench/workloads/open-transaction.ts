import { probe } from "../lib/probe.js";
import type { Row, Workload } from "../lib/workload.js";

export default {
  name: "open-transaction",
  title: "200 events a second on PostgreSQL, beside a transaction that stays open for five minutes",
  long: true,
  run: ({ postgresUrl: url, quick }) =>
    Promise.all(
      (url ? ["jobs", "triggers"] : []).map(async (source): Promise<Row> => ({
        measure: "Events run, in the last half minute",
        subject: source === "jobs" ? "Jobs of one schedule" : "200 schedules of one second",
        unit: "/s",
        better: "higher",
        samples: await probe("open-transaction", { url, source, seconds: quick ? 10 : 300 }),
        target: "≥ 198 /s",
      })),
    ),
} satisfies Workload;
