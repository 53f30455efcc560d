import assert from "node:assert/strict";
import { databases } from "../lib/contenders.js";
import { probe } from "../lib/probe.js";
import { withStore } from "../lib/store.js";
import { iso, millisecondsOf } from "../lib/timing.js";
import type { Row, Workload } from "../lib/workload.js";
import { countEvents, type Duly, openDuly } from "../subjects/duly-library.js";

export default {
  name: "upgrade",
  title: "The first start on a million events and 10,000 schedules that --earlier stored",
  long: true,
  async run(context) {
    const { earlier, quick } = context;
    const size = quick ? { schedules: 1000, events: 10_000 } : { schedules: 10_000, events: 1e6 };
    const rows: Row[] = [];
    for (const { name, url } of earlier ? databases(context) : []) {
      const milliseconds = await withStore(url, async (store) => {
        const start = Date.parse("2026-01-01T00:00:00Z");
        const { now } = await probe<{ now: number }>("fill", { store, size, start, ...earlier });
        let duly: Duly;
        const open = async () => void (duly = await openDuly(store, { clock: iso(now) }));
        const took = await millisecondsOf(open);
        assert.equal(await countEvents(duly, { status: ["SUCCEEDED"] }), size.events);
        await duly.close();
        return took;
      });
      const measure = `From ${earlier.label}`;
      rows.push({ measure, subject: name, unit: "ms", better: "lower", samples: [milliseconds] });
    }
    return rows;
  },
} satisfies Workload;
