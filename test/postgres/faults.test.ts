import { afterEach, expect, test } from "vitest";
import { runFleet } from "../faults/fleet.js";
import { chooseSeed } from "../faults/random.js";
import { cleanUp } from "../support/process.js";

afterEach(cleanUp);
const seed = chooseSeed();

test(`three servers keep every promise under faults (DULY_TEST_SEED=${seed})`, async () => {
  const { violations, work, requests, transactions } = await runFleet(seed, 40);

  expect(violations).toEqual([]);
  // Otherwise the run proved nothing.
  expect(work.events).toBeGreaterThan(1000);
  expect(work.attemptsLost).toBeGreaterThan(0);
  expect(work.failedHalfDone).toBeGreaterThan(0);
  expect(work.deferred).toBeGreaterThan(100);
  expect(work.eventsAfterOthers).toBeGreaterThan(5);
  expect(work.groupEvents).toBeGreaterThan(20);
  expect(work.replayed).toBeGreaterThan(0);
  for (const ending of ["commit", "rollback", "kill"])
    expect(transactions[ending], ending).toBeGreaterThan(10);
  expect(requests.pauses).toBeGreaterThan(20);
}, 360_000);
