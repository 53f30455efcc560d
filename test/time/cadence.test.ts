import { describe, expect, test } from "vitest";
import { isHeld } from "../../src/base/held.js";
import {
  type CadenceInput,
  cadenceInWords,
  cadenceOf,
  defineCadence,
  sameCadence,
} from "../../src/time/cadences/cadence.js";
import { LAST_INSTANT, formatInstant } from "../../src/time/instant.js";
import { cronCases } from "./cases.js";

const at = Date.parse;
const NEW_YEAR = at("2027-01-01T00:00:00Z");
const utc = (cron: string) => ({ cron, timeZone: "UTC" });

function defined(input: CadenceInput) {
  const definition = defineCadence(input);
  if (isHeld(definition)) throw new Error(definition.message);
  return definition;
}

test.each(cronCases.filter((each) => each.expected))("$id, both ways and counted", (each) => {
  const cadence = cadenceOf(defined({ cron: each.cron, timeZone: each.timeZone }));
  const times: number[] = each.expected.map(at);
  const starts = [at(each.after), ...times.slice(0, -1)];
  expect(starts.map((time) => cadence.next(time))).toEqual(times);
  expect(times.slice(1).map((time) => cadence.previous(time))).toEqual(times.slice(0, -1));
  expect(times.map((time) => cadence.count(starts[0], time))).toEqual(times.map((_, n) => n + 1));
});

describe("defining", () => {
  test.each([
    [{}, "MISSING", null],
    [{ every: "1m", ...utc("* * * * *") }, "INVALID", null],
    [{ cron: "* * * * *" }, "MISSING", "timeZone"],
    [{ every: "1m", timeZone: "Nowhere" }, "INVALID", "timeZone"],
    [{ every: "999ms" }, "OUT_OF_RANGE", "every"],
    [{ every: "" }, "INVALID", "every"],
    [{ once: LAST_INSTANT + 1 }, "OUT_OF_RANGE", "once"],
    [{ every: "1m", start: NEW_YEAR, end: NEW_YEAR - 1 }, "INVALID", "end"],
    [{ ...utc("0 9 * * *"), start: NEW_YEAR, end: NEW_YEAR + 1000 }, "INVALID", "end"],
    [{ ...utc("@yearly"), start: at("9999-06-01T00:00:00Z") }, "INVALID", "start"],
    [{ once: NEW_YEAR, start: NEW_YEAR + 1 }, "INVALID", "start"],
    [{ once: NEW_YEAR, end: NEW_YEAR - 1 }, "INVALID", "end"],
    [{ cron: "*/20 2 * 3 0#2", timeZone: "America/New_York" }, "INVALID", "cron"],
  ])("holds %j", (input, reason, field) => {
    expect(defineCadence(input)).toMatchObject({ reason, field });
  });

  test.each([
    ["", "five fields"],
    ["0 0 0 1 1 * 2030", "five fields"],
    ["@reboot", "nickname"],
    ["60 * * * *", '"60" as its minute'],
    ["*/90 * * * *", '"*/90" as its minute'],
    ["? * * * *", '"?" as its minute'],
    ["0 22-24 * * *", '"22-24" as its hour'],
    ["0 0 32W * *", '"32W" as its day of the month'],
    ["0 0 * 13 *", '"13" as its month'],
    ["0 0 * * 1-5L", '"1-5L" as its day of the week'],
    ["0 0 */31 * 1#2", "never fire"],
  ])("says what is wrong with %j", (cron, words) => {
    expect(defineCadence(utc(cron))).toMatchObject({
      reason: "INVALID",
      message: expect.stringContaining(words),
    });
  });

  test.each([
    [{ every: "10m" }, { every: "PT10M" }, true],
    [{ every: "10m" }, { every: "11m" }, false],
    [{ every: "10m" }, { every: "10m", end: NEW_YEAR }, false],
    [{ once: NEW_YEAR }, { once: NEW_YEAR + 1 }, false],
    [utc("@Daily"), utc("0  0 0 ? * *"), true],
    [utc("0 0 ? jan Fri-Sun"), utc("0 0 * 1 0,5,6"), true],
    [utc("0 0 * * 6-0"), utc("0 0 * * 6,7"), true],
    [utc("0 0 * * 7-2"), utc("0 0 * * SUN-TUE"), true],
    [utc("0 0 * * 7/2"), utc("0 0 * * */2"), true],
    [utc("30 * * * *"), utc("30 0-23 * * *"), true],
    [utc("30 */2 * * *"), utc("30 0-23/2 * * *"), false],
    [utc("@daily"), { cron: "@daily", timeZone: "Asia/Tokyo" }, false],
  ])("%j and %j are the same: %s", (a, b, same) => {
    expect(sameCadence(defined(a), defined(b))).toBe(same);
  });
});

