import { setTimeout } from "node:timers/promises";
import { afterEach, describe, expect, test, vi } from "vitest";
import { RemoteClock } from "../../src/time/clock.js";
import { newDatabase, postgresUrl } from "../support/harness.js";
import { open } from "../support/notes-database.js";

const YEAR = 365 * 86_400_000;

afterEach(() => void vi.restoreAllMocks());

describe("another machine's clock", () => {
  /** Read as 5,000 by a reply that took from 90 to 100 on the stopwatch. */
  function observed() {
    const stopwatch = vi.spyOn(performance, "now").mockReturnValue(100);
    const clock = new RemoteClock();
    clock.observe(5000, 90);
    return { clock, at: (time: number) => void stopwatch.mockReturnValue(time) };
  }

  test("follows the stopwatch between readings, and is never ahead", () => {
    const { clock, at } = observed();
    expect(clock.now()).toBe(5000);
    at(350);
    expect(clock.now()).toBe(5250);
  });

  test("is not set back by a slow reply", () => {
    const { clock, at } = observed();
    at(3000);
    clock.observe(5110, 200);
    expect(clock.now()).toBe(7900);
  });

  test.each([20_000, 1000])("steps to %d when a reading proves it wrong", (reading) => {
    const { clock, at } = observed();
    at(200);
    clock.observe(reading, 199);
    expect(clock.now()).toBe(reading);
  });
});

test("the real clock is the database's on PostgreSQL, and the machine's on SQLite", async () => {
  const trueNow = Date.now;
  vi.spyOn(Date, "now").mockImplementation(() => trueNow() + YEAR);
  const db = await open(newDatabase());
  expect(Math.round((db.realClock.now() - trueNow()) / YEAR)).toBeCloseTo(postgresUrl ? 0 : 1);
});

test.runIf(postgresUrl)(
  "an idle server corrects its clock after the machine was suspended",
  async () => {
    const db = await open(newDatabase());
    await db.servers.join({ exclusive: false });
    await setTimeout(500);
    // A suspended machine's stopwatch stands still.
    const stopwatch = performance.now.bind(performance);
    vi.spyOn(performance, "now").mockImplementation(() => stopwatch() - 600_000);
    const behindMs = () => Date.now() - db.realClock.now();
    expect(behindMs()).toBeGreaterThan(500_000);
    await expect.poll(behindMs, { timeout: 30_000 }).toBeLessThan(10_000);
  },
);
