import { type Held, invalid, isHeld, outOfRange } from "../../base/held.js";
import { checkTimeZone } from "../../time/zone.js";

export const DATE_ORDERS = ["DMY", "MDY"] as const;
export type DateOrder = (typeof DATE_ORDERS)[number];

export const NUMERIC_TIME_UNITS = ["SECONDS", "MILLISECONDS", "EXCEL_DAYS"] as const;
export type NumericTimeUnit = (typeof NUMERIC_TIME_UNITS)[number];

/** What a file cannot say about itself. */
export interface ImportOptions {
  keyField?: string | null;
  rowKeys?: boolean | null;
  timeField?: string | null;
  timeZone?: string | null;
  dateOrder?: DateOrder | null;
  firstYear?: number | null;
  timeUnit?: NumericTimeUnit | null;
  recordsPath?: string | null;
}

/** The field of a Held that no option settles: the file itself has to change. */
export const FILE_FIELD = "text";

export function checkOptions(options: ImportOptions): ImportOptions | Held {
  const { keyField, rowKeys, firstYear } = options;
  if (rowKeys && keyField != null) {
    return invalid(
      "options.rowKeys",
      "options.keyField and options.rowKeys both say where the keys come from. Give one of them.",
    );
  }
  if (
    firstYear != null &&
    !(Number.isInteger(firstYear) && firstYear >= 100 && firstYear <= 9900)
  ) {
    return outOfRange(
      "options.firstYear",
      `options.firstYear is ${firstYear}. Give a whole year from 100 to 9900, such as 1950.`,
    );
  }
  if (options.timeZone == null) return options;
  const timeZone = checkTimeZone("options.timeZone", options.timeZone);
  return isHeld(timeZone) ? timeZone : { ...options, timeZone };
}
