// Time windows: checks a definition, and resolves it to [from, to) at an anchor. All of it is pure.

import { type Held, invalid, isHeld, missing, outOfRange, quote } from "../../base/held.js";
import {
  type Edge,
  type RelativeTime,
  outsideTheYears,
  parseDateMath,
  resolveDateMath,
} from "./date-math.js";
import { formatInstant, isInstant, parseInstant } from "../instant.js";
import {
  type WindowAnchor,
  isTooMany,
  lastUnits,
  lengthOf,
  numberUnits,
  positionAt,
} from "./units.js";
import {
  UNIT_OF,
  WINDOW_UNITS,
  type WindowDefinition,
  type WindowInput,
  calendarOf,
} from "./definition.js";
import { checkTimeZone } from "../zone.js";

export type { WindowAnchor, WindowDefinition, WindowInput };

/** A relative window, resolved: [from, to). */
export interface Window {
  readonly anchor: number;
  readonly from: number;
  readonly to: number;
  readonly timeZone: string;
}

const TWO_FORMS = "either last, unit and includeCurrent, or from and to";

export function defineWindow(input: WindowInput): WindowDefinition | Held {
  const { last = null, unit = null, includeCurrent = null, from = null, to = null } = input;
  const isStructured = last !== null || unit !== null || includeCurrent !== null;
  const isDateMath = from !== null || to !== null;
  if (isStructured === isDateMath) {
    return isStructured
      ? invalid(null, `The window mixes its two forms. Give ${TWO_FORMS}.`)
      : missing(null, `The window has no extent. Give ${TWO_FORMS}.`);
  }
  const flaw = isStructured ? checkStructured(input) : checkDateMath(from, to);
  if (flaw) return flaw;

  const timeZone = checkTimeZone("timeZone", input.timeZone);
  if (isHeld(timeZone)) return timeZone;
  const weekStart = input.weekStart ?? "MONDAY";
  const month = input.fiscalYearStartMonth ?? 1;
  if (!Number.isInteger(month) || month < 1 || month > 12) {
    return outOfRange("fiscalYearStartMonth", "fiscalYearStartMonth is not a month. Give 1 to 12.");
  }
  const definition = {
    last,
    unit,
    includeCurrent,
    from,
    to,
    timeZone,
    weekStart,
    fiscalYearStartMonth: month,
  };
  const isAbsolute = [from, to].every((edge) => edge !== null && !edge.includes("now"));
  const fixed = isAbsolute ? resolveWindow(definition, 0) : null;
  return isHeld(fixed) ? fixed : definition;
}

function checkStructured({ last, unit, includeCurrent }: WindowInput): Held | null {
  if (last == null)
    return missing("last", "last is missing. Say how many units the window covers.");
  if (unit == null) return missing("unit", "unit is missing. Say what last counts.", WINDOW_UNITS);
  if (!Number.isInteger(last) || last < 1) {
    return outOfRange("last", "last is out of range. Give a whole number of at least 1.");
  }
  if (isTooMany(last, UNIT_OF[unit])) return outsideTheYears("last");
  if (includeCurrent != null) return null;
  return missing(
    "includeCurrent",
    `includeCurrent is missing, and has no default. Say whether the current, unfinished ${unit.toLowerCase()} counts.`,
    ["true", "false"],
  );
}

function checkDateMath(from: string | null, to: string | null): Held | null {
  if (from === null) return missing("from", "from is missing. Give a start such as now-7d/d.");
  if (to === null) return missing("to", "to is missing. Give an end such as now or now/d.");
  const start = parseDateMath("from", from);
  if (isHeld(start)) return start;
  const end = parseDateMath("to", to);
  if (isHeld(end)) return end;
  if (start.kind !== "relative" || end.kind !== "relative") return null;
  if (furthest(start, -1) <= furthest(end, 1)) return null;
  return invalid("to", `to ${quote(to)} is always before from ${quote(from)}. Swap them.`);
}

/** How early (-1) or late (1) a time can fall against its anchor, whatever the anchor is. */
function furthest({ steps, rounding }: RelativeTime, direction: 1 | -1): number {
  let distance = rounding ? direction * lengthOf(rounding).longest : 0;
  for (const { amount, unit } of steps) {
    const { shortest, longest } = lengthOf(unit);
    distance += amount * (amount * direction > 0 ? longest : shortest);
  }
  return distance;
}

/** The window may be empty, as `now/d` to `now` is at midnight, but it never runs backwards. */
export function resolveWindow(definition: WindowDefinition, at: WindowAnchor): Window | Held {
  const { last, unit, includeCurrent, timeZone } = definition;
  const anchor = typeof at === "number" ? at : at.instant;
  if (last !== null && unit !== null) {
    const units = numberUnits(calendarOf(definition), positionAt(timeZone, at), UNIT_OF[unit]);
    const range = lastUnits(units.current, last, includeCurrent === true);
    const from = units.startOf(range.from);
    const to = units.startOf(range.to);
    if (!isInstant(from) || !isInstant(to)) return outsideTheYears("last");
    return { anchor, from, to, timeZone };
  }
  const from = resolveEdge(definition, "from", at);
  if (isHeld(from)) return from;
  const to = resolveEdge(definition, "to", at);
  if (isHeld(to)) return to;
  if (from <= to) return { anchor, from, to, timeZone };
  return invalid(
    "to",
    `The window would end at ${formatInstant(to)}, before it starts at ${formatInstant(from)}. Move from or to.`,
  );
}

function resolveEdge(
  definition: WindowDefinition,
  edge: Edge,
  anchor: WindowAnchor,
): number | Held {
  const math = parseDateMath(edge, definition[edge] ?? "");
  return isHeld(math) ? math : resolveDateMath(math, edge, anchor, calendarOf(definition));
}

/** `now` or an instant. It has no default. */
export function readAnchor(
  field: string,
  at: string | null | undefined,
  now: number,
): number | Held {
  const text = at?.trim() ?? "";
  const advice = "Give now, or an instant with an offset such as 2026-03-10T09:00:00Z.";
  if (text === "")
    return missing(field, `${field} is missing, and has no default. ${advice}`, ["now"]);
  if (text === "now") return now;
  return (
    parseInstant(text) ??
    invalid(field, `${field} ${quote(text)} is not an instant. ${advice}`, ["now"])
  );
}
