import assert from "node:assert/strict";
import { withStore } from "../lib/store.js";
import { millisecondsOf } from "../lib/timing.js";
import { openDuly } from "../subjects/duly-library.js";

/** One sample, since a second would find the first one's work in a cache. */
export default function run({ rrule }: { rrule: string }) {
  return withStore(null, async (store) => {
    const duly = await openDuly(store, {});
    const cadence = { rrule, start: "2027-01-01T00:00:00Z", timeZone: "Europe/Berlin" };
    const milliseconds = await millisecondsOf(async () => {
      const result = await duly.client.saveSchedule({
        input: { name: "hostile", cadence, catchUp: "REPLAY" },
      });
      assert.equal(result.__typename, "Held");
    });
    await duly.close();
    return [milliseconds];
  });
}
