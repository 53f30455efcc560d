// Spaces out the costly steps of all requests, so that the scheduler's loops get the thread too.
import { setImmediate as yieldToOthers, setTimeout as sleep } from "node:timers/promises";
import pLimit from "p-limit";
import { stopwatch } from "../time/clock.js";

/** A trigger takes many round trips to PostgreSQL, and each would otherwise wait for a whole step. */
const REST_SHARE = 0.4;

const oneAtATime = pLimit(1);
let restsUntil = -Infinity;

/** One step begins for each pass of the event loop, and after a long one, the thread rests. */
export async function inTurn<Result>(step: () => Result | Promise<Result>): Promise<Result> {
  await oneAtATime(async () => {
    await yieldToOthers();
    const restMs = restsUntil - stopwatch();
    if (restMs >= 1) await sleep(restMs);
  });
  const startedAt = stopwatch();
  const result = step();
  const endedAt = stopwatch();
  restsUntil = endedAt + REST_SHARE * (endedAt - startedAt);
  return result;
}
