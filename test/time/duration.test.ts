import fc from "fast-check";
import { expect, test } from "vitest";
import { durationInWords, formatDuration, parseDuration } from "../../src/time/duration.js";

test.each([
  ["90s", 90_000],
  ["10m", 600_000],
  ["1h30m", 5_400_000],
  ["7d", 604_800_000],
  ["1w", 604_800_000],
  [" 10 Minutes ", 600_000],
  ["1 hour, and 30 mins", 5_400_000],
  ["1.1h", 3_960_000],
  ["250ms", 250],
  ["0s", 0],
  ["PT10M", 600_000],
  ["pt0.5s", 500],
  ["P1DT2H", 93_600_000],
])("reads %j", (text, expected) => {
  expect(parseDuration("grace", text)).toBe(expected);
});

test.each(["", "10", "-5m", "5m1h", "1m1m", "1e3s", "P", "PT", "P1H", "PT1..2S", "0.5ms", "1h, "])(
  "holds %j",
  (text) => {
    expect(parseDuration("grace", text)).toMatchObject({ reason: "INVALID", field: "grace" });
  },
);

test.each(["1M", "1 month", "2y", "P1M", "P1Y"])("never guesses the length of %s", (text) => {
  expect(parseDuration("every", text)).toMatchObject({
    reason: "INVALID",
    message: expect.stringContaining("no fixed length"),
  });
});

test("names its limit", () => {
  expect(parseDuration("every", "36525d")).toBe(36_525 * 86_400_000);
  expect(parseDuration("every", "36525d1ms")).toMatchObject({
    reason: "OUT_OF_RANGE",
    message: expect.stringContaining("100 years"),
  });
});

test("reads back both of the spellings that it writes", () => {
  expect(formatDuration(5_400_000)).toBe("1h30m");
  fc.assert(
    fc.property(fc.integer({ min: 0, max: 3e12 }), (duration) => {
      expect(parseDuration("x", formatDuration(duration))).toBe(duration);
      expect(parseDuration("x", durationInWords(duration))).toBe(duration);
    }),
    { seed: 2, numRuns: 500 },
  );
});
