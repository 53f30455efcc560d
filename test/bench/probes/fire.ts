import assert from "node:assert/strict";
import { withStore } from "../lib/store.js";
import { percentile, range, sleep, until } from "../lib/timing.js";
import { loadSubject } from "../subjects/load.js";
import { type Pace, tagOf, type SubjectChoice } from "../subjects/subject.js";

// One subject runs with `Date` set back, so keep the real one.
const RealDate = Date;
const QUIET_MS = 300;

/** The wall clock, to a fraction of a millisecond, read at the edge of one of its steps. */
function preciseClock() {
  const before = RealDate.now();
  while (RealDate.now() === before);
  const origin = RealDate.now() - performance.now();
  return () => origin + performance.now();
}

type Options = SubjectChoice & { pace: Pace; count: number; times: number };

/** Makes `count` schedules due at once, `times` over. Returns each round's p99 delay. */
export default async function run(options: Options) {
  const subject = await loadSubject(options);
  const names = range(options.count).map((index) => `schedule-${index}`);
  return withStore(options.url, async (store) => {
    let now = preciseClock();
    const calls: { tag: string; at: number }[] = [];
    const note = (tag: string) => void calls.push({ tag, at: now() });
    const server = await subject.serve(store, note, options.pace);
    const callsFor = (due: number) => calls.filter(({ tag }) => tag.startsWith(`${due} `));

    let lead = 2 * QUIET_MS;
    const dues: number[] = [];
    while (dues.length <= options.times) {
      now = preciseClock();
      const began = now();
      let due = Math.ceil((began + lead) / 1000) * 1000;
      // pg-boss takes a line that fires on the minute for one that needs no second precision.
      if (due % 60_000 === 0) due += 1000;
      await server.schedule(names, due);
      await server.settle?.();
      lead = Math.max(lead, now() - began + QUIET_MS);
      if (now() > due - QUIET_MS) {
        // Saving ran into the trigger, so this round is void. Let its jobs pass.
        await sleep(1000 + options.count);
        continue;
      }
      await sleep(due - now() - 1);
      await until("the handlers", () => callsFor(due).length >= names.length, 50);
      await sleep(options.count / 5);
      dues.push(due);
    }
    await server.close();

    // The first round is the warm-up.
    return dues.slice(1).map((due) => {
      const round = callsFor(due);
      const expected = names.map((name) => tagOf(name, due));
      assert.deepEqual(round.map(({ tag }) => tag).toSorted(), expected.toSorted());
      return percentile(
        round.map(({ at }) => at - due),
        0.99,
      );
    });
  });
}
