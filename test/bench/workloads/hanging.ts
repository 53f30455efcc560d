import assert from "node:assert/strict";
import { type Client, createClient } from "../../../src/client/index.js";
import { createDuly } from "../../../src/index.js";
import { besideLoad } from "../lib/beside.js";
import { startReceiver } from "../lib/receiver.js";
import { iso, range, sleep, slices } from "../lib/timing.js";
import type { Workload } from "../lib/workload.js";

const CONCURRENCY = 16;

/** Saves schedules that all call one receiver at `dueAt`, and returns what watches it hang. */
async function saveHanging(client: Client, count: number, dueAt: number) {
  let requests = 0;
  const receiver = await startReceiver(() => requests++);
  const schedules = range(Math.max(CONCURRENCY, count)).map((index) => ({
    name: `hanging/${index}`,
    cadence: { once: iso(dueAt) },
    catchUp: "REPLAY" as const,
    action: { webhook: { url: `${receiver.url}?customer=${index}` } },
  }));
  for (const inputs of slices(schedules, 1000))
    assert.equal((await client.saveSchedules({ inputs })).__typename, "ScheduleChanges");
  return async () => {
    await sleep(6000);
    const hanging = requests;
    // What waited for it then fails quickly, and that backlog must not delay others either.
    receiver.close();
    assert(hanging >= CONCURRENCY && hanging < 2 * CONCURRENCY, `${hanging} requests hung`);
    await sleep(2000);
  };
}

export default {
  name: "hanging",
  title: "A one-second schedule beside default schedules that all call one receiver that hangs",
  async run(context) {
    const onset = await besideLoad(context, {
      subject: "Begin to hang",
      size: CONCURRENCY,
      lateMs: 1000,
      async load({ url }, size) {
        const client = createClient({ url: `${url}/graphql` });
        await (
          await saveHanging(client, size, Date.now() + 1900)
        )();
      },
    });
    let watch = async () => {};
    const backlog = await besideLoad(context, {
      subject: "Wait already",
      size: 10_000,
      lateMs: 1000,
      async prepare(db, size) {
        const dueAt = Date.now();
        const duly = await createDuly({ db, clock: iso(dueAt - 1000), allowHosts: ["127.0.0.1"] });
        watch = await saveHanging(duly.client, size, dueAt);
        await duly.close();
      },
      load: () => watch(),
    });
    return [...onset, ...backlog].sort((a, b) => a.measure.localeCompare(b.measure));
  },
} satisfies Workload;
