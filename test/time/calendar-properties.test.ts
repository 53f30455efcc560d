import fc from "fast-check";
import { expect, test } from "vitest";
import { isHeld } from "../../src/base/held.js";
import {
  cadenceInWords,
  cadenceOf,
  defineCadence,
  nominalTimes,
} from "../../src/time/cadences/cadence.js";
import { DAY, HOUR, MINUTE } from "../../src/time/calendar.js";
import { closures, cronLines, repeats, rules, triggersByHand } from "./calendar-oracle.js";
import { CLOCK_CHANGES } from "./clock-changes.js";

// Whole days and about an hour from a clock change, so that local times fall in and beside it.
const settings = fc
  .record({
    change: fc.constantFrom(...CLOCK_CHANGES.slice(0, 11)),
    daysBefore: fc.oneof(fc.constantFrom(7, 14, 28), fc.integer({ min: 2, max: 60 })),
    minutes: fc.constantFrom(-60, -30, 0, 30, 600),
    days: fc.constantFrom(70, 70, 430),
    count: fc.option(fc.integer({ min: 1, max: 150 }), { freq: 2 }),
    closed: fc.option(closures, { freq: 3 }),
  })
  .map(({ change, daysBefore, minutes, days, count, closed }) => {
    const start = change.at - daysBefore * DAY + minutes * MINUTE;
    const dates = closed?.days.map((day) => new Date(start + day * DAY).toISOString().slice(0, 10));
    return {
      timeZone: change.zone,
      start,
      end: start + days * DAY + 11 * HOUR,
      count,
      closed: closed && {
        weekdays: closed.weekdays,
        dates,
        knownThrough: "2040-01-01",
        move: closed.move,
      },
    };
  });

test.each([
  ["repeat", repeats],
  ["rrule", rules],
  ["cron lines", cronLines],
])("%s, with closed days and a count, agrees with reading a calendar day by day", (_, patterns) => {
  const seen = { triggers: 0, moved: 0 };
  fc.assert(
    fc.property(
      patterns,
      settings,
      fc.array(fc.nat(), { minLength: 8, maxLength: 8 }),
      (pattern, rest, picks) => {
        const expected = triggersByHand(pattern, rest);
        const definition = defineCadence({ ...pattern.input, ...rest });
        if (expected.length === 0) {
          expect(definition).toMatchObject({
            message: expect.stringMatching(/never|no trigger/),
          });
          return;
        }
        if (isHeld(definition)) throw new Error(definition.message);
        expect(cadenceInWords(definition)).not.toMatch(/undefined|NaN|null/);
        const cadence = cadenceOf(definition);
        const times = expected.map(([time]) => time);
        expect([-Infinity, ...times].map((time) => cadence.next(time))).toEqual([...times, null]);
        expect([...times, Infinity].map((time) => cadence.previous(time))).toEqual([
          null,
          ...times,
        ]);
        expect(times.map(nominalTimes(definition))).toEqual(expected.map(([, nominal]) => nominal));

        const cuts = picks.map(
          (pick) => times[pick % times.length] + [0, -1, 1, HOUR, -DAY][pick % 5],
        );
        for (const [index, after] of [-Infinity, ...cuts].entries()) {
          const upTo = cuts[index] ?? Infinity;
          expect(cadence.count(after, upTo)).toBe(
            times.filter((time) => time > after && time <= upTo).length,
          );
          expect(cadence.count(-Infinity, upTo)).toBe(times.filter((time) => time <= upTo).length);
          expect(cadence.next(after)).toBe(times.find((time) => time > after) ?? null);
          expect(cadence.previous(upTo)).toBe(times.findLast((time) => time < upTo) ?? null);
        }
        seen.triggers += times.length;
        seen.moved += expected.filter(([, nominal]) => nominal !== null).length;
      },
    ),
    { seed: 14, numRuns: 100 },
  );
  expect(seen.triggers).toBeGreaterThan(500);
  expect(seen.moved).toBeGreaterThan(50);
});
