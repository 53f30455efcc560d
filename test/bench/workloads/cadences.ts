import { probe } from "../lib/probe.js";
import { range } from "../lib/timing.js";
import type { Row, Workload } from "../lib/workload.js";

const TARGETS = { cron: undefined, repeat: "≤ 1.5×", rrule: "≤ 5×" };
const MEASURES = { saveMs: "Saving", burstMs: "All due at once" };

const HOSTILE = {
  "30 February, by the second": "FREQ=SECONDLY;BYMONTH=2;BYMONTHDAY=30",
  "An odd second, in steps of two": "FREQ=SECONDLY;INTERVAL=2;BYSECOND=1",
  "The second of one time": "FREQ=SECONDLY;BYHOUR=3;BYSETPOS=2",
  "Long lists that never meet": `FREQ=YEARLY;BYWEEKNO=${range(10, 40).join()};BYYEARDAY=${range(200, 1).join()};BYDAY=MO,TU,WE,TH,FR`,
};

export default {
  name: "cadences",
  title: "10,000 monthly schedules of each kind, and rules that never fire",
  async run({ postgresUrl, quick }) {
    const size = quick ? { count: 500, times: 1 } : { count: 10_000, times: 3 };
    const rows: Row[] = [];
    for (const url of postgresUrl ? [null, postgresUrl] : [null]) {
      for (const [kind, target] of Object.entries(TARGETS)) {
        const samples = await probe("cadences", { url, kind, ...size });
        for (const [figure, measure] of Object.entries(MEASURES)) {
          rows.push({
            measure: `${measure}, ${url ? "PostgreSQL" : "SQLite"}`,
            subject: kind,
            unit: "ms",
            better: "lower",
            samples: samples.map((sample) => sample[figure]),
            baseline: target && "cron",
            target,
          });
        }
      }
    }
    rows.sort((a, b) => a.measure.localeCompare(b.measure));
    for (const [subject, rrule] of Object.entries(HOSTILE)) {
      const samples = await probe("hostile-rule", { rrule });
      rows.push({
        measure: "Holding a rule",
        subject,
        unit: "ms",
        better: "lower",
        samples,
        target: "< 1000 ms",
      });
    }
    return rows;
  },
} satisfies Workload;
