import assert from "node:assert/strict";
import { startReceiver } from "../lib/receiver.js";
import { withStore } from "../lib/store.js";
import { range, sleep, until } from "../lib/timing.js";
import { accepted, openDuly, storeBacklog } from "../subjects/duly-library.js";

interface Options {
  url: string | null;
  backlog: number;
  times: number;
}

/** Returns the delay of each trigger of a third schedule, from the moment the other two begin. */
export default function run({ url, backlog, times }: Options) {
  return withStore(url, async (store) => {
    let hanging = 0;
    const receiver = await startReceiver(() => hanging++);
    const drained: string[] = [];
    const third: { due: number; at: number }[] = [];
    const duly = await openDuly(store, {
      allowHosts: ["127.0.0.1"],
      tasks: {
        // Not instant, so that the backlog outlasts the measurement.
        busy: ({ id }) => sleep(5).then(() => void drained.push(id)),
        third: ({ scheduled }) => void third.push({ due: Date.parse(scheduled), at: Date.now() }),
      },
    });
    const { client } = duly;
    const overlap = "ALLOW";
    await storeBacklog(duly, backlog, { name: "busy", overlap, action: { task: "busy" } });
    const webhook = { url: receiver.url };
    await storeBacklog(duly, 1000, { name: "hanging", overlap, action: { webhook } });
    await accepted(
      client.saveSchedule({
        input: {
          name: "third",
          cadence: { every: "1s" },
          catchUp: "REPLAY",
          action: { task: "third" },
        },
      }),
    );
    for (const name of ["hanging", "busy"]) await accepted(client.resumeSchedule({ name }));
    await until("the third schedule", () => third.length >= times, 50);

    assert(hanging > 0, "the receiver got no request");
    assert(drained.length > 0 && drained.length < backlog, "the backlog was not under way");
    assert.equal(new Set(drained).size, drained.length);
    assert.deepEqual(
      third.map(({ due }) => (due - third[0].due) / 1000),
      range(third.length),
    );
    await accepted(client.pauseSchedule({ name: "hanging" }));
    receiver.close();
    await duly.close();
    return third.slice(0, times).map(({ due, at }) => at - due);
  });
}
