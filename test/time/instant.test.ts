import fc from "fast-check";
import { expect, test } from "vitest";
import {
  FIRST_INSTANT,
  LAST_INSTANT,
  formatInstant,
  parseInstant,
} from "../../src/time/instant.js";

test.each([
  ["2026-03-10T09:00:00Z", "2026-03-10T09:00:00.000Z"],
  ["2026-03-10t09:00:00.5z", "2026-03-10T09:00:00.500Z"],
  ["2026-03-10 09:00:00.123999-03:30", "2026-03-10T12:30:00.123Z"],
  ["2024-02-29T00:00:00+14:00", "2024-02-28T10:00:00.000Z"],
  ["0001-01-01T00:00:00Z", "0001-01-01T00:00:00.000Z"],
  ["9999-12-31T23:59:59.999Z", "9999-12-31T23:59:59.999Z"],
])("reads %s", (text, expected) => {
  expect(formatInstant(parseInstant(text)!)).toBe(expected);
});

test.each([
  "",
  "2026-03-10",
  "2026-03-10T09:00:00",
  "2026-03-10T09:00Z",
  "2026-02-29T00:00:00Z",
  "2026-13-01T00:00:00Z",
  "2026-03-10T24:00:00Z",
  "2016-12-31T23:59:60Z",
  "2026-03-10T09:00:00+0200",
  "2026-03-10T09:00:00Z\n",
  "0000-12-31T00:00:00Z",
  "0001-01-01T00:00:00+01:00",
  "9999-12-31T23:59:59-01:00",
])("refuses %j", (text) => {
  expect(parseInstant(text)).toBeNull();
});

test("reads back every instant that it writes", () => {
  const instants = fc.integer({ min: FIRST_INSTANT, max: LAST_INSTANT });
  fc.assert(
    fc.property(instants, (instant) => parseInstant(formatInstant(instant)) === instant),
    { seed: 1, numRuns: 2000 },
  );
});

test("an instant is written exactly as `toISOString` writes it", () => {
  const instants = fc.integer({ min: -62_135_596_800_000, max: 253_402_300_799_999 });
  const property = fc.property(instants, fc.nat(100_000), (instant, step) => {
    for (const each of [instant, instant + step])
      expect(formatInstant(each)).toBe(new Date(each).toISOString());
  });
  fc.assert(property, { seed: 1 });
});
