// Which of the stored records that a file lacks are deleted: none, all, or those in a span of time.

import { type Held, ambiguous, invalid, isHeld, missing, quote } from "../../base/held.js";
import { parseDate, parseInstant } from "../../time/instant.js";
import { startOfDay } from "../../time/zone.js";
import { isWithin } from "../read/view.js";
import { type Replaces, formatRecordTime } from "../record.js";
import type { ImportOptions } from "./options.js";

/** The instant at which a span starts or ends, which for a plain date depends on the zone. */
type Bound = (timeZone: string) => number;

/** The zones in which a day begins first and last. */
const FURTHEST_ZONES = ["Etc/GMT-14", "Etc/GMT+12"];

/** Null if the import deletes nothing. As in a window, a plain date in `replaceTo` includes that day. */
export function replacedBy(options: ImportOptions): Replaces | Held | null {
  const { replace, replaceFrom, replaceTo, timeZone } = options;
  if (replaceFrom == null && replaceTo == null) return replace ? () => true : null;
  if (replace) {
    return invalid(
      "options.replace",
      "options.replace is for the whole collection, and options.replaceFrom with options.replaceTo for a span of it. Give one or the other.",
    );
  }
  const from = readBound("options.replaceFrom", replaceFrom, 0);
  if (isHeld(from)) return from;
  const to = readBound("options.replaceTo", replaceTo, 1);
  if (isHeld(to)) return to;
  const spans = (timeZone == null ? FURTHEST_ZONES : [timeZone]).map((zone) => ({
    anchor: from(zone),
    from: from(zone),
    to: to(zone),
    timeZone: zone,
  }));
  if (spans.every((span) => span.from >= span.to)) {
    return invalid(
      "options.replaceTo",
      "options.replaceTo is not after options.replaceFrom. Correct one of them.",
    );
  }
  const tests = spans.map(isWithin);
  return (record) => {
    const [isIn = false, ...elsewhere] = tests.map((test) => test(record));
    if (elsewhere.every((other) => other === isIn)) return isIn;
    return ambiguous(
      "options.timeZone",
      `The file lacks the record ${quote(record.key)} of ${formatRecordTime(record)}, which is inside the span to replace in some zones and outside it in others. Give options.timeZone.`,
    );
  };
}

function readBound(
  field: string,
  text: string | null | undefined,
  addedDays: number,
): Bound | Held {
  if (text == null) return missing(field, `A span to replace has two ends. Give ${field} too.`);
  const day = parseDate(text);
  if (day !== null) return (timeZone) => startOfDay(timeZone, day + addedDays);
  const instant = parseInstant(text);
  if (instant !== null) return () => instant;
  return invalid(
    field,
    `${field} ${quote(text)} is not a time. Give a plain date such as 2026-03-09, or an instant such as 2026-03-09T00:00:00Z.`,
  );
}
