// Spaces out the costly steps of all requests, so that the scheduler's loops get the thread too.
import { setImmediate as yieldToOthers, setTimeout as sleep } from "node:timers/promises";
import pLimit from "p-limit";
import { stopwatch } from "../time/clock.js";

/** Time for all of a trigger's round trips to PostgreSQL, which would each wait for a step. */
const LONGEST_REST_MS = 25;

const oneAtATime = pLimit(1);
let lastStepMs = 0;

/** One step begins for each pass of the event loop, and after a rest as long as the last took. */
export async function inTurn<Result>(step: () => Result | Promise<Result>): Promise<Result> {
  await oneAtATime(async () => {
    await yieldToOthers();
    const restMs = Math.min(lastStepMs, LONGEST_REST_MS);
    lastStepMs = 0;
    if (restMs >= 1) await sleep(restMs);
  });
  const startedAt = stopwatch();
  const result = step();
  lastStepMs = stopwatch() - startedAt;
  return result;
}
