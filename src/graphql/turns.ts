// Spaces out the costly steps of all requests, so that the scheduler's loops get the thread too.
import { setTimeout as sleep } from "node:timers/promises";
import pLimit from "p-limit";
import { yieldEventLoop } from "../base/slices.js";
import { stopwatch } from "../time/clock.js";

/** Time for all of a trigger's round trips to PostgreSQL, which would each wait for a step. */
const LONGEST_REST_MS = 25;

const oneAtATime = pLimit(1);
let lastStepMs = 0;

/** One step begins for each pass of the event loop, and after a rest as long as the last took. */
export async function inTurn<Result>(step: () => Result | Promise<Result>): Promise<Result> {
  await oneAtATime(async () => {
    await yieldEventLoop();
    const restMs = Math.min(lastStepMs, LONGEST_REST_MS);
    lastStepMs = 0;
    if (restMs >= 1) await sleep(restMs);
  });
  const startedAt = stopwatch();
  const result = step();
  lastStepMs = stopwatch() - startedAt;
  return result;
}

/** About 20 ms of resolving. */
const FIELDS_BETWEEN_RESTS = 10_000;

let fieldsSinceRest = 0;
let rest: Promise<void> | undefined;

/** Large replies call this before they resolve more fields, which would otherwise never let go of the thread. */
export async function restBetweenFields(fields: number): Promise<void> {
  while (fieldsSinceRest >= FIELDS_BETWEEN_RESTS) {
    await (rest ??= sleep(LONGEST_REST_MS / 2).then(() => {
      fieldsSinceRest = 0;
      rest = undefined;
    }));
  }
  fieldsSinceRest += fields;
}

/** At most 8 MiB, where each value is as large as a payload may be. */
export const LARGE_VALUES_PER_READ = 32;
const QUICK_READ_MS = 5;
const largeReads = pLimit(2);

/**
 * For a read of values whose size is known only afterwards. `read` must count them into its reply,
 * so that only two such reads are ever in memory uncounted. A slow one is followed by a rest.
 */
export function readLargeValues<Result>(read: () => Promise<Result>): Promise<Result> {
  return largeReads(async () => {
    const startedAt = stopwatch();
    const result = await read();
    const tookMs = stopwatch() - startedAt;
    await (tookMs > QUICK_READ_MS ? sleep(Math.min(tookMs, LONGEST_REST_MS)) : yieldEventLoop());
    return result;
  });
}
