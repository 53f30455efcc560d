import fc from "fast-check";
import { Temporal } from "temporal-polyfill";
import { expect, test } from "vitest";
import { isHeld } from "../../src/base/held.js";
import { DAY, MINUTE, WEEKDAYS } from "../../src/time/calendar.js";
import { formatInstant } from "../../src/time/instant.js";
import { windowInWords } from "../../src/time/windows/words.js";
import { defineWindow, resolveWindow } from "../../src/time/windows/window.js";
import { CLOCK_CHANGES } from "./clock-changes.js";

const ANCHOR = Date.parse("2026-03-12T10:00:00Z");

function define(input: object): any {
  return defineWindow({ timeZone: "UTC", ...input });
}

function resolve(input: object, anchor = ANCHOR) {
  const definition = define(input);
  const window = isHeld(definition) ? definition : resolveWindow(definition, anchor);
  if (isHeld(window)) throw new Error(window.message);
  return window;
}

test.each([
  [{}, "MISSING", null],
  [{ last: 7, from: "now" }, "INVALID", null],
  [{ unit: "DAY", includeCurrent: true }, "MISSING", "last"],
  [{ last: 7, includeCurrent: true }, "MISSING", "unit"],
  [{ last: 7, unit: "DAY" }, "MISSING", "includeCurrent"],
  [{ last: 0, unit: "DAY", includeCurrent: true }, "OUT_OF_RANGE", "last"],
  [{ last: 2 ** 31 - 1, unit: "YEAR", includeCurrent: true }, "OUT_OF_RANGE", "last"],
  [{ from: "now-1d" }, "MISSING", "to"],
  [{ to: "now" }, "MISSING", "from"],
  [{ from: "now-1d", to: "now", timeZone: null }, "MISSING", "timeZone"],
  [{ from: "now-1d", to: "now", fiscalYearStartMonth: 13 }, "OUT_OF_RANGE", "fiscalYearStartMonth"],
  [{ from: "now-7", to: "now" }, "INVALID", "from"],
  [{ from: "now-1fQ", to: "now" }, "INVALID", "from"],
  [{ from: "now/d/w", to: "now" }, "INVALID", "from"],
  [{ from: "2026-02-30", to: "now" }, "INVALID", "from"],
  [{ from: "2026-03-01T00:00:00", to: "now" }, "INVALID", "from"],
  [{ from: `now-${"9".repeat(400)}d`, to: "now" }, "OUT_OF_RANGE", "from"],
  [{ from: "now-1d", to: "now-7d" }, "INVALID", "to"],
  [{ from: "2026-03-10", to: "2026-03-01" }, "INVALID", "to"],
  [{ from: "2026-03-10", to: "9999-12-31" }, "OUT_OF_RANGE", "to"],
])("holds %j when it is defined", (input, reason, field) => {
  expect(define(input)).toMatchObject({ reason, field });
});

test.each([
  [{ from: "2027-01-01", to: "now" }, "INVALID", "to"],
  [{ from: "now-3000y+3000y", to: "now" }, "OUT_OF_RANGE", "from"],
  [{ last: 3000, unit: "YEAR", includeCurrent: true }, "OUT_OF_RANGE", "last"],
])("holds %j only when it is resolved", (input, reason, field) => {
  expect(resolveWindow(define(input), ANCHOR)).toMatchObject({ reason, field });
});

test.each([
  ["to", "now/M-1d", null],
  ["from", "now/d+9h", null],
  ["from", "now/d-24h", null],
  ["from", "now/w-1M", null],
  ["from", "now/y+1Q", null],
  ["to", "now/d-1M", null],
  ["from", "now/d-1M", "now-1M/d"],
  ["to", "now/w-14d", "now-14d/w"],
  ["to", "now-1d/fQ-1y", "now-1d-1y/fQ"],
])("offers for %s %s only a spelling that means the same: %s", (field, text, safe) => {
  const held = define({ from: "now", to: "now", [field]: text });
  expect(held).toMatchObject({ reason: "INVALID", field });
  expect(held.message).toContain(safe ?? "no spelling");
  expect(held.choices ?? []).toEqual(safe ? [safe] : []);
});

test("gives the safe spelling of a step after a rounding", () => {
  expect(define({ from: "now-1y/M-1M", to: "now" })).toMatchObject({
    message: expect.stringContaining("now-1y-1M/M"),
    choices: ["now-1y-1M/M"],
  });
});

