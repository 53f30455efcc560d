// A cron line in words. They are made from what it matches, so they are true in every dialect.

import { ascending } from "../../calendar.js";
import { counted } from "../../duration.js";
import {
  clockInWords,
  listInWords,
  monthName,
  ordinal,
  runsInWords,
  weekdayName,
} from "../words.js";
import type { DateItem } from "./fields.js";
import type { CronLine } from "./line.js";

export function lineInWords(line: CronLine): string {
  const { months, years } = line.matches;
  return [
    clockInWords(line.matches),
    ...daysInWords(line),
    ...(months.length < 12 ? [limitInWords("only in", runsInWords(months, monthName))] : []),
    ...(years ? [`only in ${listInWords(runsInWords(years))}`] : []),
  ].join(", ");
}

/** A single range needs no lead: `Monday through Friday`, but `only on Monday`. */
function limitInWords(lead: string, items: string[]): string {
  return items.length === 1 && items.join().includes(" through ")
    ? items.join()
    : `${lead} ${listInWords(items)}`;
}

function daysInWords(line: CronLine): string[] {
  const [dates, weekdays] = [datesInWords(line), weekdaysInWords(line)];
  if (line.isEitherDay) return dates && weekdays ? [dates, `or on ${listInWords(weekdays)}`] : [];
  if (!weekdays) return dates ? [dates] : [];
  if (dates) return [dates, `only on ${listInWords(weekdays)}`];
  return [limitInWords(line.weekdays.some(({ nth }) => nth !== null) ? "on" : "only on", weekdays)];
}

/** Null for every day. */
function datesInWords({ dates, dateField }: CronLine): string | null {
  if (dateField === "*/2") return "every 2 days in a month";
  const isPlain = ({ day, isWorkday }: DateItem): boolean => day > 0 && !isWorkday;
  const plain = ascending(dates.filter(isPlain).map(({ day }) => day));
  if (plain.length === 31) return null;
  const items = [...new Set(dates.filter((date) => !isPlain(date)).map(specialDateInWords))];
  if (plain.length > 0)
    items.unshift(`${plain.length > 1 ? "days" : "day"} ${listInWords(runsInWords(plain))}`);
  return `on ${listInWords(items)} of the month`;
}

function specialDateInWords({ day, isWorkday }: DateItem): string {
  if (day === -1) return isWorkday ? "the last weekday" : "the last day";
  const date = day > 0 ? `day ${day}` : `the day ${counted(-1 - day, "day")} before the last day`;
  return isWorkday ? `the weekday nearest ${date}` : date;
}

/** Null for every day. */
function weekdaysInWords({ weekdays }: CronLine): string[] | null {
  const plain = ascending(
    weekdays.filter(({ nth }) => nth === null).map(({ weekday }) => weekday || 7),
  );
  if (plain.length === 7) return null;
  const numbered = weekdays.flatMap(({ weekday, nth }) =>
    nth === null ? [] : `the ${ordinal(nth)} ${weekdayName(weekday)} of the month`,
  );
  return [...runsInWords(plain, weekdayName), ...new Set(numbered)];
}
