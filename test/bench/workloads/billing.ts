import { billFourteenMonths } from "../../support/billing-months.js";
import { locationOf, withStore } from "../lib/store.js";
import type { Row, Workload } from "../lib/workload.js";

export default {
  name: "billing",
  title: "The billing recipe for 5,000 customers over 14 months, each bill checked",
  long: true,
  async run({ postgresUrl, quick }) {
    const rows: Row[] = [];
    for (const url of postgresUrl ? [null, postgresUrl] : [null]) {
      const started = performance.now();
      const bills = await withStore(url, (store) =>
        billFourteenMonths(locationOf(store), quick ? 150 : 5000),
      );
      rows.push({
        measure: `Time for ${bills} bills on the manual clock`,
        subject: url ? "PostgreSQL" : "SQLite",
        unit: "s",
        samples: [(performance.now() - started) / 1000],
        better: "lower",
      });
    }
    return rows;
  },
} satisfies Workload;