test.each([
  {
    why: "a plain date in to includes that day",
    input: { from: "2026-03-01", to: "2026-03-10", timeZone: "Asia/Tokyo" },
    at: "2026-06-01T00:00:00Z",
    expected: ["2026-02-28T15:00:00.000Z", "2026-03-10T15:00:00.000Z"],
  },
  {
    why: "steps apply in order, and each clamps",
    input: { from: "now - 1M - 1M", to: "now-2M" },
    at: "2026-03-31T08:00:00Z",
    expected: ["2026-01-28T08:00:00.000Z", "2026-01-31T08:00:00.000Z"],
  },
  {
    why: "today so far is empty at midnight",
    input: { from: "now/d", to: "now" },
    at: "2026-03-12T00:00:00Z",
    expected: ["2026-03-12T00:00:00.000Z", "2026-03-12T00:00:00.000Z"],
  },
  {
    why: "last follows the fiscal year",
    input: { last: 1, unit: "YEAR", includeCurrent: false, fiscalYearStartMonth: 4 },
    at: "2026-03-12T00:00:00Z",
    expected: ["2024-04-01T00:00:00.000Z", "2025-04-01T00:00:00.000Z"],
  },
  {
    why: "/Q does not",
    input: { from: "now/Q", to: "now/Q", fiscalYearStartMonth: 2 },
    at: "2026-03-12T00:00:00Z",
    expected: ["2026-01-01T00:00:00.000Z", "2026-04-01T00:00:00.000Z"],
  },
  {
    why: "yesterday stays yesterday when its last hour was skipped",
    input: { from: "now-1d/d", to: "now-1d/d", timeZone: "America/Nuuk" },
    at: "2025-03-31T00:30:00Z",
    expected: ["2025-03-29T02:00:00.000Z", "2025-03-30T01:00:00.000Z"],
  },
  {
    why: "a step of nothing stays in the second pass of an hour",
    input: { from: "now-0d", to: "now", timeZone: "Europe/Berlin" },
    at: "2027-10-31T01:30:00Z",
    expected: ["2027-10-31T01:30:00.000Z", "2027-10-31T01:30:00.000Z"],
  },
])("$why", ({ input, at, expected }) => {
  const { from, to } = resolve(input, Date.parse(at));
  expect([from, to].map(formatInstant)).toEqual(expected);
});

const changes = fc.constantFrom(...CLOCK_CHANGES);
const nudges = fc.integer({ min: -200, max: 200 }).map((count) => count * 15 * MINUTE);

test("calendar windows tile, hold their anchor, and read alike in both forms", () => {
  const units = fc.constantFrom(
    ["DAY", "d", "d"],
    ["WEEK", "w", "w"],
    ["MONTH", "M", "M"],
    ["QUARTER", "Q", "fQ"],
    ["YEAR", "y", "fy"],
  );
  const settings = fc.record({
    weekStart: fc.constantFrom(...WEEKDAYS),
    fiscalYearStartMonth: fc.integer({ min: 1, max: 12 }),
  });
  const counts = fc.integer({ min: 1, max: 14 });
  fc.assert(
    fc.property(
      changes,
      nudges,
      units,
      counts,
      settings,
      ({ zone, at }, nudge, [unit, step, rounding], last, rest) => {
        const anchor = at + nudge;
        const window = (input: object) => resolve({ ...input, ...rest, timeZone: zone }, anchor);
        const current = window({ last: 1, unit, includeCurrent: true });
        const before = window({ last, unit, includeCurrent: false });
        expect(current.from <= anchor && anchor < current.to).toBe(true);
        expect(before.to).toBe(current.from);
        expect(window({ last: last + 1, unit, includeCurrent: true })).toEqual({
          ...before,
          to: current.to,
        });
        expect(
          window({ from: `now-${last}${step}/${rounding}`, to: `now-1${step}/${rounding}` }),
        ).toEqual(before);
      },
    ),
    { seed: 8, numRuns: 1000 },
  );
});

test("steps land where Temporal's do", () => {
  const units = fc.constantFrom(
    ["h", "hours", 0],
    ["d", "days", 1],
    ["w", "weeks", 7],
    ["M", "months", 30],
    ["y", "years", 365],
  );
  fc.assert(
    fc.property(
      changes,
      nudges,
      units,
      fc.integer({ min: 1, max: 3 }),
      ({ zone, at }, nudge, [symbol, name, days], amount) => {
        // Start where the step comes down near the clock change.
        const anchor = at + nudge + amount * Number(days) * DAY;
        const start = Temporal.Instant.fromEpochMilliseconds(anchor).toZonedDateTimeISO(zone);
        const { from } = resolve(
          { from: `now-${amount}${symbol}`, to: "now", timeZone: zone },
          anchor,
        );
        expect(from).toBe(start.subtract({ [name]: amount }).epochMilliseconds);
      },
    ),
    { seed: 9, numRuns: 1000 },
  );
});

test.each([
  [{ last: 7, unit: "DAY", includeCurrent: true }, "The last 7 days, including today (UTC)"],
  [{ last: 1, unit: "DAY", includeCurrent: false }, "Yesterday (UTC)"],
  [{ last: 1, unit: "YEAR", includeCurrent: true }, "This year (UTC)"],
  [
    { last: 2, unit: "WEEK", includeCurrent: false, weekStart: "SUNDAY" },
    "The last 2 weeks, not including this week (UTC; weeks start on Sunday)",
  ],
  [
    { last: 1, unit: "QUARTER", includeCurrent: false, fiscalYearStartMonth: 4 },
    "The previous fiscal quarter (UTC; fiscal years start in April)",
  ],
  [
    { from: "now-7d/d", to: "now-1d/d" },
    "From the start of the day 7 days ago to the end of yesterday (UTC)",
  ],
  [{ from: "now-1y+2h", to: "now" }, "From 1 year ago plus 2 hours to now (UTC)"],
  [
    { from: "2026-01-01T00:00:00Z", to: "2026-03-10" },
    "From 2026-01-01T00:00:00Z to the end of 2026-03-10 (UTC)",
  ],
])("%j in words", (input, words) => {
  expect(windowInWords(define(input))).toBe(words);
});
