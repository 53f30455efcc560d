// What becomes of an attempt that a shutdown cuts short. test/cli/shutdown.test.ts has the signals.
import { expect, test } from "vitest";
import { openApp } from "../../../src/app/app.js";
import { silentLogger } from "../../../src/base/logger.js";
import { createClient } from "../../../src/client/index.js";
import { minute, newDatabase, ok, START, startDuly } from "../../support/harness.js";
import { events, gate, job } from "../../support/schedules.js";

/** Shuts a server down in the middle of an attempt, and returns its database. */
async function interrupt(changes: object, whenStopped: (signal: AbortSignal) => unknown) {
  const db = newDatabase();
  const work = gate();
  const app = await openApp({ db, clock: START, log: silentLogger, tasks: { work: work.task } });
  const client = createClient({ url: "http://localhost/graphql", fetch: app.handler.trustedFetch });
  const input = job({ cadence: { every: "1d" }, action: { task: "work" }, ...changes });
  ok(await client.saveSchedule({ input }));
  ok(await client.runSchedule({ name: "job" }));
  await work.called(1);
  const [{ signal, finish }] = work.calls;
  signal.addEventListener("abort", () => finish((async () => whenStopped(signal))()));
  await app.close({ timeoutMs: 0 });
  return db;
}

const giveUp = (signal: AbortSignal) => signal.throwIfAborted();

test.each([
  [{}, "SUCCEEDED", 2],
  [{ maxAttempts: 1 }, "FAILED", 1],
  [{ maxAttempts: 1, onInterrupt: "RETRY" }, "SUCCEEDED", 2],
  [{ maxAttempts: 5, onInterrupt: "FAIL" }, "FAILED", 1],
])("with %j the event ends as %s after %i attempts", async (changes, status, attempts) => {
  const duly = await startDuly({ db: await interrupt(changes, giveUp), tasks: { work() {} } });
  await duly.advance(minute(60));
  expect(await events(duly)).toMatchObject([{ status, attempts: { length: attempts } }]);
});

test("an attempt that succeeds while it is being stopped has succeeded", async () => {
  const duly = await startDuly({ db: await interrupt({}, () => "done") });
  expect(await events(duly)).toMatchObject([
    { status: "SUCCEEDED", output: "done", attempts: [{ error: null }] },
  ]);
});

test("an interrupted event that then expires has failed, since its work may be half done", async () => {
  const duly = await startDuly({ db: await interrupt({ expireAfter: "5m" }, giveUp) });
  await duly.advance(minute(6));
  expect(await events(duly)).toMatchObject([
    { status: "FAILED", attempts: [{ error: expect.stringContaining("may be half done") }] },
  ]);
});
