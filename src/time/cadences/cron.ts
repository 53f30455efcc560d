import { type Held, invalid, isHeld, quote } from "../../base/held.js";
import { checkText } from "../../base/limits.js";
import { FIRST_INSTANT } from "../instant.js";
import { ONLY_YEARLY_RULES } from "../zone-offsets.js";
import { checkQuartzSteps, refusalOf, warningsOf } from "./cron/advice.js";
import { type CronLine, type CronMatches, hasAnyDay, readLine } from "./cron/line.js";
import { wallTimesOf } from "./cron/plan.js";
import { lineInWords } from "./cron/words.js";
import {
  CRON_DIALECTS,
  type CadenceDefinition,
  type CadenceKind,
  type CronDialect,
  remembered,
} from "./kind.js";
import { inZone } from "./wall-clock.js";

const LONGEST_LINE = 1000;
const ZONE_PREFIX = /^\s*(?:CRON_)?TZ=["']?([^\s"']+)["']?\s+/;

/** The times that a cron line names on a zone's clocks. */
export const cronKind: CadenceKind<CronMatches> = {
  field: "cron",
  needsTimeZone: true,
  takesDialect: true,
  zoneIn: ({ cron }) => zoneOfLine(cron ?? ""),
  parse({ cron, dialect }) {
    const line = parseLine("cron", cron ?? "", dialect);
    return isHeld(line) ? line : line.matches;
  },
  wallTimes: (matches) => wallTimesOf([matches]),
  inWords: (_, { cron, dialect }) => lineInWords(checkedLine("cron", cron ?? "", dialect)),
  check: (_, definition) => checkLine("cron", definition.cron ?? "", definition),
  warnings: (_, { cron, dialect }) => lineWarnings("cron", cron ?? "", dialect),
};

export function zoneOfLine(text: string): string | null {
  return ZONE_PREFIX.exec(text)?.[1] ?? null;
}

export function parseLine(
  field: string,
  text: string,
  dialect: CronDialect | undefined,
): CronLine | Held {
  return checkText(field, text, LONGEST_LINE) ?? parseShortLine(field, text, dialect);
}

const parseShortLine = remembered(
  (field: string, text: string, dialect: CronDialect | undefined): CronLine | Held => {
    if (!CRON_DIALECTS.includes(dialect ?? "UNIX"))
      return invalid("dialect", "dialect is not known. Choose one.", CRON_DIALECTS);
    const bare = text.replace(ZONE_PREFIX, "").trim();
    const line = readLine(bare, dialect ?? "UNIX");
    if (typeof line === "string") return refusalOf(field, bare, dialect, line);
    if (hasAnyDay(line.matches)) return line;
    return invalid(
      field,
      `${field} ${quote(text)} can never fire: none of its months has such a day. Change the day or the month.`,
    );
  },
);

export function checkedLine(
  field: string,
  text: string,
  dialect: CronDialect | undefined,
): CronLine {
  const line = parseLine(field, text, dialect);
  if (isHeld(line)) throw new Error(`A cadence was not checked: ${line.message}`);
  return line;
}

export const lineWarnings = remembered(
  (field: string, text: string, dialect: CronDialect | undefined) =>
    warningsOf(field, checkedLine(field, text, dialect), dialect),
);

export function checkLine(
  field: string,
  text: string,
  { dialect, timeZone, end }: CadenceDefinition,
): Held | null {
  const zone = zoneOfLine(text);
  if (zone !== null && zone.toLowerCase() !== timeZone?.toLowerCase()) {
    return invalid(
      "timeZone",
      `timeZone is ${timeZone}, but ${field} names ${quote(zone)}. Keep only one of them.`,
      [zone],
    );
  }
  const line = checkedLine(field, text, dialect);
  const ignoredStep = dialect === "QUARTZ" ? checkQuartzSteps(field, line) : null;
  if (ignoredStep) return ignoredStep;
  const { matches } = line;
  const triggers = inZone(wallTimesOf([matches]), timeZone ?? "UTC");
  const never = (reason: string): Held =>
    invalid(field, `${field} ${quote(text)} can never fire: ${reason}`);
  if (matches.years !== null) {
    return triggers.next(FIRST_INSTANT) === null
      ? never("none of its years has such a time. Change the day or the year.")
      : null;
  }
  // With no end a line must fire under the rules that last, not only under those of the past.
  if (end !== null || matches.isFixed || triggers.next(ONLY_YEARLY_RULES) !== null) return null;
  return never(`the clocks in ${timeZone} skip every time that it names. Choose another hour.`);
}
