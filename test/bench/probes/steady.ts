import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { locationOf, withStore } from "../lib/store.js";
import { iso, median, range, sleep, until } from "../lib/timing.js";
import { accepted, countEvents, hasUnfinished, openDuly } from "../subjects/duly-library.js";

export interface Reading {
  heap: number;
  log: number;
  delay: number;
}

interface Options {
  url: string | null;
  schedules: number;
  readings: number;
  secondsApart: number;
}

/** Runs one-second schedules on the real clock, and takes a reading every few seconds. */
export default function run({ url, schedules, readings, secondsApart }: Options) {
  return withStore(url, async (store) => {
    const seconds = readings * secondsApart;
    let misplaced = 0;
    const delays: number[] = [];
    const duly = await openDuly(store, {
      tasks: {
        note({ schedule, scheduled }) {
          const due = Date.parse(scheduled);
          delays.push(Date.now() - due);
          if (due !== expected[Number(schedule)]) misplaced++;
          expected[Number(schedule)] = due + 1000;
        },
      },
    });
    const start = Math.ceil(Date.now() / 1000 + 5) * 1000;
    // One number for each schedule, so that the check does not itself grow the heap.
    const expected = range(schedules).map(() => start);
    const inputs = range(schedules).map((index) => ({
      name: String(index),
      cadence: { every: "1s", start: iso(start), end: iso(start + (seconds - 1) * 1000) },
      catchUp: "REPLAY" as const,
      action: { task: "note" },
    }));
    await accepted(duly.client.saveSchedules({ inputs }));

    const taken: Reading[] = [];
    for (const index of range(readings, 1)) {
      // Late in a second, when its events are done.
      await sleep(start + index * secondsApart * 1000 - 200 - Date.now());
      const delay = median(delays.splice(0));
      globalThis.gc!();
      const log = url ? 0 : statSync(`${locationOf(store)}-wal`).size;
      taken.push({ heap: process.memoryUsage().heapUsed / 1e6, log: log / 1e6, delay });
    }

    await until("the last events", async () => !(await hasUnfinished(duly)), 50);
    assert.equal(misplaced, 0, "events repeated or out of order");
    assert.deepEqual(new Set(expected), new Set([start + seconds * 1000]));
    assert.equal(await countEvents(duly, { status: ["SUCCEEDED"] }), schedules * seconds);
    await duly.close();
    return taken;
  });
}
