// Cadences worked out the slow way, one day at a time, with none of Duly's code but its constants.

import fc from "fast-check";
import type { CadenceInput } from "../../src/time/cadences/cadence.js";
import { DAY, HOUR, MINUTE, WEEKDAYS } from "../../src/time/calendar.js";
import { wallTimeFromIntl } from "./clock-changes.js";

/** A cadence's field, and the times of day that it names on a date, given its start's wall time. */
export interface Pattern {
  input: CadenceInput;
  timesOn: (date: Date, start: Date) => { time: number; isPaced?: boolean }[];
}

const dayOf = (date: Date) => Math.floor(+date / DAY);
const timeOf = (date: Date) => +date - dayOf(date) * DAY;
const monthOf = (date: Date) => date.getUTCFullYear() * 12 + date.getUTCMonth();
const lengthOf = (date: Date) =>
  new Date(Date.UTC(date.getUTCFullYear(), date.getUTCMonth() + 1, 0)).getUTCDate();
const some = <T>(values: T[], maxLength = 3) => fc.subarray(values, { minLength: 1, maxLength });
const maybe = <T>(arbitrary: fc.Arbitrary<T>) => fc.option(arbitrary, { freq: 2, nil: undefined });

export const repeats = fc
  .record({
    every: fc.integer({ min: 1, max: 3 }),
    unit: fc.constantFrom("DAY", "WEEK", "MONTH", "QUARTER", "YEAR"),
  })
  .map((repeat): Pattern => ({
    input: { repeat },
    timesOn(date, start) {
      const [days, months] = {
        DAY: [1, 0],
        WEEK: [7, 0],
        MONTH: [0, 1],
        QUARTER: [0, 3],
        YEAR: [0, 12],
      }[repeat.unit];
      const fires = days
        ? (dayOf(date) - dayOf(start)) % (days * repeat.every) === 0
        : (monthOf(date) - monthOf(start)) % (months * repeat.every) === 0 &&
          date.getUTCDate() === Math.min(start.getUTCDate(), lengthOf(date));
      return fires ? [{ time: timeOf(start) }] : [];
    },
  }));

const CODES = ["SU", "MO", "TU", "WE", "TH", "FR", "SA"];

