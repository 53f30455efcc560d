import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { Loop } from "../../src/base/loop.js";

beforeEach(() => void vi.useFakeTimers({ now: 0 }));
afterEach(() => void vi.useRealTimers());

const pass = vi.advanceTimersByTimeAsync;
const sleep = (milliseconds: number) => new Promise((done) => setTimeout(done, milliseconds));

/** A started loop, and the time at which each tick began. */
function start(tick: (count: number) => number | Promise<number>) {
  const times: number[] = [];
  const log = { info: vi.fn(), warn: vi.fn(), error: vi.fn() };
  const loop = new Loop("Testing", async () => tick(times.push(Date.now())), log as any);
  loop.start();
  return { loop, times, log };
}

test("ticks at once, and then after as long as each tick asks, but at least hourly", async () => {
  const { times } = start((count) => [100, 250][count - 1] ?? Infinity);
  await pass(3_600_350);
  expect(times).toEqual([0, 100, 350, 3_600_350]);
});

test("a wake-up cuts a sleep short", async () => {
  const { loop, times } = start(() => 1000);
  await pass(30);
  loop.wake();
  await pass(500);
  expect(times).toEqual([0, 30]);
});

test("wake-ups during a tick give one more, after it", async () => {
  const { loop, times } = start(() => sleep(50).then(() => 1000));
  await pass(10);
  loop.wake();
  loop.wake();
  await pass(500);
  expect(times).toEqual([0, expect.closeTo(50, -1)]);
});

test("a failing tick backs off, whatever wakes it, and is logged once", async () => {
  const { loop, times, log } = start((count) => {
    if (count <= 8) throw new Error("no luck");
    return 60_000;
  });
  await pass(10);
  loop.wake();
  expect(loop.isFailing).toBe(true);
  await pass(10_000);
  expect(times).toEqual([0, 50, 150, 350, 750, 1550, 3150, 5150, 7150]);
  expect(loop.isFailing).toBe(false);
  expect(log.error.mock.calls).toEqual([[{ error: "no luck" }, expect.stringMatching(/^Testing/)]]);
  expect(log.info).toHaveBeenCalledOnce();
});

test("stopping waits for the running tick, and no other follows", async () => {
  const { loop, times } = start(() => sleep(50).then(() => 0));
  await pass(10);
  const stoppedAt = loop.stop().then(() => Date.now());
  loop.wake();
  await pass(1000);
  expect([await stoppedAt, times]).toEqual([50, [0]]);
});
