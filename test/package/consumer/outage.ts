// The same kind of test, on `duly/testing`.
import assert from "node:assert/strict";
import { createTestDuly } from "duly/testing";

await using duly = await createTestDuly({ tasks: { report: (event) => event.origin } });
await duly.client.saveSchedule({
  input: {
    name: "weekdays",
    cadence: { cron: "0 9 * * 1-5", timeZone: "Europe/Paris" },
    catchUp: "LATEST",
    action: { task: "report" },
  },
});
assert.equal((await duly.advance("2d")).length, 2);
const [run, ...others] = await duly.outage("4d");
assert.equal(run.scheduled, "2026-01-06T08:00:00.000Z");
assert.deepEqual(others, []);
console.log("caught up");
