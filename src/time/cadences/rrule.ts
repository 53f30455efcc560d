import { invalid, outOfRange, quote } from "../../base/held.js";
import { checkText } from "../../base/limits.js";
import { DAY, DAYS_IN_400_YEARS, HOUR, daysInMonth, range } from "../calendar.js";
import { LAST_INSTANT } from "../instant.js";
import { firstInstantAt, latestWallTime, offsetAt } from "../zone.js";
import { nthTrigger } from "./bounds.js";
import { shortMonthsWarning } from "./cron/advice.js";
import { type DayPlan, clipped } from "./day-plan.js";
import { type CadenceDefinition, type CadenceKind, type WallTimes, remembered } from "./kind.js";
import { wallStartOf } from "./repeat.js";
import { type Rule, readRule } from "./rrule/parts.js";
import { PERIOD_LENGTHS, RulePlan, withDefaults } from "./rrule/plan.js";
import { ruleInWords } from "./rrule/words.js";
import { inZone } from "./wall-clock.js";

const LONGEST_RULE = 1000;
/** Each different set of times in a day is listed, so there may not be too many. */
const MOST_PHASES = 1440;

const parseRule = remembered(readRule);

/** An RFC 5545 recurrence rule, stepped on the wall clock from the local time of `start`. */
export const rruleKind: CadenceKind<Rule> = {
  field: "rrule",
  needsTimeZone: true,
  needsStart: true,
  parse: ({ rrule = "" }) => checkText("rrule", rrule, LONGEST_RULE) ?? parseRule(rrule),
  inWords: (rule, definition) => ruleInWords(withDefaults(rule, wallStartOf(definition))),

  wallTimes(rule, definition) {
    const wallStart = wallStartOf(definition);
    if (isHourlyOrFiner(rule) || coversEveryHour(rule)) return timesOnBothPasses(rule, definition);
    const last = rule.COUNT ? lastCounted(rule, wallStart) : untilOf(rule, definition);
    return { all: planOf(rule, wallStart, last) };
  },

  check(rule, definition) {
    const subject = `rrule ${quote(definition.rrule ?? "")}`;
    if (phasesOf(rule) > MOST_PHASES) {
      return outOfRange(
        "rrule",
        `${subject} is too costly to step: its INTERVAL gives other times on each day for years. Use every, or an INTERVAL that fits a day better.`,
      );
    }
    const wallStart = wallStartOf(definition);
    const firstDay = Math.floor(wallStart / DAY);
    const plan = planOf(rule, wallStart, untilOf(rule, definition));
    if (plan.firstDay(firstDay, firstDay + DAYS_IN_400_YEARS) !== null) return null;
    const until = rule.UNTIL ? "between start and UNTIL" : "in the 400 years from start";
    return invalid(
      "rrule",
      `${subject} never fires: no time ${until} matches all its parts. Correct the rule, or move start.`,
    );
  },

  warnings(rule, definition) {
    const {
      FREQ,
      SKIP,
      BYSETPOS,
      BYDAY,
      BYMONTH,
      BYMONTHDAY = [],
    } = withDefaults(rule, wallStartOf(definition));
    if (PERIOD_LENGTHS[FREQ] || SKIP !== "OMIT" || BYSETPOS || BYDAY || BYMONTHDAY.includes(-1))
      return [];
    const shortest = Math.min(
      ...(BYMONTH ?? range(1, 12)).map((month) => daysInMonth(2001, month)),
    );
    const day = BYMONTHDAY.find((each) => each > shortest);
    if (day === undefined) return [];
    return [
      shortMonthsWarning(
        "rrule",
        `rrule ${quote(definition.rrule ?? "")}`,
        day,
        "add SKIP=BACKWARD",
      ),
    ];
  },
};

function planOf(rule: Rule, wallStart: number, last: number): DayPlan {
  return clipped(new RulePlan(withDefaults(rule, wallStart), wallStart), wallStart, last);
}

function isHourlyOrFiner({ FREQ }: Rule): boolean {
  return (PERIOD_LENGTHS[FREQ] ?? DAY) <= HOUR;
}

function coversEveryHour(rule: Rule): boolean {
  const { FREQ, INTERVAL, BYHOUR, BYSETPOS } = rule;
  if (!isHourlyOrFiner(rule)) return BYHOUR?.length === 24 && !BYSETPOS;
  return (BYHOUR?.length ?? 24) === 24 && INTERVAL * (PERIOD_LENGTHS[FREQ] ?? DAY) <= HOUR;
}

/**
 * The times of a rule that fires on both passes of a repeated hour. One wall time then stands for
 * two instants, so the rule's start, COUNT and UNTIL are kept as instants.
 */
function timesOnBothPasses(rule: Rule, definition: CadenceDefinition): WallTimes {
  const [zone, start] = [definition.timeZone ?? "UTC", definition.start ?? 0];
  const wallStart = wallStartOf(definition);
  const last = lastInstantOf(rule, definition);
  const lastWall = last === LAST_INSTANT ? Infinity : latestWallTime(zone, last);
  // Closed days move triggers past any instant, so there the bounds are local times.
  if (definition.closed) return pacedTimes(rule, planOf(rule, wallStart, lastWall));
  // When the clocks go back just after the start, they show times from before it again.
  const firstWall = Math.min(wallStart, start + offsetAt(zone, start + DAY));
  const plan = clipped(new RulePlan(withDefaults(rule, wallStart), wallStart), firstWall, lastWall);
  return { ...pacedTimes(rule, plan), bounds: [start, last] };
}

/** A rule that leaves out some hours is fixed as well, so that a skipped hour costs it no trigger. */
function pacedTimes(rule: Rule, plan: DayPlan): WallTimes {
  return { all: plan, paced: plan, fixed: coversEveryHour(rule) ? undefined : plan };
}

const lastInstantOf = remembered((rule: Rule, definition: CadenceDefinition): number => {
  const { COUNT, UNTIL } = rule;
  const zone = definition.timeZone ?? "UTC";
  if (COUNT) {
    const endless = timesOnBothPasses(
      { ...rule, COUNT: undefined },
      { ...definition, closed: undefined },
    );
    return nthTrigger(inZone(endless, zone), definition.start ?? 0, COUNT) ?? LAST_INSTANT;
  }
  if (UNTIL === undefined) return LAST_INSTANT;
  return Math.min(UNTIL.isLocal ? firstInstantAt(zone, UNTIL.time) : UNTIL.time, LAST_INSTANT);
});

function untilOf({ UNTIL }: Rule, { timeZone }: CadenceDefinition): number {
  if (UNTIL === undefined) return Infinity;
  return UNTIL.isLocal ? UNTIL.time : latestWallTime(timeZone ?? "UTC", UNTIL.time);
}

const lastCounted = remembered((rule: Rule, wallStart: number): number => {
  const wallTimes = inZone({ all: planOf(rule, wallStart, Infinity) }, "UTC");
  return nthTrigger(wallTimes, wallStart, rule.COUNT ?? 1) ?? Infinity;
});

/** After how many days a rule with periods under a day has the same times again. */
function phasesOf({ FREQ, INTERVAL }: Rule): number {
  const periodsPerDay = DAY / (PERIOD_LENGTHS[FREQ] ?? DAY);
  const divisor = (a: number, b: number): number => (b === 0 ? a : divisor(b, a % b));
  return Math.min(INTERVAL, periodsPerDay) / divisor(INTERVAL, periodsPerDay);
}
