import fc from "fast-check";
import { expect, test } from "vitest";
import { isHeld } from "../../src/base/held.js";
import { type Cadence, cadenceOf, defineCadence } from "../../src/time/cadences/cadence.js";
import { DAY, HOUR, MINUTE } from "../../src/time/calendar.js";
import { CLOCK_CHANGES, ZONES, wallTimeFromIntl } from "./clock-changes.js";

// Each generated field carries its own meaning, so the oracle shares no parser with Duly.
type Field = { text: string; matches: (date: Date) => boolean };

function field(
  min: number,
  max: number,
  read: (date: Date) => number,
  ...more: fc.Arbitrary<Field>[]
) {
  const value = fc.integer({ min, max });
  const step = fc.integer({ min: 1, max: max - min });
  const stepped = (text: string, from: number, to: number, by: number): Field => ({
    text,
    matches: (date) => read(date) >= from && read(date) <= to && (read(date) - from) % by === 0,
  });
  const item = fc.oneof(
    value.map((only) => stepped(`${only}`, only, only, 1)),
    fc.tuple(value, value, step).map(([a, b, by]) => {
      const [from, to] = [Math.min(a, b), Math.max(a, b)];
      return stepped(`${from}-${to}/${by}`, from, to, by);
    }),
    ...more,
  );
  return fc.oneof(
    fc.constant(stepped("*", min, max, 1)),
    fc.constant(stepped(`${min}-${max}`, min, max, 1)),
    step.map((by) => stepped(`*/${by}`, min, max, by)),
    fc.array(item, { minLength: 1, maxLength: 3 }).map((items): Field => ({
      text: items.map(({ text }) => text).join(","),
      matches: (date) => items.some(({ matches }) => matches(date)),
    })),
  );
}

const monthEndsWithin = (date: Date, days: number) =>
  new Date(date.getTime() + days * DAY).getUTCMonth() !== date.getUTCMonth();
const lastDay = fc.constant<Field>({ text: "L", matches: (date) => monthEndsWithin(date, 1) });
const nthWeekday = fc.tuple(fc.nat(7), fc.nat(5)).map(([day, nth]): Field => ({
  text: nth === 0 ? `${day}L` : `${day}#${nth}`,
  matches: (date) =>
    date.getUTCDay() === day % 7 &&
    (nth === 0 ? monthEndsWithin(date, 7) : Math.ceil(date.getUTCDate() / 7) === nth),
}));

const seconds = field(0, 59, (date) => date.getUTCSeconds());
const minutes = field(0, 59, (date) => date.getUTCMinutes());
const hours = field(0, 23, (date) => date.getUTCHours());
const dates = field(1, 31, (date) => date.getUTCDate(), lastDay);
const months = field(1, 12, (date) => date.getUTCMonth() + 1);
const weekdays = field(0, 6, (date) => date.getUTCDay(), nthWeekday);
const isStar = ({ text }: Field) => text.startsWith("*");
const coversEveryHour = ({ matches }: Field) =>
  [...Array(24).keys()].every((hour) => matches(new Date(Date.UTC(2000, 0, 1, hour))));

function dayMatches(date: Date, byDate: Field, byWeekday: Field) {
  const both = [byDate.matches(date), byWeekday.matches(date)];
  return isStar(byDate) || isStar(byWeekday) ? both.every(Boolean) : both.some(Boolean);
}

function cron(line: string, timeZone: string) {
  const definition = defineCadence({ cron: line, timeZone });
  fc.pre(!(isHeld(definition) && definition.message.includes("never fire")));
  if (isHeld(definition)) throw new Error(definition.message);
  return cadenceOf(definition);
}

/** `times` are all the triggers in (from, to]. `cuts` are more places, 0 to 1, to ask from. */
function expectTriggers(
  cadence: Cadence,
  from: number,
  to: number,
  times: number[],
  cuts: number[],
) {
  const forwards = [];
  for (let time = cadence.next(from)!; time <= to; time = cadence.next(time)!) forwards.push(time);
  expect(forwards).toEqual(times);
  const backwards = [];
  for (let time = cadence.previous(to + 1)!; time > from; time = cadence.previous(time)!) {
    backwards.push(time);
  }
  expect(backwards.reverse()).toEqual(times);

  const places = cuts.map((cut) => Math.round(from + cut * (to - from)));
  const onTriggers = cuts.map((cut) => times[Math.floor(cut * times.length)] ?? to);
  for (const place of [...places, ...onTriggers, (from + to) / 2, (from + to) / 2 - 1]) {
    const later = times.filter((time) => time > place);
    const earlier = times.filter((time) => time < place);
    expect(cadence.count(place, to)).toBe(later.length);
    expect(cadence.count(from, place)).toBe(times.length - later.length);
    if (later.length > 0) expect(cadence.next(place)).toBe(later[0]);
    if (earlier.length > 0) expect(cadence.previous(place)).toBe(earlier.at(-1));
  }
}

