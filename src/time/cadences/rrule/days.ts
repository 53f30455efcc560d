// Which days of a year a rule's BY parts name, from rrule-temporal. The library is too slow to ask
// for each trigger, so it is asked once for each shape of year, and every start shares the answer.

import { createRequire } from "node:module";
import type * as Library from "rrule-temporal";
import { DAY, daysInMonth, epochDayOf, range, shapeOfYear } from "../../calendar.js";
import { remembered } from "../kind.js";
import { DAY_CODES, type Rule } from "./parts.js";

const require = createRequire(import.meta.url);

/** Week numbers near New Year depend on the length of the years beside it too. */
function shapeOf(year: number, hasWeeks: boolean): number {
  const isLeap = (each: number): boolean => hasWeeks && daysInMonth(each, 2) === 29;
  return shapeOfYear(year) + (isLeap(year - 1) ? 14 : 0) + (isLeap(year + 1) ? 28 : 0);
}

/** These years have every shape, since 2100 is no leap year. */
const MODEL_YEARS = range(2070, 2130);

/** For any year, the matching days counted from 0 for 1 January. */
export function daysOfYears(rule: Rule): (year: number) => readonly number[] {
  const { FREQ, WKST, BYDAY, BYWEEKNO, BYYEARDAY, BYMONTHDAY } = rule;
  // A numbered weekday counts within the month only where the rule lists months.
  const BYMONTH = rule.BYMONTH ?? (FREQ === "MONTHLY" ? range(1, 12) : undefined);
  const weekdays = BYDAY?.map(({ nth, weekday }) => `${nth || ""}${DAY_CODES[weekday]}`);
  const parts = {
    BYMONTH,
    BYWEEKNO,
    BYYEARDAY,
    BYMONTHDAY,
    BYDAY: weekdays ?? (BYYEARDAY || BYMONTHDAY ? undefined : DAY_CODES),
  };
  const listed = Object.entries(parts).flatMap(([name, values]) =>
    values ? `${name}=${values.join()}` : [],
  );
  const text = `FREQ=YEARLY;WKST=${DAY_CODES[WKST]};${listed.join(";")}`;
  const hasWeeks = BYWEEKNO !== undefined;
  const byShape: (readonly number[])[] = [];
  return (year) =>
    (byShape[shapeOf(year, hasWeeks)] ??= expand(text, shapeOf(year, hasWeeks), hasWeeks));
}

const expand = remembered((text: string, shape: number, hasWeeks: boolean): readonly number[] => {
  const { RRuleTemporal } = require("rrule-temporal") as typeof Library;
  const year = MODEL_YEARS.find((each) => shapeOf(each, hasWeeks) === shape) ?? NaN;
  const [first, end] = [epochDayOf(year, 1, 1), epochDayOf(year + 1, 1, 1)];
  const rruleString = `DTSTART:${hasWeeks ? year - 1 : year}0101T000000Z\nRRULE:${text}`;
  return new RRuleTemporal({ rruleString })
    .between(new Date(first * DAY), new Date((end - 1) * DAY), true)
    .map(({ epochMilliseconds }) => epochMilliseconds / DAY - first);
});