export const rules = fc
  .record({
    FREQ: fc.constantFrom("HOURLY", "DAILY", "WEEKLY", "MONTHLY", "YEARLY"),
    INTERVAL: fc.constantFrom(1, 1, 2, 5),
    WKST: fc.constantFrom("MO", "SU"),
    BYMONTH: maybe(some([1, 2, 3, 4, 10, 11, 12], 5)),
    BYMONTHDAY: maybe(some([1, 14, 28, 30, 31, -1, -3])),
    BYDAY: maybe(some([...CODES, "1MO", "2SU", "-1FR"], 5)),
    BYHOUR: maybe(some([0, 1, 2, 3, 23])),
    BYSETPOS: maybe(some([1, 3, -1], 2)),
  })
  .map((parts) => {
    const isLong = ["MONTHLY", "YEARLY"].includes(parts.FREQ);
    const BYDAY = isLong ? parts.BYDAY : parts.BYDAY?.map((day) => day.slice(-2));
    const BYSETPOS = BYDAY && parts.FREQ !== "HOURLY" ? parts.BYSETPOS : undefined;
    return {
      ...parts,
      BYDAY,
      BYSETPOS,
      BYMONTHDAY: parts.FREQ === "WEEKLY" ? undefined : parts.BYMONTHDAY,
    };
  })
  .map((parts): Pattern => {
    const { FREQ, INTERVAL, WKST, BYMONTH, BYMONTHDAY, BYDAY, BYHOUR, BYSETPOS } = parts;
    // An hourly rule that leaves out hours follows both rules for clock changes.
    const pacings = FREQ !== "HOURLY" ? [false] : INTERVAL > 1 || BYHOUR ? [false, true] : [true];
    const periodOf = (date: Date) => {
      if (FREQ === "YEARLY") return date.getUTCFullYear();
      if (FREQ === "MONTHLY") return monthOf(date);
      return FREQ === "WEEKLY"
        ? Math.floor((dayOf(date) + (WKST === "MO" ? 3 : 4)) / 7)
        : dayOf(date);
    };
    const isByDay = (item: string, date: Date) => {
      const nth = Number(item.slice(0, -2));
      const frameOf = (each: number) =>
        FREQ === "YEARLY" && !BYMONTH ? new Date(each).getUTCFullYear() : monthOf(new Date(each));
      const isInFrame = (weeks: number) => frameOf(+date - weeks * 7 * DAY) === frameOf(+date);
      return (
        CODES[date.getUTCDay()] === item.slice(-2) &&
        (nth === 0 || (isInFrame(nth - Math.sign(nth)) && !isInFrame(nth)))
      );
    };
    const candidates = (date: Date, start: Date) => {
      const isLikeStart = {
        WEEKLY: date.getUTCDay() === start.getUTCDay(),
        MONTHLY: date.getUTCDate() === start.getUTCDate(),
        YEARLY:
          date.getUTCDate() === start.getUTCDate() &&
          (!!BYMONTH || date.getUTCMonth() === start.getUTCMonth()),
      }[FREQ as string];
      const matches =
        (BYMONTH?.includes(date.getUTCMonth() + 1) ?? true) &&
        (BYMONTHDAY?.some(
          (day) => date.getUTCDate() === (day > 0 ? day : lengthOf(date) + 1 + day),
        ) ??
          true) &&
        (BYDAY?.some((item) => isByDay(item, date)) ?? true) &&
        (!!BYDAY || !!BYMONTHDAY || (isLikeStart ?? true));
      const hours = BYHOUR ?? (FREQ === "HOURLY" ? [...Array(24).keys()] : [start.getUTCHours()]);
      return matches ? hours.map((hour) => +date + hour * HOUR + (timeOf(start) % HOUR)) : [];
    };
    const wholePeriods = new Map<string, number[]>();
    const wholePeriod = (date: Date, start: Date) => {
      const key = `${periodOf(date)} ${+start}`;
      let day = +date;
      if (wholePeriods.has(key)) return wholePeriods.get(key)!;
      while (periodOf(new Date(day - DAY)) === periodOf(date)) day -= DAY;
      const walls = [];
      for (; periodOf(new Date(day)) === periodOf(date); day += DAY)
        walls.push(...candidates(new Date(day), start));
      return wholePeriods.set(key, walls).get(key)!;
    };
    return {
      input: {
        rrule: Object.entries(parts)
          .flatMap(([name, value]) => (value ? `${name}=${String(value)}` : []))
          .join(";"),
      },
      timesOn: (date, start) =>
        candidates(date, start)
          .filter(
            (wall) =>
              (FREQ === "HOURLY"
                ? Math.floor(wall / HOUR) - Math.floor(+start / HOUR)
                : periodOf(date) - periodOf(start)) %
                INTERVAL ===
              0,
          )
          .filter(
            (wall) =>
              BYSETPOS?.some((at) => wholePeriod(date, start).at(at > 0 ? at - 1 : at) === wall) ??
              true,
          )
          .flatMap((wall) => pacings.map((isPaced) => ({ time: wall - +date, isPaced }))),
    };
  });

const isWorkday = (date: Date) => date.getUTCDay() % 6 !== 0;
/** The day from Monday to Friday that is nearest to `day`, within the month. */
function isWorkdayNearest(date: Date, day: number) {
  const distances = [0, -1, 1, -2, 2].filter((by) => day + by >= 1 && day + by <= lengthOf(date));
  const by = distances.find((each) =>
    isWorkday(new Date(+date + (day + each - date.getUTCDate()) * DAY)),
  );
  return day <= lengthOf(date) && date.getUTCDate() === day + by!;
}

