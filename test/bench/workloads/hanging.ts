import assert from "node:assert/strict";
import { createClient } from "../../../src/client/index.js";
import { besideLoad } from "../lib/beside.js";
import { startReceiver } from "../lib/receiver.js";
import { range, sleep } from "../lib/timing.js";
import type { Workload } from "../lib/workload.js";

export default {
  name: "hanging",
  title: "A one-second schedule beside default schedules that all call one receiver that hangs",
  async run(context) {
    const load = async (server, size: number) => {
      let requests = 0;
      const receiver = await startReceiver(() => requests++);
      const client = createClient({ url: `${server.url}/graphql` });
      // `--quick` must still fill every slot.
      const count = Math.max(16, size);
      for (let first = 0; first < count; first += 500) {
        const inputs = range(Math.min(500, count - first), first).map((index) => ({
          name: `hanging/${index}`,
          cadence: { once: new Date(Date.now() + 2000).toISOString() },
          catchUp: "REPLAY" as const,
          action: { webhook: { url: `${receiver.url}?customer=${index}` } },
        }));
        assert.equal((await client.saveSchedules({ inputs })).__typename, "ScheduleChanges");
      }
      await sleep(7000);
      assert(requests >= 16 && requests < 32, `the receiver got ${requests} requests`);
      // What waited for it then fails quickly, and that backlog must not delay others either.
      receiver.close();
    };
    const hanging = { subject: "Schedules that hang", lateMs: 1000, load };
    return [
      ...(await besideLoad(context, { ...hanging, size: 16 })),
      ...(context.quick
        ? []
        : await besideLoad(context, { ...hanging, size: 10_000, tenTimes: false })),
    ];
  },
} satisfies Workload;
