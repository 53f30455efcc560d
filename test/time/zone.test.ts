import fc from "fast-check";
import { Temporal } from "temporal-polyfill";
import { expect, test } from "vitest";
import { DAY, HOUR, SECOND } from "../../src/time/calendar.js";
import {
  checkTimeZone,
  epochDayAt,
  fromWallTime,
  offsetAt,
  startOfDay,
  toWallTime,
} from "../../src/time/zone.js";
import { CLOCK_CHANGES, wallTimeFromIntl } from "./clock-changes.js";

test.each(["UTC", "utc", "GMT", "CET", "Asia/Kolkata", "Etc/GMT+5"])(
  "keeps %s as written",
  (name) => {
    expect(checkTimeZone("timeZone", name)).toBe(name);
  },
);

test.each([
  [null, "MISSING"],
  [" ", "MISSING"],
  ["Mars/Olympus", "INVALID"],
  ["+02:00", "INVALID"],
  ["BST", "AMBIGUOUS"],
  ["EST", "AMBIGUOUS"],
])("holds %j as %s", (name, reason) => {
  expect(checkTimeZone("timeZone", name)).toMatchObject({ reason, field: "timeZone" });
});

test("offers the zone of a city", () => {
  expect(checkTimeZone("timeZone", "new york")).toMatchObject({ choices: ["America/New_York"] });
});

test.each(CLOCK_CHANGES)("finds the change in $zone to the millisecond", ({ zone, at }) => {
  expect(offsetAt(zone, at - 1)).not.toBe(offsetAt(zone, at));
  expect(offsetAt(zone, at - 1)).toBe(wallTimeFromIntl(zone, at - SECOND) - (at - SECOND));
  expect(offsetAt(zone, at)).toBe(wallTimeFromIntl(zone, at) - at);
});

test("cached offsets equal Intl's in every zone, also where far years are folded", () => {
  const seconds = (from: number, to: number) =>
    fc.integer({ min: Date.UTC(from, 0) / SECOND, max: Date.UTC(to, 0) / SECOND });
  const times = fc.oneof(seconds(1900, 2100), seconds(1001, 9999));
  const zones = fc.constantFrom(...Intl.supportedValuesOf("timeZone"));
  fc.assert(
    fc.property(zones, fc.noBias(times), (zone, second) => {
      expect(toWallTime(zone, second * SECOND)).toBe(wallTimeFromIntl(zone, second * SECOND));
    }),
    { seed: 3, numRuns: 2000 },
  );
});

const nearChange = fc
  .tuple(fc.constantFrom(...CLOCK_CHANGES), fc.integer({ min: -120, max: 120 }))
  .map(([{ zone, at }, quarters]) => ({ zone, time: at + (quarters * HOUR) / 4 }));

test("skipped and repeated wall times resolve as Temporal resolves them", () => {
  fc.assert(
    fc.property(nearChange, ({ zone, time }) => {
      const wall = Temporal.PlainDateTime.from(new Date(time).toISOString().slice(0, -1));
      expect(fromWallTime(zone, time)).toBe(wall.toZonedDateTime(zone).epochMilliseconds);
    }),
    { seed: 4, numRuns: 1500 },
  );
});

test("every instant lies in the day that it is given", () => {
  fc.assert(
    fc.property(nearChange, ({ zone, time }) => {
      const day = epochDayAt(zone, time);
      return startOfDay(zone, day) <= time && time < startOfDay(zone, day + 1);
    }),
    { seed: 5, numRuns: 3000 },
  );
});

test("a day with no midnight starts at the end of the gap", () => {
  const day = Date.parse("2024-09-08") / DAY;
  expect(startOfDay("America/Santiago", day)).toBe(Date.parse("2024-09-08T04:00:00Z"));
});
