import assert from "node:assert/strict";
import { withStore } from "../lib/store.js";
import { repeat } from "../lib/timing.js";
import { loadSubject } from "../subjects/load.js";
import type { SubjectChoice } from "../subjects/subject.js";

export default async function run(options: SubjectChoice & { count: number; times: number }) {
  const subject = await loadSubject(options);
  const sample = (count: number) =>
    withStore(options.url, async (store) => {
      const behind = await subject.fallBehind(store, count);
      const milliseconds = await behind.catchUp();
      assert.equal(await behind.countStored(), count, "stored jobs");
      await behind.close();
      return (count * 1000) / milliseconds;
    });
  await sample(options.count / 5);
  return repeat(options.times, () => sample(options.count));
}
