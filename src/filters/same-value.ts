// Whether a record's value is a condition's date or amount in another spelling, for EQ, NE and IN.
// Only a value that could be the same is read for certain, so no other can hold the run.

import { isHeld } from "../base/held.js";
import type { Json } from "../base/limits.js";
import { DATE_ORDERS } from "../records/import/options.js";
import { parseQuantity } from "../records/numbers.js";
import { kindInEquality } from "../records/text-kind.js";
import { formatInstant } from "../time/instant.js";
import { toWallTime } from "../time/zone.js";
import type { DoubtListener } from "./doubts.js";
import { type Order, orderOfText, readDate } from "./order.js";
import { type Reading, isEmpty } from "./reading.js";
import { asText } from "./values.js";

export function isSameValue(
  values: readonly string[],
  field: string,
  reading: Reading,
  onDoubt: DoubtListener,
): (found: Json) => boolean {
  const { timeZone } = reading;
  const amountsIn = (text: string): string[] =>
    Object.values(parseQuantity(text)?.readings ?? {}).map((decimal) => String(Number(decimal)));
  // In each order of day and month, and without the century: 26-03-28, or 26-03-28T17:30…
  const datesIn = (text: string): string[] =>
    DATE_ORDERS.flatMap((dateOrder) => {
      const date = readDate(text, { timeZone, dateOrder });
      if (isHeld(date)) return [];
      if (date.dateOnly) return formatInstant(date.time).slice(2, 10);
      return formatInstant(toWallTime(timeZone, date.time)).slice(2);
    });

  const [dates, amounts] = [new Map<string, Order[]>(), new Map<string, Order[]>()];
  for (const value of new Set(values)) {
    const kind = kindInEquality(value);
    if (kind === "text") continue;
    const [byMeaning, meaningsOf] = kind === "date" ? [dates, datesIn] : [amounts, amountsIn];
    const order = orderOfText(value, field, reading, onDoubt);
    for (const meaning of new Set(meaningsOf(value)))
      byMeaning.set(meaning, [...(byMeaning.get(meaning) ?? []), order]);
  }

  return (found) => {
    const text = asText(found) ?? "";
    const isAmong = (byMeaning: Map<string, Order[]>, meanings: string[]): boolean =>
      meanings.some((meaning) => byMeaning.get(meaning)?.some((order) => order(found) === 0));
    if (amounts.size > 0 && isAmong(amounts, amountsIn(text))) return true;
    if (dates.size === 0 || isEmpty(found)) return false;
    const meanings = datesIn(text);
    if (meanings.length === 0) onDoubt({ kind: "NOT_A_DATE", found });
    return isAmong(dates, [...meanings, ...meanings.map((time) => time.slice(0, 8))]);
  };
}
