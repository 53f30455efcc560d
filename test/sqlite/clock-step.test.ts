// On SQLite the real clock is this process's own, so a test can move it.
import { expect, onTestFinished, test, vi } from "vitest";
import { startDuly } from "../support/harness.js";
import { events, gate, save, status } from "../support/schedules.js";

const YEAR = 365 * 86_400_000;

test("a clock that is briefly a year ahead runs nothing early, and stops nothing", async () => {
  const work = gate();
  work.open();
  const duly = await startDuly({ tasks: { work: work.task }, clock: undefined });
  await save(duly, { name: "invoices", cadence: { every: "30d" } });
  await save(duly, { action: { task: "work" }, cadence: { every: "1s" } });
  const real = Date.now;
  const wrong = vi.spyOn(Date, "now").mockImplementation(() => real() + YEAR);
  onTestFinished(() => wrong.mockRestore());
  await work.called(work.calls.length + 1);
  expect(Date.parse((await duly.client.clock()).now)).toBeLessThan(real() + 1000);
  wrong.mockRestore();
  await work.called(work.calls.length + 1);
  expect(await events(duly, { schedule: "invoices" })).toEqual([]);
  expect(await status(duly)).toMatchObject({ state: "ACTIVE", tally: { replayed: 0 } });
});
