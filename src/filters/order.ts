// Whether a record's value comes before or after a condition's, for LT, LTE, GT and GTE. The
// condition's value decides how the two are compared: as numbers, as dates, or as text.

import { foldText, usualForm } from "../base/fold-text.js";
import { type Held, isHeld } from "../base/held.js";
import type { Json } from "../base/limits.js";
import { entryFor } from "../records/fields.js";
import { separatorOf } from "../records/import/date-text.js";
import type { ImportOptions } from "../records/import/options.js";
import { type RecordTime, TimeReader } from "../records/import/time-reader.js";
import { currencyOf, parseNumber, parseQuantity } from "../records/numbers.js";
import { compareText } from "../records/record.js";
import { kindInOrder } from "../records/text-kind.js";
import { DAY, dateOf } from "../time/calendar.js";
import { parseDate } from "../time/instant.js";
import { epochDayAt, startOfDay } from "../time/zone.js";
import type { DoubtListener } from "./doubts.js";
import { type NumberReader, type Reading, isEmpty, numberReader } from "./reading.js";
import { asText, compareNumbers } from "./values.js";

/** Negative where the record's value is less. NaN where the two have no order, which fails every test. */
export type Order = (found: Json) => number;

/** Where the hundred years start in which a condition's own two-digit year falls. */
const FIRST_YEAR = 1970;

export function numberOrder(value: number, read: NumberReader): Order {
  return (found) => compareNumbers(read(found)?.decimal, value);
}

export function textOrder(value: string): Order {
  return (found) => {
    const text = asText(found);
    return text === undefined ? NaN : compareText(text, value);
  };
}

export function orderOfText(
  value: string,
  field: string,
  reading: Reading,
  onDoubt: DoubtListener,
): Order {
  const kind = kindInOrder(value);
  if (kind === "text") return textOrder(value);
  return (kind === "date" ? dateOrder : amountOrder)(value, field, reading, onDoubt);
}

function amountOrder(
  value: string,
  field: string,
  reading: Reading,
  onDoubt: DoubtListener,
): Order {
  const read = numberReader(field, reading, onDoubt, parseQuantity);
  const isMoney = parseNumber(value) !== null;
  const unitOf = (written: string): string => foldText(currencyOf(written) ?? written);
  return (found) => {
    const amount = read(found);
    const limit = amount && read(value);
    if (!limit) return NaN;
    // Money is often written without its currency. A bare 0.2, though, may or may not be 20%.
    const isAlike = amount.unit === null ? isMoney : unitOf(amount.unit) === unitOf(limit.unit!);
    if (isAlike) return compareNumbers(amount.decimal, Number(limit.decimal));
    onDoubt({ kind: "OTHER_UNIT", found });
    return NaN;
  };
}

function dateOrder(value: string, field: string, reading: Reading, onDoubt: DoubtListener): Order {
  const { timeZone } = reading;
  const orders = entryFor(reading.dateOrders, field, foldText);

  function read(found: Json, firstYear: number): RecordTime | null {
    const text = asText(found) ?? "";
    const order = reading.dateOrder ?? orders?.[separatorOf(text)];
    const time = readDate(text, { dateOrder: order, timeZone, firstYear });
    if (!isHeld(time)) return time;
    const doubtOfOrder = order ? "OTHER_DATE_ORDER" : "OPEN_DATE_ORDER";
    onDoubt({ kind: time.field === "options.dateOrder" ? doubtOfOrder : "NOT_A_DATE", found });
    return null;
  }
  const dayOf = ({ time, dateOnly }: RecordTime): number =>
    dateOnly ? time / DAY : epochDayAt(timeZone, time);

  let limit: RecordTime | null = null;
  return (found) => {
    if (isEmpty(found)) return NaN;
    limit ??= read(value, FIRST_YEAR);
    // A two-digit year is taken to be within fifty years of the condition's date.
    const date = limit && read(found, dateOf(dayOf(limit)).year - 50);
    if (!limit || !date) return NaN;
    if (limit.dateOnly) return dayOf(date) - dayOf(limit);
    return (date.dateOnly ? startOfDay(timeZone, dayOf(date)) : date.time) - limit.time;
  };
}

export function readDate(written: string, options: ImportOptions): RecordTime | Held {
  const text = usualForm(written).trim();
  const day = parseDate(text);
  if (day !== null) return { time: day * DAY, dateOnly: true };
  // A reader learns from what it reads. A new one keeps the result the same on every page.
  return new TimeReader({ firstYear: FIRST_YEAR, ...options }).read(text, 0);
}
