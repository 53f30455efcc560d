import assert from "node:assert/strict";
import { withStore } from "../lib/store.js";
import { perSecond, range, repeat } from "../lib/timing.js";
import { loadSubject } from "../subjects/load.js";
import type { SubjectChoice } from "../subjects/subject.js";

export default async function run(options: SubjectChoice & { count: number; times: number }) {
  const subject = await loadSubject(options);
  const sample = (count: number) =>
    withStore(options.url, async (store) => {
      const server = await subject.serve(store, () => assert.fail("Nothing is due."), "plain");
      const names = range(count).map((index) => `schedule-${index}`);
      const due = Date.now() + 12 * 3_600_000;
      const rate = await perSecond(count, () => server.schedule(names, due));
      assert.equal(await server.countSchedules(), count, "stored schedules");
      await server.close();
      return rate;
    });
  await sample(options.count / 5);
  return repeat(options.times, () => sample(options.count));
}
