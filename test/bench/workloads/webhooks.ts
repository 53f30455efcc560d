import { databases } from "../lib/contenders.js";
import { exactlyOnce } from "../lib/exactly-once.js";
import { SMALL_HEAP } from "../lib/memory.js";
import { probe } from "../lib/probe.js";
import { startReceiver } from "../lib/receiver.js";
import { withStore } from "../lib/store.js";
import type { Row, Workload } from "../lib/workload.js";

export default {
  name: "webhooks",
  title: "100,000 schedules whose webhooks are due in the same second",
  long: true,
  async run(context) {
    const count = context.quick ? 5000 : 100_000;
    const rows: Row[] = [];
    const runs = databases(context).flatMap(({ name, url }) => [
      { subject: name, url, flags: [] },
      { subject: `${name}, small heap`, url, flags: SMALL_HEAP },
    ]);
    for (const { subject, url, flags } of runs) {
      const delivered = exactlyOnce(count);
      let lastAt = 0;
      const receiver = await startReceiver((request, response) => {
        delivered.add(String(request.headers["webhook-id"]));
        lastAt = Date.now();
        request.resume().on("end", () => response.end());
      });
      const { due, megabytes } = await withStore(url, (store) =>
        probe<{ due: number; megabytes: number }>(
          "webhooks",
          { store, url: receiver.url, count },
          flags,
        ),
      ).finally(() => receiver.close());
      delivered.verify();
      rows.push(
        {
          measure: "Delivered",
          subject,
          unit: "/s",
          better: "higher",
          samples: [(1000 * count) / (lastAt - due)],
          target: url ? "≥ 2,000 /s" : "≥ 3,000 /s",
        },
        {
          measure: "Peak memory",
          subject,
          unit: "MB",
          better: "lower",
          samples: [megabytes],
          target: "< 300 MB",
        },
      );
    }
    return rows.sort((a, b) => a.measure.localeCompare(b.measure));
  },
} satisfies Workload;
