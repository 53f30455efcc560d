import { expect, test } from "vitest";
import { Pacer, redefineGroup } from "../../src/scheduler/decide/group.js";
import { randomFrom } from "../faults/random.js";

const START = 1_800_000_000_000;

/** The times of `count` starts by a server that looks `lateness()` after it is told to. */
function simulate(rate: number, per: string, count: number, lateness: () => number) {
  const group = redefineGroup(undefined, { name: "a", concurrency: null, rate, per });
  const pacer = new Pacer(group, false);
  const times: number[] = [];
  for (let now = START; times.length < count;) {
    now = Math.max(now, pacer.opensAt(0, now)) + Math.round(lateness());
    const allowed = pacer.allowance(0, now);
    expect(allowed).toBeGreaterThan(0);
    times.push(...Array(allowed).fill(now));
    Object.assign(group, pacer.afterStarts(allowed, now));
  }
  return times;
}

test.each([1, 3, 50, 7000])("no second has over %i starts, however late the server", (rate) => {
  const random = randomFrom("pacer", String(rate));
  const lateness = () => random.between(0, random.chance(0.03) ? 2000 : 240);
  const times = simulate(rate, "1s", 5 * rate + 500, lateness);
  const gaps = times.slice(rate).map((time, index) => time - times[index]);
  expect(Math.min(...gaps)).toBeGreaterThanOrEqual(1080);
});

test.each([
  [30, 1.13],
  [100, 1.25],
])("a server that is always %i ms late takes under %f times the ideal", (lateMs, most) => {
  const times = simulate(50, "1s", 1000, () => lateMs);
  expect(times[999] - START).toBeLessThan(most * 20_000);
});

test("a punctual server spreads the starts evenly", () => {
  const times = simulate(10, "1s", 25, () => 0);
  expect(times).toEqual(times.map((_, index) => START + 112 * index));
});

test("a start by a clock that was a year ahead does not stop the group for a year", () => {
  const group = redefineGroup(undefined, { name: "a", concurrency: null, rate: 1, per: "1s" });
  const pacer = new Pacer(group, false);
  Object.assign(group, pacer.afterStarts(1, START + 365 * 86_400_000));
  expect(pacer.allowance(0, START)).toBe(1);
});
