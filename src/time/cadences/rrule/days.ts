// Which days of a year a rule's BY parts name, from rrule-temporal. The library is too slow to ask
// for each trigger, so it is asked once for each shape of year, and every start shares the answer.

import { loadRruleTemporal } from "../../../base/libraries.cjs";
import {
  DAY,
  MODEL_YEARS,
  epochDayOf,
  modulo,
  range,
  shapeOfYear,
  weekdayOf,
} from "../../calendar.js";
import { remembered } from "../kind.js";
import { DAY_CODES, type Rule } from "./parts.js";

/** For any year, the matching epoch days in ascending order. */
export function daysOfYears(rule: Rule): (year: number) => number[] {
  const { FREQ, WKST, BYDAY, BYWEEKNO, BYYEARDAY, BYMONTHDAY } = rule;
  // A numbered weekday counts within the month only where the rule lists months.
  const BYMONTH = rule.BYMONTH ?? (FREQ === "MONTHLY" ? range(1, 12) : undefined);
  const weekdays = BYDAY?.map(({ nth, weekday }) => `${nth || ""}${DAY_CODES[weekday]}`);
  const lead = `FREQ=YEARLY${BYMONTH ? `;BYMONTH=${BYMONTH.join()}` : ""}`;
  // Each part is asked for alone: the library's time to combine long lists grows out of bounds.
  const byDay = `${lead};BYDAY=${(weekdays ?? DAY_CODES).join()}`;
  const byDate = BYMONTHDAY && `${lead};BYMONTHDAY=${BYMONTHDAY.join()}`;
  const ofShape = (year: number): readonly number[] => {
    const shape = shapeOfYear(year);
    const length = epochDayOf(year + 1, 1, 1) - epochDayOf(year, 1, 1);
    const onWeekdays = byDate && BYDAY ? new Set(expand(byDay, shape)) : null;
    return expand(byDate ?? byDay, shape).filter(
      (day) =>
        (onWeekdays?.has(day) ?? true) &&
        (BYYEARDAY?.some((each) => each === day + 1 || each === day - length) ?? true),
    );
  };
  const byShape: (readonly number[])[] = [];
  return (year) => {
    const start = epochDayOf(year, 1, 1);
    const days = (byShape[shapeOfYear(year)] ??= ofShape(year)).map((day) => start + day);
    return BYWEEKNO ? days.filter(isInWeeks(BYWEEKNO, WKST, year)) : days;
  };
}

/** Counted from 0 for 1 January. */
const expand = remembered((text: string, shape: number): readonly number[] => {
  const { RRuleTemporal } = loadRruleTemporal();
  const year = MODEL_YEARS.get(shape) ?? NaN;
  const [first, end] = [epochDayOf(year, 1, 1), epochDayOf(year + 1, 1, 1)];
  return new RRuleTemporal({ rruleString: `DTSTART:${year}0101T000000Z\nRRULE:${text}` })
    .between(new Date(first * DAY), new Date((end - 1) * DAY), true)
    .map(({ epochMilliseconds }) => epochMilliseconds / DAY - first);
});

/**
 * A week belongs to the year of its fourth day. The library is not asked, because it leaves out
 * the days of January that are in the last week of the year before.
 */
function isInWeeks(
  weeks: readonly number[],
  firstWeekday: number,
  year: number,
): (day: number) => boolean {
  const newYears = range(year - 1, year + 2).map((each) => epochDayOf(each, 1, 1));
  return (day) => {
    const fourth = day - modulo(weekdayOf(day) - firstWeekday, 7) + 3;
    const next = newYears.findIndex((newYear) => newYear > fourth);
    const [start = NaN, end = NaN] = newYears.slice(next - 1);
    return (
      weeks.includes(Math.floor((fourth - start) / 7) + 1) ||
      weeks.includes(Math.floor((fourth - end) / 7))
    );
  };
}
