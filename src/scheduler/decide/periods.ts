// What an edit of the cadence does to the triggers near it. Where only the time of day, the zone or
// the closed days change, each period keeps one trigger: one that is decided gets no second, and one
// whose new time has passed is missed. Any other edit applies strictly after now.
import { type Warning, warning } from "../../base/warning.js";
import { plural } from "../../base/words.js";
import { nthTrigger } from "../../time/cadences/bounds.js";
import { type Cadence, type CadenceDefinition, cadenceOf } from "../../time/cadences/cadence.js";
import { Pairing, type Period, type Placement } from "../../time/cadences/periods.js";
import { DAY } from "../../time/calendar.js";
import { instantInWords } from "../../time/instant.js";
import { toWallTime } from "../../time/zone.js";
import { type Adjustments, type CatchUpMode, NO_ADJUSTMENTS, type Schedule } from "../model.js";
import { adjustedCadence, isTrigger, rangesOf, withoutCount, withoutRanges } from "./cadence.js";

export interface CadenceEdit {
  adjustments: Adjustments;
  /**
   * The new cursor. It is before now if the edit has missed a period, which is then settled like
   * any missed trigger.
   */
  decidedUntil: number;
  warnings: Warning[];
}

/** The schedule has nothing undecided up to `now`. */
interface Edit {
  schedule: Schedule;
  cadence: CadenceDefinition;
  catchUp: CatchUpMode;
  /** The latest trigger in its ledger. */
  latest: number | null;
  now: number;
}

/**
 * Where a period stood under the old cadence. UNDUE had no trigger to come, and EARLIER had one
 * before the ledger began.
 */
type Standing = "DECIDED" | "UPCOMING" | "EARLIER" | "UNDUE";

const MISSED: Record<CatchUpMode, string> = {
  REPLAY: "REPLAY runs it",
  LATEST: "LATEST runs the newest",
  FUTURE_ONLY: "FUTURE_ONLY skips it",
  ASK: "ASK leaves it to a resume",
};

export function editCadence(edit: Edit): CadenceEdit {
  const { schedule, cadence, now } = edit;
  const pairing = Pairing.of(schedule.definition.cadence, cadence, now);
  const nearby = pairing?.around(now, lastDateAhead(schedule));
  if (!pairing || !nearby) return editUnpaired(edit);

  const isOnlyMoved = hasSameBounds(schedule.definition.cadence, cadence, pairing);
  const keepsCount = isOnlyMoved && cadence.count !== undefined && cadence.end === null;
  const whole = cadenceOf(keepsCount ? withoutCount(cadence) : cadence);
  const standingOf = standings(schedule, now);
  const triggers = [...byNewTrigger(nearby.periods)]
    .filter(([at]) => isTrigger(whole, at))
    .map(([at, periods]) => fateOf(edit, at, periods, standingOf));
  const missed = triggers.filter(({ isMissed }) => isMissed).map(({ at }) => at);
  const added = placeMissed(edit, missed);
  const placeOf = (at: number): number => added.find(({ due }) => due === at)?.at ?? at;
  const decidedUntil = Math.min(now, ...missed.map((at) => placeOf(at) - 1));
  // The cursor may move back, so drop the triggers after it that must not fire. Also drop a missed
  // period's own time where the period is recorded at a later one.
  const dropped = triggers.filter(({ at, fires }) =>
    fires ? at <= decidedUntil : at > decidedUntil,
  );

  // A later edit treats a period as decided if its trigger has passed. So only the decided periods
  // whose triggers have not passed need to be stored.
  const settled = new Set(triggers.filter((it) => it.isDecided || it.isMissed).map(({ at }) => at));
  const remembered = nearby.periods.filter((period) => {
    const { trigger } = period.after;
    const isDecided = standingOf(period) === "DECIDED" || settled.has(trigger ?? NaN);
    return isDecided && !(trigger !== null && trigger > ledgerStart(schedule) && trigger <= now);
  });
  const adjustments = {
    ...NO_ADJUSTMENTS,
    dropped: rangesOf(
      whole,
      dropped.map(({ at }) => at),
    ),
    added: [...stillToCome(edit), ...added],
    decided: {
      through: nearby.dateBefore ?? schedule.adjustments.decided.through,
      periods: remembered.map(({ after, order }) => keyOf(after, order)),
    },
  };
  if (keepsCount) {
    const left =
      unmarked(schedule).count(now, Infinity) + triggers.filter((it) => it.isGained).length;
    adjustments.lastAt = lastOfCount(cadence, adjustments, decidedUntil, left);
  }

  const kept = dropped.filter(({ at }) => at > now).map(({ at }) => at);
  const result = withMarks(edit, { adjustments, decidedUntil, warnings: [] }, (mark) =>
    movedMarks(pairing, mark, schedule.adjustments.marked).map(placeOf),
  );
  const unmarkedMissed = missed.filter((at) => !result.adjustments.marked.includes(placeOf(at)));
  result.warnings.unshift(...warnOfPeriods(kept, unmarkedMissed, edit.catchUp));
  if (!isOnlyMoved) result.warnings.unshift(...warnOfChange(edit, result.adjustments));
  return result;
}

