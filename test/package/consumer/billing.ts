// A user's integration test, compiled and run against the installed package.
import assert from "node:assert/strict";
import { createDuly, type TaskEvent } from "duly";
import { createClient } from "duly/client";

const billed: string[] = [];
function invoice(event: TaskEvent<{ plan: string }>): void {
  billed.push(`${event.payload.plan} due ${event.scheduled}, run ${event.actual}`);
}

const duly = await createDuly({
  db: ":memory:",
  tasks: { invoice },
  clock: "2026-01-01T00:00:00Z",
});
const saved = await duly.client.saveSchedule({
  input: {
    name: "invoices",
    cadence: { every: "10m" },
    catchUp: "REPLAY",
    action: { task: "invoice" },
    payload: { plan: "gold" },
  },
});
// @ts-expect-error Forgetting Held does not compile.
assert.ok(saved.next);
if (saved.__typename === "Held") throw new Error(saved.message);
assert.equal(saved.next, "2026-01-01T00:10:00.000Z");

await duly.client.advanceClock({ to: "2026-01-01T00:15:00Z", outage: true });
assert.deepEqual(billed, ["gold due 2026-01-01T00:10:00.000Z, run 2026-01-01T00:15:00.000Z"]);

const mounted = createClient({
  url: "http://localhost/graphql",
  fetch: (url, init) => duly.fetch(new Request(url, init)),
});
assert.equal((await mounted.schedule({ name: "invoices" }))?.tally.replayed, 1);

await duly.close();
console.log("billed once");
