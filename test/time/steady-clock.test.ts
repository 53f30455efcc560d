import { expect, test, vi } from "vitest";
import { SteadyClock } from "../../src/time/steady-clock.js";

const DAY = 86_400_000;

/** `world.error` is how wrong the followed clock is. */
function start() {
  const world = { elapsed: 0, error: 0 };
  const warn = vi.fn();
  const source = { now: () => world.elapsed + world.error };
  const clock = new SteadyClock(source, { warn }, () => world.elapsed);
  clock.now();
  const read = (changes) => Object.assign(world, changes) && clock.now();
  return { read, warn };
}

test.each([DAY, -365 * DAY])("a step of %i ms is believed at once", (error) => {
  const { read } = start();
  expect(read({ error })).toBe(error);
});

test("a longer step forward is believed after a minute, in which time goes on", () => {
  const { read, warn } = start();
  expect(read({ elapsed: 1000, error: 2 * DAY })).toBe(1000);
  expect(read({ elapsed: 60_999 })).toBe(60_999);
  expect(read({ elapsed: 61_000 })).toBe(2 * DAY + 61_000);
  expect(read({ elapsed: 70_000 })).toBe(2 * DAY + 70_000);
  expect(warn.mock.calls).toEqual([[{ days: 2 }, expect.any(String)]]);
});

test("a step that is taken back leaves no trace, and the next waits its own minute", () => {
  const { read } = start();
  read({ error: 365 * DAY });
  expect(read({ elapsed: 50_000, error: 0 })).toBe(50_000);
  read({ elapsed: 55_000, error: 365 * DAY });
  expect(read({ elapsed: 100_000 })).toBe(100_000);
});