/** What becomes of the new trigger at `at`, which stands for these periods. */
function fateOf(
  { schedule, now }: Edit,
  at: number,
  periods: readonly Period[],
  standingOf: (period: Period) => Standing,
): { at: number } & Record<"isDecided" | "isMissed" | "isGained" | "fires", boolean> {
  const isDecided = ownOf(periods).every((period) => standingOf(period) === "DECIDED");
  const was = new Set(periods.map(standingOf));
  const isMissed = !isDecided && at <= now && was.has("UPCOMING") && schedule.endedAt === null;
  const isGained = !isDecided && at > now && was.has("EARLIER") && !was.has("UPCOMING");
  return { at, isDecided, isMissed, isGained, fires: isMissed || (at > now && !isDecided) };
}

/**
 * The ledger grows only at its end. So a missed period whose time is not after the latest trigger
 * is recorded a millisecond after that one.
 */
function placeMissed(edit: Edit, missed: readonly number[]): Adjustments["added"] {
  const latest = stillToCome(edit).at(-1)?.at ?? edit.latest ?? -Infinity;
  const end = Math.max(latest, edit.schedule.prunedBefore ?? -Infinity);
  return missed.filter((at) => at <= end).map((due, index) => ({ at: end + index + 1, due }));
}

/**
 * The triggers that an earlier edit added and that are still ahead, as after two edits in one
 * millisecond.
 */
function stillToCome({ schedule, now }: Edit): Adjustments["added"] {
  return schedule.adjustments.added.filter(({ at }) => at > now);
}

/** A trigger that an earlier edit dropped stays dropped, if the new cadence has it too. */
function editUnpaired(edit: Edit): CadenceEdit {
  const { schedule, cadence, now } = edit;
  const { dropped } = schedule.adjustments;
  const [before, after] = [
    cadenceOf(withoutCount(schedule.definition.cadence)),
    cadenceOf(cadence),
  ];
  const times: number[] = [];
  for (const { first, last } of dropped) {
    let time = before.next(Math.max(first - 1, now));
    for (; time !== null && time <= last; time = before.next(time)) times.push(time);
  }
  const adjustments = {
    ...NO_ADJUSTMENTS,
    dropped: rangesOf(after, times),
    added: stillToCome(edit),
  };
  const warnings = warnOfChange(edit, adjustments);
  return withMarks(edit, { adjustments, decidedUntil: now, warnings }, (mark) => [mark]);
}

/** A `start` may hold the time of day, so it can move with the hour or the zone. */
function hasSameBounds(
  before: CadenceDefinition,
  after: CadenceDefinition,
  pairing: Pairing,
): boolean {
  const firstDate = ({ start, timeZone }: CadenceDefinition): number | null =>
    start === null ? null : Math.floor(toWallTime(timeZone ?? "UTC", start) / DAY);
  const hasSameStart =
    pairing.isByNumber ||
    firstDate(before) === firstDate(after) ||
    Math.abs((before.start ?? NaN) - (after.start ?? NaN)) < DAY;
  return hasSameStart && before.end === after.end && before.count === after.count;
}

function keyOf({ date }: Placement, order: number): string {
  return `${date}/${order}`;
}

function ledgerStart({ definition, createdAt }: Schedule): number {
  return definition.since ?? createdAt;
}

/** The old triggers that are still to be decided, marked or not, even if a person has ended the schedule. */
function unmarked({ definition, adjustments, ranEarly }: Schedule): Cadence {
  return withoutRanges(adjustedCadence(definition.cadence, adjustments), ranEarly);
}

/** No period after this date can be decided already. */
function lastDateAhead({ adjustments, ranEarly }: Schedule): number {
  const dates = adjustments.decided.periods.map((key) => parseInt(key));
  return Math.max(...dates, Math.floor((ranEarly.at(-1)?.last ?? -Infinity) / DAY) + 1);
}

