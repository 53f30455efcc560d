// What `unpack.ts` and the process that reads a workbook have in common.

import { type Held, outOfRange } from "../../base/held.js";
import { FILE_FIELD } from "./options.js";

export interface WorkbookJob {
  sheet: string | null;
  /** In bytes, for the workbook's unpacked parts together, and for the sheet as CSV. */
  limit: number;
}

export function tooLarge(limit: number): Held {
  return outOfRange(
    FILE_FIELD,
    `The file unpacks to over the limit of ${limit / 1e6} MB. Split it, or import it as CSV with duly import, which takes any size.`,
  );
}
