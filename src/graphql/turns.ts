// Spaces out the costly steps of all requests, so that the scheduler's loops get the thread too.
// On PostgreSQL a trigger takes a dozen round trips, and with no rests each would wait for a step.
import { performance } from "node:perf_hooks";
import { setTimeout as sleep } from "node:timers/promises";
import pLimit from "p-limit";
import { yieldEventLoop } from "../base/slices.js";
import { stopwatch } from "../time/clock.js";

/** Time for all of a trigger's round trips. */
const REST_MS = 25;

const oneAtATime = pLimit(1);
let lastStepMs = 0;

/** One step begins for each pass of the event loop, and after a rest as long as the last took. */
export async function inTurn<Result>(step: () => Result | Promise<Result>): Promise<Result> {
  await oneAtATime(async () => {
    await yieldEventLoop();
    const restMs = Math.min(lastStepMs, REST_MS);
    lastStepMs = 0;
    if (restMs >= 1) await sleep(restMs);
  });
  const startedAt = stopwatch();
  const result = step();
  lastStepMs = stopwatch() - startedAt;
  return result;
}

const BUSY_MS_BETWEEN_RESTS = 25;
/** A scheduler with a backlog never leaves the thread idle, and the replies must still go on. */
const LONGEST_REST_MS = 100;

const largeSteps = pLimit(1);
let lastRest = performance.eventLoopUtilization();

/**
 * Large replies await this before each step: a read, the resolving of a page, or the writing of a
 * piece. A rest counts only the time that the thread is idle, since rows that were asked for
 * earlier go on arriving during it.
 */
export function turnOfLargeReply(): Promise<void> {
  return largeSteps(async () => {
    await yieldEventLoop();
    if (performance.eventLoopUtilization(lastRest).active < BUSY_MS_BETWEEN_RESTS) return;
    const began = performance.eventLoopUtilization();
    const giveUpAt = stopwatch() + LONGEST_REST_MS;
    while (performance.eventLoopUtilization(began).idle < REST_MS && stopwatch() < giveUpAt)
      await sleep(5);
    lastRest = performance.eventLoopUtilization();
  });
}

/** At most 8 MiB, where each value is as large as a payload may be. */
export const LARGE_VALUES_PER_READ = 32;
const QUICK_READ_MS = 5;
const largeReads = pLimit(1);

/**
 * For a read of values whose size is known only afterwards. `read` must count them into its reply,
 * so that only one such read is ever in memory uncounted. A slow one counts as a large reply's step.
 */
export function readLargeValues<Result>(read: () => Promise<Result>): Promise<Result> {
  return largeReads(() => {
    const startedAt = stopwatch();
    return read().finally(() =>
      stopwatch() - startedAt > QUICK_READ_MS ? turnOfLargeReply() : yieldEventLoop(),
    );
  });
}
