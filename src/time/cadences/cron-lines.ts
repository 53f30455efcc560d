import { type Held, isHeld, missing, outOfRange } from "../../base/held.js";
import { checkLine, checkedLine, lineWarnings, parseLine, zoneOfLine } from "./cron.js";
import type { CronMatches } from "./cron/line.js";
import { wallTimesOf } from "./cron/plan.js";
import { lineInWords } from "./cron/words.js";
import { Combinations, MOST_LISTED_TIMES } from "./day-times.js";
import type { CadenceKind } from "./kind.js";

const MOST_LINES = 20;
/** A date of the year on each weekday: no more different sets of lines than this can share a day. */
const SHAPES_OF_DAY = 366 * 7;

const fieldOf = (index: number): string => `cronLines.${index}`;

/** The times that any of several cron lines names. Their order does not matter. */
export const cronLinesKind: CadenceKind<ReadonlySet<CronMatches>> = {
  field: "cronLines",
  needsTimeZone: true,
  takesDialect: true,
  zoneIn: ({ cronLines = [] }) => cronLines.map(zoneOfLine).find((zone) => zone !== null) ?? null,

  parse({ cronLines = [], dialect }) {
    if (cronLines.length === 0)
      return missing("cronLines", "cronLines is empty. Give at least one line.");
    if (cronLines.length > MOST_LINES) {
      return outOfRange(
        "cronLines",
        `cronLines is over the limit of ${MOST_LINES} lines. Join some, or use a second schedule.`,
      );
    }
    const lines = new Set<CronMatches>();
    for (const [index, text] of cronLines.entries()) {
      const line = parseLine(fieldOf(index), text, dialect);
      if (isHeld(line)) return line;
      lines.add(line.matches);
    }
    return lines;
  },

  wallTimes: (lines) => wallTimesOf([...lines]),

  inWords: (_, { cronLines = [], dialect }) =>
    cronLines
      .map((text, index) => lineInWords(checkedLine(fieldOf(index), text, dialect)))
      .map((words, index) => (index === 0 ? words : words.charAt(0).toLowerCase() + words.slice(1)))
      .join("; and "),

  check(lines, definition) {
    for (const [index, text] of (definition.cronLines ?? []).entries()) {
      const flaw = checkLine(fieldOf(index), text, definition);
      if (flaw) return flaw;
    }
    return checkCost([...lines]);
  },

  warnings: (_, { cronLines = [], dialect }) =>
    cronLines.flatMap((text, index) => lineWarnings(fieldOf(index), text, dialect)),
};

/** To fire a shared time once, the times of each set of lines that share a day are listed. */
function checkCost(lines: readonly CronMatches[]): Held | null {
  const patterns = new Set(
    lines.map(({ dayMasks, months, years }) => [dayMasks, months, years].join(":")),
  );
  const timesPerDay = lines.reduce((sum, line) => sum + new Combinations(line).size, 0);
  if (Math.min(2 ** patterns.size, SHAPES_OF_DAY) * timesPerDay <= MOST_LISTED_TIMES / 2)
    return null;
  return outOfRange(
    "cronLines",
    "cronLines is too costly to step: its lines fire very often, on many different sets of days. Join some, or use a second schedule.",
  );
}
