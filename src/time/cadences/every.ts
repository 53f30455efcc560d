import { invalid, isHeld, outOfRange, quote } from "../../base/held.js";
import { DAY, HOUR, SECOND, modulo } from "../calendar.js";
import { countsMonths, durationInWords, parseDuration } from "../duration.js";
import { instantInWords } from "../instant.js";
import { type CadenceKind, remembered } from "./kind.js";

const parseInterval = remembered((every: string) => {
  if (countsMonths(every)) {
    return invalid(
      "every",
      `every ${quote(every)} counts months or years, which have no fixed length. Use repeat, as in { every: 1, unit: MONTH }, or write minutes with a small m.`,
    );
  }
  const interval = parseDuration("every", every);
  if (isHeld(interval) || interval >= SECOND) return interval;
  return outOfRange("every", `every ${quote(every)} is under the limit of 1s. Lengthen it.`);
});

/** A fixed length of elapsed time, counted from `start` or else from the Unix epoch. */
export const everyKind: CadenceKind<number> = {
  field: "every",
  needsTimeZone: false,
  parse: ({ every }) => parseInterval(every ?? ""),

  triggers(interval, { start }) {
    const latestUpTo = (time: number): number => time - modulo(time - (start ?? 0), interval);
    return {
      next: (after) => latestUpTo(after) + interval,
      previous: (before) => latestUpTo(before - 1),
      count: (after, upTo) => (latestUpTo(upTo) - latestUpTo(after)) / interval,
    };
  },

  // Names the origin wherever a reader could expect another one, such as the local midnight.
  inWords(interval, { start, timeZone }) {
    const length = interval === DAY ? "24 hours" : durationInWords(interval);
    const clauses = [`Every ${length.replace(/^1 (?=[a-z]+$)/, "")}`];
    if (timeZone !== null && timeZone !== "UTC")
      clauses.push(`whatever the clocks in ${timeZone} show`);
    if (start === null && HOUR % interval !== 0) {
      clauses.push(`counted from ${DAY % interval === 0 ? "midnight UTC" : instantInWords(0)}`);
    }
    return clauses.join(", ");
  },
};
