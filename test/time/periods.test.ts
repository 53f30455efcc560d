import { expect, test } from "vitest";
import { defineCadence } from "../../src/time/cadences/cadence.js";
import { Pairing } from "../../src/time/cadences/periods.js";
import { instantInWords } from "../../src/time/instant.js";

const NOW = Date.parse("2026-01-31T10:00:00Z");
const weekends = (move: string) => ({ weekdays: ["SATURDAY", "SUNDAY"], move });
const cron = (line: string, more = {}) => ({ cron: line, ...more });
const repeat = (unit: string, start: string, more = {}) => ({
  repeat: { every: 1, unit },
  start: Date.parse(start),
  ...more,
});
const rrule = (rule: string, start: string) => ({ rrule: rule, start: Date.parse(start) });

function pair(before: object, after: object) {
  const define = (input: object): any => defineCadence({ timeZone: "UTC", ...input });
  return Pairing.of(define(before), define(after), NOW);
}

test.each([
  [cron("0 9 * * *"), cron("0 11 * * *"), "01-31T09", "01-31T11"],
  [cron("0 9 * * *"), cron("0 9 * * *", { timeZone: "Pacific/Auckland" }), "01-31T09", "01-30T20"],
  [cron("0 9,17 * * *"), cron("0 1,9 * * *"), "01-31T17", "01-31T09"],
  [cron("0 */6 * * *"), cron("0 1-23/6 * * *"), "01-31T06", "01-31T07"],
  [cron("0 9 L * *"), cron("0 9 L * *", { closed: weekends("NEXT") }), "01-31T09", "02-02T09"],
  [cron("0 9 * * *"), { cronLines: ["0 8 * * 1-5", "0 11 * * 0,6"] }, "01-31T09", "01-31T11"],
  [
    rrule("FREQ=WEEKLY", "2026-01-03T09:00Z"),
    rrule("FREQ=WEEKLY", "2026-01-03T23:00Z"),
    "01-31T09",
    "01-31T23",
  ],
  [
    repeat("MONTH", "2025-12-31T09:00Z"),
    repeat("MONTH", "2026-01-10T09:00Z"),
    "01-31T09",
    "02-10T09",
  ],
  [repeat("DAY", "2026-01-01T23:00Z"), repeat("DAY", "2026-01-02T01:00Z"), "01-30T23", "01-31T01"],
  // More than half a step apart, so the date decides.
  [repeat("DAY", "2026-01-01T09:00Z"), repeat("DAY", "2026-01-01T23:00Z"), "01-31T09", "01-31T23"],
])("pairs %j with %j", (before, after, was, is) => {
  const { periods } = pair(before, after)!.around(NOW)!;
  const period = periods.find((each) => each.before.trigger === Date.parse(`2026-${was}:00Z`));
  expect(instantInWords(period!.after.trigger!)).toBe(`2026-${is}:00:00Z`);
});

test.each([
  [cron("0 * * * *"), cron("30 * * * *")],
  [cron("0 0-23 * * *"), cron("0 0-23 * * *", { timeZone: "Asia/Kolkata" })],
  [cron("0 9 * * *"), cron("0 9,17 * * *")],
  [cron("0 9 * * *"), cron("0 11 * 1-11 *")],
  [cron("0 9 1 * *"), cron("0 9 2 * *")],
  [{ every: "1d" }, cron("0 9 * * *")],
  [repeat("MONTH", "2026-01-01T09:00Z"), repeat("MONTH", "2026-01-20T09:00Z")],
  [repeat("MONTH", "2026-01-01T09:00Z"), repeat("QUARTER", "2026-01-01T09:00Z")],
])("does not pair %j with %j", (before, after) => {
  expect(pair(before, after)).toBeNull();
});

test("does not list the periods of a line that fires every second", () => {
  expect(pair(cron("* * 9-17 * * *"), cron("* * 10-18 * * *"))!.around(NOW)).toBeNull();
});
