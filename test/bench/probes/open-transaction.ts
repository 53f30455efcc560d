import { connect, withStore } from "../lib/store.js";
import { range, sleep } from "../lib/timing.js";
import { accepted, openDuly } from "../subjects/duly-library.js";

const PER_SECOND = 200;

interface Options {
  url: string;
  seconds: number;
  /** One schedule that is given jobs, or as many schedules as there are events in a second. */
  source: "jobs" | "triggers";
}

/** Returns the events a second that got through in the last tenth of the time. */
export default function run({ url, seconds, source }: Options) {
  return withStore(url, async (store) => {
    let handled = 0;
    const duly = await openDuly(store, { tasks: { count: () => ++handled } });
    const inputs = range(source === "jobs" ? 1 : PER_SECOND).map((index) => ({
      name: String(index),
      cadence: source === "jobs" ? { onDemand: true } : { every: "1s" },
      catchUp: "REPLAY" as const,
      action: { task: "count" },
    }));
    await accepted(duly.client.saveSchedules({ inputs }));
    // While it is open, PostgreSQL can remove no old version of any row.
    const other = await connect(store);
    await other.query("begin isolation level repeatable read; select txid_current()");

    const enqueue = () => void duly.enqueueMany("0", [{}, {}, {}, {}]);
    const startedAt = performance.now();
    const atSecond = (second: number) =>
      sleep(Math.max(0, startedAt + 1000 * second - performance.now()));
    const producing = (async () => {
      for (let sent = 0; source === "jobs" && sent < seconds * PER_SECOND; sent += 4)
        await atSecond(sent / PER_SECOND).then(enqueue);
    })();
    await atSecond(0.9 * seconds);
    const before = handled;
    await atSecond(seconds);
    const rate = (handled - before) / (0.1 * seconds);
    await producing;
    await other.end();
    await duly.close();
    return [rate];
  });
}
