// Lines as people bring them: what to say when one is for another tool, or is often a mistake.

import { isDeepStrictEqual } from "node:util";
import { type Held, ambiguous, invalid, isHeld, quote } from "../../../base/held.js";
import { type Warning, warning } from "../../../base/warning.js";
import { daysInMonth } from "../../calendar.js";
import { checkTimeZone } from "../../zone.js";
import { CRON_DIALECTS, type CronDialect } from "../kind.js";
import { listInWords } from "../words.js";
import { type CronLine, NICKNAMES, readLine } from "./line.js";

/** For a line that its dialect cannot read. `problem` is what that dialect found. */
export function refusalOf(
  field: string,
  line: string,
  dialect: CronDialect | undefined,
  problem: string,
): Held {
  const subject = `${field} ${quote(line)}`;
  const interval = /^(?:@every\s(.*)|rate\((.*)\))$/i.exec(line);
  if (interval) {
    const every = quote((interval[1] ?? interval[2] ?? "").trim());
    return invalid(
      field,
      `${subject} is an interval, not a cron line. Use every instead, as in every: ${every}.`,
    );
  }
  const lastWord = line.split(/\s+/).at(-1) ?? "";
  if (isTimeZone(lastWord)) {
    return invalid(
      field,
      `${subject} ends with the time zone ${quote(lastWord)}. Take it off the line, and give the zone in timeZone.`,
    );
  }
  if (line.startsWith("@")) {
    return invalid(
      field,
      `${subject} is not a known nickname. Use one such as @daily, or five fields.`,
      [...NICKNAMES.keys()],
    );
  }
  const others = CRON_DIALECTS.filter((other) => typeof readLine(line, other) !== "string");
  if (dialect !== undefined || others.length === 0) return invalid(field, `${subject} ${problem}`);
  return invalid(
    "dialect",
    `dialect is needed: ${subject} is not five fields, or six with seconds first, but it can be read as ${listInWords(others, "or")}. Say which tool it was written for.`,
    others,
  );
}

/** An abbreviation such as EST counts too, although timeZone would not take it. */
function isTimeZone(word: string): boolean {
  const zone = checkTimeZone("timeZone", word);
  return !isHeld(zone) || zone.reason === "AMBIGUOUS";
}

/** Quartz accepts `JAN/3` and `MON-FRI/2` but ignores the step, which their author may not know. */
export function checkQuartzSteps(field: string, { written }: CronLine): Held | null {
  const item = written.flatMap((text) => text.split(",")).find((each) => /^[A-Z].*\//.test(each));
  if (item === undefined) return null;
  return ambiguous(
    field,
    `${field} ${quote(written.join(" "))} has a step after a name, which Quartz ignores: it reads ${item} as ${item.replace(/\/.*/, "")}. Leave the step out to fire as Quartz does, or write the name as a number to keep the step.`,
  );
}

export function warningsOf(
  field: string,
  line: CronLine,
  dialect: CronDialect | undefined,
): Warning[] {
  const subject = `${field} ${quote(line.written.join(" "))}`;
  const warnings: Warning[] = [];
  const doubt = dialect === undefined ? otherReading(line) : null;
  if (doubt) {
    const message = `${subject} ${doubt.message} Say which tool it was written for. Unix keeps it so.`;
    warnings.push(warning("CRON_DIALECT", field, message, ["UNIX", ...doubt.dialects]));
  }
  const day = dayThatMonthsLack(line);
  if (day !== undefined)
    warnings.push(shortMonthsWarning(field, subject, day, "L for the last day"));
  return warnings;
}

export function shortMonthsWarning(
  field: string,
  subject: string,
  day: number,
  otherWay: string,
): Warning {
  return warning(
    "SHORT_MONTHS",
    field,
    `${subject} names day ${day}, and passes over the months that have none. Use repeat with the unit MONTH, which takes the last day of a shorter month, or ${otherWay}.`,
  );
}

function otherReading(line: CronLine): { message: string; dialects: CronDialect[] } | null {
  const { written, matches, dateField, weekdayField } = line;
  const readAs = (dialect: CronDialect): CronLine | string => readLine(written.join(" "), dialect);
  const asNodeCron = line.isEitherDay ? readAs("NODE_CRON") : "";
  if (typeof asNodeCron !== "string" && !isDeepStrictEqual(asNodeCron.matches, matches)) {
    return {
      message:
        "restricts both day fields, and fires when either matches. In node-cron and Temporal both must.",
      dialects: written.length === 5 ? ["NODE_CRON", "TEMPORAL"] : ["NODE_CRON"],
    };
  }
  if (dateField === "?" && /(^|[,-])\d/.test(weekdayField)) {
    return {
      message: "is read with 1 as Monday. Its ? suggests Quartz or EventBridge, where 1 is Sunday.",
      dialects: typeof readAs("QUARTZ") === "string" ? [] : ["QUARTZ"],
    };
  }
  const [first = "", second = "", third] = written;
  const looksDaily = written.length === 6 && third === "*" && !/[*/]/.test(first + second);
  if (looksDaily && typeof readAs("TEMPORAL") !== "string") {
    return {
      message:
        "is read with seconds first, so it fires in every hour. Temporal reads six fields with the year last.",
      dialects: ["TEMPORAL"],
    };
  }
  return null;
}

/** A range that begins earlier, such as 25-31, means "to the end", and so does a list with L. */
function dayThatMonthsLack({ dateField, matches }: CronLine): number | undefined {
  const items = dateField.split(",");
  if (items.includes("L")) return undefined;
  const shortest = Math.min(...matches.months.map((month) => daysInMonth(2001, month)));
  return items.map((item) => parseInt(item, 10)).find((day) => day > shortest);
}
