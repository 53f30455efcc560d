import { type Held, invalid, outOfRange, quote } from "../../base/held.js";
import { checkText } from "../../base/limits.js";
import { isInstant, parseDate, parseInstant } from "../instant.js";
import {
  type LocalCalendar,
  UNITS,
  type Unit,
  type WindowAnchor,
  isTooMany,
  numberUnits,
  positionAt,
  step,
} from "./units.js";
import { startOfDay } from "../zone.js";

export interface Step {
  readonly amount: number;
  readonly unit: Unit;
}

export interface RelativeTime {
  readonly kind: "relative";
  readonly steps: readonly Step[];
  readonly rounding: Unit | null;
}

export type DateMath =
  | RelativeTime
  | { readonly kind: "instant"; readonly instant: number }
  | { readonly kind: "date"; readonly day: number };

/** `from` rounds down. `to` rounds up, to the start of the next unit. */
export type Edge = "from" | "to";

const LONGEST_TEXT = 1000;
const UNIT_BY_SYMBOL = new Map<string, Unit>(Object.entries(UNITS));
const OPERATION = / *(?:([+-]) *(\d+)([smhdwMQy])|\/ *(f[Qy]|[smhdwMQy]))/gy;

export function parseDateMath(field: string, written: string): DateMath | Held {
  const flaw = checkText(field, written, LONGEST_TEXT);
  if (flaw) return flaw;
  const text = written.trim();
  if (text.startsWith("now")) return parseRelative(field, text);
  const day = parseDate(text);
  if (day !== null) return { kind: "date", day };
  const instant = parseInstant(text);
  if (instant !== null) return { kind: "instant", instant };
  return invalid(
    field,
    `${field} ${quote(text)} is not a time. Write date math (now-7d/d), a date that exists (2026-03-10) or an instant with an offset (2026-03-10T09:00:00Z).`,
  );
}

function parseRelative(field: string, text: string): RelativeTime | Held {
  const operations = [...text.slice("now".length).matchAll(OPERATION)];
  const spell = (parts: RegExpExecArray[]): string => `now${parts.map(([all]) => all).join("")}`;
  if (spell(operations) !== text) {
    return invalid(
      field,
      `${field} ${quote(text)} is not date math. Write now, then steps such as -7d in s, m, h, d, w, M, Q or y, then at most one rounding such as /d, /fQ or /fy.`,
    );
  }
  const moves = operations.filter(([, sign]) => sign !== undefined);
  const [rounding, another] = operations.filter(([, sign]) => sign === undefined);
  if (another)
    return invalid(field, `${field} ${quote(text)} rounds more than once. Keep one rounding.`);
  if (rounding && rounding !== operations.at(-1)) {
    const unit = UNIT_BY_SYMBOL.get(rounding[4]!)!;
    const later = stepsOf(operations.slice(operations.indexOf(rounding) + 1));
    if (!later.every((move) => commutes(move, unit, field))) {
      return invalid(
        field,
        `${field} ${quote(text)} steps after it rounds, and no spelling that rounds last means the same. Write now, then the steps, then one rounding, as in now-1M/M, or give a date or an instant.`,
      );
    }
    const safe = spell([...moves, rounding]);
    return invalid(
      field,
      `${field} ${quote(text)} steps after it rounds, which can miss the end of a unit. Round last: ${safe}`,
      [safe],
    );
  }
  const steps = stepsOf(moves);
  if (steps.some(({ amount, unit }) => isTooMany(amount, unit))) return outsideTheYears(field);
  return { kind: "relative", steps, rounding: UNIT_BY_SYMBOL.get(rounding?.[4] ?? "") ?? null };
}

function stepsOf(moves: RegExpExecArray[]): Step[] {
  return moves.flatMap(([, sign, digits, symbol = ""]): Step[] => {
    const unit = UNIT_BY_SYMBOL.get(symbol);
    return unit ? [{ amount: Number(`${sign}${digits}`), unit }] : [];
  });
}

/** Whether a step gives the same time before a rounding as after it. */
function commutes({ amount, unit }: Step, rounding: Unit, field: string): boolean {
  if (amount === 0) return true;
  if (unit.counts === rounding.counts) return (amount * unit.size) % rounding.size === 0;
  // A calendar step keeps the time of day. But the next unit's start, in `to`, may clamp differently.
  const isWithinDay = rounding.counts === "milliseconds" || rounding === UNITS.d;
  return field === "from" && isWithinDay && unit.counts !== "milliseconds";
}

export function outsideTheYears(field: string): Held {
  return outOfRange(
    field,
    `${field} takes the window outside the limit of the years 0001 to 9999. Bring it closer.`,
  );
}

export function resolveDateMath(
  math: DateMath,
  edge: Edge,
  anchor: WindowAnchor,
  calendar: LocalCalendar,
): number | Held {
  const instant = evaluate(math, edge === "to" ? 1 : 0, anchor, calendar);
  return isInstant(instant) ? instant : outsideTheYears(edge);
}

function evaluate(
  math: DateMath,
  unitsOn: 0 | 1,
  anchor: WindowAnchor,
  calendar: LocalCalendar,
): number {
  const { timeZone } = calendar;
  if (math.kind === "instant") return math.instant;
  if (math.kind === "date") return startOfDay(timeZone, math.day + unitsOn);
  let position = positionAt(timeZone, anchor);
  for (const { amount, unit } of math.steps) {
    position = step(timeZone, position, amount, unit);
    if (!isInstant(position.instant)) return position.instant;
  }
  if (math.rounding === null) return position.instant;
  const units = numberUnits(calendar, position, math.rounding);
  return units.startOf(units.current + unitsOn);
}
