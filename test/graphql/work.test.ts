import { afterEach, expect, test, vi } from "vitest";
import { TRUSTED } from "../../src/access/caller.js";
import { Context } from "../../src/graphql/context.js";

afterEach(() => void vi.restoreAllMocks());

test("the event loop turns between any two steps, also of different requests", async () => {
  let passes = 0;
  let immediate = setImmediate(function count() {
    passes++;
    immediate = setImmediate(count);
  });
  const step = () => passes;
  const [one, other] = [new Context(null, TRUSTED), new Context(null, TRUSTED)];
  const seen = await Promise.all([
    one.work(step),
    other.work(step),
    one.work(step),
    other.work(step),
  ]);
  clearImmediate(immediate);
  expect(new Set(seen).size).toBe(4);
});

test("after a long step the event loop runs timers before the next", async () => {
  let [now, hasRung] = [0, false];
  vi.spyOn(performance, "now").mockImplementation(() => now);
  const context = new Context(null, TRUSTED);
  await context.work(() => {
    now += 1000;
    setTimeout(() => (hasRung = true), 10);
  });
  expect(await context.work(() => hasRung)).toBe(true);
});

test("no step begins once the budget is spent, until the next reply", async () => {
  let now = 0;
  vi.spyOn(performance, "now").mockImplementation(() => now);
  const context = new Context(null, TRUSTED);
  const step = () => (now += 4000);
  const results = await Promise.allSettled([1, 2, 3, 4].map(() => context.work(step)));
  expect(now).toBe(12_000);
  expect(results[3]).toMatchObject({
    reason: {
      message: expect.stringContaining("10 seconds"),
      extensions: { code: "TOO_MUCH_WORK" },
    },
  });
  context.beginReply();
  expect(await context.work(step)).toBe(16_000);
});
