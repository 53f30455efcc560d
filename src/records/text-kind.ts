// What the text in a condition stands for, which decides how it is compared. The console shows it too.

import { isDateText } from "./import/date-text.js";
import { parseNumber, parseQuantity } from "./numbers.js";

export type TextKind = "date" | "amount" | "text";

/** Such as 1.2.10. A date that is written so short has two digits in each part. */
const VERSION = /^(?!\d\d\.\d\d\.)\d+\.\d+\.\d\d$/;

/** For LT to GTE. An amount has a unit or a currency, as `20%` has. */
export function kindInOrder(value: string): TextKind {
  if (isDateText(value)) return "date";
  return parseQuantity(value)?.currency ? "amount" : "text";
}

/** For EQ, NE and IN, which are also given codes: 1.2.10 is no date there, and 7A no amount. */
export function kindInEquality(value: string): TextKind {
  if (isDateText(value)) return VERSION.test(value) ? "text" : "date";
  return parseNumber(value)?.currency || parseQuantity(value)?.currency === "%" ? "amount" : "text";
}
