// What the scheduler relies on in every kind of cadence. A kind needs an entry in EXAMPLES.

import { describe, expect, test } from "vitest";
import { isHeld } from "../../src/base/held.js";
import {
  CADENCE_KINDS,
  type CadenceInput,
  cadenceInWords,
  cadenceOf,
  defineCadence,
  sameCadence,
} from "../../src/time/cadences/cadence.js";
import { isInstant } from "../../src/time/instant.js";

const start = Date.parse("2027-01-31T01:30:00Z");
const berlin = { timeZone: "Europe/Berlin", start };

/** A cadence, another spelling of it, a different one, and one that is held. */
const EXAMPLES: Record<string, CadenceInput[]> = {
  every: [{ every: "36h" }, { every: "P1DT12H" }, { every: "37h" }, { every: "soon" }],
  once: [{ once: start }, { once: start }, { once: start + 1 }, { once: 0.5 }],
  cron: ["30 2 * * SUN", "0 30 2 ? * 7", "30 2 * * MON", "30 2 * *"].map((cron) => ({
    cron,
    ...berlin,
  })),
  cronLines: [
    ["30 2 * * SUN", "*/30 2 L * *"],
    ["*/30 2 L * *", "30 2 * * 7"],
    ["30 2 * * SUN"],
    ["30 2 * * SUN", "30 2"],
  ].map((cronLines) => ({ cronLines, ...berlin })),
  repeat: (
    [
      [1, "QUARTER"],
      [3, "MONTH"],
      [1, "MONTH"],
      [0, "MONTH"],
    ] as const
  ).map(([every, unit]) => ({ repeat: { every, unit }, ...berlin })),
  rrule: [
    "FREQ=MONTHLY;BYDAY=-1SU,1MO",
    "rrule:byday=+1MO,-1SU;interval=1;freq=monthly",
    "FREQ=MONTHLY;BYDAY=-1SU",
    "FREQ=MONTHLY;BYEASTER=0",
  ].map((rrule) => ({ rrule, ...berlin })),
};

function defined(input: CadenceInput) {
  const definition = defineCadence(input);
  if (isHeld(definition)) throw new Error(definition.message);
  return definition;
}

function firstTriggers(input: CadenceInput, after = start - 1) {
  const cadence = cadenceOf(defined(input));
  const times: number[] = [];
  for (
    let time = cadence.next(after);
    time !== null && times.length < 60;
    time = cadence.next(time)
  )
    times.push(time);
  return times;
}

describe("onDemand", () => {
  test("it has no trigger, and reads back as it was stored", () => {
    const stored = JSON.parse(JSON.stringify(defined({ onDemand: true })));
    const cadence = cadenceOf(stored);
    expect([cadence.next(-Infinity), cadence.previous(Infinity)]).toEqual([null, null]);
    expect(cadence.count(-Infinity, Infinity)).toBe(0);
    expect(cadenceInWords(stored)).toBe("On demand");
    expect(defined(stored)).toEqual(stored);
  });

  test("false means that it is left out, and bounds are held", () => {
    expect(defined({ onDemand: false, every: "1h" })).toEqual(defined({ every: "1h" }));
    expect(defineCadence({ onDemand: false })).toMatchObject({ reason: "MISSING" });
    expect(defineCadence({ onDemand: true, every: "1h" })).toMatchObject({ reason: "INVALID" });
    expect(defineCadence({ onDemand: true, end: start })).toMatchObject({ field: "end" });
  });
});

describe.each(CADENCE_KINDS.filter(({ field }) => field !== "onDemand"))(
  "$field",
  ({ field, needsTimeZone }) => {
    const [input, respelled, different, wrong] = EXAMPLES[field];

    test("next, previous and count describe one ascending list of instants", () => {
      const cadence = cadenceOf(defined(input));
      const times = firstTriggers(input);
      expect(times.length).toBeGreaterThan(0);
      for (const [index, time] of times.entries()) {
        expect(isInstant(time)).toBe(true);
        expect([cadence.next(time - 1), cadence.previous(time + 1)]).toEqual([time, time]);
        if (index > 0) expect(cadence.previous(time)).toBe(times[index - 1]);
        expect([cadence.count(start - 1, time - 1), cadence.count(start - 1, time)]).toEqual([
          index,
          index + 1,
        ]);
        expect(cadence.count(time, times.at(-1)!)).toBe(times.length - index - 1);
      }
    });

    test("start and end are both included, and nothing lies beyond them", () => {
      const times = firstTriggers(input).slice(0, 3);
      const bounded = { ...input, start: times[0], end: times.at(-1) };
      expect(firstTriggers(bounded, -Infinity)).toEqual(times);
      expect(cadenceOf(defined(bounded)).count(-Infinity, Infinity)).toBe(times.length);
      expect(cadenceOf(defined(bounded)).previous(times[0])).toBeNull();
    });

    test("count keeps the first so many from start", () => {
      const times = firstTriggers({ ...input, start }).slice(0, 50);
      expect(firstTriggers({ ...input, start, count: 50 })).toEqual(times);
    });

    test("it ends with the year 9999", () => {
      const cadence = cadenceOf(defined(input));
      const last = cadence.previous(Infinity)!;
      expect([isInstant(last), cadence.next(last)]).toEqual([true, null]);
    });

    test("what is stored reads back, and saves again, as the same cadence", () => {
      const stored = JSON.parse(JSON.stringify(defined(input)));
      expect(defined(stored)).toEqual(stored);
      expect(firstTriggers(stored)).toEqual(firstTriggers(input));
    });

    test("another spelling is the same cadence, and another cadence has other words", () => {
      expect(sameCadence(defined(input), defined(respelled))).toBe(true);
      expect(sameCadence(defined(input), defined(different))).toBe(false);
      expect(cadenceInWords(defined(input))).not.toBe(cadenceInWords(defined(different)));
    });

    test("a mistake is held with its field, and no zone is assumed", () => {
      expect(defineCadence(wrong)).toMatchObject({
        held: true,
        field: expect.stringContaining(field),
      });
      expect(defineCadence({ ...input, timeZone: null })).toMatchObject(
        needsTimeZone ? { reason: "MISSING", field: "timeZone" } : { timeZone: null },
      );
    });
  },
);