describe("stepping", () => {
  test("an impossible date leaves the weekday that it is ORed with", () => {
    expect(cadenceOf(defined(utc("0 0 30 2 1"))).next(NEW_YEAR)).toBe(at("2027-02-01T00:00:00Z"));
  });

  test("every counts from the epoch, or from start; start and end are inclusive", () => {
    expect(cadenceOf(defined({ every: "7m" })).next(-1)).toBe(0);
    const start = NEW_YEAR + 123;
    const cadence = cadenceOf(defined({ every: "1s", start, end: start + 2000 }));
    expect([cadence.next(0), cadence.next(start + 2000)]).toEqual([start, null]);
    expect([cadence.previous(Infinity), cadence.previous(start)]).toEqual([start + 2000, null]);
    expect(cadence.count(-Infinity, Infinity)).toBe(3);
    expect(cadence.count(start + 2000, start)).toBe(0);
  });

  test.each([{ every: "1s" }, utc("* * * * * *"), { cron: "0 0 * * *", timeZone: "Asia/Tokyo" }])(
    "%j stays within the years 0001 to 9999",
    (input) => {
      const cadence = cadenceOf(defined(input));
      const [first, last] = [cadence.next(-Infinity)!, cadence.previous(Infinity)!];
      expect(formatInstant(first)).toMatch(/^0001-01-01/);
      expect(formatInstant(last)).toMatch(/^9999-12-31/);
      expect([cadence.previous(first), cadence.next(last)]).toEqual([null, null]);
    },
  );

  test("counts a century of seconds, which no stepping could finish", () => {
    const cadence = cadenceOf(defined({ cron: "* * * * * *", timeZone: "Europe/Berlin" }));
    const end = at("2127-01-01T00:00:00Z");
    expect(cadence.count(NEW_YEAR, end)).toBe((end - NEW_YEAR) / 1000);
  });
});

test.each([
  [{ every: "PT10M" }, "Every 10 minutes"],
  [{ every: "1h" }, "Every hour"],
  [{ every: "7d" }, "Every 7 days, counted from 1970-01-01T00:00:00Z"],
  [{ every: "90m", start: NEW_YEAR }, "Every 1 hour 30 minutes, from 2027-01-01T00:00:00Z"],
  [
    { every: "1d", timeZone: "Europe/Berlin" },
    "Every 24 hours, whatever the clocks in Europe/Berlin show, counted from midnight UTC",
  ],
  [{ once: NEW_YEAR }, "Once, at 2027-01-01T00:00:00Z"],
  [{ ...utc("@daily"), end: NEW_YEAR }, "At 00:00 (UTC), until 2027-01-01T00:00:00Z"],
  [utc("* 0 9 * * MON"), "Every second, during the minute of 09:00, only on Monday (UTC)"],
  [utc("0 0 13 * 5"), "At 00:00, on day 13 of the month, or on Friday (UTC)"],
  [utc("0 0 */2 * 5"), "At 00:00, every 2 days in a month, only on Friday (UTC)"],
])("%j in words", (input, words) => {
  expect(cadenceInWords(defined(input))).toBe(words);
});
