import { isHeld } from "../../base/held.js";
import { MONTH_NAMES, WEEKDAY_NAMES } from "../calendar.js";
import { type Edge, type Step, parseDateMath } from "./date-math.js";
import { counted } from "../duration.js";
import { type LocalCalendar, UNITS, type Unit } from "./units.js";
import { UNIT_OF, type WindowDefinition, calendarOf } from "./definition.js";

export function windowInWords(definition: WindowDefinition): string {
  const { last, unit, includeCurrent, from, to } = definition;
  const calendar = calendarOf(definition);
  if (last !== null && unit !== null) {
    const extent = lastInWords(last, wordFor(UNIT_OF[unit], calendar), includeCurrent === true);
    return `${extent} (${settingsInWords([UNIT_OF[unit]], calendar)})`;
  }
  const start = edgeInWords("from", from ?? "", calendar);
  const end = edgeInWords("to", to ?? "", calendar);
  const settings = settingsInWords([start.rounding, end.rounding], calendar);
  return `From ${start.words} to ${end.words} (${settings})`;
}

function wordFor(unit: Unit, calendar: LocalCalendar): string {
  return calendar.fiscalYearStartMonth === 1 ? unit.word.replace("fiscal ", "") : unit.word;
}

function currentInWords(word: string): string {
  return word === "day" ? "today" : `this ${word}`;
}

function previousInWords(word: string): string {
  return word === "day" ? "yesterday" : `the previous ${word}`;
}

function lastInWords(count: number, word: string, includeCurrent: boolean): string {
  if (count > 1) {
    const including = includeCurrent ? "including" : "not including";
    return `The last ${counted(count, word)}, ${including} ${currentInWords(word)}`;
  }
  const words = includeCurrent ? currentInWords(word) : previousInWords(word);
  return words.charAt(0).toUpperCase() + words.slice(1);
}

function edgeInWords(
  edge: Edge,
  text: string,
  calendar: LocalCalendar,
): { words: string; rounding: Unit | null } {
  const math = parseDateMath(edge, text);
  const side = edge === "from" ? "the start of" : "the end of";
  if (isHeld(math) || math.kind === "instant") return { words: text.trim(), rounding: null };
  if (math.kind === "date") return { words: `${side} ${text.trim()}`, rounding: null };
  const { rounding } = math;
  const steps = math.steps.filter(({ amount }) => amount !== 0);
  if (rounding === null) return { words: stepsInWords(steps), rounding };
  return { words: `${side} ${roundedInWords(steps, rounding, calendar)}`, rounding };
}

function roundedInWords(steps: Step[], rounding: Unit, calendar: LocalCalendar): string {
  const word = wordFor(rounding, calendar);
  const [first] = steps;
  if (!first) return currentInWords(word);
  const isSameUnit = first.unit.counts === rounding.counts && first.unit.size === rounding.size;
  const isPrevious = steps.length === 1 && first.amount === -1 && isSameUnit;
  return isPrevious ? previousInWords(word) : `the ${word} ${stepsInWords(steps)}`;
}

function stepsInWords([first, ...rest]: Step[]): string {
  if (!first) return "now";
  const size = ({ amount, unit }: Step): string => counted(Math.abs(amount), unit.word);
  return [
    `${size(first)} ${first.amount < 0 ? "ago" : "from now"}`,
    ...rest.map((step) => `${step.amount < 0 ? "less" : "plus"} ${size(step)}`),
  ].join(" ");
}

/** The zone, and only those other settings that change this window. */
function settingsInWords(units: (Unit | null)[], calendar: LocalCalendar): string {
  const { timeZone, firstWeekday, fiscalYearStartMonth } = calendar;
  const settings = [timeZone];
  if (units.includes(UNITS.w)) settings.push(`weeks start on ${WEEKDAY_NAMES[firstWeekday]}`);
  if (fiscalYearStartMonth !== 1 && units.some((unit) => unit?.isFiscal)) {
    settings.push(`fiscal years start in ${MONTH_NAMES[fiscalYearStartMonth - 1]}`);
  }
  return settings.join("; ");
}
