import { type Held, invalid, missing, outOfRange } from "../base/held.js";
import { LIMITS, checkCount } from "../base/limits.js";
import { type UnitRange, lastUnits } from "../time/windows/units.js";

export interface SelectionInput {
  savedDay?: number | null;
  executedDay?: number | null;
  records?: readonly { id: string; day: number }[] | null;
  days?: number | null;
}

export interface Selection {
  liveIds: string[];
  snapshotIds: string[];
}

/** The dry run of "the last `days` days": frozen on `savedDay`, and live on `executedDay`. */
export function select(input: SelectionInput, path: "REQUIRED" | "FAULTY"): Selection | Held {
  const { savedDay, executedDay, records, days } = input;
  if (savedDay == null) return absent("savedDay", "the day on which the snapshot is taken");
  if (executedDay == null) return absent("executedDay", "the day on which the filter is run");
  if (records == null) return absent("records", "the records, or an empty list");
  if (days == null) return absent("days", "the window's length, or leave it out for 7");
  const flaw =
    checkWhole("savedDay", savedDay) ??
    checkWhole("executedDay", executedDay) ??
    checkWhole("days", days) ??
    checkCount("records", records.length, LIMITS.listItems);
  if (flaw) return flaw;
  if (days < 1) return outOfRange("days", "days is less than 1. Give at least 1.");
  for (const [index, { day }] of records.entries()) {
    const badDay = checkWhole(`records.${index}.day`, day);
    if (badDay) return badDay;
  }

  const frozen = lastUnits(savedDay, days, true);
  const live = lastUnits(executedDay, days, true);
  const idsIn = ({ from, to }: UnitRange): string[] =>
    records.filter(({ day }) => day >= from && day < to).map(({ id }) => id);
  return {
    // The usual mistake is to work out the start once, when the filter is saved.
    liveIds: idsIn(path === "FAULTY" ? { from: frozen.from, to: live.to } : live),
    snapshotIds: idsIn(frozen),
  };
}

function absent(field: string, what: string): Held {
  return missing(field, `${field} is missing. Give ${what}.`);
}

function checkWhole(field: string, value: number): Held | null {
  if (Number.isSafeInteger(value)) return null;
  return Number.isInteger(value)
    ? outOfRange(field, `${field} is past the limit of 2^53 - 1. Give a smaller number.`)
    : invalid(field, `${field} is ${value}, which is not whole. Give a whole number.`);
}
