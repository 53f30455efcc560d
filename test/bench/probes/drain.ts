import assert from "node:assert/strict";
import { exactlyOnce } from "../lib/exactly-once.js";
import { vacuum, withStore } from "../lib/store.js";
import { repeat, sleep, until } from "../lib/timing.js";
import { loadSubject } from "../subjects/load.js";
import type { Pace, SubjectChoice } from "../subjects/subject.js";

interface Options extends SubjectChoice {
  count: number;
  times: number;
  pace: Pace;
  /** How long each job waits, as for a query. */
  workMs: number;
}

export default async function run(options: Options) {
  const subject = await loadSubject(options);
  const sample = (count: number) =>
    withStore(options.url, async (store) => {
      const handled = exactlyOnce(count);
      // Timed from the first job, so that a subject's start-up does not count.
      let started = 0;
      const backlog = await subject.fillBacklog(
        store,
        count,
        (id) => {
          started ||= performance.now();
          handled.add(id);
          return options.workMs > 0 ? sleep(options.workMs) : undefined;
        },
        options.pace,
        options.workMs === 0,
      );
      await vacuum(store);
      await backlog.release();
      await handled.complete();
      await until("the last commit", async () => !(await backlog.hasUnfinished()));
      const milliseconds = performance.now() - started;
      assert.equal(await backlog.countSucceeded(), count, "jobs stored as succeeded");
      await backlog.close();
      handled.verify();
      return (count * 1000) / milliseconds;
    });
  await sample(options.count / 5);
  return repeat(options.times, () => sample(options.count));
}