const DAY_FIELDS: [string, (date: Date) => boolean][] = [
  ["* * *", () => true],
  ["* * Saturday-monday", (date) => [6, 0, 1].includes(date.getUTCDay())],
  ["28-2 * *", (date) => date.getUTCDate() >= 28 || date.getUTCDate() <= 2],
  [
    "L-2 nov-march *",
    (date) => date.getUTCDate() === lengthOf(date) - 2 && (date.getUTCMonth() + 2) % 12 < 5,
  ],
  ["LW * *", (date) => isWorkdayNearest(date, lengthOf(date))],
  ["1W,15W,31W * *", (date) => [1, 15, 31].some((day) => isWorkdayNearest(date, day))],
  ["*/100,1-7 * SUN", (date) => date.getUTCDate() <= 7 && date.getUTCDay() === 0],
];
const TIME_FIELDS: [string, number[]][] = [
  ["30 2", [150]],
  ["0,30 23-2", [0, 30, 60, 90, 120, 150, 1380, 1410]],
  ["*/30 1,2", [60, 90, 120, 150]],
  ["0 */3", [0, 180, 360, 540, 720, 900, 1080, 1260]],
];

export const cronLines = fc
  .array(fc.tuple(fc.constantFrom(...TIME_FIELDS), fc.constantFrom(...DAY_FIELDS)), {
    minLength: 1,
    maxLength: 3,
  })
  .map((lines): Pattern => {
    const texts = lines.map(([[time], [day]]) => `${time} ${day}`);
    return {
      input: texts.length === 1 ? { cron: texts[0] } : { cronLines: texts },
      timesOn: (date) =>
        lines.flatMap(([[text, minutes], [, matches]]) =>
          matches(date)
            ? minutes.map((minute) => ({ time: minute * MINUTE, isPaced: text.includes("*") }))
            : [],
        ),
    };
  });

/** Dates are counted in days from the start. */
export const closures = fc.record({
  weekdays: fc.subarray([...WEEKDAYS], { maxLength: 4 }),
  days: fc.array(fc.integer({ min: -3, max: 40 }), { maxLength: 12 }),
  move: fc.constantFrom("SKIP", "PREVIOUS", "NEXT"),
});

const offsets = new Map<string, number>();
function offsetAtNoon(zone: string, day: number) {
  const [key, noon] = [`${zone} ${day}`, day * DAY + 12 * HOUR];
  if (!offsets.has(key)) offsets.set(key, wallTimeFromIntl(zone, noon) - noon);
  return offsets.get(key)!;
}

/** A fixed time's one instant, or every instant at which the clocks show a paced one. */
function instantsOf(zone: string, wall: number, isPaced: boolean) {
  const [before, after] = [-2, 2].map((days) => offsetAtNoon(zone, Math.floor(wall / DAY) + days));
  if (before === after) return [wall - before];
  const passes = [wall - before, wall - after].filter(
    (time) => wallTimeFromIntl(zone, time) === wall,
  );
  if (isPaced || passes.length > 0) return isPaced ? passes : [passes[0]];
  let endOfGap = wall - after;
  while (wallTimeFromIntl(zone, endOfGap) < wall) endOfGap += MINUTE;
  return [endOfGap];
}

/** Each trigger in order, with its nominal time if it was moved. The cadence has a start and an end. */
export function triggersByHand({ timesOn }: Pattern, { timeZone, start, end, count, closed }: any) {
  const [first, last] = [start, end].map((time) => wallTimeFromIntl(timeZone, time));
  const isClosed = (day: number) =>
    closed?.weekdays.includes(WEEKDAYS[(new Date(day).getUTCDay() + 6) % 7]) ||
    closed?.dates.includes(new Date(day).toISOString().slice(0, 10));
  const nominals = new Map<number, number | null>();
  for (let day = dayOf(new Date(first)) * DAY; day <= last; day += DAY) {
    if (closed?.move === "SKIP" && isClosed(day)) continue;
    let open = day;
    while (isClosed(open)) open += closed.move === "NEXT" ? DAY : -DAY;
    for (const { time, isPaced = false } of timesOn(new Date(day), new Date(first))) {
      if (day + time < first || day + time > last) continue;
      const nominal = open === day ? null : instantsOf(timeZone, day + time, false)[0];
      for (const instant of instantsOf(timeZone, open + time, isPaced)) {
        if (!nominals.has(instant)) nominals.set(instant, nominal);
      }
    }
  }
  return [...nominals].sort(([a], [b]) => a - b).slice(0, count ?? Infinity);
}
