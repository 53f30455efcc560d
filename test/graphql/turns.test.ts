import { expect, test } from "vitest";
import { turnOfLargeReply } from "../../src/graphql/turns.js";

test("a large reply gets its turns, in order, on a thread that is never idle", async () => {
  const busyFor = (ms: number) => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
  let backlog = setImmediate(function work() {
    busyFor(30);
    backlog = setImmediate(work);
  });
  const served: number[] = [];
  await Promise.all([1, 2, 3].map((step) => turnOfLargeReply().then(() => served.push(step))));
  clearImmediate(backlog);
  expect(served).toEqual([1, 2, 3]);
});
