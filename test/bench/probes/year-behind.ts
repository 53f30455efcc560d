import assert from "node:assert/strict";
import { withStore } from "../lib/store.js";
import { iso, millisecondsOf, repeat } from "../lib/timing.js";
import { accepted, graphql, openDuly, type ScheduleInput } from "../subjects/duly-library.js";

const START = Date.parse("2025-01-01T00:00:00Z");
const SECONDS = 365 * 86_400;
const LEDGER = `{
  schedule(name: "behind") {
    tally { onTime skipped }
    oldest: triggers(outcome: SKIPPED) { nodes { scheduled } }
    newest: triggers(outcome: SKIPPED, order: NEWEST_FIRST) { nodes { scheduled } }
  }
}`;

interface Options {
  url: string | null;
  cadence: ScheduleInput["cadence"];
  times: number;
}

export default function run({ url, cadence, times }: Options) {
  return repeat(times, () =>
    withStore(url, async (store) => {
      const duly = await openDuly(store, { clock: iso(START) });
      const { client } = duly;
      await accepted(
        client.saveSchedule({ input: { name: "behind", cadence, catchUp: "FUTURE_ONLY" } }),
      );
      const milliseconds = await millisecondsOf(() =>
        accepted(client.advanceClock({ to: iso(START + SECONDS * 1000), outage: true })),
      );
      const { tally, oldest, newest } = (await graphql(duly, LEDGER)).schedule;
      // The last minute's triggers are inside the grace.
      assert.deepEqual(tally, { onTime: 61, skipped: SECONDS - 61 });
      assert.equal(oldest.nodes[0].scheduled, iso(START + 1000));
      assert.equal(newest.nodes[0].scheduled, iso(START + tally.skipped * 1000));
      await duly.close();
      return milliseconds;
    }),
  );
}
