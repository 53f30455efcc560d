// A rule in words, with what it takes from its start spelled out.

import { ascending } from "../../calendar.js";
import { counted } from "../../duration.js";
import { formatInstant, instantInWords } from "../../instant.js";
import {
  clockInWords,
  listInWords,
  monthName,
  ordinal,
  runsInWords,
  weekdayName,
} from "../words.js";
import type { Frequency, Rule } from "./parts.js";
import { clockOf } from "./plan.js";

const PERIODS: Record<Frequency, string> = {
  SECONDLY: "second",
  MINUTELY: "minute",
  HOURLY: "hour",
  DAILY: "day",
  WEEKLY: "week",
  MONTHLY: "month",
  YEARLY: "year",
};

/** It takes a rule `withDefaults`. */
export function ruleInWords(rule: Rule): string {
  const { FREQ, INTERVAL, WKST, BYMONTH, BYSETPOS, COUNT, UNTIL } = rule;
  const period = PERIODS[FREQ];
  const clauses = [`Every ${counted(INTERVAL, period).replace(/^1 /, "")}`];
  if (BYMONTH) clauses.push(`in ${listInWords(runsInWords(BYMONTH, monthName))}`);
  clauses.push(...daysInWords(rule), ...timesInWords(rule));
  if (WKST !== 1 && (FREQ === "WEEKLY" || rule.BYWEEKNO))
    clauses.push(`with weeks that begin on ${weekdayName(WKST)}`);
  if (BYSETPOS) clauses.push(`only ${positionsInWords(BYSETPOS)} of these in the ${period}`);
  if (COUNT) clauses.push(`${counted(COUNT, "time")} in all`);
  if (UNTIL?.isLocal)
    clauses.push(`until ${formatInstant(UNTIL.time).slice(0, 19).replace("T", " ")}`);
  else if (UNTIL) clauses.push(`until ${instantInWords(UNTIL.time - 999)}`);
  return clauses.join(", ");
}

/** Such as `the first and last`. */
function positionsInWords(positions: readonly number[]): string {
  const fromEnd = positions.filter((position) => position < 0).map(ordinal);
  return `the ${listInWords([
    ...runsInWords(
      positions.filter((position) => position > 0),
      ordinal,
    ),
    ...fromEnd,
  ])}`;
}

/** A day must match every part, so each after the first is a condition. */
function daysInWords({
  FREQ,
  SKIP,
  BYMONTH,
  BYWEEKNO,
  BYYEARDAY,
  BYMONTHDAY,
  BYDAY,
}: Rule): string[] {
  const days: string[] = [];
  if (BYYEARDAY) days.push(`on ${positionsInWords(BYYEARDAY)} day of the year`);
  if (BYMONTHDAY) {
    const isMoved =
      SKIP !== "OMIT" &&
      (FREQ === "MONTHLY" || FREQ === "YEARLY") &&
      BYMONTHDAY.some((day) => Math.abs(day) > 28);
    const moved = isMoved
      ? ` (the nearest day ${SKIP === "BACKWARD" ? "before" : "after"}, if it has none)`
      : "";
    days.push(`on ${positionsInWords(BYMONTHDAY)} day of the month${moved}`);
  }
  if (BYDAY) {
    const whole = FREQ === "MONTHLY" || BYMONTH ? "month" : "year";
    const plain = ascending(
      BYDAY.filter(({ nth }) => nth === 0).map(({ weekday }) => weekday || 7),
    );
    const numbered = BYDAY.flatMap(({ nth, weekday }) =>
      nth === 0 ? [] : `the ${ordinal(nth)} ${weekdayName(weekday)} of the ${whole}`,
    );
    days.push(`on ${listInWords([...runsInWords(plain, weekdayName), ...numbered])}`);
  }
  if (BYWEEKNO) days.push(`in ${positionsInWords(BYWEEKNO)} week of the year`);
  return days.map((words, index) => (index === 0 ? words : `only ${words}`));
}

function timesInWords(rule: Rule): string[] {
  const { FREQ, BYHOUR, BYMINUTE, BYSECOND } = rule;
  if (!["HOURLY", "MINUTELY", "SECONDLY"].includes(FREQ))
    return [clockInWords(clockOf(rule)).replace(/^./, (first) => first.toLowerCase())];
  const listed = (lead: string, values: readonly number[] | undefined): string[] =>
    values ? [`${lead}${values.length > 1 ? "s" : ""} ${listInWords(runsInWords(values))}`] : [];
  const hasSeconds = FREQ === "SECONDLY" || BYSECOND?.join() !== "0";
  return [
    ...listed("in hour", BYHOUR),
    ...listed("at minute", BYMINUTE),
    ...(hasSeconds ? listed("at second", BYSECOND) : []),
  ];
}