function standings(schedule: Schedule, now: number): (period: Period) => Standing {
  const { definition, adjustments } = schedule;
  const remembered = new Set(adjustments.decided.periods);
  const toCome = unmarked(schedule);
  const last =
    adjustments.lastAt ??
    (definition.cadence.count ? cadenceOf(definition.cadence).previous(Infinity) : null);
  return ({ before, order }) => {
    const { date, trigger } = before;
    if (date <= (adjustments.decided.through ?? -Infinity) || remembered.has(keyOf(before, order)))
      return "DECIDED";
    if (trigger === null || trigger > (last ?? Infinity)) return "UNDUE";
    if (trigger <= now) return trigger > ledgerStart(schedule) ? "DECIDED" : "EARLIER";
    return isTrigger(toCome, trigger) ? "UPCOMING" : "DECIDED";
  };
}

/** Oldest first. Closed days can move several periods onto one trigger. */
function byNewTrigger(periods: readonly Period[]): Map<number, Period[]> {
  const groups = new Map<number, Period[]>();
  for (const period of periods) {
    const { trigger } = period.after;
    if (trigger !== null) groups.set(trigger, [...(groups.get(trigger) ?? []), period]);
  }
  return new Map([...groups].sort(([left], [right]) => left - right));
}

/**
 * Of the periods that share a trigger, those that decide its fate: the ones that no closed day
 * moved, or else all.
 */
function ownOf(periods: readonly Period[]): readonly Period[] {
  const unmoved = periods.filter(({ after }) => !after.isMoved);
  return unmoved.length > 0 ? unmoved : periods;
}

/**
 * A `count` counts from the start, so an edit that changes what lies behind would change the total.
 * This is the last trigger that keeps the total, or null if `count` ends there anyway.
 */
function lastOfCount(
  cadence: CadenceDefinition,
  adjustments: Adjustments,
  after: number,
  left: number,
): number | null {
  const counted = cadenceOf(cadence).previous(Infinity) ?? after;
  const endless = adjustedCadence(withoutCount(cadence), adjustments);
  const last = left === 0 ? Math.min(after, counted) : nthTrigger(endless, after + 1, left);
  return last === counted ? null : last;
}

/** The new triggers that stand for a mark's periods, unless an unmarked period shares them. */
function movedMarks(pairing: Pairing, mark: number, marks: readonly number[]): number[] {
  const periods = pairing.around(mark)?.periods ?? [];
  if (!periods.some(({ before }) => before.trigger === mark)) return [mark];
  return [...byNewTrigger(periods)].flatMap(([at, sharing]) =>
    sharing.some(({ before }) => before.trigger === mark) &&
    ownOf(sharing).every(({ before }) => marks.includes(before.trigger ?? NaN))
      ? at
      : [],
  );
}

function withMarks(
  { schedule, cadence }: Edit,
  { adjustments, decidedUntil, warnings }: CadenceEdit,
  follow: (mark: number) => number[],
): CadenceEdit {
  const triggers = adjustedCadence(cadence, adjustments);
  const marks = schedule.adjustments.marked.map((mark) => ({
    mark,
    times: follow(mark).filter((at) => at > decidedUntil && isTrigger(triggers, at)),
  }));
  const lost = marks.filter(({ times }) => times.length === 0).map(({ mark }) => mark);
  const marked = [...new Set(marks.flatMap(({ times }) => times))].sort((a, b) => a - b);
  const message = `The new cadence has no trigger of its own for what was to be skipped: ${inWords(lost)}. Use skipTrigger again if another should be skipped.`;
  return {
    adjustments: { ...adjustments, marked },
    decidedUntil,
    warnings:
      lost.length === 0 ? warnings : [...warnings, warning("SKIP_DROPPED", "cadence", message)],
  };
}

function inWords([first = 0, ...others]: readonly number[]): string {
  return (
    instantInWords(first) + (others.length > 0 ? ` and ${plural(others.length, "other")}` : "")
  );
}

function warnOfPeriods(kept: number[], missed: number[], catchUp: CatchUpMode): Warning[] {
  const messages = [
    kept.length > 0 &&
      `Nothing fires at ${inWords(kept)}. A period that has had its trigger gets no second one.`,
    missed.length > 0 &&
      `The new time of a period has passed: ${inWords(missed)}. Such a trigger is missed, and ${MISSED[catchUp]}.`,
  ];
  return messages.flatMap((message) => (message ? warning("PERIOD_KEPT", "cadence", message) : []));
}

function warnOfChange(
  { schedule, cadence, latest, now }: Edit,
  adjustments: Adjustments,
): Warning[] {
  if (schedule.endedAt !== null) return [];
  const first = adjustedCadence(cadence, adjustments).next(now);
  const old =
    latest === null ? "had no trigger" : `last had a trigger at ${instantInWords(latest)}`;
  const next = first === null ? "has none to come" : `has its first at ${instantInWords(first)}`;
  const message = `The old cadence ${old}, and the new one ${next}. Check that no period is left out or done twice between them.`;
  return [warning("CADENCE_CHANGED", "cadence", message)];
}
