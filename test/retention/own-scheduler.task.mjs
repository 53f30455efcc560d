// Each cycle, Duly records one trigger, then claims, runs and finishes its event.
import { createDuly } from "../../dist/index.js";

let minutes = 0;
let dispatched = 0;
const tasks = { count: () => ++dispatched };
const { client } = await createDuly({ db: ":memory:", clock: "1970-01-01T00:00:00Z", tasks });
await client.saveSchedule({
  input: { name: "count", cadence: { every: "1m" }, catchUp: "REPLAY", action: { task: "count" } },
});

export default async function planAndDispatch() {
  await client.advanceClock({ to: new Date(++minutes * 60_000).toISOString() });
  if (dispatched !== minutes) throw new Error("The trigger was not dispatched.");
}
