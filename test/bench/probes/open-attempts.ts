import assert from "node:assert/strict";
import { vacuum, withStore } from "../lib/store.js";
import { idleShares, sleep, until } from "../lib/timing.js";
import { accepted, countEvents, openDuly, storeBacklog } from "../subjects/duly-library.js";

interface Options {
  url: string | null;
  open: number;
  seconds: number;
}

export default function run({ url, open, seconds }: Options) {
  return withStore(url, async (store) => {
    let deferred = 0;
    const filler = await openDuly(store, {
      concurrency: 1000,
      tasks: { hand: (_, { defer }) => (deferred++, defer()) },
    });
    if (open > 0) {
      const input = {
        name: "open",
        overlap: "ALLOW" as const,
        action: { task: "hand" },
        timeout: "1d",
      };
      await storeBacklog(filler, open, input);
      await accepted(filler.client.resumeSchedule({ name: "open" }));
      await until("every attempt", () => deferred === open, 50);
    }
    await filler.close();
    await vacuum(store);

    const delays: number[] = [];
    const timed = ({ scheduled }) => void delays.push(Date.now() - Date.parse(scheduled));
    const duly = await openDuly(store, {
      tasks: { timed, hand: () => assert.fail("It ran again.") },
    });
    const cadence = { every: "1s", count: seconds + 2 };
    const input = { name: "timed", cadence, catchUp: "REPLAY" as const, action: { task: "timed" } };
    await accepted(duly.client.saveGroup({ input: { name: "one", concurrency: 1 } }));
    const start = new Date(Date.now() + 1000).toISOString();
    await accepted(
      duly.client.saveSchedule({
        input: { ...input, cadence: { ...cadence, start }, group: "one" },
      }),
    );
    await until("the other schedule", () => delays.length === cadence.count, 200);

    globalThis.gc!();
    await sleep(1000);
    const idle = await idleShares((1000 * seconds) / 2);
    assert.equal(await countEvents(duly, { status: ["RUNNING"] }), open);
    await duly.close();
    return { idle, delays: delays.slice(2) };
  });
}