const cuts = fc.array(
  fc.noBias(fc.nat(9999)).map((cut) => cut / 10_000),
  { minLength: 6, maxLength: 6 },
);

test.each(CLOCK_CHANGES)(
  "agrees with watching the clock in $zone minute by minute",
  ({ zone, at }) => {
    const [from, to] = [at - 26 * HOUR, at + 26 * HOUR];
    const readings = Array.from({ length: (to - from) / MINUTE }, (_, index) => {
      const instant = from + (index + 1) * MINUTE;
      return { instant, wall: wallTimeFromIntl(zone, instant) };
    });
    const everyDay = fc.constant<Field>({ text: "*", matches: () => true });

    fc.assert(
      fc.property(
        minutes,
        hours,
        fc.oneof(everyDay, weekdays),
        cuts,
        (minute, hour, weekday, places) => {
          const matches = (wall: number) =>
            [minute, hour, weekday].every((each) => each.matches(new Date(wall)));
          let latest = wallTimeFromIntl(zone, from);
          const fired = readings.filter(({ wall }) => {
            if (isStar(minute) || isStar(hour) || coversEveryHour(hour)) return matches(wall);
            let fires = false;
            while (latest < wall) fires = matches((latest += MINUTE)) || fires;
            return fires;
          });
          const cadence = cron(`${minute.text} ${hour.text} * * ${weekday.text}`, zone);
          expectTriggers(
            cadence,
            from,
            to,
            fired.map(({ instant }) => instant),
            places,
          );
        },
      ),
      { seed: at / MINUTE, numRuns: 30 },
    );
  },
);

test("agrees with reading a calendar day by day", () => {
  const years = fc.constantFrom(1899, 1968, 2027, 2099, 2399);
  fc.assert(
    fc.property(dates, months, weekdays, years, cuts, (byDate, month, byWeekday, year, places) => {
      const from = Date.UTC(year, 0);
      const days = Array.from({ length: 1100 }, (_, index) => new Date(from + (index + 1) * DAY));
      const fired = days.filter((day) => month.matches(day) && dayMatches(day, byDate, byWeekday));
      const cadence = cron(`0 0 ${byDate.text} ${month.text} ${byWeekday.text}`, "UTC");
      expectTriggers(cadence, from, from + 1100 * DAY, fired.map(Number), places);
    }),
    { seed: 6, numRuns: 200 },
  );
});

test("previous and count agree with next for any cadence, near a clock change or far from one", () => {
  const starts = fc.oneof(
    fc
      .tuple(fc.constantFrom(...CLOCK_CHANGES), fc.nat(90_000))
      .map(([{ zone, at }, lead]) => ({ zone, from: at - lead })),
    fc.record({ zone: fc.constantFrom(...ZONES), from: fc.integer({ min: -5e13, max: 2e14 }) }),
  );
  const timeOnly = fc
    .tuple(seconds, minutes, hours)
    .map((fields) => [...fields.map(({ text }) => text), "* * *"]);
  const whole = fc
    .tuple(seconds, minutes, hours, dates, months, weekdays)
    .map((fields) => fields.map(({ text }) => text));
  const repetitions = fc.oneof(timeOnly, whole, fc.integer({ min: 1000, max: 1e9 }));
  fc.assert(
    fc.property(repetitions, starts, (repetition, { zone, from }) => {
      const cadence = Array.isArray(repetition)
        ? cron(repetition.join(" "), zone)
        : cadenceOf(defineCadence({ every: `${repetition}ms` }) as any);
      let time = cadence.next(from)!;
      expect(cadence.previous(time)).toBeLessThanOrEqual(from);
      for (let count = 2; count <= 100; count++) {
        const next = cadence.next(time)!;
        const found = [
          cadence.previous(next),
          cadence.count(from, next - 1),
          cadence.count(from, next),
        ];
        expect(found).toEqual([time, count - 1, count]);
        time = next;
      }
    }),
    { seed: 7, numRuns: 300 },
  );
});
